package model_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gzsl/core/format"
	"gzsl/core/matrix"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/core/testkit"
)

// The files in testdata/v1 are what users have on their disks. Every release must open them and answer as
// they did, so they are never written again: a change that breaks one needs a reader for it, not a new file.
var addFixtures = flag.Bool("add-fixtures", false, "write the files that this format version's folder in testdata lacks")

// answers are what a file gave when it was written.
type answers struct {
	Rows        []float32           `json:"rows"`
	Predictions []result.Prediction `json:"predictions,omitempty"`
	// Scores are a model's raw scores, or an embedding's embedded rows.
	Scores []float32 `json:"scores"`
}

func answer(t *testing.T, file []byte, rows []float32) answers {
	t.Helper()
	if f := format.Bytes("embedding.gzsl", file); model.IsEmbedding(f) {
		e, err := model.OpenEmbedding(t.Context(), f)
		testkit.Check(t, err)
		return answers{Rows: rows, Scores: e.Branch.Apply(matrix.Of(len(rows)/e.Features, e.Features, rows)).Data}
	}
	m, err := open(t, file)
	testkit.Check(t, err)
	testkit.Check(t, predictZeros(t, testkit.Must(m.WithClasses(unicorn()))))
	x := matrix.Of(len(rows)/m.Dataset.Features, m.Dataset.Features, rows)
	return answers{Rows: rows, Predictions: testkit.Must(testkit.Must(m.Predictor(t.Context())).Predict(x, 1)), Scores: scores(t, m, x).Data}
}

func TestFilesOfEveryVersionStillAnswerTheSame(t *testing.T) {
	current := filepath.Join("testdata", fmt.Sprint("v", model.FormatVersion))
	for name := range recipes() {
		requireFixture(t, filepath.Join(current, name), func() []byte { return models()[name].Encode() })
	}
	requireFixture(t, filepath.Join(current, "embedding"), func() []byte { return embedding().Encode() })

	for _, path := range testkit.Must(filepath.Glob("testdata/v*/*.gzsl")) {
		t.Run(path, func(t *testing.T) {
			var want answers
			testkit.Check(t, json.Unmarshal(testkit.Must(os.ReadFile(strings.TrimSuffix(path, ".gzsl")+".json")), &want))
			got := answer(t, testkit.Must(os.ReadFile(path)), want.Rows)
			testkit.Near(t, "scores", got.Scores, want.Scores, 1e-4*float64(max(slices.Max(want.Scores), -slices.Min(want.Scores))))
			for i, p := range want.Predictions {
				if testkit.Near(t, "probability", []float64{got.Predictions[i].Probability}, []float64{p.Probability}, 1e-3); got.Predictions[i].Class != p.Class {
					t.Errorf("row %s is taken for %s, and was %s", p.ID, got.Predictions[i].Class, p.Class)
				}
			}
		})
	}
}

func requireFixture(t *testing.T, path string, encode func() []byte) {
	t.Helper()
	if _, err := os.Stat(path + ".gzsl"); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	if !*addFixtures {
		t.Fatalf("there is no %s.gzsl: run go test ./core/model -add-fixtures", path)
	}
	d, file := tiny(), encode()
	rows := d.Features.Pick([]int{d.TestSeen[0], d.TestSeen[7], d.TestUnseen[0], d.TestUnseen[12]})
	testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Check(t, os.WriteFile(path+".gzsl", file, 0o644))
	testkit.Check(t, os.WriteFile(path+".json", append(testkit.Must(json.Marshal(answer(t, file, rows.Data))), '\n'), 0o644))
}
