package intake_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/format"
	"gzsl/core/intake"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// truth is the one dataset that every folder in testdata holds, counting from 0.
type truth struct {
	Classes              []string
	Unseen, Labels       []int
	ValClasses           []int `json:"val_classes"`
	Trainval             []int
	TestSeen             []int `json:"test_seen"`
	TestUnseen           []int `json:"test_unseen"`
	Attributes, Features [][]float32
}

func expected(t *testing.T) (want truth) {
	t.Helper()
	if err := json.Unmarshal(testkit.Must(os.ReadFile("testdata/expected.json")), &want); err != nil {
		t.Fatal(err)
	}
	return want
}

func read(t *testing.T, options survey.Options, files ...format.File) (*dataset.Dataset, survey.Survey, error) {
	t.Helper()
	opened, err := intake.Open(t.Context(), files)
	if err != nil {
		return nil, survey.Survey{}, err
	}
	return opened.Dataset(t.Context(), options)
}

func fixture(name string) []format.File {
	return testkit.Must(intake.FromDisk(filepath.Join("testdata", name)))
}

// layout is how a fixture may differ from the truth.
type layout struct {
	names      string // "exact", "loose" or "none"
	ownTest    bool   // it marks no seen test rows
	validation bool
	notes      []string
}

// checkAgainstTruth finds each row by its features, so that rows and classes may come in any order.
func checkAgainstTruth(t *testing.T, d *dataset.Dataset, l layout) {
	t.Helper()
	want := expected(t)
	if d.Features.Cols != 16 || len(d.Classes.Names) != 12 || d.Summary.UnseenClasses != 4 {
		t.Fatalf("got %+v", d.Summary)
	}
	original := make([]int, d.Features.Rows)
	for row := range original {
		original[row] = slices.IndexFunc(want.Features, func(f []float32) bool { return slices.Equal(f, d.Features.Row(row)) })
		if original[row] < 0 {
			t.Fatalf("row %d is %v, which is no row of the dataset", row, d.Features.Row(row))
		}
		class, wantClass := d.Labels[row], want.Labels[original[row]]
		if got := d.Classes.Descriptions.Row(class); !slices.Equal(got, want.Attributes[wantClass]) {
			t.Fatalf("row %d is described as %v, want %v", row, got, want.Attributes[wantClass])
		}
		if name := d.Classes.Names[class]; l.names == "exact" && name != want.Classes[wantClass] {
			t.Fatalf("row %d is called %q, want %q", row, name, want.Classes[wantClass])
		}
		if got := slices.Contains(d.Validation, class); l.validation && got != slices.Contains(want.ValClasses, wantClass) {
			t.Fatalf("class %q: validation is %v", d.Classes.Names[class], got)
		}
	}
	same := func(part string, got, want []int) {
		rows := make([]int, len(got))
		for i, row := range got {
			rows[i] = original[row]
		}
		if slices.Sort(rows); !slices.Equal(rows, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s rows are %v, want %v", part, rows, want)
		}
	}
	same("unseen test", d.TestUnseen, want.TestUnseen)
	if !l.ownTest {
		same("training", d.Train, want.Trainval)
		same("seen test", d.TestSeen, want.TestSeen)
	} else if len(d.TestSeen) < 8 || len(d.TestSeen) > len(d.Train)/3 {
		t.Errorf("%d seen rows were held out beside %d for training", len(d.TestSeen), len(d.Train))
	}
}

func TestGoodFixtures(t *testing.T) {
	plain, lists := layout{names: "exact"}, layout{names: "exact", validation: true}
	for name, l := range map[string]layout{
		"csv-plain": plain, "csv-pandas-index": plain, "csv-excel-utf8": plain, "csv-excel-european": plain, "tsv-utf16": plain,
		"csv-gzip": plain, "csv-classes-as-columns": plain, "csv-vector-in-cell": plain, "xlsx": plain,
		"npy-presplit": plain, "npz-compressed-masks": plain, "txt-word2vec": plain,
		"mat-xlsa17": lists, "mat-xlsa17-no-val": lists, "mat-homemade": lists, "zip-xlsa17": lists, "npy-folder": lists, "npz": lists, "safetensors": lists,
		"mat-xlsa17-old-val":  {names: "exact", validation: true, notes: []string{"21 test rows"}},
		"mat-xlsa17-no-names": {names: "none", validation: true},
		"mat-sae-demo":        {names: "none", ownTest: true, notes: []string{"distinct rows"}},
		"csv-no-split":        {names: "exact", ownTest: true, notes: []string{"held out"}},
		"txt-awa2":            {names: "loose", ownTest: true, notes: []string{"held out"}},
		"txt-cub":             {names: "loose", notes: []string{"train_test_split.txt", "never trained on"}},
		"txt-glove":           {names: "exact", notes: []string{"averages", `"snow leopard"`}},
		"bad/label-misspelt":  {names: "loose", notes: []string{`"red fox"`, `"Red_Fox"`}},
	} {
		t.Run(name, func(t *testing.T) {
			d, s, err := read(t, survey.Options{}, fixture(name)...)
			if err != nil {
				t.Fatal(err)
			}
			checkAgainstTruth(t, d, l)
			if rows := d.Features.Rows; rows != 120 && (name != "mat-sae-demo" || rows != 99) {
				t.Errorf("%d rows", rows)
			}
			testkit.Mentions(t, strings.Join(s.Notes, "\n"), l.notes...)
		})
	}
}

func TestBrokenFixtures(t *testing.T) {
	for name, facts := range map[string][]string{
		"bad/nan-feature":               {"NaN", `"features"`, "row 17, column 5"},
		"bad/empty-cell":                {"features.csv line 18", `"f4" is empty`},
		"bad/text-in-number":            {"attributes.csv line 4", `"swims"`, `"#DIV/0!" is not a number`},
		"bad/elided-vector":             {"line 2", `"embedding"`, "...", "lost"},
		"bad/label-without-attributes":  {`"otter" (7 rows) has no attributes`},
		"bad/duplicate-class":           {"attributes.csv", `"otter" is on lines 10 and 14`},
		"bad/zero-attributes":           {`"ñandú"`, "zeros"},
		"bad/no-unseen-classes":         {"no class is unseen", "--unseen"},
		"bad/unknown-split-word":        {"features.csv line 7", `"tset"`, "test_unseen"},
		"bad/unseen-in-training":        {`"zèbre"`, "test_unseen_loc", `3 rows in "trainval_loc"`},
		"bad/test-rows-in-training":     {"5 rows", "trainval_loc", "test_seen_loc"},
		"bad/zero-based-indices":        {"an index is 0", "counts from 1", "add 1"},
		"bad/splits-of-another-dataset": {"test_unseen_loc", "reaches 150", "120 rows", "belong together"},
		"bad/missing-variable":          {`"att"`, "side_info (6x12)"},
		"bad/splits-only":               {"features and labels are missing", "res101.mat"},
		"bad/row-count-mismatch":        {"120 feature rows", "119 labels"},
		"bad/name-count-mismatch":       {"13 class names", "12 attribute rows"},
		"bad/fractional-label":          {`"labels" row 10`, "not a whole number"},
		"bad/feature-maps":              {"120x16x2x2", "one vector", "Average"},
		"bad/width-mismatch":            {"X_test_unseen.npy has 12 features", "X_trainval.npy has 16"},
		"bad/word-missing":              {`no word vector for "ñandú"`},
		"bad/truncated-mat":             {"res101.mat", "ends early", "again"},
		"bad/truncated-npz":             {"dataset.npz", "ends early"},
		"bad/truncated-safetensors":     {"dataset.safetensors", "ends early"},
		"bad/truncated-h5":              {"HDF5"},
		"bad/lfs-pointer":               {"res101.mat", "Git LFS pointer", "git lfs pull"},
		"bad/web-page":                  {"res101.mat", "web page"},
		"bad/empty-file":                {"res101.mat", "empty"},
		"bad/octave-text":               {"Octave", "-v7"},
		"bad/windows-1252":              {".csv line", "not UTF-8", "CSV UTF-8"},
		"bad/h5-lzf":                    {"HDF5", "savez"},
		"bad/pickled-dataframe":         {"pandas", "to_csv"},
		"npy-object-strings":            {"labels.npy", ".astype(str)"},
		"mat-v73":                       {"v7.3", "-v7"},
		"h5-plain":                      {"HDF5", "savez"},
		"h5-gzip":                       {"HDF5"},
		"h5-latest":                     {"HDF5"},
		"parquet-wide":                  {"Parquet", "to_csv"},
		"parquet-list":                  {"Parquet"},
		"pt":                            {"PyTorch", ".npz"},
		"pkl":                           {"pickle", ".npz"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := read(t, survey.Options{}, fixture(name)...)
			testkit.Refused(t, err, facts...)
		})
	}
}

func TestIdenticalDescriptionsAreNoted(t *testing.T) {
	_, s, err := read(t, survey.Options{}, fixture("bad/identical-attributes")...)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Mentions(t, strings.Join(s.Notes, "\n"), `"émeu" and "zèbre"`)
}
