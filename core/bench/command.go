package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// command is a process to run, and so a job's whole cost: nothing is shared between two runs but the disk's cache.
type command struct {
	args, env []string
	folder    string
}

func (b *bench) command(args ...string) command {
	// OPENBLAS_* can hold the baseline to a slower kernel.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"} {
		env = append(env, fmt.Sprint(name, "=", b.threads))
	}
	return command{args: args, env: env}
}

func (c command) with(variables ...string) command {
	c.env = slices.Concat(c.env, variables)
	return c
}

func (b *bench) cli(args ...string) command { return b.command(append([]string{b.gzsl}, args...)...) }

func (b *bench) script(name string, args ...string) command {
	return b.command(append([]string{b.python, "-B", filepath.Join("core/bench/python", name)}, args...)...)
}

// goBenchmark builds a package's tests, and returns the command that runs one of its benchmarks.
func (b *bench) goBenchmark(folder, name string, flags ...string) command {
	program := filepath.Join(b.work, filepath.Base(folder)+".test")
	b.command("go", "test", "-c", "-o", program, "./"+folder).output()
	c := b.command(append([]string{program, "-test.run=^$", "-test.bench=^Benchmark" + name}, flags...)...)
	c.folder = folder
	return c
}

// run ends the benchmark if the command fails.
func (c command) run() (output []byte, whole lap) {
	var stdout, stderr bytes.Buffer
	process := exec.Command(c.args[0], c.args[1:]...)
	process.Env, process.Dir, process.Stdout, process.Stderr = c.env, c.folder, &stdout, &stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		log.Fatalf("%s: %v\n%s%s", strings.Join(c.args, " "), err, &stdout, &stderr)
	}
	return stdout.Bytes(), lap{seconds: time.Since(start).Seconds(), megabytes: peakMegabytes(process.ProcessState)}
}

func (c command) output() []byte {
	output, _ := c.run()
	return output
}

func (c command) laps() []lap { return parseLaps(c.run()) }

// time runs a job, and its baseline if it has one, by turns, so that a slow spell of the machine falls on both.
func (b *bench) time(job string, ours command, baseline ...command) {
	if !b.wants(job) {
		return
	}
	var mine, theirs []lap
	for range b.runs {
		mine = append(mine, ours.laps()...)
		for _, c := range baseline {
			theirs = append(theirs, c.laps()...)
		}
	}
	for _, name := range lapNames(mine) {
		printRow(strings.TrimSpace(job+" "+name), median(mine, name), median(theirs, name))
	}
}
