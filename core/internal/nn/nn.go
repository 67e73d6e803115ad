// Package nn is the one small network layer: dense layers, activations, batch
// normalisation, dropout, losses and optimisers, on our own kernels.
//
// A layer owns its buffers, so a training step allocates nothing, and what it
// returns is valid until its next call. It is generic only so that tests can
// check gradients in float64. Rows are samples.
package nn

import (
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Param is a matrix of weights and the gradient gathered since the last step.
type Param[T matrix.Float] struct{ Value, Grad matrix.Dense[T] }

// NewParam returns zeros.
func NewParam[T matrix.Float](rows, cols int) *Param[T] {
	return &Param[T]{matrix.New[T](rows, cols), matrix.New[T](rows, cols)}
}

// Want says which gradients a backward pass is for.
type Want int

// A frozen layer wants only its input's gradient, and a first layer only its weights'.
const (
	Weights Want = 1 << iota
	Input
)

// Layer is one step of a network.
type Layer[T matrix.Float] interface {
	// Forward may overwrite x if the layer has no weights.
	Forward(x matrix.Dense[T]) matrix.Dense[T]
	// Backward takes the gradient at the last output, which it may overwrite, and returns that at the input.
	Backward(dy matrix.Dense[T], want Want) matrix.Dense[T]
	Params() []*Param[T]
}

// Chain is layers, one after another.
type Chain[T matrix.Float] []Layer[T]

// Forward runs the layers in order.
func (c Chain[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	for _, layer := range c {
		x = layer.Forward(x)
	}
	return x
}

// Backward runs them in reverse.
func (c Chain[T]) Backward(dy matrix.Dense[T], want Want) matrix.Dense[T] {
	for _, layer := range slices.Backward(c[1:]) {
		dy = layer.Backward(dy, want|Input)
	}
	return c[0].Backward(dy, want)
}

// Params lists every layer's weights.
func (c Chain[T]) Params() (params []*Param[T]) {
	for _, layer := range c {
		params = append(params, layer.Params()...)
	}
	return params
}

// Buffer is a matrix that is reused from step to step.
type Buffer[T matrix.Float] struct{ data []T }

// Get returns the buffer in a shape, with whatever it held before.
func (b *Buffer[T]) Get(rows, cols int) matrix.Dense[T] {
	if len(b.data) < rows*cols {
		b.data = make([]T, rows*cols)
	}
	return matrix.Of(rows, cols, b.data)
}

// Zeros returns the buffer in a shape, cleared.
func (b *Buffer[T]) Zeros(rows, cols int) matrix.Dense[T] {
	m := b.Get(rows, cols)
	clear(m.Data)
	return m
}

// Copy returns the buffer holding a copy of m.
func (b *Buffer[T]) Copy(m matrix.Dense[T]) matrix.Dense[T] {
	held := b.Get(m.Rows, m.Cols)
	held.CopyFrom(m)
	return held
}

// Beside returns the buffer holding left and right, side by side.
func (b *Buffer[T]) Beside(left, right matrix.Dense[T]) matrix.Dense[T] {
	both := b.Get(left.Rows, left.Cols+right.Cols)
	both.Block(0, left.Rows, 0, left.Cols).CopyFrom(left)
	both.Block(0, left.Rows, left.Cols, both.Cols).CopyFrom(right)
	return both
}

// Pick returns the buffer holding the listed rows of m.
func (b *Buffer[T]) Pick(m matrix.Dense[T], rows []int) matrix.Dense[T] {
	picked := b.Get(len(rows), m.Cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(row))
	}
	return picked
}

// Add computes sum += alpha·m.
func Add[T matrix.Float](sum matrix.Dense[T], alpha T, m matrix.Dense[T]) {
	for i := range sum.Rows {
		linalg.Axpy(alpha, m.Row(i), sum.Row(i))
	}
}

// Values lists the params' weights.
func Values[T matrix.Float](params []*Param[T]) (values []matrix.Dense[T]) {
	for _, p := range params {
		values = append(values, p.Value)
	}
	return values
}

// Clones copies matrices.
func Clones[T matrix.Float](originals []matrix.Dense[T]) (clones []matrix.Dense[T]) {
	for _, m := range originals {
		clones = append(clones, m.Clone())
	}
	return clones
}

// Overwrite copies each matrix over its counterpart.
func Overwrite[T matrix.Float](to, from []matrix.Dense[T]) {
	for i, m := range from {
		to[i].CopyFrom(m)
	}
}

// Follow moves a running average of weights a share of the way to the present ones.
func Follow[T matrix.Float](average, present []matrix.Dense[T], share T) {
	for i, m := range present {
		linalg.Scale(1-share, average[i].Data, average[i].Data)
		linalg.Axpy(share, m.Data, average[i].Data)
	}
}
