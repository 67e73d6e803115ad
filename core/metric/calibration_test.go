package metric_test

import (
	"testing"

	"gzsl/core/metric"
	"gzsl/core/testkit"
)

func TestMeanPenaltyWeighsEachPeakByItsH(t *testing.T) {
	// H is h for penalties within 1 of the centre, and zero elsewhere.
	plateau := func(centre, h float64) metric.Curve {
		return metric.Curve{{Penalty: -99, Pair: metric.Pair{Seen: h}}, {Penalty: centre - 1, Pair: metric.Pair{Unseen: h, Seen: h}}, {Penalty: centre + 1, Pair: metric.Pair{Unseen: h}}}
	}
	some, none := []metric.Curve{plateau(2, 0.6), plateau(10, 0.2), plateau(50, 0)}, []metric.Curve{plateau(2, 0), plateau(10, 0)}
	testkit.Near(t, "the penalties", []float64{metric.MeanPenalty(some), metric.MeanPenalty(none)}, []float64{4, 0}, 1e-12)
}
