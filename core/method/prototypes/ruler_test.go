package prototypes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

func gaussian(name string, rows, cols int) matrix.F64 {
	rng, m := seed.Stream(1, name), matrix.New[float64](rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const classes, attributes = 9, 4
	points, means := gaussian("points", classes, attributes), gaussian("means", classes, 6)
	overlap := linalg.MulT(means, means)
	misfit := func(logs []float64) float64 {
		var scaled, explained mat.Dense
		scaled.Apply(func(_, j int, v float64) float64 { return v * math.Exp(logs[j]/2) }, dense(points))
		k := plainKernel(&scaled, method.Sequence(classes), pilotEta, pilotEta*pilotLambda)
		testkit.Check(t, explained.Solve(k, dense(overlap)))
		return math.Log(mat.Det(k))/classes + math.Log(explained.Trace())
	}
	want := fd.Gradient(nil, misfit, make([]float64, attributes), &fd.Settings{Formula: fd.Central})
	testkit.Near(t, "gradient", testkit.Must(misfitGradient(points, overlap)), want, 1e-7)
}

func TestAttributesThatSayNothingCountLess(t *testing.T) {
	const telling = 5
	for _, classes := range []int{30, 2 * descentClasses} {
		descriptions := gaussian("descriptions", classes, 2*telling)
		r := testkit.Must(learnRuler(descriptions, linalg.Mul(descriptions.Block(0, classes, 0, telling), gaussian("image", telling, 40))))
		if slices.Min(r.relevance[:telling]) < 1.5*slices.Max(r.relevance[telling:]) {
			t.Errorf("with %d classes the relevances are %v, want the first %d well above the rest", classes, r.relevance, telling)
		}
		distances := squaredDistances(r.seen(), r.seen())
		testkit.Near(t, "the mean squared distance", []float64{floats.Sum(distances.Data) / float64(classes*classes)}, []float64{1}, 1e-5)
	}
}

func TestRulerOfClassesThatCannotBeToldApart(t *testing.T) {
	for name, c := range map[string]struct{ descriptions, means matrix.F64 }{
		"one class":         {gaussian("descriptions", 1, 3), gaussian("means", 1, 4)},
		"the same words":    {gaussian("descriptions", 1, 3).Pick([]int{0, 0, 0}), gaussian("means", 3, 4)},
		"the same features": {gaussian("descriptions", 3, 3), matrix.New[float64](3, 4)},
	} {
		r := testkit.Must(learnRuler(c.descriptions, c.means))
		testkit.Check(t, r.steady(c.means))
		if sum := floats.Sum(r.seen().Data) + floats.Sum(c.means.Data); math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("%s: the points are %v and the means %v", name, r.seen().Data, c.means.Data)
		}
	}
}
