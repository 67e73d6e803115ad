package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gzsl/core/testkit"
	"gzsl/core/version"
)

var (
	testdata = testkit.Must(filepath.Abs("../../intake/testdata"))
	plain    = fixture("csv-plain")
	newRows  = fixture("predict/unlabelled.csv")
)

func fixture(name string) string { return filepath.Join(testdata, name) }

// outcome is what one command did.
type outcome struct {
	stdout, stderr string
	code           int
}

func execute(ctx context.Context, args ...string) outcome { return executeOn(ctx, false, args) }

func executeOn(ctx context.Context, terminal bool, args []string) outcome {
	var stdout, stderr strings.Builder
	code := run(ctx, append([]string{}, args...), newConsole(&stdout, &stderr, terminal, false))
	return outcome{stdout.String(), stderr.String(), code}
}

// succeed returns a command's standard output.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	o := execute(t.Context(), args...)
	if o.code != 0 {
		t.Fatalf("gzsl %q exited with %d: %s", args, o.code, o.stderr)
	}
	return o.stdout
}

// refuse returns the message of a command that has to fail, without printing any result.
func refuse(t *testing.T, code int, args ...string) string {
	t.Helper()
	o := execute(t.Context(), args...)
	_, message, _ := strings.Cut(o.stderr, "gzsl: ")
	if o.code != code || o.stdout != "" || message == "" {
		t.Fatalf("gzsl %q exited with %d, want %d and only a message\nstdout: %s\nstderr: %s", args, o.code, code, o.stdout, o.stderr)
	}
	return message
}

func decode[T any](t *testing.T, args ...string) (value T) {
	t.Helper()
	testkit.Check(t, json.Unmarshal([]byte(succeed(t, append(args, "--format", "json")...)), &value))
	return value
}

// inNewFolder lets a test name its files as a user would.
func inNewFolder(t *testing.T) { t.Chdir(t.TempDir()) }

func read(path string) string { return string(testkit.Must(os.ReadFile(path))) }

func write(t *testing.T, path, contents string) {
	t.Helper()
	testkit.Check(t, os.WriteFile(path, []byte(contents), 0o600))
}

func listing(folder string) string {
	var names []string
	for _, entry := range testkit.Must(os.ReadDir(folder)) {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestBadUsageIsRefusedBeforeAnyFileIsRead(t *testing.T) {
	inNewFolder(t)
	for line, fact := range map[string]string{
		"comprae":                                       "Did you mean this? compare",
		"embed trian":                                   `unknown command "trian"`,
		"completion csh":                                `unknown command "csh"`,
		"version now":                                   "gzsl version --help",
		"methods nope":                                  "eszsl",
		"compare absent --nope":                         "--nope",
		"compare absent --format yaml":                  "table, json",
		"compare absent --methods esz":                  `no method "esz"`,
		"compare absent --methods=":                     "--methods is empty",
		"compare absent --measures top3":                "top5",
		"compare absent --protocol best":                "calibrated or paper",
		"compare absent --preset imagenet":              "awa2",
		"compare absent --runs 0":                       "1 to 1000",
		"compare absent --seed -1":                      "--seed",
		"compare absent --test-share 0":                 "fraction",
		"compare absent --assume features":              "KEY=VALUE",
		"compare absent --set gamma":                    "KEY=VALUE",
		"compare absent --set gamma=NaN":                "-12 to 12",
		"compare absent --set gama=1":                   `none of the methods has a setting "gama"`,
		"compare absent --set eszsl.rate=1":             "gamma, lambda",
		"compare absent --methods mean --set epochs=2":  "METHOD.KEY=VALUE",
		"compare absent --methods sae --set ale.rate=1": "not being run",
		"compare absent --report=":                      "give a name",
		"train absent":                                  "output",
		"train absent --output=":                        "give a name",
		"train absent -o m --report ./m":                "same file",
		"train absent -o m --embedding a --embedding b": "at most one embedding",
		"evaluate":                                       "missing MODEL",
		"predict absent":                                 "missing FEATURES",
		"predict absent absent --top 0":                  "--top",
		"convert absent -o out":                          `"to"`,
		"convert absent --to hdf5 -o out":                "xlsa17",
		"convert absent --to csv --output=":              "give a name",
		"report":                                         "missing RESULTS.json",
		"embed train absent --output=":                   "give a name",
		"embed train absent -o e --set size=1":           "2 to 8192",
		"embed apply absent -o out":                      "missing DATA",
		"embed study absent":                             "captions embedding",
		"embed study absent --captions c --sizes 16,0":   "2 to 8192",
		"embed study absent --embedding e --sizes 16,64": "sizes embedding",
	} {
		t.Run(line, func(t *testing.T) { testkit.Mentions(t, refuse(t, 2, strings.Fields(line)...), fact) })
	}
	if left := listing("."); left != "" {
		t.Errorf("refused commands left %s", left)
	}
}

func TestBadInputNamesTheFile(t *testing.T) {
	inNewFolder(t)
	succeed(t, "train", plain, "-o", "model.gzsl")
	write(t, "cut.gzsl", read("model.gzsl")[:len(read("model.gzsl"))-9])
	for _, c := range []struct {
		fact string
		args []string
	}{
		{"absent: there is no such file", []string{"compare", "absent"}},
		{`"nobody" is not one of the classes`, []string{"compare", plain, "--unseen", "nobody"}},
		{"absent/m: it cannot be written", []string{"train", plain, "-o", "absent/m"}},
		{"this is a saved model, not data", []string{"compare", "model.gzsl"}},
		{"cut.gzsl", []string{"predict", "cut.gzsl", newRows}},
		{"cut.gzsl", []string{"inspect", "cut.gzsl"}},
		{"unlabelled.csv", []string{"predict", newRows, "model.gzsl"}},
		{"order of the arguments", []string{"evaluate", plain, "model.gzsl"}},
		{"takes 16 features, and this has 12", []string{"predict", "model.gzsl", fixture("bad/predict-wrong-width")}},
		{"takes 16 features, and this data has 32", []string{"evaluate", "model.gzsl", "animals"}},
		{"model.gzsl: this is not a results file", []string{"report", "model.gzsl"}},
		{"model.gzsl", []string{"embed", "apply", "model.gzsl", plain, "-o", "out.npz"}},
	} {
		testkit.Mentions(t, refuse(t, 1, c.args...), c.fact)
	}
}

func TestHelp(t *testing.T) {
	testkit.Mentions(t, succeed(t), "compare", "train", "evaluate", "predict", "inspect", "convert", "embed", "report", "methods", "version", "completion")
	testkit.Mentions(t, succeed(t, "embed"), "train", "apply", "study")
	for _, command := range []string{"compare", "train", "evaluate", "predict", "inspect", "convert", "embed train", "embed apply", "embed study", "report", "methods"} {
		testkit.Mentions(t, succeed(t, strings.Fields(command+" --help")...), "Examples:\n  gzsl "+command)
	}
}

func TestVersion(t *testing.T) {
	testkit.Mentions(t, succeed(t, "version"), "gzsl "+version.Release, "kernels: ")
	if about := decode[map[string]string](t, "version"); about["version"] != version.String() || about["kernels"] == "" {
		t.Errorf("got %v", about)
	}
}

func TestMethods(t *testing.T) {
	testkit.Mentions(t, succeed(t, "methods"), "prototypes", "tfvaegan", "con")
	testkit.Mentions(t, succeed(t, "methods", "ESZSL"), "gamma", "lambda")
	type named struct{ Name string }
	if list := decode[struct{ Methods []named }](t, "methods", "study", "sae"); len(list.Methods) != 11 {
		t.Errorf("the study's methods are %v", list.Methods)
	}
	if succeed(t, "methods", "--format", "markdown") != read("../../../docs/settings.md") {
		t.Error("docs/settings.md is out of date: run make docs")
	}
}

func TestCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		testkit.Mentions(t, succeed(t, "completion", shell), shell+" completion", "__complete")
	}
	for line, offer := range map[string]string{
		"": "predict", "embed": "apply", "methods": "eszsl", "train --method": "prototypes", "compare --methods": "study", "compare --preset": "awa2",
		"compare --protocol": "paper", "compare --format": "latex", "evaluate --measures": "logloss", "convert --to": "npz",
	} {
		testkit.Mentions(t, "\n"+succeed(t, append(strings.Fields("__complete "+line), "")...), "\n"+offer)
	}
}
