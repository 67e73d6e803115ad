package linalg

import (
	"math"

	"gzsl/core/matrix"
)

// Gate computes y = x where sign is positive, and slope·x elsewhere: a leaky
// ReLU if sign is x, and its backward pass if x is a gradient.
func Gate[T matrix.Float](sign []T, slope T, x, y []T) {
	if single[T]() {
		gate32(as32(sign), float32(slope), as32(x), as32(y))
	} else {
		gate64(as64(sign), float64(slope), as64(x), as64(y))
	}
}

func gate[T matrix.Float](sign []T, slope T, x, y []T) {
	for i, v := range x {
		if !(sign[i] > 0) {
			v *= slope
		}
		y[i] = v
	}
}

// AdamStep is the constants of one step, with the bias correction folded into Rate and Epsilon.
type AdamStep[T matrix.Float] struct{ Rate, Beta1, Beta2, Epsilon T }

// adamFloor keeps the averages of an idle weight from decaying into subnormal numbers, which many CPUs are slow at.
const adamFloor = 1e-30

// Adam updates the running mean and square of a gradient, steps the value, and clears the gradient.
func Adam[T matrix.Float](c AdamStep[T], value, grad, mean, square []T) {
	if single[T]() {
		adam32(AdamStep[float32]{float32(c.Rate), float32(c.Beta1), float32(c.Beta2), float32(c.Epsilon)}, as32(value), as32(grad), as32(mean), as32(square))
	} else {
		adam64(AdamStep[float64]{float64(c.Rate), float64(c.Beta1), float64(c.Beta2), float64(c.Epsilon)}, as64(value), as64(grad), as64(mean), as64(square))
	}
}

func adam[T matrix.Float](c AdamStep[T], value, grad, mean, square []T) {
	for i, g := range grad {
		mean[i] = c.Beta1*mean[i] + (1-c.Beta1)*g + adamFloor
		square[i] = c.Beta2*square[i] + (1-c.Beta2)*g*g + adamFloor
		value[i] -= c.Rate * mean[i] / (T(math.Sqrt(float64(square[i]))) + c.Epsilon)
		grad[i] = 0
	}
}
