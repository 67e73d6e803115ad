package study

import (
	"slices"

	"gzsl/core/metric"
	"gzsl/core/result"
	"gzsl/core/seed"
)

// Resamples is the size of the bootstrap.
const Resamples = 1000

// Difference is one row's mean H less another's, with a 95% interval.
type Difference struct {
	First      string  `json:"first"`
	Second     string  `json:"second"`
	Difference float64 `json:"difference"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	// Real is true if the interval excludes zero.
	Real bool `json:"real"`
}

// Differences compares every pair of rows, the better first, by a paired
// bootstrap: each resample draws the same test rows for all methods, within
// each class, and draws each method's seeds. It speaks for these classes only,
// and makes no allowance for the number of pairs.
func Differences(rows []Row) (differences []Difference) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		return slices.ContainsFunc(row.Runs, func(r result.Result) bool { return !pairs(r, rows[0].Runs[0]) })
	})
	if len(rows) < 2 {
		return nil
	}
	h, samples := Measures()[0].Both, resample(rows)
	for i := range rows {
		for j := i + 1; j < len(rows); j++ {
			a, b := i, j
			if rows[b].Stat(h).Mean > rows[a].Stat(h).Mean {
				a, b = b, a
			}
			gaps := make([]float64, Resamples)
			for s := range gaps {
				gaps[s] = samples[a][s] - samples[b][s]
			}
			slices.Sort(gaps)
			low, high := gaps[Resamples/40], gaps[Resamples-1-Resamples/40]
			differences = append(differences, Difference{rows[a].Label, rows[b].Label, rows[a].Stat(h).Mean - rows[b].Stat(h).Mean, low, high, low > 1e-9 || high < -1e-9})
		}
	}
	return differences
}

// pairs reports whether two results say which of the same test rows they got right.
func pairs(a, b result.Result) bool {
	return len(a.Hits) > 0 && len(a.Hits) == len(b.Hits) && slices.Equal(a.Classes.Rows, b.Classes.Rows) && slices.Equal(a.Classes.Names, b.Classes.Names)
}

// resample returns each row's mean H in every resample.
func resample(rows []Row) [][]float64 {
	classes, rng := rows[0].Runs[0].Classes, seed.Stream(0, "bootstrap")
	var labels []int
	for class, count := range classes.Rows {
		labels = append(labels, slices.Repeat([]int{class}, count)...)
	}
	truth := metric.NewTruth(labels, classes.Seen)
	// The rows that a run got right, by side: unseen, then seen.
	right := make([][][2][]int32, len(rows))
	for i, row := range rows {
		for _, run := range row.Runs {
			var sides [2][]int32
			for at, class := range labels {
				if hit := run.Hits[at/8]>>(at%8)&1 == 1; hit && classes.Seen[class] {
					sides[1] = append(sides[1], int32(at))
				} else if hit {
					sides[0] = append(sides[0], int32(at))
				}
			}
			right[i] = append(right[i], sides)
		}
	}
	samples, weights := make([][]float64, len(rows)), make([]float64, len(labels))
	total := func(hits []int32) (sum float64) {
		for _, at := range hits {
			sum += weights[at]
		}
		return sum
	}
	for range Resamples {
		clear(weights)
		first := 0
		for _, count := range classes.Rows {
			for range count {
				weights[first+rng.IntN(count)] += truth.Weights[first]
			}
			first += count
		}
		// One draw of seeds serves every row, so that rows with the same seeds stay paired.
		draws := rng.Uint64()
		for i, runs := range right {
			mean, seeds := 0.0, seed.Stream(draws, "seeds")
			for range runs {
				sides := runs[seeds.IntN(len(runs))]
				mean += metric.HarmonicMean(total(sides[0]), total(sides[1])) / float64(len(runs))
			}
			samples[i] = append(samples[i], mean)
		}
	}
	return samples
}
