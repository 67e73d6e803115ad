package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// lap is one timing: of a whole process, or of a named part that the process timed itself.
type lap struct {
	name               string
	seconds, megabytes float64 // the memory is the peak resident
	note               string
}

var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark\w*/?(\S*?)(?:-\d+)?[ \t]+\d+[ \t]+([\d.]+) ns/op(.*)$`)

// parseLaps returns the lines of output that are in the form of Go's benchmarks, or else the whole process.
func parseLaps(output []byte, whole lap) (laps []lap) {
	for _, line := range benchmarkLine.FindAllStringSubmatch(string(output), -1) {
		l := lap{name: line[1], seconds: must(strconv.ParseFloat(line[2], 64)) / 1e9, megabytes: whole.megabytes}
		for metric := range slices.Chunk(strings.Fields(line[3]), 2) {
			if metric[1] == "peak-MB" {
				l.megabytes = must(strconv.ParseFloat(metric[0], 64))
			} else {
				l.note += strings.Join(metric, " ") + " "
			}
		}
		laps = append(laps, l)
	}
	if laps != nil {
		return laps
	}
	// Equal accuracies show that two sides did the same job.
	var report struct {
		Results []struct {
			H float64 `json:"h_top1"`
		}
	}
	if json.Unmarshal(output, &report) == nil && len(report.Results) == 1 {
		whole.note = fmt.Sprintf("H %.1f", 100*report.Results[0].H)
	}
	return []lap{whole}
}

func lapNames(laps []lap) (names []string) {
	for _, l := range laps {
		if !slices.Contains(names, l.name) {
			names = append(names, l.name)
		}
	}
	return names
}

// median returns the middle lap of a name, with the highest peak of them all. It is zero if there is none.
func median(laps []lap, name string) lap {
	laps = slices.DeleteFunc(slices.Clone(laps), func(l lap) bool { return l.name != name })
	if len(laps) == 0 {
		return lap{}
	}
	slices.SortFunc(laps, func(a, b lap) int { return cmp.Compare(a.seconds, b.seconds) })
	middle := laps[len(laps)/2]
	for _, l := range laps {
		middle.megabytes = max(middle.megabytes, l.megabytes)
	}
	return middle
}

const rowFormat = "%-26s %9s %9s %6s %8s %9s  %s\n"

func printHeading(title, baseline string) {
	fmt.Printf("\n%s (baseline: %s)\n", title, baseline)
	fmt.Printf(rowFormat, "", "seconds", "baseline", "ratio", "peak MB", "baseline", "")
}

func printRow(job string, ours, baseline lap) {
	cell := func(value float64, decimals int) string {
		if value == 0 {
			return ""
		}
		return strconv.FormatFloat(value, 'f', decimals, 64)
	}
	notes := strings.TrimSpace(ours.note)
	if baseline.note != "" {
		notes += " against " + baseline.note
	}
	fmt.Printf(rowFormat, job, cell(ours.seconds, 4), cell(baseline.seconds, 4), cell(baseline.seconds/ours.seconds, 2), cell(ours.megabytes, 0), cell(baseline.megabytes, 0), notes)
}
