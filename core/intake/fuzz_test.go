package intake_test

import (
	"path"
	"slices"
	"testing"

	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// fuzzFile replaces one file of a fixture, and puts the set to every use.
// Whatever the bytes, there must be a result or a refusal with a cure.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	others := slices.DeleteFunc(fixture(path.Dir(name)), func(file format.File) bool { return file.Name == name })
	for _, seed := range append(seeds, name) {
		file := fixture(seed)[0]
		f.Add(testkit.Must(file.Head(int(file.Size))))
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		check := func(err error) bool {
			if err != nil {
				testkit.Refused(t, err)
			}
			return err == nil
		}
		files, err := intake.Open(t.Context(), append(slices.Clone(others), format.Bytes(name, contents)))
		if files.MemoryLimit = 256 << 20; !check(err) {
			return
		}
		d, _, err := files.Dataset(t.Context(), survey.Options{})
		if check(err) {
			_, err = files.Classes(t.Context(), d.Classes)
			check(err)
		}
		_, _, err = files.Pairs(t.Context(), survey.Options{})
		check(err)
		if rows, err := files.Unlabelled(t.Context(), intake.Columns{Count: 16}, survey.Options{}); check(err) {
			check(rows.EachBatch(t.Context(), func([]string, matrix.F32) error { return nil }))
		}
	})
}

func FuzzMAT(f *testing.F) {
	fuzzFile(f, "mat-homemade/att_splits.mat", "mat-xlsa17/att_splits.mat", "mat-sae-demo/awa_demo_data.mat")
}

func FuzzNPY(f *testing.F) {
	fuzzFile(f, "npy-folder/labels.npy", "npy-folder/class_names.npy", "npy-folder/attributes.npy")
}

func FuzzSafetensors(f *testing.F) { fuzzFile(f, "safetensors/dataset.safetensors") }

func FuzzArchive(f *testing.F) {
	fuzzFile(f, "npz-compressed-masks/dataset.npz", "zip-xlsa17/xlsa17.zip", "csv-gzip/attributes.csv.gz")
}

func FuzzFeatureTable(f *testing.F) {
	fuzzFile(f, "csv-pandas-index/features.csv", "predict/unlabelled.csv", "csv-excel-european/attributes.csv", "pairs/captions.tsv")
}

func FuzzClassTable(f *testing.F) {
	fuzzFile(f, "csv-plain/attributes.csv", "csv-classes-as-columns/attributes.csv", "tsv-utf16/attributes.txt", "txt-awa2/classes.txt")
}

func FuzzWordVectors(f *testing.F) { fuzzFile(f, "txt-word2vec/vectors.vec", "txt-glove/glove.6d.txt") }

func FuzzCaptions(f *testing.F) { fuzzFile(f, "pairs/captions.tsv") }
