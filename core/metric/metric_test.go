package metric_test

import (
	"math"
	"slices"
	"testing"

	"gzsl/core/matrix"
	"gzsl/core/metric"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

func TestSpecificationVector(t *testing.T) {
	// The fourth class has no rows, and must not count as right or as wrong.
	truth, predictions := metric.NewTruth([]int{0, 0, 0, 1, 1, 2}, make([]bool, 4)), []int{0, 0, 1, 1, 1, 1}
	got := []float64{truth.Top1(predictions).Unseen, truth.Accuracy(predictions).Unseen, truth.MacroF1(predictions).Unseen}
	testkit.Near(t, "top-1, accuracy and macro-F1", got, []float64{0.55556, 0.66667, 0.48889}, 5e-6)
}

func TestTiesGoToTheLowestClass(t *testing.T) {
	scores := []float64{1, 3, 3, 3}
	if got := []int{metric.ArgMax(scores), metric.Rank(scores, 1), metric.Rank(scores, 3), metric.Rank(scores, 0)}; !slices.Equal(got, []int{1, 1, 3, 4}) {
		t.Errorf("got %v", got)
	}
}

// randomScores are coarse, so that there are ties, and lean to the right class.
func randomScores(from uint64) (metric.Truth, matrix.F32) {
	rng := seed.Stream(from, "scores")
	seen, labels := []bool{false, true, true, false, true}, []int{0, 1}
	for range 5 + rng.IntN(60) {
		labels = append(labels, rng.IntN(len(seen)))
	}
	scores := matrix.New[float32](len(labels), len(seen))
	for i := range scores.Data {
		if scores.Data[i] = float32(rng.IntN(12)) / 4; labels[i/len(seen)] == i%len(seen) {
			scores.Data[i]++
		}
	}
	return metric.NewTruth(labels, seen), scores
}

// bruteForce penalises the scores, and takes each row's best.
func bruteForce(truth metric.Truth, scores matrix.F32, penalty float64) (predictions []int) {
	row := make([]float64, scores.Cols)
	for i := range scores.Rows {
		metric.Calibration{Scale: 1, Penalty: penalty}.Penalise(row, scores.Row(i), truth.Seen)
		predictions = append(predictions, metric.ArgMax(row))
	}
	return predictions
}

func TestCurveAndPenaltyAgreeWithBruteForce(t *testing.T) {
	for from := range uint64(100) {
		truth, scores := randomScores(from)
		other, otherScores := randomScores(from + 1000)
		contests := metric.Contests(scores, truth.Seen)
		curve, otherCurve := truth.Curve(contests), other.Curve(metric.Contests(otherScores, other.Seen))
		meanH := func(penalty float64) float64 {
			return (truth.Top1(bruteForce(truth, scores, penalty)).H() + other.Top1(bruteForce(other, otherScores, penalty)).H()) / 2
		}
		area, best, previous := 0.0, 0.0, truth.Top1(bruteForce(truth, scores, -9))
		for penalty := -4.125; penalty < 4.2; penalty += 0.25 { // between all the margins
			at := truth.Top1(bruteForce(truth, scores, penalty))
			area, best, previous = area+(at.Unseen-previous.Unseen)*(at.Seen+previous.Seen)/2, max(best, meanH(penalty)), at
			if !slices.Equal(metric.Winners(contests, penalty+0.125), bruteForce(truth, scores, penalty+0.125)) {
				t.Fatalf("seed %d: predictions differ at a penalty of %g", from, penalty+0.125)
			}
		}
		penalty, h := metric.BestPenalty(curve, otherCurve)
		testkit.Near(t, "area, peak, and H at the chosen penalty", []float64{curve.Area(), h, meanH(penalty)}, []float64{area, best, best}, 1e-9)
	}
}

func TestSharpnessMinimisesTheLoss(t *testing.T) {
	for from := range uint64(30) {
		truth, scores := randomScores(from)
		c := metric.Calibration{Scale: 2, Penalty: 0.1}
		loss := func(sharpness float64) float64 {
			c.Sharpness = min(max(sharpness, 0.05), 100)
			row := make([]float64, scores.Cols)
			pair := truth.ClassMean(func(i int) float64 {
				c.Penalise(row, scores.Row(i), truth.Seen)
				c.Probabilities(row)
				testkit.Near(t, "total probability", []float64{row[0] + row[1] + row[2] + row[3] + row[4]}, []float64{1}, 1e-12)
				return -math.Log(row[truth.Labels[i]])
			})
			return pair.Unseen + pair.Seen
		}
		if b := truth.FitSharpness(scores, c); loss(b) > min(loss(1.05*b), loss(b/1.05))+1e-4 {
			t.Errorf("seed %d: %g is not the best sharpness", from, b)
		}
	}
}
