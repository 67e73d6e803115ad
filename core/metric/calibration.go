package metric

import (
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Calibration turns a method's raw scores into decisions and probabilities.
type Calibration struct {
	// Scale divides the raw scores, so that a penalty keeps its meaning when a model is refitted.
	Scale float64 `json:"scale"`
	// Penalty is then taken off every seen class.
	Penalty float64 `json:"penalty"`
	// Sharpness multiplies a row's standardised scores before the softmax.
	// Zero means that the scores are log-probabilities already.
	Sharpness float64 `json:"sharpness"`
}

// RawPenalty is the penalty in the units of the raw scores.
func (c Calibration) RawPenalty() float64 { return c.Penalty * c.Scale }

// Penalise writes one row's scores after the penalty.
func (c Calibration) Penalise(out []float64, raw []float32, seen []bool) {
	penalty := c.RawPenalty()
	for class, score := range raw {
		if out[class] = float64(score); seen[class] {
			out[class] -= penalty
		}
	}
}

// Probabilities turns one row's penalised scores into probabilities, in place.
func (c Calibration) Probabilities(scores []float64) {
	if c.Sharpness == 0 {
		softmax(scores, 1)
		return
	}
	standardise(scores)
	softmax(scores, c.Sharpness)
}

func meanAndDeviation[T matrix.Float](values []T) (mean, deviation float64) {
	for _, v := range values {
		mean += float64(v)
	}
	mean /= float64(len(values))
	for _, v := range values {
		deviation += (float64(v) - mean) * (float64(v) - mean)
	}
	return mean, math.Sqrt(deviation / float64(len(values)))
}

func standardise(scores []float64) {
	mean, deviation := meanAndDeviation(scores)
	gain := linalg.Reciprocal[float64](deviation)
	for i, score := range scores {
		scores[i] = (score - mean) * gain
	}
}

func softmax(scores []float64, sharpness float64) {
	top, sum := scores[ArgMax(scores)], 0.0
	for i, score := range scores {
		scores[i] = math.Exp(sharpness * (score - top))
		sum += scores[i]
	}
	linalg.Scale(1/sum, scores, scores)
}

// Spread is the typical deviation of a row's scores over the given classes, or 1 if there is none.
func Spread(scores matrix.F32, among []bool) float64 {
	total := 0.0
	var row []float32
	for i := range scores.Rows {
		row = row[:0]
		for class, score := range scores.Row(i) {
			if among[class] {
				row = append(row, score)
			}
		}
		_, deviation := meanAndDeviation(row)
		total += deviation * deviation
	}
	if !(total > 0) {
		return 1
	}
	return math.Sqrt(total / float64(scores.Rows))
}

// MeanPenalty averages the curves' own best penalties, each weighted by the H that it reaches.
// Where the curves peak far apart, the peak of their mean jumps from one to another, and this does not.
func MeanPenalty(curves []Curve) float64 {
	sum, weight := 0.0, 0.0
	for _, curve := range curves {
		penalty, h := BestPenalty(curve)
		sum, weight = sum+h*penalty, weight+h
	}
	return sum * linalg.Reciprocal[float64](weight)
}

// The range of Sharpness.
const (
	minSharpness = 0.05
	MaxSharpness = 100
)

// FitSharpness returns the sharpness with the least log loss, seen and unseen weighing the same.
func (t Truth) FitSharpness(raw matrix.F32, c Calibration) float64 {
	// The loss is convex: take Newton's steps, and bisect when one leaves the bracket.
	low, high, sharpness := minSharpness, float64(MaxSharpness), 2.0
	for range 60 {
		slope, curvature := t.lossDerivatives(raw, c, sharpness)
		if slope > 0 {
			high = sharpness
		} else {
			low = sharpness
		}
		next := sharpness - slope/curvature
		if !(next >= low && next <= high) {
			next = math.Sqrt(low * high)
		}
		if math.Abs(next-sharpness) < 1e-3*sharpness {
			return next
		}
		sharpness = next
	}
	return sharpness
}

func (t Truth) lossDerivatives(raw matrix.F32, c Calibration, sharpness float64) (slope, curvature float64) {
	terms := make([][2]float64, raw.Rows)
	linalg.Ranges(raw.Rows, 128, func(from, to int) {
		z, p := make([]float64, raw.Cols), make([]float64, raw.Cols)
		for row := from; row < to; row++ {
			c.Penalise(z, raw.Row(row), t.Seen)
			standardise(z)
			copy(p, z)
			softmax(p, sharpness)
			mean, variance := linalg.Dot(p, z), 0.0
			for class, score := range z {
				variance += p[class] * (score - mean) * (score - mean)
			}
			terms[row] = [2]float64{mean - z[t.Labels[row]], variance}
		}
	})
	for row, term := range terms {
		slope, curvature = slope+t.Weights[row]*term[0], curvature+t.Weights[row]*term[1]
	}
	return slope, curvature
}

// LogLoss is the loss of giving the true class this probability.
func LogLoss(probability float64) float64 { return -math.Log(max(probability, 1e-15)) }
