package metric_test

import (
	"slices"
	"testing"

	"gzsl/core/metric"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

// fromConfusion returns a side's per-class accuracy and accuracy over rows, by counting.
func fromConfusion(labels, predictions []int, side []bool, want bool) (perClass, perRow float64) {
	var classes, rows float64
	for class, seen := range side {
		var own, right float64
		for i, label := range labels {
			if label == class {
				if own++; predictions[i] == class {
					right++
				}
			}
		}
		if seen == want && own > 0 {
			classes, rows, perClass, perRow = classes+1, rows+own, perClass+right/own, perRow+right
		}
	}
	return perClass / classes, perRow / rows
}

func TestMeasuresOfRandomPredictions(t *testing.T) {
	for from := range uint64(200) {
		rng, seen := seed.Stream(from, "predictions"), []bool{true, false, true, false, true, false}
		labels, predictions := []int{0, 1}, []int{0, rng.IntN(6)}
		for range rng.IntN(40) {
			labels, predictions = append(labels, rng.IntN(6)), append(predictions, rng.IntN(6))
		}
		truth := metric.NewTruth(labels, seen)
		top1, accuracy, f1 := truth.Top1(predictions), truth.Accuracy(predictions), truth.MacroF1(predictions)
		seenTop1, seenAccuracy := fromConfusion(labels, predictions, seen, true)
		unseenTop1, unseenAccuracy := fromConfusion(labels, predictions, seen, false)
		testkit.Near(t, "against counting", []float64{top1.Seen, accuracy.Seen, top1.Unseen, accuracy.Unseen}, []float64{seenTop1, seenAccuracy, unseenTop1, unseenAccuracy}, 1e-12)
		if h := top1.H(); h < min(top1.Seen, top1.Unseen)-1e-12 || h > (top1.Seen+top1.Unseen)/2+1e-12 {
			t.Errorf("seed %d: H is %g for %+v", from, h, top1)
		}

		// Neither the order of the rows nor giving each twice changes a measure.
		order := slices.Concat(rng.Perm(len(labels)), rng.Perm(len(labels)))
		pick := func(values []int) (picked []int) {
			for _, i := range order {
				picked = append(picked, values[i])
			}
			return picked
		}
		again := metric.NewTruth(pick(labels), seen)
		testkit.Near(t, "after shuffling and doubling", []float64{again.Top1(pick(predictions)).H(), again.MacroF1(pick(predictions)).H(), again.MacroF1(pick(labels)).H()}, []float64{top1.H(), f1.H(), 1}, 1e-12)
	}
}
