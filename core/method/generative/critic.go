package generative

import (
	"math/rand/v2"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
)

const (
	leak = 0.2
	// initialDeviation is that of every weight at the start, as published.
	initialDeviation = 0.02
	penaltyWeight    = 10
	criticSteps      = 5
)

// critic is D(x, a) = v·LReLU(Wx·x + Wa·a + b). Its gradients, the penalty's
// included, have a closed form, as a leaky ReLU's slope is locally constant.
type critic[T matrix.Float] struct {
	onRows         *nn.Dense[T] // Wx; its bias stays zero
	onDescriptions *nn.Dense[T] // Wa and b
	v              *nn.Param[T]

	rows, slopes, scratch nn.Buffer[T]
	ones                  []T
}

func newCritic[T matrix.Float](rng *rand.Rand, features, attributes, hidden int) *critic[T] {
	c := &critic[T]{onRows: newLayer[T](rng, features, hidden), onDescriptions: newLayer[T](rng, attributes, hidden), v: nn.NewParam[T](1, hidden), ones: make([]T, hidden)}
	nn.FillNormal(c.v.Value, rng, initialDeviation)
	for j := range c.ones {
		c.ones[j] = 1
	}
	return c
}

func newLayer[T matrix.Float](rng *rand.Rand, inputs, outputs int) *nn.Dense[T] {
	return nn.NewDense[T](inputs, outputs).Normal(rng, initialDeviation)
}

func (c *critic[T]) params() []*nn.Param[T] {
	return []*nn.Param[T]{c.onRows.W, c.onDescriptions.W, c.onDescriptions.B, c.v}
}

// preactivations takes rows that cycle through the descriptions.
func (c *critic[T]) preactivations(rows, a matrix.Dense[T]) matrix.Dense[T] {
	h, shared := c.onRows.Forward(rows), c.onDescriptions.Forward(a)
	for i := range h.Rows {
		linalg.Axpy(1, shared.Row(i%a.Rows), h.Row(i))
	}
	return h
}

// learn returns mean D(real) − mean D(fake) and the penalty. It sets the gradients of
// weight·(mean D(fake) − mean D(real) + lambda·penalty), which must be zero before.
// The penalty is the mean of (‖∇D‖ − 1)² at points that lie a share mix[i] of the way from fake to real.
func (c *critic[T]) learn(actual, fake, a matrix.Dense[T], mix []T, lambda, weight T) (gap, penalty float64) {
	n, hidden, v := a.Rows, len(c.ones), c.v.Value.Data
	// Three blocks of rows, and of their slopes: real, fake, and in between. One product then gives Wx's gradient.
	rows, slopes, scratch := c.rows.Get(3*n, actual.Cols), c.slopes.Get(3*n, hidden), c.scratch.Get(n, hidden)
	rows.Span(0, n).CopyFrom(actual)
	rows.Span(n, 2*n).CopyFrom(fake)
	h := c.preactivations(rows.Span(0, 2*n), a)
	for i := range n {
		between := scratch.Row(i)
		linalg.Scale(mix[i], h.Row(i), between)
		linalg.Axpy(1-mix[i], h.Row(n+i), between)
		linalg.Gate(between, leak, c.ones, slopes.Row(2*n+i))
		linalg.Gate(between, leak, v, between)
		for block, sign := range [2]T{-1, 1} {
			pre, slope := h.Row(block*n+i), slopes.Row(block*n+i)
			linalg.Gate(pre, leak, c.ones, slope)
			linalg.Scale(sign/T(n), slope, slope)
			linalg.Gate(pre, leak, pre, pre)
			gap -= float64(sign*linalg.Dot(pre, v)) / float64(n)
		}
	}
	gradients := c.onRows.InputGradient(scratch, actual.Cols)
	for i := range n {
		norm := linalg.Length(gradients.Row(i))
		penalty += (norm - 1) * (norm - 1) / float64(n)
		linalg.Scale(2*lambda/T(n)*T(norm-1)*linalg.Reciprocal[T](norm), gradients.Row(i), rows.Row(2*n+i))
		copy(scratch.Row(i), slopes.Row(i))
		linalg.Axpy(1, slopes.Row(n+i), scratch.Row(i))
	}
	linalg.AddProduct(c.onRows.W.Grad, 1, linalg.Transposed(slopes), linalg.Plain(rows))
	c.onDescriptions.Backward(scratch, nn.Weights)
	c.throughV(weight)
	return gap, penalty
}

// throughV finishes the gradients, which so far lack each hidden unit's factor v.
func (c *critic[T]) throughV(weight T) {
	wx, wa, b := c.onRows.W, c.onDescriptions.W, c.onDescriptions.B
	for j, v := range c.v.Value.Data {
		c.v.Grad.Data[j] = weight * (linalg.Dot(wx.Value.Row(j), wx.Grad.Row(j)) + linalg.Dot(wa.Value.Row(j), wa.Grad.Row(j)) + b.Value.Data[j]*b.Grad.Data[j])
		linalg.Scale(weight*v, wx.Grad.Row(j), wx.Grad.Row(j))
		linalg.Scale(weight*v, wa.Grad.Row(j), wa.Grad.Row(j))
		b.Grad.Data[j] *= weight * v
	}
}

// flatter returns the generator's loss −mean D(fake), and weight times its gradient at fake.
func (c *critic[T]) flatter(fake, a matrix.Dense[T], weight T) (loss float64, gradient matrix.Dense[T]) {
	h, v := c.preactivations(fake, a), c.v.Value.Data
	slopes := c.scratch.Get(h.Rows, h.Cols)
	for i := range h.Rows {
		linalg.Gate(h.Row(i), leak, v, slopes.Row(i))
		loss -= float64(linalg.Dot(slopes.Row(i), h.Row(i))) / float64(h.Rows)
		linalg.Scale(-weight/T(h.Rows), slopes.Row(i), slopes.Row(i))
	}
	return loss, c.onRows.InputGradient(slopes, fake.Cols)
}
