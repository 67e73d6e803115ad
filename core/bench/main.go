// Bench times whole jobs, from files to figures, beside a Python baseline in the same run.
//
// Run it from the top of the project with make bench ARGS="...". The variable
// GZSL_PYTHON names a Python 3.12 with the packages that docs/performance.md lists.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is what the suites share.
type bench struct {
	gzsl, python, work string
	threads, runs      int
	only               []string
}

// suite is some jobs. One that takes data is run for each shape, and is given its folder.
type suite struct {
	name, baseline string
	takesData      bool
	run            func(b *bench, data string)
}

var suites = []suite{
	{"linear", "baseline.py, whole process", true, (*bench).linear},
	{"methods", "none; no settings are given", true, (*bench).methods},
	{"models", "none", true, (*bench).models},
	{"readers", "SciPy, NumPy or pandas, the one call alone", true, (*bench).readers},
	{"reports", "none", true, (*bench).reports},
	{"library", "none; each step follows the last in one process", true, (*bench).library},
	{"browser", "gzsl train on one thread", true, (*bench).browser},
	{"kernels", "NumPy; in Chromium, plain gonum", false, (*bench).kernels},
	{"networks", "PyTorch", false, (*bench).networks},
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, s := range suites {
		names = append(names, s.name)
	}
	b := &bench{python: cmp.Or(os.Getenv("GZSL_PYTHON"), "python3")}
	chosen := flag.String("suites", strings.Join(names, ","), "the suites to run")
	shapes := flag.String("shapes", "CUB", "shapes of core/bench/python/shapes.py, such as AWA2,CUBd384,AWA2x10, or paths of folders in the xlsa17 layout")
	only := flag.String("jobs", "", "run only the jobs with these names, such as eszsl,csv")
	flag.IntVar(&b.threads, "threads", runtime.NumCPU(), "threads, for both sides")
	flag.IntVar(&b.runs, "runs", 3, "runs of each job, whose median is shown")
	flag.StringVar(&b.gzsl, "gzsl", "bin/gzsl", "the program to time")
	flag.StringVar(&b.work, "work", "bin/bench", "the folder that keeps generated data between runs")
	flag.Parse()
	b.only, b.work = list(*only), must(filepath.Abs(b.work))
	for _, name := range list(*chosen) {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no suite %q: choose from %s", name, strings.Join(names, ", "))
		}
	}
	if b.threads < 1 || b.runs < 1 || flag.NArg() > 0 {
		log.Fatal("give flags alone, with at least one thread and one run: -h lists them")
	}
	check(os.MkdirAll(b.work, 0o777))

	fmt.Printf("%sthreads: %d; medians of %d runs; a ratio is the baseline's time over ours\n", b.cli("version").output(), b.threads, b.runs)
	for _, s := range suites {
		switch {
		case !slices.Contains(list(*chosen), s.name):
		case s.takesData:
			for _, shape := range list(*shapes) {
				data := b.data(shape)
				printHeading(s.name+" on "+shape, s.baseline)
				s.run(b, data)
			}
		default:
			printHeading(s.name, s.baseline)
			s.run(b, "")
		}
	}
}

func list(commas string) []string {
	return strings.FieldsFunc(commas, func(r rune) bool { return r == ',' })
}

func (b *bench) wants(job string) bool { return len(b.only) == 0 || slices.Contains(b.only, job) }

// data returns a shape's folder.
func (b *bench) data(shape string) string {
	if filepath.Base(shape) != shape {
		return must(filepath.Abs(shape))
	}
	return b.generated(shape, "shapes.py", shape)
}

// generated returns a folder that a script writes the first time. The folder is the script's last argument.
func (b *bench) generated(name, script string, args ...string) string {
	folder := filepath.Join(b.work, name)
	if _, err := os.Stat(folder); err != nil {
		b.script(script, append(args, folder+".part")...).output()
		check(os.Rename(folder+".part", folder))
	}
	return folder
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
