package experiment_test

import (
	"bytes"
	"slices"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/intake"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// animals is tiny under -short, as the race detector slows arithmetic a hundredfold.
func animals() *dataset.Dataset {
	w := example.DefaultWorld()
	if testing.Short() {
		w.RowsPerClass, w.Features, w.Noise = 10, 12, 0.5
	}
	return testkit.Must(dataset.New(w.Parts()))
}

func load(t *testing.T, path string) *dataset.Dataset {
	t.Helper()
	d, _, err := testkit.Must(intake.Open(t.Context(), testkit.Must(intake.FromDisk(path)))).Dataset(t.Context(), survey.Options{})
	testkit.Check(t, err)
	return d
}

func run(t *testing.T, lab *experiment.Lab, r result.Recipe) result.Result {
	t.Helper()
	_, outcome, err := lab.Run(t.Context(), r)
	testkit.Check(t, err)
	return outcome
}

func paper(name string, values setting.Values) result.Recipe {
	return result.Recipe{Method: name, Protocol: result.Paper, Seed: 1, ScoresOnly: true, Settings: map[string]setting.Values{name: values}}
}

func percentages(r result.Result) []float64 {
	return []float64{100 * r.ZSL, 100 * r.Unseen, 100 * r.Seen, 100 * r.H}
}

// The expected figures come from NumPy.
func TestESZSLOnTheFixture(t *testing.T) {
	lab := experiment.New(load(t, "../intake/testdata/csv-plain"), catalog.Standard())
	r := run(t, lab, paper("eszsl", setting.Values{"gamma": {}, "lambda": {}}))
	testkit.Near(t, "figures", percentages(r), []float64{97.22, 88.19, 85.42, 86.78}, 0.006)
}

func TestCopiesOfAMemberGiveThatMember(t *testing.T) {
	lab := experiment.New(animals(), catalog.Standard())
	for _, name := range []string{"ale", "eszsl"} {
		member := run(t, lab, paper(name, nil))
		for _, combiner := range catalog.Standard().Combiners {
			r := run(t, lab, paper(combiner.Name, setting.Values{"members": setting.Word(name + "," + name + "," + name)}))
			if !bytes.Equal(r.Hits, member.Hits) || r.ZSL != member.ZSL || !slices.Equal(r.Classes.MistakenFor, member.Classes.MistakenFor) {
				t.Errorf("%s of %s scores %v, want %v", combiner.Name, name, percentages(r), percentages(member))
			}
		}
	}
}

func TestWhatALabKeepsChangesNoModel(t *testing.T) {
	d := animals()
	for _, protocol := range []result.Protocol{result.Calibrated, result.Paper} {
		shared := experiment.New(d, catalog.Standard())
		names := []string{"mdt", "sae", "prototypes", "ale", "con"}
		if testing.Short() {
			names = names[1:3]
		}
		for _, name := range names {
			run(t, shared, result.Recipe{Method: name, Protocol: protocol, Seed: 2, ScoresOnly: true})
			r := result.Recipe{Method: name, Protocol: protocol, Seed: 2}
			warm, _, err := shared.Run(t.Context(), r)
			testkit.Check(t, err)
			cold, _, err := experiment.New(d, catalog.Standard()).Run(t.Context(), r)
			if testkit.Check(t, err); !bytes.Equal(warm.Encode(), cold.Encode()) {
				t.Errorf("%s under %s depends on what ran before", name, protocol)
			}
		}
	}
}

// A search's shortcuts must rate a setting as a plain fit of it does.
func TestSweepsAgreeWithPlainFits(t *testing.T) {
	d, plain := animals(), catalog.Standard()
	for i := range plain.Methods {
		plain.Methods[i].Sweep = nil
	}
	for name, given := range map[string]setting.Values{
		"prototypes": {"norm": setting.Word("l2")}, "eszsl": nil, "sae": {"direction": setting.Word("encoder")},
		"ale": {"norm": setting.Word("std"), "rate": setting.Number(0.01), "epochs": setting.Number(3)},
	} {
		recipe := result.Recipe{Method: name, Seed: 1, Settings: map[string]setting.Values{name: given}}
		got, want := run(t, experiment.New(d, catalog.Standard()), recipe), run(t, experiment.New(d, plain), recipe)
		testkit.Near(t, name+": validation H and penalty", []float64{got.Validation, got.Penalty}, []float64{want.Validation, want.Penalty}, 1e-3)
	}
}

func TestPresetsAndProtocols(t *testing.T) {
	lab := experiment.New(animals(), catalog.Standard())
	decoder := map[string]setting.Values{"sae": {"direction": setting.Word("decoder")}}
	for want, r := range map[string]result.Recipe{
		"paper direction=encoder lambda=80":         {Method: "sae", Preset: "cub"},
		"paper direction=decoder lambda=2.56":       {Method: "sae", Preset: "apy", Settings: decoder},
		"calibrated gamma=3 lambda=2":               {Method: "eszsl", Preset: "sun", Protocol: result.Calibrated},
		"paper epochs=2 keep=last norm=l2 rate=0.3": {Method: "ale", Preset: "cub", Settings: map[string]setting.Values{"ale": {"epochs": setting.Number(2)}}},
	} {
		got := run(t, lab, r)
		if text := string(got.Protocol) + " " + got.Settings.String(); text != want || (got.Penalty != 0) != (got.Protocol == result.Calibrated) {
			t.Errorf("got %s with a penalty of %g, want %s", text, got.Penalty, want)
		}
	}
}

func TestEvaluateRefusesAnotherSplit(t *testing.T) {
	m, _, err := experiment.New(testkit.Must(dataset.New(example.DefaultWorld().Parts())), catalog.Standard()).Run(t.Context(), paper("eszsl", nil))
	testkit.Check(t, err)
	parts := example.DefaultWorld().Parts()
	parts.Plan = dataset.Plan{Unseen: []int{20, 21, 22, 23, 24}}
	_, err = experiment.Evaluate(t.Context(), m, testkit.Must(dataset.New(parts)))
	testkit.Refused(t, err, "another split")
}

// Without a penalty, nothing would make up for unseen classes that all score too low.
func TestPrototypesRecognisesUnseenClassesWithoutAPenalty(t *testing.T) {
	r := run(t, experiment.New(animals(), catalog.Standard()), paper("prototypes", nil))
	atLeast(t, "H", r.H, 50)
}
