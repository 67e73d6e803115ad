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
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

func dense[T matrix.Float](m matrix.Dense[T]) *mat.Dense {
	return mat.NewDense(m.Rows, m.Cols, matrix.Convert[float64](m).Clone().Data)
}

// plainKernel is exp(−η·distance²) among the listed points, with a ridge.
func plainKernel(points *mat.Dense, among []int, eta, ridge float64) *mat.Dense {
	k := mat.NewDense(len(among), len(among), nil)
	for i, a := range among {
		for j, b := range among {
			k.Set(i, j, math.Exp(-eta*math.Pow(floats.Distance(points.RawRowView(a), points.RawRowView(b), 2), 2)))
		}
		k.Set(i, i, 1+ridge)
	}
	return k
}

// predictMean regresses one class's mean on those of the known classes.
func predictMean(t *testing.T, points, means *mat.Dense, known []int, class int, eta, lambda float64) []float64 {
	t.Helper()
	k, n := plainKernel(points, append(slices.Clone(known), class), eta, eta*lambda), len(known)
	var weights mat.Dense
	testkit.Check(t, weights.Solve(k.Slice(0, n, 0, n), k.Slice(0, n, n, n+1)))
	mean := make([]float64, means.RawMatrix().Cols)
	for i, other := range known {
		floats.AddScaled(mean, weights.At(i, 0), means.RawRowView(other))
	}
	return mean
}

// centre takes the mean row off m, and returns it.
func centre(m *mat.Dense) (mean []float64) {
	rows, cols := m.Dims()
	for j := range cols {
		mean = append(mean, mat.Sum(m.ColView(j))/float64(rows))
	}
	m.Apply(func(_, j int, v float64) float64 { return v - mean[j] }, m)
	return mean
}

// plainMoments takes classes of one size, and returns their means and the inverse of the shrunk covariance.
func plainMoments(t *testing.T, x *mat.Dense, labels []int, seen int, shrinkage float64) (means, precision *mat.Dense) {
	t.Helper()
	n, d := x.Dims()
	means, precision = mat.NewDense(seen, d, nil), &mat.Dense{}
	for i := range n {
		floats.Scale(1/floats.Norm(x.RawRowView(i), 2), x.RawRowView(i))
		floats.AddScaled(means.RawRowView(labels[i]), float64(seen)/float64(n), x.RawRowView(i))
	}
	covariance := mat.NewSymDense(d, nil)
	for i := range n {
		covariance.SymRankOne(covariance, (1-shrinkage)/float64(n), mat.NewVecDense(d, floats.SubTo(make([]float64, d), x.RawRowView(i), means.RawRowView(labels[i]))))
	}
	for j, ridge := 0, shrinkage/(1-shrinkage)*covariance.Trace()/float64(d); j < d; j++ {
		covariance.SetSym(j, j, covariance.At(j, j)+ridge)
	}
	testkit.Check(t, precision.Inverse(covariance))
	return means, precision
}

// The reference follows docs/prototypes.md directly on gonum, and refits for each left-out class. It borrows only the relevances.
func TestScoresMatchTheDocumentedSteps(t *testing.T) {
	const seen, trained = 20, 2000
	parts, p := example.DefaultWorld().Parts(), Prototypes{Norm: method.UnitLength, Shrinkage: 0.1, Eta: 0.25, Lambda: 0.04}
	training, rows := method.NewTraining(parts.Features.Span(0, trained), parts.Labels[:trained], parts.Classes.Unit(), 1), parts.Features.Span(2090, 2110)
	fitted := testkit.Must(p.Fit(t.Context(), training))

	points, known := dense(parts.Classes.Unit()), method.Sequence(seen)
	points.Apply(func(_, j int, v float64) float64 {
		return math.Pow(v, 0.75) * float64(fitted.Weights().Tensors["relevance"].Data[j])
	}, points)
	raw, precision := plainMoments(t, dense(parts.Features.Span(0, trained)), parts.Labels, seen, p.Shrinkage)
	origin, means := centre(raw), mat.DenseCopyOf(raw)
	for class := range seen {
		const step = 0.35 * seen / (seen + 80)
		floats.Scale(1-step, means.RawRowView(class))
		floats.AddScaled(means.RawRowView(class), step, predictMean(t, points, raw, slices.Delete(slices.Clone(known), class, class+1), class, 0.1, 0.2))
	}
	floats.Add(origin, centre(means))

	inner := func(a, b []float64) float64 {
		return mat.Inner(mat.NewVecDense(len(a), a), precision, mat.NewVecDense(len(b), b))
	}
	along := func(a, direction []float64) float64 {
		return inner(a, direction) / math.Sqrt(inner(direction, direction))
	}
	var want []float64
	for i := range rows.Rows {
		z := dense(rows).RawRowView(i)
		floats.Scale(1/floats.Norm(z, 2), z)
		floats.Sub(z, origin)
		for class := range seen {
			want = append(want, along(means.RawRowView(class), z)/along(means.RawRowView(class), means.RawRowView(class)))
		}
		for class := seen; class < len(parts.Classes.Names); class++ {
			guess := predictMean(t, points, means, known, class, p.Eta, p.Lambda)
			square, projections := inner(guess, guess), []float64{0, 0}
			for other := range seen {
				square += 0.05 * inner(means.RawRowView(other), means.RawRowView(other)) / seen
				projections = append(projections, along(guess, means.RawRowView(other)))
			}
			slices.Sort(projections)
			want = append(want, 0.12+(along(guess, z)-0.12*floats.Sum(projections[seen:])/2)/math.Sqrt(square)*seen/(seen+4))
		}
	}
	testkit.Near(t, "scores", testkit.Must(method.Score(t.Context(), fitted, training.Candidates, rows)).Data, want, 2e-5)
}

func TestSearchTriesTheSuitedNormsAndScoresAsAFitDoes(t *testing.T) {
	for name, c := range map[string]struct {
		change func(column int, v float32) float32
		want   []method.Norm
	}{
		"signed":       {func(_ int, v float32) float32 { return v }, []method.Norm{method.UnitLength}},
		"non-negative": {func(_ int, v float32) float32 { return max(0, v) }, []method.Norm{method.RootUnit}},
		"unlike units": {func(j int, v float32) float32 { return v * float32(math.Pow10(j%6)) }, []method.Norm{method.UnitLength, method.StandardUnit}},
	} {
		parts, d := example.DefaultWorld().Parts(), Definition()
		for i, v := range parts.Features.Data {
			parts.Features.Data[i] = c.change(i%parts.Features.Cols, v)
		}
		training := method.NewTraining(parts.Features.Span(0, 1000), parts.Labels[:1000], parts.Classes.Unit(), 1)
		s := method.Search{Train: training, Rows: method.PickRows(parts.Features, []int{1000, 2400}), Grid: d.Grid(nil, false)}
		var tried []method.Norm
		s.Offer = func(values setting.Values, scores matrix.F32) float64 {
			fitted := testkit.Must(d.New(values).Fit(t.Context(), training))
			testkit.Near(t, name+" "+values.String(), scores.Data, testkit.Must(s.Rows.Score(t.Context(), fitted, training.Candidates)).Data, 1e-6)
			tried = append(tried, fromValues(values).Norm)
			return 0
		}
		testkit.Check(t, d.Try(t.Context(), s))
		if tried = slices.Compact(tried); !slices.Equal(tried, c.want) {
			t.Errorf("%s: tried %v, want %v", name, tried, c.want)
		}
	}
}
