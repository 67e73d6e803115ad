package main

import (
	"slices"
	"testing"
)

func TestLapsComeFromBenchmarkLinesOrTheWholeProcess(t *testing.T) {
	whole := lap{seconds: 9, megabytes: 50}
	for output, want := range map[string][]lap{
		"goos: linux\nBenchmarkProduct/gonum-float32-2 \t 7\t 2000000000 ns/op\t 18.5 GFLOP/s\nBenchmarkStep 3 500000000 ns/op 7 peak-MB\nPASS\n": {
			{name: "gonum-float32", seconds: 2, megabytes: 50, note: "18.5 GFLOP/s "}, {seconds: 0.5, megabytes: 7},
		},
		"Benchmark/ 1 250000000 ns/op\n":   {{seconds: 0.25, megabytes: 50}},
		`{"results": [{"h_top1": 0.125}]}`: {{seconds: 9, megabytes: 50, note: "H 12.5"}},
		"a table":                          {whole},
	} {
		if got := parseLaps([]byte(output), whole); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", output, got, want)
		}
	}
}

func TestMedianTakesTheMiddleTimeAndTheHighestPeak(t *testing.T) {
	laps := []lap{{seconds: 9, megabytes: 1}, {name: "other", seconds: 3, megabytes: 99}, {seconds: 1, megabytes: 5}, {seconds: 2, megabytes: 2}}
	if got, want := median(laps, ""), (lap{seconds: 2, megabytes: 5}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
