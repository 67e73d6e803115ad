package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"

	"gzsl/core/testkit"
)

// The JSON that scripts rely on is spelt out here, apart from the types that write it.
type (
	datasetJSON struct {
		Rows        int    `json:"rows"`
		Features    int    `json:"features"`
		Attributes  int    `json:"attributes"`
		Seen        int    `json:"seen_classes"`
		Unseen      int    `json:"unseen_classes"`
		Fingerprint string `json:"fingerprint"`
	}
	figuresJSON struct {
		ZSL    float64 `json:"zsl_top1"`
		Unseen float64 `json:"unseen_top1"`
		Seen   float64 `json:"seen_top1"`
		H      float64 `json:"h_top1"`
		AUSUC  float64 `json:"ausuc"`
	}
	resultJSON struct {
		figuresJSON
		Method   string                     `json:"method"`
		Seed     int                        `json:"seed"`
		Protocol string                     `json:"protocol"`
		Settings map[string]json.RawMessage `json:"settings"`
		Seconds  *float64                   `json:"seconds"`
	}
	resultsJSON struct {
		Dataset datasetJSON  `json:"dataset"`
		Results []resultJSON `json:"results"`
	}
)

func records(text string) [][]string {
	return testkit.Must(csv.NewReader(strings.NewReader(text)).ReadAll())
}

func TestCompare(t *testing.T) {
	got := decode[resultsJSON](t, "compare", plain, "--methods", "eszsl,SAE,eszsl", "--set", "eszsl.gamma=-1", "--set", "direction=encoder", "--seed", "7", "--runs", "2")
	if d := got.Dataset; d != (datasetJSON{120, 16, 6, 8, 4, d.Fingerprint}) || d.Fingerprint == "" || len(got.Results) != 4 {
		t.Fatalf("got %+v", got)
	}
	for _, want := range []struct {
		method, key, value string
		seed               int
	}{{"eszsl", "gamma", "-1", 7}, {"eszsl", "gamma", "-1", 8}, {"sae", "direction", `"encoder"`, 7}, {"sae", "direction", `"encoder"`, 8}} {
		if !slices.ContainsFunc(got.Results, func(r resultJSON) bool {
			return r.Method == want.method && r.Seed == want.seed && string(r.Settings[want.key]) == want.value
		}) {
			t.Errorf("no result has %v", want)
		}
	}
	for _, r := range got.Results {
		if r.Seconds == nil || r.Protocol != "calibrated" || min(r.ZSL, r.H, r.AUSUC) < 0.25 || max(r.ZSL, r.Seen, r.Unseen, r.AUSUC) > 1 {
			t.Errorf("got %+v", r)
		}
		testkit.Near(t, "H", []float64{r.H}, []float64{2 * r.Seen * r.Unseen / (r.Seen + r.Unseen)}, 1e-6)
	}
}

func TestPresetSetsTheProtocolUnlessNamed(t *testing.T) {
	for protocol, flags := range map[string][]string{"paper": nil, "calibrated": {"--protocol", "calibrated"}} {
		r := decode[resultsJSON](t, append([]string{"compare", plain, "--methods", "eszsl", "--preset", "cub"}, flags...)...).Results[0]
		if r.Protocol != protocol || string(r.Settings["gamma"]) != "3" {
			t.Errorf("%v gives %+v", flags, r)
		}
	}
}

func TestExamples(t *testing.T) {
	inNewFolder(t)
	o := execute(t.Context(), "compare", "--methods", "eszsl")
	testkit.Mentions(t, o.stderr, "built-in example animals")
	testkit.Mentions(t, o.stdout, "Generated data", "eszsl")
	testkit.Mentions(t, succeed(t, "inspect", "fashion"), "Fashion-MNIST")
	testkit.Check(t, os.CopyFS("fashion", os.DirFS(plain)))
	if d := decode[resultsJSON](t, "inspect", "fashion").Dataset; d.Rows != 120 {
		t.Errorf("a folder did not win over the example of its name: %+v", d)
	}
}

func TestEveryFixture(t *testing.T) {
	unsupported := []string{"h5-gzip", "h5-latest", "h5-plain", "mat-v73", "npy-object-strings", "parquet-list", "parquet-wide", "pkl", "pt"}
	noted := map[string]string{"bad/identical-attributes": "émeu", "bad/label-misspelt": "Red_Fox"}
	folders := slices.Concat(testkit.Must(filepath.Glob(fixture("*"))), testkit.Must(filepath.Glob(fixture("bad/*"))))
	if len(folders) < 70 {
		t.Fatalf("only %d fixtures were found", len(folders))
	}
	for _, folder := range folders {
		name := filepath.ToSlash(testkit.Must(filepath.Rel(testdata, folder)))
		if slices.Contains([]string{"bad", "fuzz", "pairs", "predict", "expected.json", ".gitattributes"}, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			args := []string{"compare", folder, "--methods", "prototypes"}
			switch {
			case noted[name] != "":
				o := execute(t.Context(), args...)
				testkit.Mentions(t, o.stderr, noted[name])
				testkit.Mentions(t, o.stdout, "120 rows")
			case strings.HasPrefix(name, "bad/") || slices.Contains(unsupported, name):
				if message := refuse(t, 1, args...); strings.Count(message, "\n") != 1 || !strings.ContainsAny(message, ".?") || len(message) < 40 {
					t.Errorf("want one line with a cause and a cure, got %q", message)
				}
			default:
				if got := decode[resultsJSON](t, args...); got.Dataset.Features != 16 || got.Dataset.Unseen != 4 || got.Results[0].H < 0.7 {
					t.Errorf("got %+v", got)
				}
			}
		})
	}
}

func TestInspectShowsWhatItFoundInRefusedFiles(t *testing.T) {
	folder := fixture("bad/missing-variable")
	o := execute(t.Context(), "inspect", folder)
	if testkit.Mentions(t, o.stdout, "att_splits.mat:side_info", "6x12"); o.code != 1 {
		t.Errorf("exited with %d", o.code)
	}
	if d := decode[resultsJSON](t, "inspect", folder, "--assume", "att_splits.mat:side_info=descriptions").Dataset; d.Attributes != 6 {
		t.Errorf("got %+v", d)
	}
}

func TestTrainEvaluatePredict(t *testing.T) {
	inNewFolder(t)
	trained := decode[resultsJSON](t, "train", plain, "--method", "eszsl", "--set", "gamma=0", "-o", "model.gzsl")
	tested := decode[resultsJSON](t, "evaluate", "model.gzsl", plain)
	compared := decode[resultsJSON](t, "compare", plain, "--methods", "eszsl", "--set", "gamma=0")
	for _, other := range []resultsJSON{tested, compared} {
		if other.Dataset != trained.Dataset || other.Results[0].figuresJSON != trained.Results[0].figuresJSON {
			t.Errorf("got %+v, and in training %+v", other, trained)
		}
	}
	testkit.Mentions(t, succeed(t, "inspect", "model.gzsl"), "eszsl", "gamma=0")

	succeed(t, "train", plain, "-o", "model.gzsl")
	predictions := succeed(t, "predict", "model.gzsl", newRows, "--top", "2", "--format", "csv")
	if rows := records(predictions); !slices.Equal(rows[1][:3], []string{"img_003.jpg", "snow leopard", "unseen"}) || len(rows[1]) != 7 {
		t.Errorf("got %v", rows)
	}
	if reordered := succeed(t, "predict", "model.gzsl", fixture("predict/reordered.csv"), "--top", "2", "--format", "csv"); reordered != predictions {
		t.Errorf("with the columns in another order:\n%s\nwant\n%s", reordered, predictions)
	}
	for _, name := range []string{"out.csv", "out.json"} {
		if printed := succeed(t, "predict", "model.gzsl", newRows, "--top", "2", "-o", name); printed != "" {
			t.Errorf("with -o it printed %s", printed)
		}
	}
	if read("out.csv") != predictions || !json.Valid([]byte(read("out.json"))) {
		t.Errorf("the files' names did not choose their formats:\n%s\n%s", read("out.csv"), read("out.json"))
	}
}

func TestPredictAClassFromItsDescriptionAlone(t *testing.T) {
	inNewFolder(t)
	lines := func(name string, keep func(line string) bool) string {
		return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(read(filepath.Join(plain, name)))), func(line string) bool { return !keep(line) }), "")
	}
	others := func(line string) bool { return !strings.Contains(line, "snow leopard") }
	write(t, "features.csv", lines("features.csv", others))
	write(t, "attributes.csv", lines("attributes.csv", others))
	write(t, "more.csv", lines("attributes.csv", func(line string) bool { return !others(line) || strings.HasPrefix(line, "class,") }))
	succeed(t, "train", "features.csv", "attributes.csv", "-o", "model.gzsl")
	if before := succeed(t, "predict", "model.gzsl", newRows); strings.Contains(before, "snow leopard") {
		t.Fatalf("the model knows the class already:\n%s", before)
	}
	testkit.Mentions(t, succeed(t, "predict", "model.gzsl", newRows, "--classes", "more.csv", "--format", "csv"), "img_003.jpg,snow leopard,")
}

func TestConvertKeepsTheDatasetAndItsSplit(t *testing.T) {
	inNewFolder(t)
	source := []string{fixture("csv-no-split"), "--split-seed", "5", "--test-share", "0.3"}
	want := decode[resultsJSON](t, append([]string{"inspect"}, source...)...).Dataset
	for layout, out := range map[string]string{"xlsa17": "mat", "csv": "tables", "npz": "data.npz"} {
		succeed(t, append([]string{"convert", "--to", layout, "-o", out}, source...)...)
		if got := decode[resultsJSON](t, "inspect", out).Dataset; got != want {
			t.Errorf("%s holds %+v, want %+v", layout, got, want)
		}
	}
	if got := listing("mat") + " " + listing("tables"); got != "att_splits.mat res101.mat attributes.csv features.csv" {
		t.Errorf("wrote %s", got)
	}
}

func TestReportMergesRuns(t *testing.T) {
	inNewFolder(t)
	write(t, "first.json", succeed(t, "compare", plain, "--methods", "eszsl", "--format", "json"))
	// As Windows PowerShell's > writes it.
	utf16 := xunicode.UTF16(xunicode.LittleEndian, xunicode.UseBOM).NewEncoder()
	write(t, "second.json", testkit.Must(utf16.String(succeed(t, "compare", plain, "--methods", "sae", "--format", "json"))))
	merged, together := decode[resultsJSON](t, "report", "first.json", "second.json"), decode[resultsJSON](t, "compare", plain, "--methods", "eszsl,sae")
	if !slices.EqualFunc(merged.Results, together.Results, func(a, b resultJSON) bool { return a.Method == b.Method && a.figuresJSON == b.figuresJSON }) {
		t.Errorf("merged: %+v\ntogether: %+v", merged, together)
	}
	for format, mark := range map[string]string{"table": "-----", "csv": "h_top1", "markdown": "| ---", "latex": `\toprule`} {
		testkit.Mentions(t, succeed(t, "report", "first.json", "second.json", "--format", format, "--report", "page.html"), mark, "eszsl", "sae")
	}
	testkit.Mentions(t, read("page.html"), "<svg", "eszsl", together.Dataset.Fingerprint)
}

func TestEmbed(t *testing.T) {
	inNewFolder(t)
	type recall struct{ R1, R5, R10 float64 }
	trained := decode[struct {
		ImageToText recall `json:"image_to_text"`
		TextToImage recall `json:"text_to_image"`
	}](t, "embed", "train", "animals", "--set", "size=8", "--set", "hidden=32", "--set", "epochs=2",
		"--set", "rate=0.01", "--set", "hardest=200", "--set", "margin=0.5", "-o", "e.gzsl", "--checkpoints", "off")
	const chance = 10.0 / 900
	for _, r := range []recall{trained.ImageToText, trained.TextToImage} {
		if !(r.R1 < r.R5 && r.R5 < r.R10 && 3*chance < r.R10 && r.R10 <= 1) {
			t.Errorf("recall is %+v", r)
		}
	}
	testkit.Mentions(t, succeed(t, "inspect", "e.gzsl"), "animals")
	for _, out := range []string{"embedded.npz", "embedded"} {
		succeed(t, "embed", "apply", "e.gzsl", "animals", "-o", out)
		if d := decode[resultsJSON](t, "inspect", out).Dataset; d.Features != 8 || d.Rows != 2500 {
			t.Errorf("%s holds %+v", out, d)
		}
	}
	testkit.Mentions(t, refuse(t, 1, "compare", "animals", "--methods", "eszsl", "--embedding", "e.gzsl"), "--captions")
	testkit.Mentions(t, succeed(t, "train", "animals", "--method", "eszsl", "--protocol", "paper", "--embedding", "e.gzsl", "--captions", "animals", "-o", "m.gzsl", "--checkpoints", "off"), "embedding 8")
	testkit.Mentions(t, succeed(t, "embed", "study", "animals", "--captions", "animals", "--methods", "eszsl", "--protocol", "paper", "--sizes", "4,6", "--runs", "1",
		"--set", "embedding.hidden=16", "--set", "embedding.epochs=1", "--checkpoints", "off"), "embedding 4", "embedding 6")
}

// writeCaptions captions each row of the plain fixture with its class.
func writeCaptions(t *testing.T) string {
	t.Helper()
	text, path := "image\tcaption\n", filepath.Join(t.TempDir(), "captions.tsv")
	for _, row := range records(read(filepath.Join(plain, "features.csv")))[1:] {
		text += row[0] + "\ta picture of a " + row[1] + "\n"
	}
	write(t, path, text)
	return path
}

func TestEmbedTrainsOnFiles(t *testing.T) {
	inNewFolder(t)
	card := decode[struct{ Name string }](t, "embed", "train", plain, "--captions", writeCaptions(t), "--set", "epochs=1", "-o", "e.gzsl", "--checkpoints", "off")
	if card.Name != "csv-plain" {
		t.Errorf("the embedding is called %q, and not after its images", card.Name)
	}
}

func TestNamesCannotCommandATerminal(t *testing.T) {
	inNewFolder(t)
	rename := strings.NewReplacer("snow leopard", "snow\x1b[2J\x1b]0;x\aleopard", "otter", "ot\u202eter\u009b31m", "zèbre", "=1+1", "furry", "fur\x1b[1mry")
	const folder = "da\x1b[7mta"
	testkit.Check(t, os.Mkdir(folder, 0o700))
	for _, name := range []string{"features.csv", "attributes.csv"} {
		write(t, filepath.Join(folder, name), rename.Replace(read(filepath.Join(plain, name))))
	}
	write(t, "rows.csv", strings.ReplaceAll(read(newRows), "img_003", "img\x1b[5m"))
	write(t, "results.json", succeed(t, "train", folder, "-o", "m.gzsl", "--format", "json"))
	commands := []string{"inspect DATA", "inspect m.gzsl", "train DATA -o m\x1b[2J --per-class", "compare DATA --unseen nobody", "report results.json --per-class", "predict m.gzsl rows.csv --top 12"}
	for _, format := range []string{"table", "csv", "json", "markdown", "latex", "html"} {
		commands = append(commands, "evaluate m.gzsl DATA --per-class --format "+format)
	}
	for _, command := range append(commands, "predict m.gzsl rows.csv --top 12 --format csv", "predict m.gzsl rows.csv --top 12 --format json") {
		// Only the formats for programs may depend on where they go.
		terminal := strings.HasSuffix(command, "csv") || strings.HasSuffix(command, "--format json")
		o := executeOn(t.Context(), terminal, strings.Fields(strings.ReplaceAll(command, "DATA", folder)))
		printed := o.stdout + o.stderr
		if (o.code != 0) != strings.Contains(command, "nobody") {
			t.Errorf("%q exited with %d: %s", command, o.code, o.stderr)
		}
		if at := strings.IndexFunc(printed, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); at >= 0 {
			t.Errorf("%q printed %q", command, printed[max(0, at-20):min(at+20, len(printed))])
		}
	}
	testkit.Mentions(t, succeed(t, "predict", "m.gzsl", "rows.csv", "--format", "csv"), ",'=1+1,", "snow\x1b[2J")
}
