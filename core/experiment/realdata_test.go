package experiment_test

import (
	"math"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/experiment"
	"gzsl/core/internal/linalg"
	"gzsl/core/result"
	"gzsl/core/seed"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

func realLab(t *testing.T, name string) *experiment.Lab {
	t.Helper()
	return experiment.New(load(t, testkit.RealData(t, name)), catalog.Standard())
}

func atLeast(t *testing.T, what string, got, want float64) {
	t.Helper()
	if 100*got < want {
		t.Errorf("%s is %.2f, want at least %.1f", what, 100*got, want)
	}
}

func meanH(t *testing.T, lab *experiment.Lab, r result.Recipe, seeds uint64) (h float64) {
	t.Helper()
	for r.Seed, r.ScoresOnly = 1, true; r.Seed <= seeds; r.Seed++ {
		h += run(t, lab, r).H / float64(seeds)
	}
	return h
}

// The figures and choices are those of the NumPy baseline and of mvp18/Popular-ZSL-Algorithms.
func TestClosedFormsOnRealData(t *testing.T) {
	for name, want := range map[string]struct {
		eszsl, sae []float64
		chosen     string
	}{
		"CUB": {[]float64{54.91, 17.24, 60.26, 26.81}, []float64{47.98, 17.58, 49.47, 25.94}, "gamma=3 lambda=-1, direction=decoder lambda=0.16"},
		"FLO": {[]float64{48.30, 7.60, 57.86, 13.43}, []float64{52.53, 20.23, 59.15, 30.14}, "gamma=3 lambda=-1, direction=decoder lambda=0.02"},
	} {
		lab := realLab(t, name)
		testkit.Near(t, name+" ESZSL", percentages(run(t, lab, paper("eszsl", setting.Values{"gamma": setting.Number(3), "lambda": {}}))), want.eszsl, 0.2)
		testkit.Near(t, name+" SAE", percentages(run(t, lab, paper("sae", setting.Values{"lambda": setting.Number(0.2)}))), want.sae, 0.2)
		if got := run(t, lab, paper("eszsl", nil)).Settings.String() + ", " + run(t, lab, paper("sae", nil)).Settings.String(); got != want.chosen {
			t.Errorf("on %s the searches chose %s, want %s", name, got, want.chosen)
		}
	}
}

func TestPresetOnCUB(t *testing.T) {
	lab := realLab(t, "CUB")
	testkit.Near(t, "SAE's encoder", percentages(run(t, lab, result.Recipe{Method: "sae", Preset: "cub", ScoresOnly: true})), []float64{43.57, 16.81, 46.63, 24.71}, 0.2)
	for name, public := range map[string]float64{"devise": 32.3, "ale": 36.3, "sje": 36.4} {
		atLeast(t, name+"'s mean H", meanH(t, lab, result.Recipe{Method: name, Preset: "cub"}, 3), public-2)
	}
}

// The floors are half a point under the figures in docs/prototypes.md.
func TestPrototypesOnRealData(t *testing.T) {
	for name, floor := range map[string]float64{"CUB": 60.6, "FLO": 63.6, "aPascal-VOC07": 50.5, "CUB50-captions": 62.7} {
		atLeast(t, "the mean H on "+name, meanH(t, realLab(t, name), result.Recipe{Method: "prototypes"}, 3), floor)
	}
}

func TestPrototypesIgnoresUnitsAndOffsets(t *testing.T) {
	d, recipe := load(t, testkit.RealData(t, "CUB")), result.Recipe{Method: "prototypes"}
	parts, rng := d.Parts, seed.Stream(1, "units")
	parts.Features = d.Features.Clone()
	offsets, units := make([]float32, d.Features.Cols), make([]float32, d.Features.Cols)
	for j := range units {
		offsets[j], units[j] = float32(100*rng.NormFloat64()), float32(math.Pow(10, 5*rng.Float64()-2))
	}
	for i := range parts.Features.Rows {
		linalg.Affine(parts.Features.Row(i), offsets, units, parts.Features.Row(i))
	}
	plain := meanH(t, experiment.New(d, catalog.Standard()), recipe, 3)
	rescaled := meanH(t, experiment.New(testkit.Must(dataset.New(parts)), catalog.Standard()), recipe, 3)
	t.Logf("the mean H is %.2f, and %.2f in other units", 100*plain, 100*rescaled)
	atLeast(t, "the mean H in other units", rescaled, 100*plain-1)
}

func TestDefaultsOnRealData(t *testing.T) {
	lab, best := realLab(t, "CUB"), 0.0
	atLeast(t, "ESZSL on CUB", meanH(t, lab, result.Recipe{Method: "eszsl"}, 1), 44)
	for _, combiner := range catalog.Standard().Combiners {
		r := run(t, lab, result.Recipe{Method: combiner.Name, Seed: 1})
		member, _ := r.BestMember()
		atLeast(t, combiner.Name+" on CUB", r.H, 100*member.H-2)
		best = max(best, r.H)
	}
	atLeast(t, "the best combiner on CUB", best, 52)
}
