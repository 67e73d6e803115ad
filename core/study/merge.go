package study

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/survey"
)

// Study is results on any number of datasets.
type Study struct {
	Sets []result.Set
	// Flags warn of results that look comparable and are not.
	Flags []string
}

// MaxTestRows bounds what a results file may claim.
const MaxTestRows = 20_000_000

// Decode reads what gzsl compare, evaluate or report printed as JSON.
func Decode(text []byte) ([]result.Set, error) {
	var file struct {
		result.Set
		Datasets []result.Set `json:"datasets"`
	}
	cure := "Give files that gzsl compare --format json wrote, in full."
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fault.New("this is not a results file (" + err.Error() + ")").Fix(cure)
	}
	if file.Datasets == nil {
		file.Datasets = []result.Set{file.Set}
	}
	for _, set := range file.Datasets {
		if len(set.Results) == 0 || set.Dataset.Whole == "" {
			return nil, fault.New("it holds no results, or no dataset fingerprint").Fix(cure)
		}
		if i := slices.IndexFunc(set.Results, func(r result.Result) bool { return !Sound(r) }); i >= 0 {
			return nil, fault.New(fmt.Sprintf("result %d has no figures, or figures that do not agree", i+1)).Fix(cure)
		}
	}
	return file.Datasets, nil
}

// Sound reports whether a result that was read back has figures, and lists that agree with each other.
func Sound(r result.Result) bool {
	if r.Figures == nil || r.Method == "" {
		return false
	}
	c, n, rows := r.Classes, len(r.Classes.Names), 0
	if len(c.Seen) != n || len(c.Rows) != n || len(c.Right) != n || len(c.MistakenFor) != n || len(r.Curve.Seen) != len(r.Curve.Unseen) || len(r.Curve.Seen) != len(r.Curve.Penalty) {
		return false
	}
	for class, count := range c.Rows {
		if rows += count; count < c.Right[class] || c.Right[class] < 0 || count > MaxTestRows || rows > MaxTestRows || c.MistakenFor[class] < -1 || c.MistakenFor[class] >= n {
			return false
		}
	}
	shares := []float64{r.ZSL, r.Unseen, r.Seen, r.H, r.AUSUC}
	return (r.Hits == nil || len(r.Hits) == (rows+7)/8) && slices.Min(shares) >= 0 && slices.Max(shares) < 1.001
}

// Merge joins the sets that are of one dataset, and keeps the others apart. A run that was repeated counts once.
func Merge(sets ...result.Set) (s Study) {
	for _, set := range sets {
		at := slices.IndexFunc(s.Sets, func(other result.Set) bool { return other.Dataset.Whole == set.Dataset.Whole })
		if at < 0 {
			at, s.Sets = len(s.Sets), append(s.Sets, result.Set{Version: set.Version, Dataset: set.Dataset, Notes: set.Notes})
		}
		merged := &s.Sets[at]
		if !slices.Contains(strings.Split(merged.Version, ", "), set.Version) {
			merged.Version += ", " + set.Version
		}
		for _, r := range set.Results {
			same := slices.IndexFunc(merged.Results, func(other result.Result) bool { return other.Seed == r.Seed && Variant(other) == Variant(r) })
			switch {
			case same < 0:
				merged.Results = append(merged.Results, r)
			case math.Abs(merged.Results[same].H-r.H) > 1e-9:
				s.flag("On %s, %s with seed %d was run twice, with H of %.1f and %.1f. The first is used.", set.Dataset.Name, r.Method, r.Seed, 100*merged.Results[same].H, 100*r.H)
			case r.LogLoss != nil:
				merged.Results[same] = r
			}
		}
	}
	names := s.Names()
	for i, a := range s.Sets {
		for j, b := range s.Sets[:i] {
			if what := difference(a.Dataset, b.Dataset); what != "" {
				s.flag("%s and %s differ in their %s, so their results are kept apart.", names[j], names[i], what)
			}
		}
	}
	return s
}

func (s *Study) flag(format string, args ...any) {
	s.Flags = append(s.Flags, fmt.Sprintf(format, args...))
}

// difference says how two datasets differ, or nothing if they are plainly unrelated.
func difference(a, b survey.Summary) string {
	if a.Name != b.Name && a.Data != b.Data && a.Descriptions != b.Descriptions && a.Split != b.Split {
		return ""
	}
	var parts []string
	if a.Data != b.Data {
		parts = append(parts, "data (features or labels)")
	}
	// The split's fingerprint is of the rows' features, so other features alone change it.
	if a.Split != b.Split && (a.Data == b.Data || a.TrainRows != b.TrainRows || a.TestSeenRows != b.TestSeenRows || a.TestUnseenRows != b.TestUnseenRows) {
		parts = append(parts, "split")
	}
	if a.Descriptions != b.Descriptions {
		parts = append(parts, "class descriptions")
	}
	if parts == nil {
		return "validation classes, or the order of their rows or classes"
	}
	return strings.Join(parts, " and ")
}

// Names are the datasets' names, with the start of a fingerprint where two are the same.
func (s Study) Names() []string {
	names := make([]string, len(s.Sets))
	for i, set := range s.Sets {
		d := set.Dataset
		if names[i] = d.Name; slices.ContainsFunc(s.Sets, func(other result.Set) bool { return other.Dataset.Name == d.Name && other.Dataset.Whole != d.Whole }) {
			names[i] += " " + d.Whole[:min(6, len(d.Whole))]
		}
	}
	return names
}
