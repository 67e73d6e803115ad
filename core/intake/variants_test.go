package intake_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/format"
	"gzsl/core/format/mat"
	"gzsl/core/format/npy"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

func plainTables() (features, attributes string) {
	return string(testkit.Must(os.ReadFile("testdata/csv-plain/features.csv"))), string(testkit.Must(os.ReadFile("testdata/csv-plain/attributes.csv")))
}

func text(name, contents string) format.File { return format.Bytes(name, []byte(contents)) }

// rewrite saves a table again with another separator, after changing its cells.
func rewrite(table string, separator rune, change func(line, column int, cell string) string) string {
	lines := testkit.Must(csv.NewReader(strings.NewReader(table)).ReadAll())
	for i, line := range lines {
		for j := 0; j < len(line) && change != nil; j++ {
			line[j] = change(i, j, line[j])
		}
	}
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = separator
	_ = w.WriteAll(lines)
	return out.String()
}

var number = regexp.MustCompile(`^\d+\.\d+$`)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	numbers := func(change func(string) string) func(string) string {
		return func(s string) string {
			return rewrite(s, ',', func(_, _ int, cell string) string { return number.ReplaceAllStringFunc(cell, change) })
		}
	}
	features, attributes := plainTables()
	for name, save := range map[string]func(string) string{
		"tabs":                func(s string) string { return rewrite(s, '\t', nil) },
		"bars":                func(s string) string { return rewrite(s, '|', nil) },
		"spaces":              func(s string) string { return rewrite(s, ' ', nil) },
		"semicolons and sep=": func(s string) string { return "sep=;\n" + rewrite(s, ';', nil) },
		"old Mac line ends":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"doubled returns":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\r\n") },
		"no last line end":    strings.TrimSpace,
		"empty rows":          func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n,,\n\n") },
		"titles":              func(s string) string { return "Field survey, 2024\nExported by hand,,,,,,\n\n" + s },
		"comments":            func(s string) string { return "# made by a script\n" + s + "# the end\n" },
		"trailing separators": func(s string) string { return strings.ReplaceAll(s, "\n", ",,\n") },
		"a repeated header":   func(s string) string { return s + s[:strings.IndexByte(s, '\n')+1] },
		"capitals in headings": func(s string) string {
			return rewrite(s, ',', func(line, _ int, cell string) string {
				return map[bool]string{true: strings.ToUpper(cell), false: cell}[line == 0]
			})
		},
		"padding": func(s string) string {
			return rewrite(s, ',', func(_, _ int, cell string) string { return " " + cell + " " })
		},
		"decomposed marks": strings.NewReplacer("é", "e\u0301").Replace,
		"split in words":   strings.NewReplacer("trainval", "Training", "test_seen", "TEST", "test_unseen", "Test unseen").Replace,
		"decimal commas":   numbers(func(n string) string { return strings.Replace(n, ".", ",", 1) }),
		"exponents":        numbers(func(n string) string { return "+" + n + "E+00" }),
	} {
		t.Run(name, func(t *testing.T) {
			d, _, err := read(t, survey.Options{}, text("features.csv", save(features)), text("attributes.csv", save(attributes)))
			testkit.Check(t, err)
			checkAgainstTruth(t, d, layout{names: "exact"})
		})
	}
}

func TestFilesAreToldApartWithoutTheirNames(t *testing.T) {
	features, attributes := plainTables()
	d, _, err := read(t, survey.Options{}, text("b.dat", attributes), text("a.dat", strings.Replace(features, "id,label,split", "foto,tier,teil", 1)))
	testkit.Check(t, err)
	checkAgainstTruth(t, d, layout{names: "exact"})
}

func TestLabelsInAnotherOrderAreJoinedByID(t *testing.T) {
	features, attributes := plainTables()
	var labels, numbers [][]string
	for _, line := range testkit.Must(csv.NewReader(strings.NewReader(features)).ReadAll()) {
		labels, numbers = append(labels, line[:3]), append(numbers, slices.Concat(line[:1], line[3:]))
	}
	slices.Reverse(labels[1:])
	file := func(name string, lines [][]string) format.File {
		var out bytes.Buffer
		testkit.Check(t, csv.NewWriter(&out).WriteAll(lines))
		return format.Bytes(name, out.Bytes())
	}
	d, _, err := read(t, survey.Options{}, file("features.csv", numbers), file("labels.csv", labels), text("attributes.csv", attributes))
	testkit.Check(t, err)
	checkAgainstTruth(t, d, layout{names: "exact"})
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	features, attributes := plainTables()
	lines := strings.SplitAfter(features, "\n")
	for fact, table := range map[string]string{
		"is ambiguous":        strings.Replace(features, "2.6875", `"2,687"`, 1),
		"line 121":            features[:len(features)-40],
		"never closed":        features + `"img`,
		"not a finite number": strings.Replace(features, "2.6875", "NaN", 1),
		"too large":           strings.Replace(features, "2.6875", "1e39", 1),
		"20 cells":            strings.Replace(features, `"bat, fruit"`, "bat, fruit", 1),
		"both training row 1": features + strings.Replace(lines[1], "trainval", "test_seen", 1),
	} {
		_, _, err := read(t, survey.Options{}, text("features.csv", table), text("attributes.csv", attributes))
		testkit.Refused(t, err, fact)
	}
}

func archive(entries ...npy.Entry) format.File {
	var out bytes.Buffer
	_ = npy.WriteArchive(&out, entries...)
	return format.Bytes("data.npz", out.Bytes())
}

func TestAmbiguityIsAskedAndCanBeAnswered(t *testing.T) {
	file := archive(npy.Matrix("X", matrix.Of(6, 1, []float32{1, 2, 3, 4, 5, 6})), npy.Integers("y", []int{1, 1, 2, 2, 3, 3}),
		npy.Matrix("S", matrix.Identity[float32](5)), npy.Strings("classes", []string{"a", "b", "c", "d", "e"}))
	_, s, err := read(t, survey.Options{}, file)
	if testkit.Refused(t, err, "labels.base=CHOICE"); s.Guesses[len(s.Guesses)-1].Value != "" {
		t.Errorf("no question is left open: %v", s.Guesses)
	}
	for base, want := range map[string]string{"0": "b", "1": "a"} {
		d, _, err := read(t, survey.Options{Assume: map[string]string{"labels.base": base}, Unseen: []string{"c,e"}}, file)
		if testkit.Check(t, err); d.Classes.Names[d.Labels[0]] != want {
			t.Errorf("counting from %s, the first row is %s", base, d.Classes.Names[d.Labels[0]])
		}
	}
	_, _, err = read(t, survey.Options{Assume: map[string]string{"lables.base": "0"}}, fixture("npz")...)
	testkit.Refused(t, err, "nothing to assume")
}

func TestGuessesCanBeOverridden(t *testing.T) {
	for name, assume := range map[string]map[string]string{
		"bad/missing-variable": {"descriptions": "att_splits.mat:side_info"}, "bad/zero-based-indices": {"rows.base": "0"},
	} {
		d, _, err := read(t, survey.Options{Assume: assume}, fixture(name)...)
		testkit.Check(t, err)
		checkAgainstTruth(t, d, layout{names: "exact", validation: true})
	}
	d, _, err := read(t, survey.Options{Assume: map[string]string{"features.csv:f7": "ignored"}}, fixture("csv-plain")...)
	if testkit.Check(t, err); d.Features.Cols != 15 || slices.Contains(d.FeatureNames, "f7") {
		t.Errorf("the features are %v", d.FeatureNames)
	}
}

func exported(t *testing.T, outputs []intake.Output) (files []format.File) {
	t.Helper()
	for _, o := range outputs {
		var contents bytes.Buffer
		testkit.Check(t, o.Write(&contents))
		files = append(files, format.Bytes(o.Name, contents.Bytes()))
	}
	return files
}

func TestRoundTripsKeepTheFingerprint(t *testing.T) {
	features, attributes := plainTables()
	rename := strings.NewReplacer("otter", "=1+1", "Löwe", "🦁", "red fox", "NA")
	d, _, err := read(t, survey.Options{Unseen: []string{"bat, fruit,émeu"}, SplitSeed: 3}, text("features.csv", rename.Replace(features)), text("attributes.csv", rename.Replace(attributes)))
	testkit.Check(t, err)
	for _, export := range []func(*dataset.Dataset) []intake.Output{intake.ToXLSA17, intake.ToNPZ, intake.ToCSV} {
		files := exported(t, export(d))
		back, _, err := read(t, survey.Options{}, files...)
		if testkit.Check(t, err); back.Summary.Whole != d.Summary.Whole || !slices.Equal(back.IDs, d.IDs) || !slices.Equal(back.FeatureNames, d.FeatureNames) || !slices.Equal(back.Classes.Attributes, d.Classes.Attributes) {
			t.Errorf("%s: got %+v, want %+v", files[0].Name, back.Summary, d.Summary)
		}
	}
}

func unlabelled(t *testing.T, want intake.Columns, files ...format.File) (values []float32, err error) {
	t.Helper()
	u, err := testkit.Must(intake.Open(t.Context(), files)).Unlabelled(t.Context(), want, survey.Options{})
	if err != nil {
		return nil, err
	}
	err = u.EachBatch(t.Context(), func(ids []string, batch matrix.F32) error {
		for i := range ids {
			values = append(values, batch.Row(i)...)
		}
		return nil
	})
	return values, err
}

func TestRowsToPredictComeInTheModelsOrder(t *testing.T) {
	want := expected(t)
	d, _, _ := read(t, survey.Options{}, fixture("csv-plain")...)
	var five []float32
	for _, row := range want.TestUnseen[:5] {
		five = append(five, want.Features[row]...)
	}
	for _, columns := range []intake.Columns{{Count: 16}, {Count: 16, Names: d.FeatureNames}} {
		for name, rows := range map[string][]float32{
			"predict/unlabelled.csv": five, "predict/reordered.csv": five, "predict/one-row.npy": five[:16],
			"mat-xlsa17/res101.mat": d.Features.Data, "mat-homemade/res101.mat": d.Features.Data, "npz/dataset.npz": d.Features.Data, "csv-gzip/features.csv.gz": d.Features.Data,
			"csv-vector-in-cell/features.csv": d.Features.Data, "txt-awa2/AwA2-features.txt": d.Features.Data, "xlsx": d.Features.Data, "safetensors": d.Features.Data,
		} {
			got, err := unlabelled(t, columns, fixture(name)...)
			testkit.Check(t, err)
			testkit.Near(t, name, got, rows, 0)
		}
		_, err := unlabelled(t, columns, fixture("bad/predict-wrong-width")...)
		testkit.Refused(t, err, "takes 16 features", "has 12")
	}
	_, err := unlabelled(t, intake.Columns{Count: 2, Names: []string{"height", "width"}}, text("new.csv", "height,depth\n1,2\n"))
	testkit.Refused(t, err, `no column for "width"`)
}

func TestSplitFilesOfTheBenchmarks(t *testing.T) {
	// Rows in trainval, test_seen and test_unseen, and attributes by classes, as SciPy reads them.
	for name, want := range map[string][5]int{
		"APY/att_splits.mat": {5932, 1483, 7924, 64, 32}, "AWA1/att_splits.mat": {19832, 4958, 5685, 85, 50}, "AWA1/att_splits_2016.mat": {19832, 4958, 5685, 85, 50},
		"AWA2/att_splits.mat": {23527, 5882, 7913, 85, 50}, "AWA2/att_splits_v2_resaved.mat": {23527, 5882, 7913, 85, 50}, "CUB/att_splits.mat": {7057, 1764, 2967, 312, 200},
		"CUB/sent_splits.mat": {7057, 1764, 2967, 1024, 200}, "FLO/att_splits.mat": {5631, 1403, 1155, 1024, 102}, "SUN/att_splits.mat": {10320, 2580, 1440, 102, 717},
	} {
		read := map[string]matrix.F64{}
		for _, a := range testkit.Must(mat.Open(testkit.Must(intake.FromDisk(testkit.RealData(t, "xlsa17-splits/"+name)))[0])) {
			if a.Element != format.String {
				read[a.Name] = testkit.Must(format.Read[float64](t.Context(), a))
			} else if names := testkit.Must(a.Strings()); len(slices.Compact(slices.Sorted(slices.Values(names)))) != want[4] {
				t.Errorf("%s: %d names", name, len(names))
			}
		}
		got := [5]int{len(read["trainval_loc"].Data), len(read["test_seen_loc"].Data), len(read["test_unseen_loc"].Data), read["att"].Rows, read["att"].Cols}
		rows := slices.Sorted(slices.Values(slices.Concat(read["trainval_loc"].Data, read["test_seen_loc"].Data, read["test_unseen_loc"].Data)))
		if got != want || rows[0] != 1 || len(slices.Compact(rows)) != int(rows[len(rows)-1]) {
			t.Errorf("%s: got %v, want %v, and every row once", name, got, want)
		}
	}
}

func TestCaptionsFindTheirImages(t *testing.T) {
	images, named := fixture("pairs/features.csv")[0], fixture("pairs/captions.tsv")[0]
	numbered := text("captions.csv", "Caption,Image\n\"A dog runs, fast.\",3\n\"\"\"Stop\"\" says the sign\",1\nTwo dogs,3\nA red bus,2\n")
	for _, captions := range []format.File{named, numbered} {
		p, _, err := testkit.Must(intake.Open(t.Context(), []format.File{images, captions})).Pairs(t.Context(), survey.Options{})
		if testkit.Check(t, err); !slices.Equal(p.Captions.Rows, []int{2, 0, 2, 1}) || p.Captions.Texts[1] != `"Stop" says the sign` || p.Images.Cols != 2 {
			t.Errorf("%s: got %+v", captions.Name, p)
		}
	}
}
