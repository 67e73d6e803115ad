// Package conformance tests that methods keep the contract. A method is tested
// by being listed in the catalog that is passed to [Run].
package conformance

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/format"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/testkit"
)

// Run tests the named methods of a catalog, or all of them.
func Run(t *testing.T, methods catalog.Catalog, names ...string) {
	t.Helper()
	if names == nil {
		names = methods.Names()
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			s := &subject{methods: methods, recipe: result.Recipe{Method: name, Seed: 1}, data: testkit.Must(dataset.New(world()))}
			s.model, s.result = s.train(t, s.data)
			s.rows = s.data.Features.Pick(s.data.Test())
			for _, check := range []struct {
				name string
				run  func(*testing.T)
			}{
				{"beats chance on unseen classes", s.beatsChance},
				{"one seed gives one result on any number of threads", s.repeats},
				{"inputs are left unchanged", s.leavesInputs},
				{"test rows and labels change no weight", s.ignoresTestRows},
				{"batches score as the whole does", s.batches},
				{"reordering candidates reorders columns", s.reorders},
				{"a saved model scores the same", s.survivesSaving},
				{"a class can be added by description", s.takesNewClasses},
				{"cancelling stops it", s.cancels},
				{"awkward numbers give an answer or a refusal", s.survivesAwkwardNumbers},
			} {
				t.Run(check.name, check.run)
			}
		})
	}
}

func world() dataset.Parts {
	w := example.DefaultWorld()
	w.RowsPerClass, w.Features = 20, 24
	return w.Parts()
}

type subject struct {
	methods catalog.Catalog
	recipe  result.Recipe
	data    *dataset.Dataset
	model   *model.Model
	result  result.Result
	rows    matrix.F32
}

func (s *subject) train(t *testing.T, d *dataset.Dataset) (*model.Model, result.Result) {
	t.Helper()
	m, r, err := experiment.New(d, s.methods).Run(t.Context(), s.recipe)
	testkit.Check(t, err)
	return m, r
}

func scores(t *testing.T, m *model.Model, rows matrix.F32) matrix.F32 {
	t.Helper()
	return testkit.Must(testkit.Must(m.Predictor(t.Context())).Scores(rows))
}

// tolerance allows for the order of float32 sums, at the size of the scores.
func tolerance(scores matrix.F32) float64 {
	return 1e-4 * float64(max(slices.Max(scores.Data), -slices.Min(scores.Data)))
}

func (s *subject) beatsChance(t *testing.T) {
	// Guessing gets 20% among the five unseen classes, and 4% among all.
	if r := s.result; r.ZSL < 0.5 || r.H < 0.3 {
		t.Errorf("ZSL is %.3f and H %.3f", r.ZSL, r.H)
	}
}

func (s *subject) repeats(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	if again, _ := s.train(t, s.data); !bytes.Equal(again.Encode(), s.model.Encode()) {
		t.Error("the model files differ")
	}
}

func (s *subject) leavesInputs(t *testing.T) {
	scores(t, s.model, s.data.Features)
	fresh := world()
	if !slices.Equal(s.data.Features.Data, fresh.Features.Data) || !slices.Equal(s.data.Labels, fresh.Labels) || !slices.Equal(s.data.Classes.Descriptions.Data, fresh.Classes.Descriptions.Data) {
		t.Error("the dataset was changed")
	}
}

func (s *subject) ignoresTestRows(t *testing.T) {
	parts, test := world(), s.data.Test()
	for i, row := range test {
		parts.Labels[row] = s.data.Labels[test[(i+37)%len(test)]]
		parts.Features.Row(row)[i%parts.Features.Cols] += 100
	}
	other, r := s.train(t, testkit.Must(dataset.New(parts)))
	if other.Calibration != s.model.Calibration || !slices.Equal(scores(t, other, s.rows).Data, scores(t, s.model, s.rows).Data) {
		t.Error("the model depends on the test rows")
	}
	if r.H >= s.result.H {
		t.Errorf("wrong labels scored an H of %.3f, so the test changed nothing", r.H)
	}
}

func (s *subject) batches(t *testing.T) {
	whole := scores(t, s.model, s.rows)
	for _, span := range [][2]int{{0, 1}, {1, 8}, {8, s.rows.Rows}} {
		testkit.Near(t, "scores", scores(t, s.model, s.rows.Span(span[0], span[1])).Data, whole.Span(span[0], span[1]).Clone().Data, tolerance(whole))
	}
}

func (s *subject) reorders(t *testing.T) {
	whole, order := scores(t, s.model, s.rows), method.Sequence(len(s.model.Trained))
	slices.Reverse(order)
	reversed := testkit.Must(method.Score(t.Context(), s.model.Fitted, s.model.Candidates().Pick(order), s.rows))
	testkit.Near(t, "scores", reversed.Transpose().Pick(order).Transpose().Data, whole.Data, tolerance(whole))
}

func (s *subject) survivesSaving(t *testing.T) {
	file := s.model.Encode()
	loaded := testkit.Must(model.Open(t.Context(), format.Bytes("model.gzsl", file), s.methods))
	testkit.Near(t, "scores", scores(t, loaded, s.rows).Data, scores(t, s.model, s.rows).Data, 0)
	if !bytes.Equal(loaded.Encode(), file) {
		t.Error("saving again gives another file")
	}
	if again := testkit.Must(experiment.Evaluate(t.Context(), loaded, s.data)).Results[0]; again.Top1 != s.result.Top1 || again.ZSL != s.result.ZSL {
		t.Errorf("the saved model scores %v, want %v", again.Top1, s.result.Top1)
	}
}

// withoutLastClass returns the suite's world less its last unseen class, and that class.
func withoutLastClass() (*dataset.Dataset, dataset.Classes) {
	parts := world()
	all, last := parts.Classes, len(parts.Classes.Names)-1
	rows := slices.Index(parts.Labels, last)
	parts.Features, parts.Labels, parts.IDs = parts.Features.Span(0, rows), parts.Labels[:rows], nil
	parts.Plan.Lists[0].Rows = slices.DeleteFunc(parts.Plan.Lists[0].Rows, func(row int) bool { return row >= rows })
	parts.Classes.Names, parts.Classes.Descriptions = all.Names[:last], all.Descriptions.Span(0, last)
	return testkit.Must(dataset.New(parts)), dataset.Classes{Names: all.Names[last:], Descriptions: all.Descriptions.Span(last, last+1)}
}

func (s *subject) takesNewClasses(t *testing.T) {
	fewer, added := withoutLastClass()
	m, _ := s.train(t, fewer)
	m = testkit.Must(testkit.Must(model.Open(t.Context(), format.Bytes("model.gzsl", m.Encode()), s.methods)).WithClasses(added))
	classes := testkit.Must(experiment.Evaluate(t.Context(), m, s.data)).Results[0].Classes
	if last := len(classes.Names) - 1; 5*classes.Right[last] < classes.Rows[last] {
		t.Errorf("%d of the new class's %d rows are recognised", classes.Right[last], classes.Rows[last])
	}
	if d, err := s.methods.Method(s.recipe.Method); err == nil && !d.Refits {
		whole := scores(t, s.model, s.rows)
		testkit.Near(t, "scores, against listing the class at training", scores(t, m, s.rows).Data, whole.Data, tolerance(whole))
		testkit.Near(t, "penalty", []float64{m.Calibration.RawPenalty()}, []float64{s.model.Calibration.RawPenalty()}, tolerance(whole))
	}
}

func (s *subject) cancels(t *testing.T) {
	for _, at := range []float64{0, 0.4} {
		ctx, cancel := context.WithCancel(t.Context())
		late := 0
		_, _, err := experiment.New(s.data, s.methods).Run(progress.With(ctx, func(u progress.Update) {
			if ctx.Err() != nil {
				late++
			} else if u.Done >= at {
				cancel()
			}
		}), s.recipe)
		if cancel(); !errors.Is(err, context.Canceled) || late > 3 {
			t.Errorf("cancelled at %g: error %v, after %d more steps", at, err, late)
		}
	}
}
