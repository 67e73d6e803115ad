package ensemble

import (
	"testing"

	"gzsl/core/matrix"
	"gzsl/core/metric"
	"gzsl/core/seed"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

func combine(t *testing.T, d Definition, values setting.Values, p ...float64) []float64 {
	t.Helper()
	o, out := newOpinions(len(p)/3, make([]bool, 3)), make([]float64, 3)
	copy(o.P.Data, p)
	o.settle()
	testkit.Must(d.Fit(t.Context(), MetaSet{}, d.Defaults().With(values))).Combine(o, out)
	return out
}

func TestSpecificationVector(t *testing.T) {
	for _, c := range []struct {
		Definition
		want []float64
	}{
		{MajorityVote(), []float64{0.34167, 0.59583, 0.0625}}, {GameTheory(), []float64{0.2, 0.475, 0.325}}, {Auction(), []float64{0.7, 0.2, 0.1}},
		{Consensus(), []float64{0.38518, 0.37271, 0.24212}}, {Mean(), []float64{0.36667, 0.38333, 0.25}},
	} {
		testkit.Near(t, c.Name, combine(t, c.Definition, nil, 0.7, 0.2, 0.1, 0.1, 0.5, 0.4, 0.3, 0.45, 0.25), c.want, 6e-6)
	}
}

func TestTiedVotes(t *testing.T) {
	p := []float64{0.1, 0.5, 0.4, 0.1, 0.1, 0.8}
	usual, published := combine(t, MajorityVote(), nil, p...), combine(t, MajorityVote(), MajorityVote().Presets["cub"], p...)
	if metric.ArgMax(usual) != 2 || metric.ArgMax(published) != 1 {
		t.Errorf("got %v, and under the preset %v", usual, published)
	}
}

// The first member is right when it is very sure. When it is less so it is
// wrong, but still surer than the second, who is then right. A mean cannot know that.
func TestLearntRulesFindWhomToTrust(t *testing.T) {
	const rows, classes = 900, 12
	rng, seen, labels := seed.Stream(1, "meta set"), make([]bool, classes), make([]int, rows)
	scores := []matrix.F32{matrix.New[float32](rows, classes), matrix.New[float32](rows, classes)}
	for row := range rows {
		label, wrong := row%classes, (row+1)%classes
		if labels[row], seen[label] = label, label < 8; rng.IntN(2) == 0 {
			scores[0].Set(row, label, 6+rng.Float32())
			scores[1].Set(row, wrong, 2+rng.Float32()/2)
		} else {
			scores[0].Set(row, wrong, 3+rng.Float32())
			scores[1].Set(row, label, 2+rng.Float32()/2)
		}
	}
	meta := MetaSet{Panel: Panel{Scores: scores, Calibrations: make([]metric.Calibration, 2), Seen: seen}, Truth: metric.NewTruth(labels, seen)}
	for _, c := range []struct {
		Definition
		want float64
	}{{Mean(), 0.5}, {MetaDecisionTree(), 1}, {NeuralGate(), 1}} {
		combined := meta.Combine(testkit.Must(c.Fit(t.Context(), meta, c.Defaults())))
		testkit.Near(t, c.Name, []float64{meta.Truth.Top1(metric.Winners(metric.Contests(combined, seen), 0)).H()}, []float64{c.want}, 0.05)
	}
}
