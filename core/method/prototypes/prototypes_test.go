package prototypes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"gzsl/core/example"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/testkit"
)

// plainScores is the method's five steps, written directly on gonum.
func plainScores(x, a *mat.Dense, labels []int, seen int, p Prototypes, rows *mat.Dense) (scores []float64) {
	n, d := x.Dims()
	classes, _ := a.Dims()
	means, centre := mat.NewDense(seen, d, nil), make([]float64, d)
	for i := range n {
		floats.Scale(1/floats.Norm(x.RawRowView(i), 2), x.RawRowView(i))
		floats.AddScaled(means.RawRowView(labels[i]), float64(seen)/float64(n), x.RawRowView(i))
	}
	covariance := mat.NewSymDense(d, nil)
	for i := range n {
		covariance.SymRankOne(covariance, (1-p.Shrinkage)/float64(n), mat.NewVecDense(d, floats.SubTo(make([]float64, d), x.RawRowView(i), means.RawRowView(labels[i]))))
	}
	for j, ridge := 0, p.Shrinkage/(1-p.Shrinkage)*covariance.Trace()/float64(d); j < d; j++ {
		covariance.SetSym(j, j, covariance.At(j, j)+ridge)
		centre[j] = mat.Sum(means.ColView(j)) / float64(seen)
	}
	var precision mat.Dense
	_ = precision.Inverse(covariance)
	distance := func(i, j int) float64 { return math.Pow(floats.Distance(a.RawRowView(i), a.RawRowView(j), 2), 2) }
	var pairs []float64
	for i := range seen {
		floats.Sub(means.RawRowView(i), centre)
		for j := range i {
			pairs = append(pairs, distance(i, j))
		}
	}
	slices.Sort(pairs)
	median, kernel := (pairs[len(pairs)/2]+pairs[(len(pairs)-1)/2])/2, mat.NewDense(seen, classes, nil)
	kernel.Apply(func(i, j int, _ float64) float64 { return math.Exp(-p.Eta * distance(i, j) / median) }, kernel)
	var system, weights, prototypes mat.Dense
	system.Add(kernel.Slice(0, seen, 0, seen), mat.NewDiagDense(seen, slices.Repeat([]float64{p.Lambda}, seen)))
	_ = weights.Solve(&system, kernel)
	prototypes.Mul(weights.T(), means)
	prototypes.Slice(0, seen, 0, d).(*mat.Dense).Copy(means)
	for i := range rows.RawMatrix().Rows {
		z := mat.NewVecDense(d, floats.AddScaledTo(make([]float64, d), floats.ScaleTo(make([]float64, d), -1, centre), 1/floats.Norm(rows.RawRowView(i), 2), rows.RawRowView(i)))
		for class := range classes {
			c := prototypes.RowView(class)
			scores = append(scores, mat.Inner(z, &precision, c)/math.Sqrt(mat.Inner(z, &precision, z)*mat.Inner(c, &precision, c)))
		}
	}
	return scores
}

func TestScoresMatchThePlainSteps(t *testing.T) {
	const seen, trained = 20, 2000
	parts, p := example.DefaultWorld().Parts(), Prototypes{Norm: method.UnitLength, Shrinkage: 0.1, Eta: 0.25, Lambda: 0.01}
	training, rows := method.NewTraining(parts.Features.Span(0, trained), parts.Labels[:trained], parts.Classes.Unit(), 1), parts.Features.Span(2090, 2110)
	got := testkit.Must(method.Score(t.Context(), testkit.Must(p.Fit(t.Context(), training)), training.Candidates, rows))
	dense := func(m matrix.F64) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, m.Data) }
	want := plainScores(dense(matrix.Convert[float64](parts.Features.Span(0, trained))), dense(parts.Classes.Unit()), parts.Labels, seen, p, dense(matrix.Convert[float64](rows)))
	testkit.Near(t, "scores", got.Data, want, 2e-5)
}
