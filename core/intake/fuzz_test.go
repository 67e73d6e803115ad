package intake_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// fuzzFile replaces one file of a fixture.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	f.Helper()
	others := slices.DeleteFunc(fixture(path.Dir(name)), func(file format.File) bool { return file.Name == name })
	for _, seed := range append(seeds, name) {
		file := fixture(seed)[0]
		f.Add(testkit.Must(file.Head(int(file.Size))))
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		useFiles(t, append(slices.Clone(others), format.Bytes(name, contents)))
	})
}

// useFiles puts files to every use. Whatever they hold, there must be a result or a refusal with a cure.
func useFiles(t *testing.T, set []format.File) {
	t.Helper()
	check := func(err error) bool {
		if err != nil {
			testkit.Refused(t, err)
		}
		return err == nil
	}
	files, err := intake.Open(t.Context(), set)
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

func FuzzClassList(f *testing.F) {
	fuzzFile(f, "csv-no-split/unseen.txt", "txt-awa2/classes.txt", "txt-cub/classes.txt", "txt-cub/image_class_labels.txt")
}

// FuzzWorkbook varies a sheet's XML, which changes to the archive's bytes would seldom reach.
func FuzzWorkbook(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>f0</t></is></c></row><row><c r="B3" t="b"><v>1</v></c><c><v>0.5</v></c></row>`)
	others := fixture("csv-plain/attributes.csv")
	f.Fuzz(func(t *testing.T, rows string) {
		useFiles(t, append(slices.Clone(others), format.Bytes("features.xlsx", workbook(rows, "label"))))
	})
}

// FuzzAnswers varies what a user may type about a set of files.
func FuzzAnswers(f *testing.F) {
	f.Add("features.csv:f7", "labels", "otter,bat, fruit")
	f.Add("descriptions/test", "features.csv", "3")
	f.Add("attributes.csv.classes", "columns", "furry")
	f.Add("attributes.csv:class", "ids", "")
	files := fixture("csv-plain")
	f.Fuzz(func(t *testing.T, key, value, unseen string) {
		if _, _, err := read(t, survey.Options{Assume: map[string]string{key: value}, Unseen: strings.Fields(unseen)}, files...); err != nil {
			testkit.Refused(t, err)
		}
	})
}

func TestEveryRoleThatIsOfferedCanBeChosen(t *testing.T) {
	for _, name := range []string{"csv-plain", "csv-pandas-index", "npy-presplit", "mat-sae-demo", "txt-cub", "txt-glove"} {
		files := testkit.Must(intake.Open(t.Context(), fixture(name)))
		_, s, _ := files.Dataset(t.Context(), survey.Options{})
		for _, item := range s.Items {
			for _, role := range item.Roles {
				if _, _, err := files.Dataset(t.Context(), survey.Options{Assume: map[string]string{item.Key: role}}); err != nil {
					testkit.Refused(t, err)
				}
			}
		}
	}
}
