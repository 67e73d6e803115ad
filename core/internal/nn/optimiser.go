package nn

import (
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Adam is the optimiser of Kingma and Ba, with β2 = 0.999 and ε = 1e-8.
type Adam[T matrix.Float] struct {
	Rate, Beta1 float64

	steps   matrix.Dense[T] // the count, as thousands and units so that float32 holds it
	params  []*Param[T]
	moments []matrix.Dense[T] // for each param, two rows: the running mean and square
	pieces  []piece
	step    linalg.AdamStep[T]
	update  func(piece int) // kept, so that a step allocates no closure
}

// piece is one thread's share of a step.
type piece struct{ param, from, to int }

// NewAdam starts optimising the params.
func NewAdam[T matrix.Float](rate, beta1 float64, params ...*Param[T]) *Adam[T] {
	const pieceSize = 1 << 17
	a := &Adam[T]{Rate: rate, Beta1: beta1, params: params, steps: matrix.New[T](1, 2)}
	for i, p := range params {
		n := len(p.Value.Data)
		a.moments = append(a.moments, matrix.New[T](2, n))
		for from := 0; from < n; from += pieceSize {
			a.pieces = append(a.pieces, piece{i, from, min(from+pieceSize, n)})
		}
	}
	a.update = func(i int) {
		at := a.pieces[i]
		p, m := a.params[at.param], a.moments[at.param].Block(0, 2, at.from, at.to)
		linalg.Adam(a.step, p.Value.Data[at.from:at.to], p.Grad.Data[at.from:at.to], m.Row(0), m.Row(1))
	}
	return a
}

// Step moves the weights and clears their gradients.
func (a *Adam[T]) Step() {
	const beta2, epsilon = 0.999, 1e-8
	steps := 1000*int(a.steps.Data[0]) + int(a.steps.Data[1]) + 1
	a.steps.Data[0], a.steps.Data[1] = T(steps/1000), T(steps%1000)
	first, second := 1-math.Pow(a.Beta1, float64(steps)), math.Sqrt(1-math.Pow(beta2, float64(steps)))
	a.step = linalg.AdamStep[T]{Rate: T(a.Rate * second / first), Beta1: T(a.Beta1), Beta2: beta2, Epsilon: T(epsilon * second)}
	if len(a.pieces) > len(a.params) {
		linalg.Parallel(len(a.pieces), a.update)
		return
	}
	for i := range a.pieces {
		a.update(i)
	}
}

// State is all that a checkpoint needs: the weights, their moments and the count of steps.
func (a *Adam[T]) State() (state []matrix.Dense[T]) {
	for i, p := range a.params {
		state = append(state, p.Value, a.moments[i])
	}
	return append(state, a.steps)
}

// MomentumStep is one step of gradient descent with momentum. The gradients
// serve as the velocities: it leaves them scaled, for the next batch to add to.
func MomentumStep[T matrix.Float](params []*Param[T], rate, momentum T) {
	for _, p := range params {
		linalg.Axpy(-rate, p.Grad.Data, p.Value.Data)
		linalg.Scale(momentum, p.Grad.Data, p.Grad.Data)
	}
}
