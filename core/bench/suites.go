package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gzsl/core/catalog"
	"gzsl/core/report"
)

// linearJobs are the jobs that the baseline can do: two searches, and ten epochs of each descent.
var linearJobs = []struct{ method, settings string }{
	{"eszsl", ""},
	{"sae", "direction=decoder"},
	{"devise", "epochs=10 rate=0.1 norm=l2 margin=1 scan=ascending"},
	{"ale", "epochs=10 rate=0.1 norm=l2"},
	{"sje", "epochs=10 rate=0.1 norm=l2 margin=1"},
}

func paperFlags(settings string) []string {
	flags := []string{"--protocol=paper"}
	for pair := range strings.FieldsSeq(settings) {
		flags = append(flags, "--set="+pair)
	}
	return flags
}

func (b *bench) compare(data, methods string, flags ...string) command {
	return b.cli(append([]string{"compare", data, "--methods", methods, "--format=json", "--checkpoints=off"}, flags...)...)
}

func (b *bench) train(data, method string, flags ...string) command {
	return b.cli(append([]string{"train", data, "--method", method, "--format=json", "-o", b.model()}, flags...)...)
}

func (b *bench) model() string { return filepath.Join(b.work, "model.gzsl") }

func (b *bench) linear(data string) {
	for _, job := range linearJobs {
		baseline := b.script("baseline.py", append([]string{data, job.method}, strings.Fields(job.settings)...)...)
		b.time(job.method, b.compare(data, job.method, paperFlags(job.settings)...), baseline)
	}
}

func (b *bench) methods(data string) {
	for _, name := range catalog.Standard().Names() {
		b.time(name, b.compare(data, name))
	}
	b.time("study", b.compare(data, "study", "--preset=cub"))
}

// layout returns a folder that holds the data with its features in another format.
func (b *bench) layout(data, format string) string {
	name := strings.NewReplacer(string(filepath.Separator), "-", ":", "").Replace(strings.TrimPrefix(data, b.work+string(filepath.Separator)))
	return b.generated(strings.TrimPrefix(name, "-")+"-"+format, "layouts.py", "write", format, data)
}

func (b *bench) models(data string) {
	train, rows := b.train(data, "prototypes"), filepath.Join(b.layout(data, "npy"), "features.npy")
	row := filepath.Join(b.work, "row.npy")
	b.command(b.python, "-c", "import numpy, sys; numpy.save(sys.argv[2], numpy.load(sys.argv[1], 'r')[:1])", rows, row).output()
	if !b.wants("train") {
		train.output()
	}
	b.time("train", train)
	b.time("evaluate", b.cli("evaluate", b.model(), data, "--format=json"))
	b.time("predict-one", b.cli("predict", b.model(), row))
	b.time("predict-all", b.cli("predict", b.model(), rows, "-o", filepath.Join(b.work, "predictions.csv")))
}

func (b *bench) readers(data string) {
	const workbookLimit = 4e6 // bytes of float32, past which Python takes minutes to write one
	formats := []string{"npy", "npz", "safetensors", "csv", "csv.gz"}
	if must(os.Stat(filepath.Join(b.layout(data, "npy"), "features.npy"))).Size() < workbookLimit {
		formats = append(formats, "xlsx")
	}
	read := func(format, folder string) {
		b.time(format, b.cli("inspect", folder), b.script("layouts.py", "read", format, folder))
	}
	if _, err := os.Stat(filepath.Join(data, "res101.mat")); err == nil {
		read("mat", data)
	}
	for _, format := range formats {
		if b.wants(format) {
			read(format, b.layout(data, format))
		}
	}
}

func (b *bench) reports(data string) {
	results := filepath.Join(b.work, "results.json")
	check(os.WriteFile(results, b.compare(data, "study", "--preset=cub", "--measures=all").output(), 0o666))
	for _, format := range report.Formats() {
		b.time(format, b.cli("report", results, "--measures=all", "--format", format))
	}
}

func (b *bench) library(data string) {
	b.time("library", b.goBenchmark("core/bench", "Library", "-test.benchtime=1x").with("GZSL_BENCH_DATA="+data))
}

// browser times a fresh tab from choosing the files to the result. Of a job
// with two links, only the second is timed: it should cost just its own part.
func (b *bench) browser(data string) {
	type job struct {
		name, links string
		native      []command
	}
	jobs := []job{{"prototypes", "method=prototypes", []command{b.train(data, "prototypes")}}}
	for _, l := range linearJobs {
		link := strings.Join(append([]string{"protocol=paper&method=" + l.method}, strings.Fields(l.settings)...), "&"+l.method+".")
		jobs = append(jobs, job{l.method, link, []command{b.train(data, l.method, paperFlags(l.settings)...)}})
	}
	jobs = append(jobs,
		job{"eszsl-again", "protocol=paper&method=eszsl,protocol=paper&method=eszsl&eszsl.gamma=1&eszsl.lambda=1", nil},
		job{"sae-after-eszsl", "protocol=paper&method=eszsl,protocol=paper&method=sae", nil})
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !b.wants(j.name) })
	var links []string
	for _, j := range jobs {
		links = append(links, j.links)
	}
	tabs := b.inChromium("Jobs").with("GZSL_BENCH_DATA="+data, "GZSL_BENCH_JOBS="+strings.Join(links, " ")).laps()
	for _, j := range jobs {
		var native []lap
		for _, c := range slices.Repeat(j.native, b.runs) {
			native = append(native, c.with("GOMAXPROCS=1").laps()...)
		}
		printRow(j.name, median(tabs, j.links), median(native, ""))
	}
}

// inChromium makes all the runs in one process, which builds the site once.
func (b *bench) inChromium(benchmark string) command {
	return b.goBenchmark("devserver", benchmark, "-test.benchtime=1x", fmt.Sprint("-test.count=", b.runs))
}

func (b *bench) kernels(string) {
	b.time("product", b.goBenchmark("core/internal/linalg", "Product"), b.script("product.py"))
	b.time("order-2048", b.goBenchmark("core/internal/linalg", "Order2048"))
	if b.wants("chromium") {
		laps := b.inChromium("Kernels").laps()
		for i := range laps {
			laps[i].megabytes = 0 // the process's peak is the linker's
		}
		printRow("chromium float32", median(laps, "float32"), median(laps, "gonum-float32"))
	}
}

func (b *bench) networks(string) {
	b.time("round", b.goBenchmark("core/method/generative", "Round", "-test.benchtime=3x"), b.script("networks.py", "generators"))
	b.time("embedding", b.goBenchmark("core/embed", "Step", "-test.benchtime=15x"), b.script("networks.py", "embedding"))
}
