package main

import (
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"

	"gzsl/core/result"
	"gzsl/core/testkit"
)

func nativeFigures(t *testing.T, args ...string) []float64 {
	t.Helper()
	var set result.Set
	testkit.Check(t, json.Unmarshal([]byte(cli(t, append(args, "--format", "json")...)), &set))
	r := set.Results[0]
	return []float64{100 * r.ZSL, 100 * r.Unseen, 100 * r.Seen, 100 * r.H}
}

// samePredictions allows the probabilities the rounding by which platforms differ.
func samePredictions(t *testing.T, got, want string) {
	t.Helper()
	gotRows, wantRows := testkit.Must(csv.NewReader(strings.NewReader(got)).ReadAll()), testkit.Must(csv.NewReader(strings.NewReader(want)).ReadAll())
	if len(gotRows) != len(wantRows) || len(wantRows) < 2 {
		t.Fatalf("got %d lines of predictions, want %d", len(gotRows), len(wantRows))
	}
	for i, row := range wantRows[1:] {
		if other := gotRows[i+1]; other[0] != row[0] || other[1] != row[1] {
			t.Fatalf("got %v, want %v", other, row)
		}
		testkit.Near(t, "probability", []float64{testkit.Must(strconv.ParseFloat(gotRows[i+1][3], 64))}, []float64{testkit.Must(strconv.ParseFloat(row[3], 64))}, 2e-4)
	}
}

func TestMainJourney(t *testing.T) {
	b, files, rows := newTab(t, nil), fixture("mat-xlsa17/*"), fixture("predict/unlabelled.csv")[0]
	b.open("#/data")
	b.chooseData(files...)
	testkit.Mentions(t, b.text("#summary"), "120 rows of 16 features", "8 seen and 4 unseen")
	figures := b.run()
	testkit.Near(t, "figures against the CLI's", figures, nativeFigures(t, append([]string{"compare", "--methods", "prototypes"}, files...)...), 0.051)
	testkit.Mentions(t, b.text("#sentence"), "never seen")
	if b.count("#result .chart svg") < 2 || b.count("#result [data-class]") < 12 {
		t.Error("the curve or the classes are not drawn")
	}
	b.run()
	testkit.Mentions(t, b.text("#result"), "from this browser’s storage")

	b.goTo("models")
	b.reload()
	b.waitForText("#models", "prototypes")
	b.upload("#predict", rows)
	b.waitForText("#predictions", "img_003.jpg")
	predictions, model := readFile(b.download("#download-predictions")), b.download("#download")
	samePredictions(t, predictions, cli(t, "predict", model, rows, "--top", "3", "--format", "csv"))
	testkit.Near(t, "the download's figures", nativeFigures(t, append([]string{"evaluate", model}, files...)...), figures, 0.051)

	b.click("#delete")
	b.click("#delete")
	b.waitFor("#no-models")
	b.upload("#import", model)
	b.waitForText("#models", "imported")
	b.reload()
	b.upload("#predict", rows)
	if again := readFile(b.download("#download-predictions")); again != predictions {
		t.Errorf("the imported model predicts\n%s\nwant\n%s", again, predictions)
	}
	if readFile(b.download("#download")) != readFile(model) {
		t.Error("the model's bytes changed in storage")
	}
}

func TestOwnTablesWithoutASplit(t *testing.T) {
	b := newTab(t, nil)
	b.open("#/data")
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		call(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: 150, Y: 200, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: fixture("csv-no-split/*.csv"), DragOperationsMask: 1}})
	}
	b.waitForText("#summary", "tick the classes")
	for _, class := range []string{"émeu", "bat, fruit", "snow leopard"} {
		b.click(`#classes input[data-arg="` + class + `"]`)
	}
	b.waitForText("#summary", "9 seen and 3 unseen")
	if h := b.run()[3]; h < 50 {
		t.Errorf("H is %g", h)
	}
	b.click("#to-predict")
	b.click("#fold-add-class summary")
	b.set("#class-name", "<b>okapi</b>")
	b.set("#class-like", "0")
	b.set(`[data-on="class-value"][data-arg="3"]`, "0,9")
	b.click("#add-class")
	b.waitForText("#model", "Added from descriptions: <b>okapi</b>")
	b.upload("#predict", fixture("predict/reordered.csv")...)
	testkit.Mentions(t, readFile(b.download("#download-predictions")), "img_003.jpg,snow leopard,unseen")
}

func TestFilesOfEveryKind(t *testing.T) {
	b := newTab(t, nil)
	b.open("#/data")
	for name, fact := range map[string]string{
		"xlsx/*": "120 rows", "zip-xlsa17/*": "120 rows", "npz/*": "120 rows", "tsv-utf16/*": "120 rows", "csv-gzip/*": "120 rows", "txt-glove/*": "averages",
		"safetensors/*": "120 rows", "txt-awa2/*": "held out", "mat-xlsa17-old-val/*": "21 test rows",
		"bad/nan-feature/*": "row 17, column 5", "bad/empty-cell/*": "features.csv line 18", "bad/truncated-mat/*": "ends early",
		"bad/unseen-in-training/*": "zèbre", "bad/windows-1252/*": "CSV UTF-8", "pt/*": "PyTorch", "bad/empty-file/*": "empty",
	} {
		b.click("#example-animals")
		b.chooseData(fixture(name)...)
		testkit.Mentions(t, name+": "+b.text("#summary"), fact)
	}
	b.click("#example-animals")
	b.chooseData(fixture("bad/missing-variable/*")...)
	b.set("#questions select", "att_splits.mat:side_info")
	b.waitForText("#summary", "6 attributes")

	b.click("#example-animals")
	b.chooseData(b.download(`a[download="features.csv"]`), b.download(`a[download="attributes.csv"]`))
	b.run()
}

func TestCompareCombineAndExport(t *testing.T) {
	rename := strings.NewReplacer("otter", "<b>x</b>", "Löwe", "=1+1", "red fox", "a_b & 50%")
	b := newTab(t, nil)
	b.open("#/data")
	var files []string
	for _, path := range fixture("csv-plain/*") {
		files = append(files, writeFile(t, filepath.Base(path), rename.Replace(readFile(path))))
	}
	b.chooseData(files...)
	b.goTo("compare")
	b.click("#run")
	b.waitFor("#differences")
	b.click(`[data-on="sort"][data-arg="method"]`)
	if first := b.text("#runs-table tbody th"); b.count("#runs-table tbody tr") != 6 || first != "ale" {
		t.Fatalf("sorted by name, the table is:\n%s", b.text("#runs-table"))
	}
	b.click(`[data-method="eszsl"] input`)
	b.click(`[data-method="sae"] input`)
	b.set("#combiner", "con")
	b.click("#combine")
	b.waitFor(`[data-method="con"]`)
	testkit.Mentions(t, readFile(b.download("#export-csv")), "con,1,", "members=eszsl,sae", "mean_logloss")
	testkit.Mentions(t, readFile(b.download("#export-latex")), `\textless{}b\textgreater{}x`, `a\_b \& 50\%`)
	testkit.Mentions(t, readFile(b.download("#export-svg")), "<svg xmlns", "eszsl")
	b.click(`[data-method="con"] button`)
	b.waitFor("#result")
	testkit.Mentions(t, evaluate[string](b, element("#result")+".textContent"), "<b>x</b>", "=1+1", "a_b & 50%", "Its best member")
	if b.count("#result b") > 0 {
		t.Error("a class's name became markup")
	}
}

func TestRealDataInChromium(t *testing.T) {
	const link = "#/lab?protocol=paper&eszsl.gamma=3&eszsl.lambda=0&sae.lambda=0.2&method=eszsl"
	for name, want := range map[string][2][]float64{
		"CUB": {{54.91, 17.24, 60.26, 26.81}, {47.98, 17.58, 49.47, 25.94}},
		"FLO": {{48.30, 7.60, 57.86, 13.43}, {52.53, 20.23, 59.15, 30.14}},
	} {
		files := testkit.Must(filepath.Glob(testkit.Must(filepath.Abs(testkit.RealData(t, name+"/*.mat")))))
		b := newTab(t, nil)
		b.open(link)
		b.goTo("data")
		b.chooseData(files...)
		testkit.Near(t, name+" ESZSL", b.run(), want[0], 0.2)
		b.set("#method", "sae")
		testkit.Near(t, name+" SAE", b.run(), want[1], 0.2)
		b.click("#to-predict")
		b.upload("#predict", files[1])
		samePredictions(t, readFile(b.download("#download-predictions")), cli(t, "predict", b.download("#download"), files[1], "--top", "3", "--format", "csv"))
	}
}

var networkLinks = []string{"method=cdl", "method=fclswgan", "method=tfvaegan", "method=prototypes&embedding=captions"}

func TestNetworksInChromium(t *testing.T) {
	b := newTab(t, nil)
	for _, link := range networkLinks {
		b.open("#/lab?" + link)
		b.click("#run")
		if link != "method=cdl" {
			b.waitFor("#losses svg")
		}
		if h := b.figures()[3]; h < 45 {
			t.Errorf("%s: H is %g", link, h)
		}
	}
}
