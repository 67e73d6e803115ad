package model_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

var tinyWorld = example.World{Seed: 1, Features: 6, RowsPerClass: 5, Signal: 1.4, Quirk: 0.2, Noise: 0.3}

var tiny = sync.OnceValue(func() *dataset.Dataset {
	parts := tinyWorld.Parts()
	parts.FeatureNames = strings.Fields("height weight speed hue gloss noise")
	return testkit.Must(dataset.New(parts))
})

var tinyEmbedding = setting.Values{"size": setting.Number(4), "hidden": setting.Number(8), "epochs": setting.Number(20)}

// recipes has one for each method, and one for each other shape that a model's weights can take.
func recipes() map[string]result.Recipe {
	network := setting.Values{"hidden": setting.Number(4), "epochs": setting.Number(2), "samples": setting.Number(4)}
	recipe := func(name string, values setting.Values) result.Recipe {
		settings := map[string]setting.Values{"fclswgan": network, "tfvaegan": network, "embedding": tinyEmbedding}
		settings[name] = settings[name].With(values)
		return result.Recipe{Method: name, Seed: 1, Settings: settings}
	}
	all := map[string]result.Recipe{
		"prototypes-sqrt": recipe("prototypes", setting.Values{"norm": setting.Word("sqrt-l2")}),
		"prototypes-std":  recipe("prototypes", setting.Values{"norm": setting.Word("std-l2")}),
		"ale-std":         recipe("ale", setting.Values{"norm": setting.Word("std")}),
		"sae-encoder":     recipe("sae", setting.Values{"direction": setting.Word("encoder")}),
		"fclswgan-paper":  recipe("fclswgan", setting.Values{"size": setting.Word("paper")}),
		"tfvaegan-paper":  recipe("tfvaegan", setting.Values{"size": setting.Word("paper")}),
	}
	for _, d := range catalog.Standard().Methods {
		all[d.Name] = recipe(d.Name, nil)
	}
	for _, d := range catalog.Standard().Combiners {
		all[d.Name] = recipe(d.Name, setting.Values{"members": setting.Word("eszsl,sae,sje")})
	}
	embedded := recipe("eszsl", nil)
	embedded.Embedding = result.FromCaptions
	all["eszsl-embedded"] = embedded
	return all
}

var models = sync.OnceValue(func() map[string]*model.Model {
	lab, all := experiment.New(tiny(), catalog.Standard()), map[string]*model.Model{}
	err := lab.UseCaptions(tinyWorld.Captions())
	for name, recipe := range recipes() {
		if err == nil {
			all[name], _, err = lab.Run(context.Background(), recipe)
		}
	}
	return testkit.Must(all, err)
})

var embedding = sync.OnceValue(func() *model.Embedding {
	return testkit.Must(experiment.TrainEmbedding(context.Background(), testkit.Must(tinyWorld.Pairs()), tinyEmbedding, nil, 1))
})

func open(t *testing.T, file []byte) (*model.Model, error) {
	t.Helper()
	return model.Open(t.Context(), format.Bytes("model.gzsl", file), catalog.Standard())
}

func scores(t *testing.T, m *model.Model, rows matrix.F32) matrix.F32 {
	t.Helper()
	return testkit.Must(testkit.Must(m.Predictor(t.Context())).Scores(rows))
}

// unicorn is a class that no model has.
func unicorn() dataset.Classes {
	return dataset.Classes{Names: []string{"unicorn"}, Descriptions: matrix.Of(1, 12, []float32{0, 0, 1, 1, 0, 1, 1, 0, 1, 0, 1, 0})}
}

func TestEveryModelSurvivesItsFile(t *testing.T) {
	for name, m := range models() {
		file := m.Encode()
		loaded, err := open(t, file)
		testkit.Check(t, err)
		testkit.Near(t, name, scores(t, loaded, tiny().Features).Data, scores(t, m, tiny().Features).Data, 0)
		if fmt.Sprint(loaded.Card(), loaded.Calibration, loaded.FeatureNames) != fmt.Sprint(m.Card(), m.Calibration, m.FeatureNames) || !bytes.Equal(loaded.Encode(), file) {
			t.Errorf("%s: got %+v, want %+v", name, loaded.Card(), m.Card())
		}
		wider := testkit.Must(open(t, testkit.Must(loaded.WithClasses(unicorn())).Encode()))
		testkit.Near(t, name+" with a new class", scores(t, wider, tiny().Features).Data, scores(t, testkit.Must(m.WithClasses(unicorn())), tiny().Features).Data, 0)
	}
}

func TestNamesInAFileStayNames(t *testing.T) {
	m := *models()["eszsl"]
	m.Classes.Names, m.Classes.Attributes = slices.Clone(m.Classes.Names), slices.Clone(m.Classes.Attributes)
	copy(m.Classes.Names, []string{"gzsl-embedding", "<b>🦓\n\\", "=1+1"})
	m.Classes.Attributes[0] = `"checksum":"12345678`
	loaded := testkit.Must(open(t, m.Encode()))
	if !slices.Equal(loaded.Classes.Names, m.Classes.Names) || !slices.Equal(loaded.Classes.Attributes, m.Classes.Attributes) || model.IsEmbedding(format.Bytes("m", m.Encode())) {
		t.Errorf("got %q and %q", loaded.Classes.Names, loaded.Classes.Attributes)
	}
}

func TestPredictionsAreTheScoresInOrder(t *testing.T) {
	rows := tiny().Features.Pick(slices.Repeat(tiny().Test(), 20)) // more than one batch
	for _, name := range []string{"prototypes", "mean"} {
		m := models()[name]
		raw, predictions := scores(t, m, rows), testkit.Must(testkit.Must(m.Predictor(t.Context())).Predict(rows, 99))
		for i, p := range predictions {
			score := func(c result.Choice) float64 {
				class := slices.Index(m.Classes.Names, c.Class)
				if c.Seen != tiny().Seen[class] {
					t.Fatalf("%s: %+v", name, c)
				} else if c.Seen {
					return float64(raw.At(i, class)) - m.Calibration.Penalty*m.Calibration.Scale
				}
				return float64(raw.At(i, class))
			}
			total := p.Probability
			for k, c := range p.Top[1:] {
				if total += c.Probability; score(c) > score(p.Top[k])+1e-5 || c.Probability > p.Top[k].Probability {
					t.Fatalf("%s, row %d: %+v comes after %+v", name, i, c, p.Top[k])
				}
			}
			if testkit.Near(t, "total probability", []float64{total}, []float64{1}, 1e-9); len(p.Top) != 25 || p.Choice != p.Top[0] || p.ID != fmt.Sprint(i+1) {
				t.Fatalf("%s, row %d: %+v", name, i, p)
			}
		}
		if len(predictions) != rows.Rows {
			t.Errorf("%d predictions for %d rows", len(predictions), rows.Rows)
		}
	}
}

func TestRowsThatCannotBeScoredAreRefused(t *testing.T) {
	p := testkit.Must(models()["eszsl"].Predictor(t.Context()))
	_, err := p.Predict(matrix.New[float32](1, 5), 1)
	testkit.Refused(t, err, "takes 6 features", "has 5")
	huge := *models()["eszsl"]
	huge.Fitted = magnified{huge.Fitted}
	_, err = testkit.Must(huge.Predictor(t.Context())).Predict(tiny().Features, 1)
	testkit.Refused(t, err, "overflowed")
}

// magnified takes a model's scores out of float32's range.
type magnified struct{ method.Model }

func (m magnified) Scorer(ctx context.Context, candidates method.Candidates) (method.Scorer, error) {
	score, err := m.Model.Scorer(ctx, candidates)
	return func(rows matrix.F32) matrix.F32 {
		scores := score(rows)
		scores.Data[len(scores.Data)-1] = float32(float64(scores.Data[0]) * 1e60)
		return scores
	}, err
}

func TestFilesArePredictedByColumnName(t *testing.T) {
	m, row := models()["prototypes"], tiny().Features.Span(0, 1)
	x := row.Row(0)
	table := fmt.Sprintf("id,noise,gloss,hue,speed,weight,height\nfirst.jpg,%g,%g,%g,%g,%g,%g\n", x[5], x[4], x[3], x[2], x[1], x[0])
	var got []result.Prediction
	_, err := m.PredictFiles(t.Context(), testkit.Must(intake.Open(t.Context(), []format.File{format.Bytes("new.csv", []byte(table))})), survey.Options{}, 3, func(batch []result.Prediction) error {
		got = append(got, batch...)
		return nil
	})
	want := testkit.Must(testkit.Must(m.Predictor(t.Context())).Predict(row, 3))
	if testkit.Check(t, err); len(got) != 1 || got[0].ID != "first.jpg" || !slices.Equal(got[0].Top, want[0].Top) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAddedClasses(t *testing.T) {
	m := models()["eszsl"]
	before := m.Encode()
	renamed := func(name string) dataset.Classes { c := unicorn(); c.Names = []string{name}; return c }
	wider := testkit.Must(m.WithClasses(unicorn()))
	if card := wider.Card(); len(card.SeenClasses) != 20 || len(card.UnseenClasses) != 6 || card.UnseenClasses[5] != "unicorn" {
		t.Errorf("got %+v", card)
	}
	changed, column := testkit.Must(m.WithClasses(renamed("zebra"))), func(m *model.Model, name string) []float32 {
		return scores(t, m, tiny().Features).Transpose().Row(m.Positions()[name])
	}
	testkit.Near(t, "an unseen class described anew", column(changed, "zebra"), column(wider, "unicorn"), 1e-6)
	if again := testkit.Must(m.WithClasses(m.Classes)); !bytes.Equal(again.Encode(), before) || !bytes.Equal(m.Encode(), before) {
		t.Error("its own classes change a model, or adding a class changed the original")
	}
	for fact, added := range map[string]dataset.Classes{
		`trained on "horse"`: renamed("horse"),
		"12 attributes":      {Names: []string{"dot"}, Descriptions: matrix.Identity[float32](1)},
		"all zeros":          {Names: []string{"ghost"}, Descriptions: matrix.New[float32](1, 12)},
	} {
		_, err := m.WithClasses(added)
		testkit.Refused(t, err, fact)
	}
}

func TestAnEmbeddingSurvivesItsFile(t *testing.T) {
	e := embedding()
	loaded := testkit.Must(model.OpenEmbedding(t.Context(), format.Bytes("pairs.gzsl", e.Encode())))
	testkit.Near(t, "embedded rows", loaded.Branch.Apply(tiny().Features).Data, e.Branch.Apply(tiny().Features).Data, 0)
	if test, train := loaded.Overlap(tiny()); test != 0 || train != len(tiny().Train) || loaded.ID() != e.ID() {
		t.Errorf("it has learnt %d test and %d training rows", test, train)
	}
}
