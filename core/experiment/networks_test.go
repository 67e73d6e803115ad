package experiment_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/checkpoint"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/format"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

func smallWorld() example.World {
	w := example.DefaultWorld()
	w.RowsPerClass, w.Features = 20, 16
	return w
}

func captionedLab(captions dataset.Captions) *experiment.Lab {
	lab := experiment.New(testkit.Must(dataset.New(smallWorld().Parts())), catalog.Standard())
	if err := lab.UseCaptions(captions); err != nil {
		panic(err)
	}
	return lab
}

var smallEmbedding = setting.Values{"size": setting.Number(12), "hidden": setting.Number(32)}

func behindCaptions(name string) result.Recipe {
	return result.Recipe{Method: name, Seed: 1, Embedding: result.FromCaptions, Settings: map[string]setting.Values{"embedding": smallEmbedding}}
}

func train(t *testing.T, lab *experiment.Lab, r result.Recipe) (*model.Model, result.Result) {
	t.Helper()
	m, outcome, err := lab.Run(t.Context(), r)
	testkit.Check(t, err)
	return m, outcome
}

func TestEmbeddingTravelsInsideAnyModel(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	lab, d := captionedLab(smallWorld().Captions()), testkit.Must(dataset.New(smallWorld().Parts()))
	for _, name := range catalog.Standard().Names() {
		m, want := train(t, lab, behindCaptions(name))
		loaded := testkit.Must(model.Open(t.Context(), format.Bytes("model.gzsl", m.Encode()), catalog.Standard()))
		if got := testkit.Must(experiment.Evaluate(t.Context(), loaded, d)).Results[0]; got.Top1 != want.Top1 || got.ZSL != want.ZSL || got.ZSL < 0.3 || got.Embedding != "embedding 12" {
			t.Errorf("%s: saved, it scores %v behind %q; want %v", name, percentages(got), got.Embedding, percentages(want))
		}
	}
}

func TestCaptionsOfHeldOutRowsAreNeverLearnt(t *testing.T) {
	d := testkit.Must(dataset.New(smallWorld().Parts()))
	spoiling := func(spoil func(row int) bool) (*model.Model, result.Result) {
		captions := smallWorld().Captions()
		for i, row := range captions.Rows {
			if spoil(row) {
				captions.Texts[i] = "this is surely a " + d.Classes.Names[d.Labels[row]]
			}
		}
		return train(t, captionedLab(captions), behindCaptions("eszsl"))
	}
	clean, cleanResult := spoiling(func(int) bool { return false })
	if spoilt, _ := spoiling(func(row int) bool { return !slices.Contains(d.Train, row) }); !bytes.Equal(spoilt.Encode(), clean.Encode()) {
		t.Error("captions of test rows changed the model")
	}
	spoilt, spoiltResult := spoiling(func(row int) bool { return slices.Contains(d.Validation, d.Labels[row]) })
	if spoiltResult.Validation != cleanResult.Validation || bytes.Equal(spoilt.Encode(), clean.Encode()) {
		t.Error("captions of the validation classes must change the final model, and not validation")
	}
}

func TestTrainedEmbeddingsThatLeakAreRefused(t *testing.T) {
	d, pairs := testkit.Must(dataset.New(smallWorld().Parts())), testkit.Must(smallWorld().Pairs())
	use := func(lab *experiment.Lab, pairs dataset.Pairs) (result.Result, error) {
		file := testkit.Must(experiment.TrainEmbedding(t.Context(), pairs, smallEmbedding, nil, 1)).Encode()
		id := lab.UseEmbedding(testkit.Must(model.OpenEmbedding(t.Context(), format.Bytes("e.gzsl", file))))
		_, r, err := lab.Run(t.Context(), result.Recipe{Method: "eszsl", Embedding: id})
		return r, err
	}
	_, err := use(experiment.New(d, catalog.Standard()), pairs)
	testkit.Refused(t, err, "validation would be too easy")
	testkit.Mentions(t, testkit.Must(use(captionedLab(pairs.Captions), pairs)).Notes[0], "retrained")
	pairs.Train, pairs.Test = pairs.Test, pairs.Train
	_, err = use(captionedLab(pairs.Captions), pairs)
	testkit.Refused(t, err, "test rows")
}

type memoryStore struct {
	saved   map[string][]byte
	resumed int
}

func (s *memoryStore) Load(key string) []byte       { return s.saved[key] }
func (s *memoryStore) Save(key string, r io.Reader) { s.saved[key] = testkit.Must(io.ReadAll(r)) }
func (s *memoryStore) Resumed(int)                  { s.resumed++ }

func TestInterruptedRunsResumeToTheSameModel(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	published := setting.Values{"size": setting.Word("paper"), "benchmark": setting.Word("cub"), "hidden": setting.Number(8), "samples": setting.Number(40), "epochs": setting.Number(6)}
	for _, r := range []result.Recipe{behindCaptions("fclswgan"), {Method: "tfvaegan"}, {Method: "tfvaegan", Settings: map[string]setting.Values{"tfvaegan": published}}} {
		r.Settings = map[string]setting.Values{"embedding": smallEmbedding, r.Method: setting.Values{"hidden": setting.Number(16)}.With(r.Settings[r.Method])}
		want, _ := train(t, captionedLab(smallWorld().Captions()), r)
		store := &memoryStore{saved: map[string][]byte{}}
		attempt := func(steps int) (*model.Model, error) {
			ctx, cancel := context.WithCancel(checkpoint.With(t.Context(), store, 0))
			defer cancel()
			m, _, err := captionedLab(smallWorld().Captions()).Run(progress.With(ctx, func(u progress.Update) {
				if u.Losses != nil {
					if steps--; steps == 0 {
						cancel()
					}
				}
			}), r)
			return m, err
		}
		got, err := attempt(31)
		for ; errors.Is(err, context.Canceled); got, err = attempt(131) {
		}
		if testkit.Check(t, err); store.resumed == 0 || !bytes.Equal(got.Encode(), want.Encode()) {
			t.Errorf("%s, resumed %d times, gives another model", r.Key(), store.resumed)
		}
		for _, saved := range store.saved {
			saved[len(saved)/2]++
		}
		if got = testkit.Must(attempt(-1)); !bytes.Equal(got.Encode(), want.Encode()) {
			t.Errorf("%s was resumed from a damaged checkpoint", r.Key())
		}
	}
}
