package nn

import (
	"math/rand/v2"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Dense is y = x·Wᵀ + b.
type Dense[T matrix.Float] struct {
	W, B *Param[T] // outputs by inputs, and one row

	x             matrix.Dense[T]
	y, turned, dx Buffer[T]
}

// NewDense returns a layer of zeros.
func NewDense[T matrix.Float](inputs, outputs int) *Dense[T] {
	return &Dense[T]{W: NewParam[T](outputs, inputs), B: NewParam[T](1, outputs)}
}

// Frozen returns a layer over weights that it will never change. It has buffers of its own.
func Frozen[T matrix.Float](w, b matrix.Dense[T]) *Dense[T] {
	return &Dense[T]{W: &Param[T]{Value: w}, B: &Param[T]{Value: b}}
}

// Normal draws the weights from N(0, deviation²).
func (d *Dense[T]) Normal(rng *rand.Rand, deviation float64) *Dense[T] {
	FillNormal(d.W.Value, rng, deviation)
	return d
}

// Uniform draws the weights from ±bound.
func (d *Dense[T]) Uniform(rng *rand.Rand, bound float64) *Dense[T] {
	for i := range d.W.Value.Data {
		d.W.Value.Data[i] = T(bound * (2*rng.Float64() - 1))
	}
	return d
}

// FillNormal draws every element from N(0, deviation²).
func FillNormal[T matrix.Float](m matrix.Dense[T], rng *rand.Rand, deviation float64) matrix.Dense[T] {
	for i := range m.Rows {
		for j, row := 0, m.Row(i); j < len(row); j++ {
			row[j] = T(deviation * rng.NormFloat64())
		}
	}
	return m
}

// Forward keeps x, which must not change before Backward.
func (d *Dense[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	w := d.W.Value
	y := d.y.Get(x.Rows, w.Rows)
	if d.x = x; x.Rows < min(w.Rows, w.Cols)/2 {
		// The right-hand side of a product is the one that is packed, so it should be the smaller.
		turned := d.turned.Zeros(w.Rows, x.Rows)
		linalg.AddProduct(turned, 1, linalg.Plain(w), linalg.Transposed(x))
		y.CopyTransposed(turned)
	} else {
		clear(y.Data)
		linalg.AddProduct(y, 1, linalg.Plain(x), linalg.Transposed(w))
	}
	for i := range y.Rows {
		linalg.Axpy(1, d.B.Value.Data, y.Row(i))
	}
	return y
}

// Backward adds to the weights' gradients.
func (d *Dense[T]) Backward(dy matrix.Dense[T], want Want) matrix.Dense[T] {
	if want&Weights != 0 {
		linalg.AddProduct(d.W.Grad, 1, linalg.Transposed(dy), linalg.Plain(d.x))
		for i := range dy.Rows {
			linalg.Axpy(1, dy.Row(i), d.B.Grad.Data)
		}
	}
	if want&Input == 0 {
		return matrix.Dense[T]{}
	}
	return d.InputGradient(dy, d.W.Value.Cols)
}

// InputGradient returns the gradient at just the first inputs.
func (d *Dense[T]) InputGradient(dy matrix.Dense[T], inputs int) matrix.Dense[T] {
	dx := d.dx.Zeros(dy.Rows, inputs)
	linalg.AddProduct(dx, 1, linalg.Plain(dy), linalg.Plain(d.W.Value.Block(0, dy.Cols, 0, inputs)))
	return dx
}

// Params are W and B.
func (d *Dense[T]) Params() []*Param[T] { return []*Param[T]{d.W, d.B} }
