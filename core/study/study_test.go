package study_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/seed"
	"gzsl/core/study"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

func set(name string, results ...result.Result) result.Set {
	return result.Set{Dataset: survey.Summary{Name: name, Fingerprints: survey.Fingerprints{Whole: name, Data: name, Split: name, Descriptions: name}}, Results: results}
}

// The H columns of Tables 4 to 7 of Saad et al. (2022), for DeViSE, ALE, SJE, ESZSL and SAE's encoder.
func TestPointsFromThePapersTables(t *testing.T) {
	printed := [5][4][5]float64{
		{{33.98, 36.83, 33.19, 23.34, 21.69}, {70.9, 75.7, 72.9, 69.9, 21.8}, {5.23, 5.29, 4.62, 3.59, 4.95}, {0.34, 0.37, 0.33, 0.23, 0.22}},
		{{29.69, 23.05, 17.64, 9.98, 9.92}, {81.2, 60.0, 78.4, 77.3, 25.5}, {3.22, 3.90, 3.78, 2.50, 3.6}, {0.26, 0.22, 0.18, 0.13, 0.11}},
		{{27.88, 21.01, 18.5, 7.72, 9.42}, {79.1, 76.4, 78.8, 76.8, 24.8}, {3.15, 3.91, 3.79, 2.46, 3.56}, {0.16, 0.13, 0.13, 0.08, 0.09}},
		{{7.8, 17.9, 11.54, 4.39, 12.77}, {71.7, 69.8, 65.9, 57.7, 22.8}, {3.39, 3.50, 3.47, 2.57, 3.20}, {0.06, 0.10, 0.06, 0.02, 0.09}},
		{{23.68, 28.92, 24.01, 18.53, 20}, {54.0, 62.6, 55.1, 49.2, 21.6}, {6.53, 6.57, 6.67, 5.60, 6.19}, {0.24, 0.29, 0.24, 0.19, 0.20}},
	}
	var sets []result.Set
	for d, measures := range printed {
		sets = append(sets, set(fmt.Sprint(d)))
		for m, name := range []string{"devise", "ale", "sje", "eszsl", "sae"} {
			figures := &result.Figures{Top1: result.Top1{H: measures[0][m] / 100}, HTop5: measures[1][m] / 100, LogLoss: &result.LogLoss{MeanLoss: measures[2][m]}, HF1: measures[3][m]}
			sets[d].Results = append(sets[d].Results, result.Result{Method: name, Figures: figures})
		}
	}
	want := "[{devise [13 19 19 13 13] 77} {ale [16 11 11 15 17] 70} {sje [14 12 13 11 13] 63} {eszsl [11 12 11 10 10] 54} {sae [6 6 9 13 10] 44}]"
	if leagues := study.Leagues(sets, study.Measures()); len(leagues) != 1 || fmt.Sprint(leagues[0].Standings) != want {
		t.Errorf("got %v, want %s", leagues, want)
	}
}

// guesser is right about each of 4 classes' 100 rows with a given chance.
func guesser(name string, from uint64, chance float64) result.Result {
	rng, f := seed.Stream(from, name), &result.Figures{}
	f.Classes, f.Hits = result.Classes{Names: []string{"a", "b", "c", "d"}, Seen: []bool{true, true, false, false}, Rows: slices.Repeat([]int{100}, 4), Right: make([]int, 4), MistakenFor: make([]int, 4)}, make([]byte, 50)
	for row := range 400 {
		if rng.Float64() < chance {
			f.Hits[row/8] |= 1 << (row % 8)
			f.Classes.Right[row/100]++
		}
	}
	f.Seen, f.Unseen = float64(f.Classes.Right[0]+f.Classes.Right[1])/200, float64(f.Classes.Right[2]+f.Classes.Right[3])/200
	f.H = 2 * f.Seen * f.Unseen / (f.Seen + f.Unseen)
	return result.Result{Method: name, Seed: from, Figures: f}
}

func TestBootstrapIsCalibratedAndPaired(t *testing.T) {
	differs := func(a, b result.Result) bool { return study.Differences(study.Rows([]result.Result{a, b}))[0].Real }
	falseAlarms, found := 0, 0
	for from := range uint64(100) {
		if differs(guesser("a", from, 0.6), guesser("b", from, 0.6)) {
			falseAlarms++
		}
		if differs(guesser("a", from, 0.6), guesser("b", from, 0.75)) {
			found++
		}
	}
	if falseAlarms < 1 || falseAlarms > 12 || found < 95 {
		t.Errorf("of 100 trials, %d equal pairs and %d unequal pairs were said to differ", falseAlarms, found)
	}
	// The same draws at a slightly higher chance: a small lead, but on every row where they differ.
	better := guesser("a", 1, 0.63)
	if better.Method = "b"; !differs(guesser("a", 1, 0.6), better) {
		t.Error("a consistent lead of three points was missed")
	}
}

func TestMergeJoinsSeedsAndFlagsDifferences(t *testing.T) {
	first, second, other := set("birds", guesser("a", 1, 0.5)), set("birds", guesser("a", 2, 0.7), guesser("a", 1, 0.5)), set("birds", guesser("a", 1, 0.5))
	other.Dataset.Whole, other.Dataset.Descriptions = "other", "other"
	merged := study.Merge(first, second, other, set("flowers", guesser("a", 1, 0.5)))
	if len(merged.Sets) != 3 || len(merged.Sets[0].Results) != 2 || len(merged.Flags) != 1 || !strings.Contains(merged.Flags[0], "their class descriptions") {
		t.Fatalf("%d sets, with flags %q", len(merged.Sets), merged.Flags)
	}
	a, b := first.Results[0].H, second.Results[0].H
	stat := study.Rows(merged.Sets[0].Results)[0].Stat(study.Measures()[0].Both)
	testkit.Near(t, "mean and deviation", []float64{stat.Mean, stat.Deviation}, []float64{(a + b) / 2, (b - a) / 1.41421356}, 1e-7)
}

func TestGainsArePairedBySeed(t *testing.T) {
	results := []result.Result{guesser("a", 1, 0.4), guesser("a", 2, 0.8), guesser("a", 3, 0.1), guesser("a", 2, 0.8), guesser("a", 1, 0.4)}
	for i := 3; i < 5; i++ {
		results[i].Embedding = "embedding 8"
		results[i].H += 0.05
	}
	gain := study.Gains(study.Rows(results))[0]
	testkit.Near(t, "seeds, change and its spread", []float64{float64(gain.Runs), gain.H.Mean, gain.H.Deviation}, []float64{2, 0.05, 0}, 1e-12)
}

func FuzzDecode(f *testing.F) {
	f.Add(testkit.Must(json.Marshal(set("birds", guesser("a", 1, 0.5), guesser("b", 1, 0.6)))))
	f.Fuzz(func(t *testing.T, text []byte) {
		sets, err := study.Decode(text)
		if err != nil {
			testkit.Refused(t, err)
			return
		}
		for _, format := range []string{"html", "csv", "latex"} {
			testkit.Must(report.Write(study.Merge(sets...), format, report.Options{Measures: study.Measures(), PerClass: true}))
		}
	})
}
