package study

import (
	"cmp"
	"maps"
	"slices"

	"gzsl/core/result"
)

// Gain is what an embedding did for a method: the mean and spread, over the seeds run both ways, of the change.
type Gain struct {
	Method    string  `json:"method"`
	Embedding string  `json:"embedding"`
	Runs      int     `json:"runs"`
	Without   float64 `json:"h_without"`
	With      float64 `json:"h_with"`
	H         Stat    `json:"h_change"`
	ZSL       Stat    `json:"zsl_change"`
}

// Gains pairs each row that has an embedding with the row that differs only in having none.
func Gains(rows []Row) (gains []Gain) {
	h, zsl := Measures()[0].Both, func(r result.Result) float64 { return r.ZSL }
	for _, row := range rows {
		plain := row.Runs[0]
		plain.Embedding, plain.Given = "", maps.Clone(plain.Given)
		delete(plain.Given, "embedding")
		base := slices.IndexFunc(rows, func(other Row) bool { return Variant(other.Runs[0]) == Variant(plain) })
		if row.Runs[0].Embedding == "" || base < 0 {
			continue
		}
		without := map[uint64]result.Result{}
		for _, r := range rows[base].Runs {
			without[r.Seed] = r
		}
		paired := Row{Runs: slices.DeleteFunc(slices.Clone(row.Runs), func(r result.Result) bool { return without[r.Seed].Figures == nil })}
		change := func(read figure) Stat {
			return paired.Stat(func(r result.Result) float64 { return read(r) - read(without[r.Seed]) })
		}
		if g := (Gain{Method: rows[base].Label, Embedding: row.Runs[0].Embedding, Runs: len(paired.Runs), H: change(h), ZSL: change(zsl)}); g.Runs > 0 {
			g.With = paired.Stat(h).Mean
			g.Without = g.With - g.H.Mean
			gains = append(gains, g)
		}
	}
	slices.SortStableFunc(gains, func(a, b Gain) int { return cmp.Compare(a.Method, b.Method) })
	return gains
}
