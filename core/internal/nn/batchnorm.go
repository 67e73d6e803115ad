package nn

import (
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

const (
	varianceFloor = 1e-5
	runningKeep   = 0.9
)

// BatchNorm standardises each column over the batch, then scales and shifts it.
// It belongs only in a network being trained: Fold gives its form for inference.
type BatchNorm[T matrix.Float] struct {
	Gain, Shift *Param[T]
	Running     matrix.Dense[T] // two rows: the mean and the variance

	standard matrix.Dense[T]
	y, stats Buffer[T]
}

// NewBatchNorm starts as the identity.
func NewBatchNorm[T matrix.Float](width int) *BatchNorm[T] {
	b := &BatchNorm[T]{Gain: NewParam[T](1, width), Shift: NewParam[T](1, width), Running: matrix.New[T](2, width)}
	for j := range width {
		b.Gain.Value.Data[j], b.Running.Row(1)[j] = 1, 1
	}
	return b
}

// Forward overwrites x with its standardised values.
func (b *BatchNorm[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	stats, share := b.stats.Zeros(4, x.Cols), 1/T(x.Rows)
	inverse, mean, squares := stats.Row(0), stats.Row(1), stats.Row(2)
	for i := range x.Rows {
		linalg.Axpy(share, x.Row(i), mean)
	}
	for i := range x.Rows {
		linalg.Axpy(-1, mean, x.Row(i))
		linalg.AddSquares(x.Row(i), squares)
	}
	for j, square := range squares {
		inverse[j] = T(1 / math.Sqrt(float64(square*share)+varianceFloor))
		b.Running.Set(0, j, runningKeep*b.Running.At(0, j)+(1-runningKeep)*mean[j])
		b.Running.Set(1, j, runningKeep*b.Running.At(1, j)+(1-runningKeep)*square*share)
	}
	y, zeros := b.y.Get(x.Rows, x.Cols), stats.Row(3)
	for i := range x.Rows {
		linalg.Affine(x.Row(i), zeros, inverse, x.Row(i))
		linalg.Affine(x.Row(i), zeros, b.Gain.Value.Data, y.Row(i))
		linalg.Axpy(1, b.Shift.Value.Data, y.Row(i))
	}
	b.standard = x
	return y
}

// Backward works in place.
func (b *BatchNorm[T]) Backward(dy matrix.Dense[T], want Want) matrix.Dense[T] {
	stats, share := b.stats.Get(4, dy.Cols), 1/T(dy.Rows)
	inverse, sum, along := stats.Row(0), stats.Row(1), stats.Row(2)
	clear(sum)
	clear(along)
	for i := range dy.Rows {
		z := b.standard.Row(i)
		for j, g := range dy.Row(i) {
			sum[j], along[j] = sum[j]+g, along[j]+g*z[j]
		}
	}
	if want&Weights != 0 {
		linalg.Axpy(1, sum, b.Shift.Grad.Data)
		linalg.Axpy(1, along, b.Gain.Grad.Data)
	}
	for i := range dy.Rows {
		row := dy.Row(i)
		for j, z := range b.standard.Row(i) {
			row[j] = (row[j] - share*(sum[j]+z*along[j])) * inverse[j] * b.Gain.Value.Data[j]
		}
	}
	return dy
}

// Params are the gain and the shift.
func (b *BatchNorm[T]) Params() []*Param[T] { return []*Param[T]{b.Gain, b.Shift} }

// Fold returns the weights of one dense layer that does what before and then b do at inference.
func (b *BatchNorm[T]) Fold(before *Dense[T]) (w, bias matrix.Dense[T]) {
	w, bias = before.W.Value.Clone(), before.B.Value.Clone()
	for j := range w.Rows {
		gain := b.Gain.Value.Data[j] / T(math.Sqrt(float64(b.Running.At(1, j))+varianceFloor))
		linalg.Scale(gain, w.Row(j), w.Row(j))
		bias.Data[j] = (bias.Data[j]-b.Running.At(0, j))*gain + b.Shift.Value.Data[j]
	}
	return w, bias
}
