package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/study"
	"gzsl/core/survey"
)

// Options say what a report of results covers.
type Options struct {
	Measures []study.Measure // top-1 if none
	PerClass bool
	Charts   bool
}

// Results lays out a study: for each dataset its tables, and then the points.
func Results(s study.Study, o Options) Document {
	if len(o.Measures) == 0 {
		o.Measures = study.Measures()[:1]
	}
	d := Document{Title: "Generalized zero-shot learning on " + strings.Join(s.Names(), ", ")}
	for _, flag := range s.Flags {
		d.text("Warning: " + flag)
	}
	for i, set := range s.Sets {
		if len(s.Sets) > 1 {
			d.heading(s.Names()[i])
		}
		d.addSet(set, o)
	}
	if len(s.Sets) > 1 || len(o.Measures) > 1 {
		d.addLeagues(s, o.Measures)
	}
	return d
}

func (d *Document) addSet(set result.Set, o Options) {
	rows := study.Rows(set.Results)
	d.text(Dataset(set.Dataset))
	if set.Dataset.About != "" {
		d.text(set.Dataset.About)
	}
	if len(set.Results) == 1 {
		d.text(Sentence(set.Results[0]))
	}
	best := rows[study.Best(rows)]
	if o.Charts {
		d.Blocks = append(d.Blocks, Block{Charts: []g.Node{
			named("The seen-unseen trade-off", CurveChart(SeriesOf(rows))), named("Accuracy by class: "+best.Label, ClassChart(best.Label, best.Runs[0].Classes, result.None)),
		}})
	}
	for _, m := range o.Measures {
		d.table(measureTable(rows, m, set.Dataset))
	}
	d.table(GainTable(study.Gains(rows)))
	d.table(DifferenceTable(study.Differences(rows), best.Label))
	if o.PerClass {
		d.table(classTable(rows))
	}
	d.table(settingsTable(set.Results, rows))
	notes := slices.Clone(set.Notes)
	for _, r := range set.Results {
		for _, note := range r.Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	d.text(notes...)
	d.text(fmt.Sprintf("Dataset fingerprint %s. gzsl %s.", set.Dataset.Whole, set.Version))
}

// Dataset describes a dataset in a sentence.
func Dataset(s survey.Summary) string {
	return fmt.Sprintf("%s: %s rows of %s features; %d seen and %d unseen classes, described by %s.",
		s.Name, Thousands(s.Rows), Thousands(s.Features), s.SeenClasses, s.UnseenClasses, fault.Count(s.Attributes, "attribute"))
}

// Sentence says what a result means, in plain words.
func Sentence(r result.Result) string {
	if r.Figures == nil {
		return "The model is trained. The data has no test rows of both seen and unseen classes, so there are no figures."
	}
	return fmt.Sprintf("On average this model recognises %s%% of a class that it has never seen, and %s%% of a class that it was trained on. Guessing would get %s%%.",
		Percent(r.Unseen), Percent(r.Seen), Percent(1/float64(max(1, len(r.Classes.Names)))))
}

type column struct {
	title  string
	read   func(result.Result) float64
	write  func(float64) string
	better int // 1 if higher is better, -1 if lower, 0 if neither
}

// Decimals returns a way to write numbers to n places.
func Decimals(n int) func(float64) string {
	return func(v float64) string { return strconv.FormatFloat(v, 'f', n, 64) }
}

func measureColumns(m study.Measure, rows []study.Row) []column {
	if m.Loss {
		return []column{{"unseen", m.Unseen, Decimals(3), -1}, {"seen", m.Seen, Decimals(3), -1}, {"mean", m.Both, Decimals(3), -1}}
	}
	columns := []column{{"unseen", m.Unseen, Percent, 1}, {"seen", m.Seen, Percent, 1}, {"H", m.Both, Percent, 1}}
	switch m.Name {
	case "top1":
		columns = slices.Insert(columns, 0, column{"ZSL", func(r result.Result) float64 { return r.ZSL }, Percent, 1})
		columns = append(columns, column{"AUSUC", func(r result.Result) float64 { return r.AUSUC }, Percent, 1})
		if slices.ContainsFunc(rows, func(row study.Row) bool { return row.Runs[0].Uncalibrated != nil }) {
			columns = append(columns, column{"H, no penalty", uncalibratedH, Percent, 0})
		}
	case "f1":
		columns = append(columns,
			column{"per-image accuracy, unseen", func(r result.Result) float64 { return r.UnseenAccuracy }, Percent, 1},
			column{"per-image accuracy, seen", func(r result.Result) float64 { return r.SeenAccuracy }, Percent, 1})
	}
	return columns
}

func uncalibratedH(r result.Result) float64 {
	if r.Uncalibrated == nil {
		return r.H
	}
	return r.Uncalibrated.H
}

func measureTable(rows []study.Row, m study.Measure, d survey.Summary) Table {
	t, columns := Table{Header: []string{"method"}}, measureColumns(m, rows)
	runs := 1
	for _, row := range rows {
		t.Rows, runs = append(t.Rows, texts(row.Label)), max(runs, len(row.Runs))
	}
	for _, c := range columns {
		t.Header = append(t.Header, c.title)
		best := math.Inf(-1)
		for _, row := range rows {
			if v := float64(c.better) * row.Stat(c.read).Mean; v > best {
				best = v
			}
		}
		for i, row := range rows {
			s := row.Stat(c.read)
			cell := figure(StatText(s, len(row.Runs), c.write))
			cell.Best = len(rows) > 1 && c.better != 0 && float64(c.better)*s.Mean == best
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	if m.Name == "top1" && slices.ContainsFunc(rows, study.Row.IsCombiner) {
		t.Header = append(t.Header, "best member's H")
		for i, row := range rows {
			t.Rows[i] = append(t.Rows[i], Cell{Text: BestMember(row)})
		}
	}
	if t.Caption = Caption(m, d); runs > 1 {
		t.Caption += " Mean ± standard deviation over seeds."
	}
	return t
}

// BestMember writes the H of a combiner's best member, and nothing for another method.
func BestMember(row study.Row) string {
	if !row.IsCombiner() {
		return ""
	}
	name, h := row.BestMember()
	return Percent(h) + " (" + name + ")"
}

// Caption says what a measure's figures are, and what guessing scores.
func Caption(m study.Measure, d survey.Summary) string {
	c := Chance(d)
	switch m.Name {
	case "top1":
		return fmt.Sprintf("Top-1 accuracy, mean over classes, %%. Chance is %s (ZSL %s).", Percent(c.Top1), Percent(c.ZSL))
	case "top5":
		return fmt.Sprintf("Top-5 accuracy, mean over classes, %%. Chance is %s.", Percent(c.Top5))
	case "logloss":
		return fmt.Sprintf("Log loss, mean over classes; lower is better. Chance is %.3f.", c.LogLoss)
	}
	return fmt.Sprintf("Macro-F1, and accuracy over images, %%. Chance is about %s.", Percent(c.Top1))
}

// Levels are what guessing scores.
type Levels struct {
	ZSL     float64 `json:"zsl_top1"`
	Top1    float64 `json:"top1"`
	Top5    float64 `json:"top5"`
	LogLoss float64 `json:"logloss"`
}

// Chance returns the levels on a dataset.
func Chance(d survey.Summary) Levels {
	classes := float64(max(1, d.SeenClasses+d.UnseenClasses))
	return Levels{1 / float64(max(1, d.UnseenClasses)), 1 / classes, min(1, 5/classes), math.Log(classes)}
}

// DifferenceTable shows how far each row is behind the best.
func DifferenceTable(differences []study.Difference, best string) Table {
	t := Table{
		Caption: "Is " + best + " really ahead? Its lead in H, with a 95% interval from a paired bootstrap over test rows and seeds.",
		Header:  []string{"over", "lead", "from", "to", "verdict"},
	}
	for _, d := range differences {
		if d.First == best {
			verdict := map[bool]string{true: "a real lead", false: "could be chance"}[d.Real]
			t.Rows = append(t.Rows, []Cell{{Text: d.Second}, figure(Percent(d.Difference)), figure(Percent(d.Low)), figure(Percent(d.High)), {Text: verdict}})
		}
	}
	return t
}

// Side is "seen" or "unseen".
func Side(seen bool) string {
	if seen {
		return "seen"
	}
	return "unseen"
}

func classTable(rows []study.Row) Table {
	t, classes := Table{Caption: "Top-1 accuracy of each class, %.", Header: []string{"class", "kind", "test rows"}}, rows[0].Runs[0].Classes
	for _, row := range rows {
		t.Header = append(t.Header, row.Label)
	}
	for class, name := range classes.Names {
		if classes.Rows[class] == 0 {
			continue
		}
		cells := append(texts(name, Side(classes.Seen[class])), count(classes.Rows[class]))
		for _, row := range rows {
			cells = append(cells, figure(StatText(row.Stat(func(r result.Result) float64 { return classAccuracy(r.Classes, name, class) }), 1, Percent)))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// classAccuracy finds a class by name, trying its likely position first.
func classAccuracy(c result.Classes, name string, likely int) float64 {
	if likely >= len(c.Names) || c.Names[likely] != name {
		if likely = slices.Index(c.Names, name); likely < 0 {
			return math.NaN()
		}
	}
	return float64(c.Right[likely]) / float64(c.Rows[likely])
}

// ProtocolText names a result's protocol and preset.
func ProtocolText(r result.Result) string {
	return strings.TrimSuffix(string(r.Protocol)+", "+r.Preset, ", ")
}

func settingsTable(results []result.Result, rows []study.Row) Table {
	t := Table{Caption: "Settings. Those with * were chosen on validation classes.", Header: []string{"method", "protocol", "seed", "penalty", "seconds", "settings"}}
	for _, row := range rows {
		for _, r := range row.Runs {
			t.Rows = append(t.Rows, []Cell{
				{Text: row.Label}, {Text: ProtocolText(r)}, figure(strconv.FormatUint(r.Seed, 10)), figure(Decimals(3)(r.Penalty)), figure(Decimals(1)(r.Seconds)), {Text: settingsText(r, results)},
			})
		}
	}
	return t
}

// settingsText also gives the settings of members that have no row of their own.
func settingsText(r result.Result, all []result.Result) string {
	text := strings.Fields(r.Settings.String())
	for i, pair := range text {
		if name, _, _ := strings.Cut(pair, "="); slices.Contains(r.Chosen, name) {
			text[i] += "*"
		}
	}
	if given := r.Given["embedding"]; len(given) > 0 {
		text = append(text, "embedding("+given.String()+")")
	}
	for _, m := range r.Members {
		if !slices.ContainsFunc(all, func(other result.Result) bool { return other.Method == m.Method && other.Seed == r.Seed }) {
			text = append(text, m.Method+"("+m.Settings.String()+")")
		}
	}
	return strings.Join(text, " ")
}

func (d *Document) addLeagues(s study.Study, measures []study.Measure) {
	leagues := study.Leagues(s.Sets, measures)
	if len(leagues) > 0 && len(s.Sets) > 1 {
		d.heading("Points")
	}
	for _, league := range leagues {
		t := Table{
			Caption: fmt.Sprintf("Points among %s, summed over %s. The best gets %d each time; ties share.", league.Title, strings.Join(league.Measures, ", "), len(league.Standings)),
			Header:  slices.Concat([]string{"method"}, s.Names(), []string{"total"}),
		}
		if league.LeftOut != nil {
			t.Caption += " Not run on every dataset, and left out: " + strings.Join(league.LeftOut, ", ") + "."
		}
		for _, standing := range league.Standings {
			cells := texts(standing.Method)
			for _, points := range append(standing.Points, standing.Total) {
				cells = append(cells, count(points))
			}
			t.Rows = append(t.Rows, cells)
		}
		d.table(t)
	}
}
