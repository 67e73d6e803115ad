package method_test

import (
	"testing"

	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/testkit"
)

func TestEveryNormScalesAlikeWholeInPartAndRestored(t *testing.T) {
	// The columns' means are 0, 0 and 1, and their deviations 9, 16 and 1.
	x := matrix.Of(2, 3, []float32{9, -16, 0, -9, 16, 2})
	training := method.NewTraining(x, []int{0, 1}, matrix.Identity[float64](2), 1)
	for norm, want := range map[method.Norm][]float64{
		method.Raw:          {9, -16, 0},
		method.UnitLength:   {0.490261, -0.871576, 0},
		method.RootUnit:     {0.6, -0.8, 0},
		method.Standard:     {1, -1, -1},
		method.StandardUnit: {0.577350, -0.577350, -0.577350},
	} {
		scaler, weights, part := training.Scaler(norm), method.NewWeights(), make([]float32, 2)
		testkit.Near(t, string(norm), scaler.Rows(x).Row(0), want, 1e-6)
		scaler.ApplyFrom(1, x.Row(0), scaler.Gains(training.Rows)[0], part)
		testkit.Near(t, string(norm)+" in part", part, want[1:], 1e-6)
		scaler.Save(weights)
		testkit.Near(t, string(norm)+" restored", method.Reopen(weights, training.Shape()).Scaler().Rows(x).Row(0), want, 1e-6)
	}
}
