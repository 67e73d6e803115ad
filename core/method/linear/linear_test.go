package linear

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

var threeClasses = matrix.Of(3, 2, []float64{1, 0, 0.6, 0.8, 0, 1})

// firstDraw is a random source that makes IntN(2) return 0.
type firstDraw struct{}

func (firstDraw) Uint64() uint64 { return 0 }

func TestOneStepVectors(t *testing.T) {
	training := method.NewTraining(matrix.Of(3, 2, []float32{1, 2, 0, 0, 0, 0}), []int{0, 1, 2}, threeClasses, 1)
	settings := Descent{Rate: 0.1, Norm: method.Raw}
	for _, c := range []struct {
		rule ranker
		want []float64 // features by attributes
	}{
		{DeViSE{Descent: settings, Margin: 1, Ascending: true}, []float64{1.04, -0.08, 0.08, 0.84}},
		{ALE{settings}, []float64{1.06, -0.12, 0.12, 0.76}},
		{SJE{Descent: settings, Margin: 1, Standardise: true}, []float64{1.1, -0.1, 0.2, 0.8}},
	} {
		d := testkit.Must(newStart(t.Context(), training, c.rule, matrix.Identity[float32](2))).begin(c.rule)
		d.visit.rng = rand.New(firstDraw{})
		testkit.Check(t, d.pass(t.Context(), []int{0}))
		testkit.Near(t, fmt.Sprintf("%T", c.rule), d.model().project.Transpose().Data, c.want, 1e-6)
	}
}

func TestClosedFormVectors(t *testing.T) {
	training := method.NewTraining(matrix.Of(4, 3, []float32{1, 0, 2, 2, 1, 0, 0, 3, 1, 1, 2, 2}), []int{0, 0, 1, 1}, threeClasses, 1)
	scores := func(m method.Method) []float32 {
		return testkit.Must(method.Score(t.Context(), testkit.Must(m.Fit(t.Context(), training)), training.Candidates, matrix.Of(1, 3, []float32{1, 2, 1}))).Data
	}
	m := testkit.Must(ESZSL{Gamma: 1}.Fit(t.Context(), training)).(*model)
	testkit.Near(t, "ESZSL's W", linalg.Mul(m.lift, m.project).Transpose().Data, []float64{0.076244, -0.025299, 0.026513, 0.081284, 0.047634, 0.030903}, 1e-6)
	testkit.Near(t, "ESZSL", scores(ESZSL{Gamma: 1}), []float64{0.17690, 0.24068, 0.16817}, 1e-5)

	p := testkit.Must(newSylvester(t.Context(), training))
	testkit.Near(t, "SAE's W", linalg.Mul(p.vectors, matrix.Convert[float64](p.solve(0.5))).Data, []float64{0.73841, 0.26365, 0.48480, -0.35323, 0.82680, 0.26442}, 1e-5)
	testkit.Near(t, "SAE's encoder", scores(SAE{Lambda: 0.5, Encoder: true}), []float64{0.75098, 0.97885, 0.66033}, 1e-5)
	testkit.Near(t, "SAE's decoder", scores(SAE{Lambda: 0.5}), []float64{0.77523, 0.96571, 0.68165}, 1e-5)
}

// randomProblem has one attribute that no class has.
func randomProblem(classes, attributes, width int) (*method.Training, matrix.F64) {
	const rows = 75
	rng := seed.Stream(1, "problem")
	x, a, labels := matrix.New[float32](rows, width), matrix.New[float64](classes, attributes), make([]int, rows)
	for i := range x.Data {
		x.Data[i], labels[i/width] = float32(rng.NormFloat64()+1), i/width%classes
	}
	for i := range a.Data {
		a.Data[i] = rng.Float64() * float64(min(i%attributes, 1))
	}
	return method.NewTraining(x, labels, linalg.UnitRows(a), 1), matrix.Convert[float64](x)
}

// Classes, attributes and features.
var shapes = [][3]int{{5, 9, 21}, {9, 5, 21}}

func TestClosedFormsSolveTheirEquations(t *testing.T) {
	for _, shape := range shapes {
		training, x := randomProblem(shape[0], shape[1], shape[2])
		a, s := training.Descriptions, training.Descriptions.Pick(training.Labels)
		plusRidge := func(m matrix.F64, ridge float64) matrix.F64 {
			linalg.Axpy(ridge, matrix.Identity[float64](m.Rows).Data, m.Data)
			return m
		}
		m := testkit.Must(ESZSL{Gamma: 1, Lambda: -1}.Fit(t.Context(), training)).(*model)
		w := matrix.Convert[float64](linalg.Mul(m.lift, m.project))
		testkit.Near(t, "ESZSL", linalg.Mul(plusRidge(linalg.TMul(a, a), 0.1), linalg.Mul(w, plusRidge(linalg.TMul(x, x), 10))).Data, linalg.TMul(s, x).Data, 1e-3)

		const lambda = 3
		p := testkit.Must(newSylvester(t.Context(), training))
		w, x = linalg.Mul(p.vectors, matrix.Convert[float64](p.solve(lambda))), linalg.UnitRows(x)
		left := linalg.Mul(linalg.TMul(s, s), w)
		linalg.AddProduct(left, lambda, linalg.Plain(w), linalg.Plain(linalg.TMul(x, x)))
		linalg.Scale(1.0/(1+lambda), left.Data, left.Data)
		testkit.Near(t, "SAE", left.Data, linalg.TMul(s, x).Data, 1e-5)
		testkit.Near(t, "SAE's row for the absent attribute", p.model(SAE{Lambda: lambda}).lift.Row(0), make([]float64, len(p.values)), 0)
	}
}

// rowByRow is the published algorithm, in float64, with nothing shared but the random stream.
func rowByRow(training *method.Training, x matrix.F64, rule ranker, margin float64, epochs int) matrix.F64 {
	a, w := training.Descriptions, matrix.Convert[float64](randomStart(training))
	rng, order := seed.Stream(training.Seed, "descent"), method.Sequence(x.Rows)
	for range epochs {
		for _, row := range seed.Shuffle(rng, order) {
			y, v := training.Labels[row], linalg.MulT(x.Span(row, row+1), w)
			if rule.standardises() {
				linalg.Axpy(-linalg.Dot(v.Data, slices.Repeat([]float64{1 / float64(v.Cols)}, v.Cols)), slices.Repeat([]float64{1}, v.Cols), v.Data)
				linalg.Scale(math.Sqrt(float64(v.Cols))/linalg.Length(v.Data), v.Data, v.Data)
			}
			rival, weight := plainRival(rule, linalg.MulT(v, a).Data, y, margin, rng)
			for j := 0; j < a.Cols && rival >= 0; j++ {
				linalg.Axpy(rule.descent().Rate*weight*(a.At(y, j)-a.At(rival, j)), x.Row(row), w.Row(j))
			}
		}
	}
	return w
}

func plainRival(rule ranker, scores []float64, y int, margin float64, rng *rand.Rand) (int, float64) {
	rivals := slices.Delete(method.Sequence(len(scores)), y, y+1)
	violators := slices.DeleteFunc(slices.Clone(rivals), func(c int) bool { return margin+scores[c]-scores[y] <= 0 })
	if len(violators) == 0 {
		return -1, 0
	}
	switch rule := rule.(type) {
	case DeViSE:
		if rule.Ascending || len(violators) == 1 {
			return violators[0], 1
		}
		return violators[rng.IntN(len(violators))], 1
	case SJE:
		return slices.MaxFunc(violators, func(a, b int) int { return int(math.Copysign(1, scores[a]-scores[b])) }), 1
	}
	for draws := 1; draws <= len(rivals); draws++ {
		if c, weight := rivals[rng.IntN(len(rivals))], 0.0; slices.Contains(violators, c) {
			for k := range len(rivals) / draws {
				weight += 1 / float64(k+1)
			}
			return c, weight
		}
	}
	return -1, 0
}

func TestBlocksEqualRowByRowDescent(t *testing.T) {
	settings := Descent{Rate: 0.05, Norm: method.Raw, Epochs: 3}
	for _, shape := range append(shapes, [3]int{5, 9, 2701}, [3]int{9, 5, 2701}) { // the last two are cut into slices
		training, x := randomProblem(shape[0], shape[1], shape[2])
		for _, rule := range []ranker{DeViSE{settings, 1, true}, DeViSE{settings, 1, false}, ALE{settings}, SJE{settings, 1, true}, SJE{settings, 1, false}} {
			got := testkit.Must(rule.Fit(t.Context(), training)).(*model).project
			testkit.Near(t, fmt.Sprintf("%v %#v", shape, rule), got.Data, rowByRow(training, x, rule, 1, settings.Epochs).Data, 1e-4)
		}
	}
}
