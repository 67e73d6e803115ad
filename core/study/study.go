// Package study puts results side by side: means and spreads over seeds, whether
// two methods really differ, the paper's points, and results from many files.
package study

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// Measure is one of the paper's four ways to rate a method.
type Measure struct {
	Name, Title string
	// Unseen, Seen and Both read the figures. They give NaN for one that was not measured.
	Unseen, Seen, Both func(result.Result) float64
	// Loss marks a measure for which lower is better, and that is not a share.
	Loss bool
}

type figure = func(result.Result) float64

func loss(read figure) figure {
	return func(r result.Result) float64 {
		if r.LogLoss == nil {
			return math.NaN()
		}
		return read(r)
	}
}

// Measures lists the four, top-1 first.
func Measures() []Measure {
	type r = result.Result
	return []Measure{
		{"top1", "Top-1", func(r r) float64 { return r.Unseen }, func(r r) float64 { return r.Seen }, func(r r) float64 { return r.H }, false},
		{"top5", "Top-5", func(r r) float64 { return r.UnseenTop5 }, func(r r) float64 { return r.SeenTop5 }, func(r r) float64 { return r.HTop5 }, false},
		{"logloss", "Log loss", loss(func(r r) float64 { return r.UnseenLoss }), loss(func(r r) float64 { return r.SeenLoss }), loss(func(r r) float64 { return r.MeanLoss }), true},
		{"f1", "Macro-F1", func(r r) float64 { return r.UnseenF1 }, func(r r) float64 { return r.SeenF1 }, func(r r) float64 { return r.HF1 }, false},
	}
}

// ParseMeasures reads names of measures, or "all".
func ParseMeasures(names []string) (measures []Measure, err error) {
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if name == "all" {
			return Measures(), nil
		}
		named := func(m Measure) bool { return m.Name == name }
		i := slices.IndexFunc(Measures(), named)
		if i < 0 {
			return nil, fault.New("there is no measure " + fault.Quote(name)).Of(fault.Usage).Fix("Use top1, top5, logloss, f1 or all.")
		}
		if !slices.ContainsFunc(measures, named) {
			measures = append(measures, Measures()[i])
		}
	}
	if measures == nil {
		return Measures()[:1], nil
	}
	return measures, nil
}

// Row is one method under one recipe, over its seeds.
type Row struct {
	Label string // the method, and what tells it from the set's other rows
	Runs  []result.Result
}

// Variant is the same for results that differ only in their seed.
func Variant(r result.Result) string {
	return result.Recipe{Method: r.Method, Protocol: r.Protocol, Preset: r.Preset, Settings: r.Given, Embedding: r.Embedding}.Key()
}

// Rows groups results by variant, in the order that they first appear.
func Rows(results []result.Result) (rows []Row) {
	position := map[string]int{}
	for _, r := range results {
		if _, met := position[Variant(r)]; !met {
			position[Variant(r)], rows = len(rows), append(rows, Row{})
		}
		row := &rows[position[Variant(r)]]
		row.Runs = append(row.Runs, r)
	}
	for i := range rows {
		rows[i].Label = label(rows[i].Runs[0], rows)
	}
	return rows
}

func label(r result.Result, rows []Row) string {
	differs := func(sameMethod bool, trait func(result.Result) string) bool {
		return slices.ContainsFunc(rows, func(row Row) bool {
			return (!sameMethod || row.Runs[0].Method == r.Method) && trait(row.Runs[0]) != trait(r)
		})
	}
	var traits []string
	if differs(false, func(r result.Result) string { return string(r.Protocol) }) {
		traits = append(traits, string(r.Protocol))
	}
	if differs(true, func(r result.Result) string { return r.Preset }) && r.Preset != "" {
		traits = append(traits, "preset "+r.Preset)
	}
	if r.Embedding != "" {
		traits = append(traits, r.Embedding)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Given)) {
		for _, key := range slices.Sorted(maps.Keys(r.Given[name])) {
			if name+"."+key != "embedding.size" && differs(true, func(r result.Result) string { return fmt.Sprint(r.Given[name].Has(key), r.Given[name][key]) }) {
				traits = append(traits, strings.TrimPrefix(name+".", r.Method+".")+setting.Values{key: r.Given[name][key]}.String())
			}
		}
	}
	if traits == nil {
		return r.Method
	}
	return r.Method + " (" + strings.Join(traits, ", ") + ")"
}

// IsCombiner reports whether the row's method combines others.
func (r Row) IsCombiner() bool { return r.Runs[0].Members != nil }

// Stat is a mean over seeds, and the sample standard deviation, which is 0 for one seed.
type Stat struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

// Stat summarises one figure.
func (r Row) Stat(read func(result.Result) float64) (s Stat) {
	for _, run := range r.Runs {
		s.Mean += read(run) / float64(len(r.Runs))
	}
	for _, run := range r.Runs {
		s.Deviation += (read(run) - s.Mean) * (read(run) - s.Mean) / float64(max(1, len(r.Runs)-1))
	}
	s.Deviation = math.Sqrt(s.Deviation)
	return s
}

// BestMember is the combiner's member with the highest mean H.
func (r Row) BestMember() (name string, h float64) {
	for _, member := range r.Runs[0].Members {
		mean := r.Stat(func(run result.Result) float64 {
			if i := slices.IndexFunc(run.Members, func(m result.Member) bool { return m.Method == member.Method }); i >= 0 {
				return run.Members[i].H
			}
			return 0
		}).Mean
		if name == "" || mean > h {
			name, h = member.Method, mean
		}
	}
	return name, h
}

// Best is the position of the row with the highest mean H.
func Best(rows []Row) (best int) {
	h := Measures()[0].Both
	for i, row := range rows {
		if row.Stat(h).Mean > rows[best].Stat(h).Mean {
			best = i
		}
	}
	return best
}
