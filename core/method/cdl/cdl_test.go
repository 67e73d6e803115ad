package cdl

import (
	"slices"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

func TestObjectiveNeverRises(t *testing.T) {
	d := testkit.Must(dataset.New(example.DefaultWorld().Parts()))
	// Twenty-two classes are trained on, which is under one block of atoms; and with every row its own class, more.
	for _, training := range []*method.Training{
		method.NewTraining(d.Features.Span(0, 2200), d.Labels[:2200], d.Classes.Unit(), 1),
		method.NewTraining(d.Features.Span(0, 60), method.Sequence(60), linalg.UnitRows(matrix.Convert[float64](d.Features.Span(100, 170))), 1),
	} {
		rng := seed.Stream(1, "weights")
		for range 8 {
			weight := func() float64 { return []float64{0.001, 0.01, 0.1, 1, 10}[rng.IntN(5)] }
			settings := CDL{Lambda: weight(), Alpha: weight(), Beta: weight()}
			c := testkit.Must(testkit.Must(settings.measure(t.Context(), training)).start(settings, training.Candidates))
			values := []float64{c.objective()}
			for range 25 {
				testkit.Check(t, c.iterate())
				if values = append(values, c.objective()); values[len(values)-1] > values[len(values)-2]*(1+1e-12) {
					t.Fatalf("%+v: J went %v", settings, values)
				}
			}
			for j := range c.visual.Rows {
				if max(linalg.Length(c.visual.Row(j)), linalg.Length(c.semantic.Row(j))) > 1+1e-12 || slices.Min(values) == values[0] {
					t.Fatalf("%+v: atom %d is too long, or J never fell: %v", settings, j, values)
				}
			}
		}
	}
}
