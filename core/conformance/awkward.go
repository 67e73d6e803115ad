package conformance

import (
	"slices"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/format"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

// awkward is a dataset at an edge. Unless it is hopeless, an answer on it has to beat guessing.
type awkward struct {
	name      string
	parts     dataset.Parts
	hopeless  bool
	mayRefuse bool
	settings  setting.Values
}

func easyWorld(features int) example.World {
	return example.World{Seed: 1, Features: features, RowsPerClass: 5, Signal: 1.4, Quirk: 0.2, Noise: 0.3}
}

// easy is a small world with little noise, whose columns change replaces.
func easy(features int, change func(row []float32)) dataset.Parts {
	p := easyWorld(features).Parts()
	for row := 0; change != nil && row < p.Features.Rows; row++ {
		change(p.Features.Row(row))
	}
	p.IDs = nil
	return p
}

func withUnseen(unseen []int) dataset.Parts {
	p := easy(16, nil)
	p.Plan.Unseen = unseen
	return p
}

func awkwardCases() []awkward {
	scaled := func(by float32) dataset.Parts { return easy(16, func(row []float32) { linalg.Scale(by, row, row) }) }
	single := easy(16, nil)
	single.Plan.Lists[0].Rows = slices.DeleteFunc(method.Sequence(single.Features.Rows), func(row int) bool { return row%5 == 0 && single.Labels[row] < 20 })
	narrow := easy(16, nil)
	narrow.Classes.Attributes, narrow.Classes.Descriptions = nil, matrix.Of(25, 1, slices.Repeat([]float32{1}, 25))
	described := func(by float32) dataset.Parts {
		p := easy(16, nil)
		linalg.Scale(by, p.Classes.Descriptions.Data, p.Classes.Descriptions.Data)
		return p
	}
	return []awkward{
		{name: "constant and duplicated features", parts: easy(20, func(row []float32) { row[0], row[1], row[2], row[3] = 0, 1, row[4], row[4] })},
		{name: "nothing but constants", parts: easy(3, func(row []float32) { row[0], row[1], row[2] = 0, 1, 2 }), hopeless: true},
		{name: "one feature", parts: easy(1, nil), hopeless: true},
		{name: "one attribute, the same for all", parts: narrow, hopeless: true},
		{name: "one row a class", parts: single},
		{name: "two seen classes", parts: withUnseen(method.Sequence(25)[2:]), hopeless: true},
		{name: "one unseen class", parts: withUnseen([]int{20}), hopeless: true},
		{name: "more features than rows", parts: easy(150, nil)},
		{name: "values near 1e-20", parts: scaled(1e-20), mayRefuse: true},
		{name: "values near 1e20", parts: scaled(1e20), mayRefuse: true},
		{name: "descriptions near 1e-20", parts: described(1e-20)},
		{name: "descriptions near 1e20", parts: described(1e20)},
		{name: "a rate that diverges", parts: easy(16, nil), hopeless: true, mayRefuse: true, settings: setting.Values{"rate": setting.Number(1e6)}},
	}
}

// run trains on the case under both protocols, with its settings for each of the owners that takes them. A short test takes one case only.
func (c awkward) run(t *testing.T, methods catalog.Catalog, recipe result.Recipe, owners []string, prepare func(*experiment.Lab) error) {
	t.Helper()
	if testing.Short() && c.name != "one row a class" {
		return
	}
	recipe.Settings = map[string]setting.Values{}
	for _, owner := range owners {
		if testkit.Must(methods.Settings(owner)).Check(c.settings) == nil {
			recipe.Settings[owner] = c.settings
		}
	}
	if len(recipe.Settings) == 0 {
		return
	}
	for _, recipe.Protocol = range []result.Protocol{result.Calibrated, result.Paper} {
		t.Run(c.name+", "+string(recipe.Protocol), func(t *testing.T) {
			lab := experiment.New(testkit.Must(dataset.New(c.parts)), methods)
			if prepare != nil {
				testkit.Check(t, prepare(lab))
			}
			m, r, err := lab.Run(t.Context(), recipe)
			if err != nil && c.mayRefuse {
				testkit.Refused(t, err)
				return
			}
			testkit.Check(t, err)
			if !(r.H >= 0 && r.H <= 1 && r.MeanLoss >= 0) || !c.hopeless && r.ZSL < 0.35 {
				t.Errorf("ZSL is %g, H %g and log loss %g", r.ZSL, r.H, r.MeanLoss)
			}
			_, err = model.Open(t.Context(), format.Bytes("model.gzsl", m.Encode()), methods)
			testkit.Check(t, err)
		})
	}
}

func (s *subject) survivesAwkwardNumbers(t *testing.T) {
	for _, c := range awkwardCases() {
		c.run(t, s.methods, s.recipe, testkit.Must(experiment.Members(s.recipe, s.methods)), nil)
	}
}
