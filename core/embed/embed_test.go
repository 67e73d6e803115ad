package embed

import (
	"math"
	"slices"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/internal/nn"
	"gzsl/core/internal/nn/nntest"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/seed"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

func newSide(points matrix.F64, groups []int) *side[float64] {
	return &side[float64]{points: points, gradient: matrix.New[float64](points.Rows, points.Cols), groups: groups, identities: method.Sequence(points.Rows)}
}

func atAngles(degrees ...float64) matrix.F64 {
	points := matrix.New[float64](len(degrees), 2)
	for i, angle := range degrees {
		points.Data[2*i+1], points.Data[2*i] = math.Sincos(angle * math.Pi / 180)
	}
	return points
}

func TestSpecificationVector(t *testing.T) {
	r, owners := ranking[float64]{Loss: Loss{Margin: 0.1, Hardest: 1, Lambda1: 2, Lambda2: 0.1, Lambda3: 0.2}}, []int{0, 0, 1, 1}
	total, terms := r.evaluate(newSide(atAngles(0, 90), []int{0, 1}), newSide(atAngles(10, 60, 50, 100), owners), owners)
	testkit.Near(t, "L1 to L4, and L", append(terms[:], total), []float64{0.130283, 0.145579, 0, 0.515940, 0.524629}, 1e-6)
}

func TestLossGradients(t *testing.T) {
	rng, r := seed.Stream(1, "points"), ranking[float64]{Loss: Loss{Margin: 0.3, Hardest: 3, Lambda1: 2, Lambda2: 0.7, Lambda3: 0.4}}
	params, owners := []*nn.Param[float64]{nn.NewParam[float64](6, 4), nn.NewParam[float64](12, 4)}, []int{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5}
	groups := [][]int{{0, 0, 0, 1, 1, 2}, {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2}}
	for _, p := range params {
		nn.FillNormal(p.Value, rng, 1)
	}
	nntest.CheckGradients(t, params, func() float64 {
		var units [2]nn.Unit[float64]
		var sides [2]*side[float64]
		for i, p := range params {
			sides[i] = newSide(units[i].Forward(p.Value.Clone()), groups[i])
		}
		total, terms := r.evaluate(sides[0], sides[1], owners)
		if slices.Min(terms[:]) == 0 {
			t.Fatalf("a term is idle: %v", terms)
		}
		for i, p := range params {
			p.Grad.CopyFrom(units[i].Backward(sides[i].gradient, nn.Input))
		}
		return total
	})
}

func TestSparseInputIsADenseLayer(t *testing.T) {
	texts := []string{"A dog runs.", "Dogs running, a DOG!", "two cats", "a cat", "unheard of"}
	words, rng := newVocabulary(texts), seed.Stream(1, "weights")
	if len(words.rarity) != 4 {
		t.Fatalf("the vocabulary is %v, want a, cat, dog and run", words.index)
	}
	sparse := &sparseInput{w: nn.NewParam[float32](4, 3), b: nn.NewParam[float32](1, 3), vectors: words.vectors(texts)}
	dense := &denseInput{Dense: glorot(rng, 4, 3), vectors: matrix.New[float32](len(texts), 4)}
	sparse.w.Value.CopyTransposed(dense.W.Value)
	for i, row := range sparse.vectors {
		for k, word := range row.words {
			dense.vectors.Set(i, word, row.weights[k])
		}
	}
	rows, dy := []int{1, 4, 0, 3}, nn.FillNormal(matrix.New[float32](4, 3), rng, 1)
	testkit.Near(t, "output", sparse.forward(rows, true).Data, dense.forward(rows, true).Data, 1e-6)
	sparse.backward(dy)
	dense.backward(dy)
	testkit.Near(t, "gradients", slices.Concat(sparse.w.Grad.Transpose().Data, sparse.b.Grad.Data), slices.Concat(dense.W.Grad.Data, dense.B.Grad.Data), 1e-6)
}

// Each caption is its image's own vector, so matching them can be learnt perfectly, and shuffled ones not at all.
func TestRecallTellsPairsFromNoise(t *testing.T) {
	images := nn.FillNormal(matrix.New[float32](900, 12), seed.Stream(1, "images"), 1)
	for _, c := range []struct {
		rows      []int
		low, high float64
	}{{method.Sequence(900), 0.9, 1}, {seed.Shuffle(seed.Stream(1, "rows"), method.Sequence(900)), 0, 0.25}} {
		pairs := dataset.Pairs{Images: images, Captions: dataset.Captions{Rows: c.rows, Vectors: images}, Train: method.Sequence(800), Test: method.Sequence(900)[800:]}
		r := testkit.Must(Train(t.Context(), pairs, NewSettings(setting.Values{"size": setting.Number(16)}, 12), 1, "")).Recall
		if min(r.ImageToText.R10, r.TextToImage.R10) < c.low || max(r.ImageToText.R10, r.TextToImage.R10) > c.high || r.ImageToText.R1 > r.ImageToText.R5 {
			t.Errorf("recall is %+v, want %g to %g at 10", r, c.low, c.high)
		}
	}
}

func TestExcludeDropsWholeImages(t *testing.T) {
	captions := dataset.Captions{Rows: []int{0, 0, 1, 2, 3}, Texts: []string{"a field", "Two HORSES graze", "a seahorse", "blue whales", "a whale in blue water"}}
	p, dropped, err := Exclude(dataset.Pairs{Captions: captions, Train: []int{0, 1, 2, 3}}, []string{"horse", "009.blue+whale"})
	if err != nil || dropped != 2 || !slices.Equal(p.Train, []int{1, 3}) {
		t.Errorf("kept %v, dropped %d, error %v", p.Train, dropped, err)
	}
}

func TestStepsAllocateNothing(t *testing.T) {
	s := testkit.Must(NewSession(testkit.Must(example.DefaultWorld().Pairs()), NewSettings(setting.Values{"size": setting.Number(8), "hidden": setting.Number(16)}, 32), 1))
	if allocations := testing.AllocsPerRun(5, func() { s.Step(0) }); allocations > 0 && !testkit.Instrumented() {
		t.Errorf("%g allocations a step", allocations)
	}
}

// BenchmarkStep is the published size: 500 images with two captions of 768 values each, 2,048 hidden units and 512 outputs.
func BenchmarkStep(b *testing.B) {
	const images = 4000
	rng := seed.Stream(1, "pairs")
	captions := dataset.Captions{Rows: slices.Repeat(method.Sequence(images), 2), Vectors: nn.FillNormal(matrix.New[float32](2*images, 768), rng, 1)}
	pairs := dataset.Pairs{Images: nn.FillNormal(matrix.New[float32](images, 2048), rng, 1), Captions: captions, Train: method.Sequence(images)}
	s := testkit.Must(NewSession(pairs, NewSettings(setting.Values{"size": setting.Number(512), "hidden": setting.Number(2048), "dropout": setting.Word("hidden"), "hardest": setting.Number(10)}, 2048), 1))
	for step := 0; b.Loop(); step++ {
		s.Step(step)
	}
}
