package nn

import (
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// CrossEntropy returns the mean softmax loss, and overwrites the logits with weight times its gradient.
func CrossEntropy[T matrix.Float](logits matrix.Dense[T], labels []int, weight float64) (loss float64) {
	const negligible = -30 // e⁻³⁰ of the top class is lost in rounding, and not worth an exponential
	share := weight / float64(logits.Rows)
	for i, label := range labels {
		row := logits.Row(i)
		top, sum := slices.Max(row), 0.0
		loss += float64(top - row[label])
		for j, logit := range row {
			if row[j] = 0; logit-top > negligible {
				row[j] = T(math.Exp(float64(logit - top)))
				sum += float64(row[j])
			}
		}
		loss += math.Log(sum)
		linalg.Scale(T(share/sum), row, row)
		row[label] -= T(share)
	}
	return loss / float64(logits.Rows)
}

// SquaredError returns the mean over rows of Σ (y − target)², and adds weight times its gradient to dy.
func SquaredError[T matrix.Float](dy, y, target matrix.Dense[T], weight float64) (loss float64) {
	gain := T(2 * weight / float64(y.Rows))
	for i := range y.Rows {
		out, want := dy.Row(i), target.Row(i)
		for j, v := range y.Row(i) {
			out[j] += gain * (v - want[j])
			loss += float64((v - want[j]) * (v - want[j]))
		}
	}
	return loss / float64(y.Rows)
}

// BinaryCrossEntropy returns the mean over rows of the summed loss of sigmoid
// outputs y. It adds the gradient to dLogits, ahead of the sigmoid, where it is simple and never vanishes.
func BinaryCrossEntropy[T matrix.Float](dLogits, y, target matrix.Dense[T]) (loss float64) {
	const tiny = 1e-12
	for i := range y.Rows {
		linalg.Axpy(1/T(y.Rows), y.Row(i), dLogits.Row(i))
		linalg.Axpy(-1/T(y.Rows), target.Row(i), dLogits.Row(i))
		for j, p := range y.Row(i) {
			x := float64(target.At(i, j))
			loss -= x*math.Log(float64(p)+tiny) + (1-x)*math.Log(1-float64(p)+tiny)
		}
	}
	return loss / float64(y.Rows)
}
