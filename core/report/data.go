package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/inert"
	"gzsl/core/result"
	"gzsl/core/study"
)

// Formats lists the formats of a report of results.
func Formats() []string { return []string{"table", "json", "csv", "markdown", "latex", "html"} }

// CheckFormat refuses a format that is not among those allowed.
func CheckFormat(format string, allowed ...string) error {
	if slices.Contains(allowed, format) {
		return nil
	}
	return fault.New("there is no format " + fault.Quote(format) + " here").Of(fault.Usage).Fix("Use one of: " + strings.Join(allowed, ", ") + ".")
}

// Write returns a study in one of the Formats.
func Write(s study.Study, format string, o Options) ([]byte, error) {
	switch o.Charts = format == "html"; format {
	case "json":
		return resultsJSON(s, o)
	case "csv":
		return resultsCSV(s, o), nil
	case "markdown":
		return []byte(Results(s, o).Markdown()), nil
	case "latex":
		return []byte(Results(s, o).LaTeX()), nil
	case "html":
		o.PerClass = true
		return []byte(Results(s, o).HTML()), nil
	}
	return []byte(Results(s, o).Text()), CheckFormat(format, Formats()...)
}

// JSON indents a value, but keeps each list of plain values on one line.
func JSON[T any](value T) ([]byte, error) {
	var indented bytes.Buffer
	encoder := json.NewEncoder(&indented)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	var out []byte
	lines, inList := bytes.SplitAfter(indented.Bytes(), []byte("\n")), false
	for i, line := range lines {
		bare := bytes.TrimSpace(line)
		switch {
		case inList:
			if inList = bare[0] != ']'; bytes.HasSuffix(bare, []byte(",")) && inList {
				out = append(append(out, bare...), ' ')
			} else if out = append(out, bare...); !inList {
				out = append(out, '\n')
			}
		case bytes.HasSuffix(bare, []byte("[")) && !bytes.ContainsAny(bytes.TrimSpace(lines[i+1])[:1], "{["):
			out, inList = append(out, bytes.TrimRight(line, "\n")...), true
		default:
			out = append(out, line...)
		}
	}
	return out, nil
}

type setJSON struct {
	result.Set
	Chance      Levels             `json:"chance"`
	Summary     []summaryJSON      `json:"summary"`
	Differences []study.Difference `json:"differences,omitempty"`
	Gains       []study.Gain       `json:"embedding_gains,omitempty"`
}

type summaryJSON struct {
	Method     string                `json:"method"`
	Runs       int                   `json:"runs"`
	Figures    map[string]study.Stat `json:"figures"`
	BestMember string                `json:"best_member,omitempty"`
	MemberH    float64               `json:"best_member_h_top1,omitempty"`
}

func resultsJSON(s study.Study, o Options) ([]byte, error) {
	var sets []setJSON
	for _, set := range s.Sets {
		rows := study.Rows(set.Results)
		out := setJSON{Set: set, Chance: Chance(set.Dataset), Differences: study.Differences(rows), Gains: study.Gains(rows)}
		for _, row := range rows {
			summary := summaryJSON{Method: row.Label, Runs: len(row.Runs), Figures: map[string]study.Stat{}}
			summary.BestMember, summary.MemberH = row.BestMember()
			for _, c := range dataColumns(o.Measures) {
				if stat := row.Stat(c.read); !math.IsNaN(stat.Mean) {
					summary.Figures[c.title] = stat
				}
			}
			out.Summary = append(out.Summary, summary)
		}
		sets = append(sets, out)
	}
	// One dataset is written as compare writes it, and several as a list.
	all := struct {
		*setJSON
		Datasets []setJSON      `json:"datasets,omitempty"`
		Flags    []string       `json:"flags,omitempty"`
		Points   []study.League `json:"points,omitempty"`
	}{Datasets: sets, Flags: s.Flags, Points: study.Leagues(s.Sets, o.Measures)}
	if len(sets) == 1 {
		all.setJSON, all.Datasets = &sets[0], nil
	}
	return JSON(all)
}

// dataColumns are the figures of the measures, under their names in JSON.
func dataColumns(measures []study.Measure) []column {
	columns := []column{
		{title: "zsl_top1", read: func(r result.Result) float64 { return r.ZSL }},
		{title: "ausuc", read: func(r result.Result) float64 { return r.AUSUC }},
	}
	for _, m := range study.Measures() {
		if m.Name == "top1" || slices.ContainsFunc(measures, func(asked study.Measure) bool { return asked.Name == m.Name }) {
			both := map[bool]string{false: "h_", true: "mean_"}[m.Loss]
			columns = append(columns, column{title: "unseen_" + m.Name, read: m.Unseen}, column{title: "seen_" + m.Name, read: m.Seen}, column{title: both + m.Name, read: m.Both})
		}
	}
	return append(columns,
		column{title: "unseen_accuracy", read: func(r result.Result) float64 { return r.UnseenAccuracy }},
		column{title: "seen_accuracy", read: func(r result.Result) float64 { return r.SeenAccuracy }})
}

func fraction(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', 6, 64)
}

// resultsCSV has a line for each run, or for each run and class. Every line stands by itself.
func resultsCSV(s study.Study, o Options) []byte {
	columns := dataColumns(o.Measures)
	header := []string{"dataset", "method", "seed"}
	for _, c := range columns {
		header = append(header, c.title)
	}
	if header = append(header, "chance_top1", "best_member", "best_member_h_top1"); o.PerClass {
		header = append(header[:3], "class", "kind", "test_rows", "top1")
	}
	lines := [][]string{append(header, "penalty", "seconds", "protocol", "preset", "settings", "fingerprint", "version")}
	for _, set := range s.Sets {
		for _, r := range set.Results {
			start := inert.Cells([]string{set.Dataset.Name, r.Method, strconv.FormatUint(r.Seed, 10)})
			end := append([]string{fraction(r.Penalty), Decimals(3)(r.Seconds)},
				inert.Cells([]string{string(r.Protocol), r.Preset, strings.ReplaceAll(settingsText(r, nil), "*", ""), set.Dataset.Whole, set.Version})...)
			for _, middle := range csvMiddles(r, set, columns, o.PerClass) {
				lines = append(lines, slices.Concat(start, middle, end))
			}
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(lines) // a buffer takes everything
	return out.Bytes()
}

func csvMiddles(r result.Result, set result.Set, columns []column, perClass bool) (lines [][]string) {
	if perClass {
		for class, name := range r.Classes.Names {
			lines = append(lines, []string{inert.Cell(name), Side(r.Classes.Seen[class]), strconv.Itoa(r.Classes.Rows[class]), fraction(classAccuracy(r.Classes, name, class))})
		}
		return lines
	}
	var cells []string
	for _, c := range columns {
		cells = append(cells, fraction(c.read(r)))
	}
	member, combined := r.BestMember()
	if !combined {
		member.H = math.NaN()
	}
	return [][]string{append(cells, fraction(Chance(set.Dataset).Top1), inert.Cell(member.Method), fraction(member.H))}
}
