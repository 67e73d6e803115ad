package study

import (
	"math"
	"slices"

	"gzsl/core/result"
)

// Points is the paper's rule for one dataset and measure: of n methods the best
// gets n points, equal values share theirs, and the next value gets one fewer.
// Values are compared to four decimals.
func Points(values []float64, lowerIsBetter bool) []int {
	rounded := make([]float64, len(values))
	for i, v := range values {
		if rounded[i] = math.Round(v * 1e4); !lowerIsBetter {
			rounded[i] = -rounded[i]
		}
	}
	order, points := slices.Compact(slices.Sorted(slices.Values(rounded))), make([]int, len(values))
	for i, v := range rounded {
		points[i] = len(values) - slices.Index(order, v)
	}
	return points
}

// Standing is one method's points: for each dataset, summed over the measures.
type Standing struct {
	Method string `json:"method"`
	Points []int  `json:"points"`
	Total  int    `json:"total"`
}

// League is a points table.
type League struct {
	Title     string     `json:"title"`
	Measures  []string   `json:"measures"`
	Standings []Standing `json:"standings"` // best first
	// LeftOut were not run on every dataset, so their totals would not be comparable.
	LeftOut []string `json:"left_out,omitempty"`
}

// Leagues ranks the single methods, the combiners, and all together, as the paper's Tables 8, 11 and 12 do.
func Leagues(sets []result.Set, measures []Measure) (leagues []League) {
	for _, group := range []struct {
		title   string
		belongs func(Row) bool
	}{
		{"single methods", func(r Row) bool { return !r.IsCombiner() }},
		{"combiners", Row.IsCombiner},
		{"all methods", func(Row) bool { return true }},
	} {
		league := newLeague(sets, measures, group.belongs)
		league.Title = group.title
		repeat := slices.ContainsFunc(leagues, func(l League) bool { return len(l.Standings) == len(league.Standings) })
		if len(league.Standings) > 1 && len(league.Measures) > 0 && (!repeat || group.title == "combiners") {
			leagues = append(leagues, league)
		}
	}
	return leagues
}

func newLeague(sets []result.Set, measures []Measure, belongs func(Row) bool) (league League) {
	var labels []string
	byLabel := map[string][]Row{}
	for _, set := range sets {
		for _, row := range Rows(set.Results) {
			if belongs(row) {
				if byLabel[row.Label] = append(byLabel[row.Label], row); len(byLabel[row.Label]) == 1 {
					labels = append(labels, row.Label)
				}
			}
		}
	}
	for _, label := range labels {
		if len(byLabel[label]) == len(sets) {
			league.Standings = append(league.Standings, Standing{Method: label, Points: make([]int, len(sets))})
		} else {
			league.LeftOut = append(league.LeftOut, label)
		}
	}
	for _, m := range measures {
		values := make([][]float64, len(sets))
		for set := range sets {
			for _, s := range league.Standings {
				values[set] = append(values[set], byLabel[s.Method][set].Stat(m.Both).Mean)
			}
		}
		if slices.ContainsFunc(slices.Concat(values...), math.IsNaN) {
			continue // it was not measured everywhere
		}
		league.Measures = append(league.Measures, m.Name)
		for set := range sets {
			for i, points := range Points(values[set], m.Loss) {
				league.Standings[i].Points[set] += points
				league.Standings[i].Total += points
			}
		}
	}
	slices.SortStableFunc(league.Standings, func(a, b Standing) int { return b.Total - a.Total })
	return league
}
