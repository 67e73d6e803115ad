package ui

import (
	"cmp"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/study"
	"gzsl/ui/message"
)

const (
	methodColumn = "method"
	bothColumn   = "both"
)

type runColumn struct {
	key, title string
	read       func(result.Result) float64
	write      func(float64) string
	lowIsGood  bool
}

func (a *App) runColumns() []runColumn {
	m := study.Measures()[a.compare.measure]
	write, both := report.Percent, "H"
	if m.Loss {
		write, both = report.Decimals(3), "Mean"
	}
	return []runColumn{
		{"unseen", "Unseen", m.Unseen, write, m.Loss}, {"seen", "Seen", m.Seen, write, m.Loss}, {bothColumn, both, m.Both, write, m.Loss},
		{"zsl", "ZSL", func(r result.Result) float64 { return r.ZSL }, report.Percent, false},
		{"area", "Area", func(r result.Result) float64 { return r.AUSUC }, report.Percent, false},
		{"seconds", "Seconds", func(r result.Result) float64 { return r.Seconds }, report.Decimals(1), true},
	}
}

// ascending says which way a column is sorted: best first, unless reversed.
func (a *App) ascending() bool {
	for _, c := range a.runColumns() {
		if c.key == a.compare.sortBy {
			return c.lowIsGood != a.compare.reversed
		}
	}
	return !a.compare.reversed
}

func (a *App) sortedRows() []study.Row {
	rows := rowsOf(a.comparedRuns())
	order := func(x, y study.Row) int { return cmp.Compare(x.Label, y.Label) }
	for _, c := range a.runColumns() {
		if c.key == a.compare.sortBy {
			order = func(x, y study.Row) int { return cmp.Compare(x.Stat(c.read).Mean, y.Stat(c.read).Mean) }
		}
	}
	if slices.SortStableFunc(rows, order); !a.ascending() {
		slices.Reverse(rows)
	}
	return rows
}

func (a *App) compareView() g.Node {
	c := a.compare
	return g.Group{
		title("Compare"),
		h.Div(h.Class("columns"),
			h.Div(h.Class("side"), h.Section(h.Aria("label", "What to run"),
				a.dataField(),
				g.Map(a.families(), func(family string) g.Node {
					return h.FieldSet(h.Class("methods"), h.Legend(g.Text(family)), g.Map(a.family(family), func(m setting.Method) g.Node {
						return checkbox(tickMethod, m.Name, slices.Contains(c.methods, m.Name), g.Text(m.Title))
					}))
				}),
				field("Seeds for each method", choice(setRuns, "", strconv.Itoa(c.runs), plainOptions("1", "3", "5", "10"), h.ID("runs"))),
				h.Div(h.Class("go"), a.runOrCancel(runCompare, a.data.usable() && len(c.methods) > 0)),
				g.If(!a.link.hides(embeddingKey), a.fold("study", "With and without an embedding", a.studyFields)),
				a.fold("protocol", "Protocol and seed", a.protocolFields),
			)),
			h.Div(h.Class("main"),
				h.Div(h.ID("running"), g.If(a.job(message.Run) != nil, a.progressBar(a.job(message.Inspect, message.Run))), problem(c.problem)),
				a.comparison(),
			),
		),
	}
}

// storedDatasets offers the other datasets that have runs.
func (a *App) storedDatasets() g.Node {
	shown := a.comparedData()
	options := []option{{shown.Whole, cmp.Or(shown.Name, a.dataName())}}
	for _, e := range a.entries {
		if d := e.Card.Dataset; e.Tested() && !slices.ContainsFunc(options, func(o option) bool { return o.value == d.Whole }) {
			options = append(options, option{d.Whole, d.Name + " (" + report.Shorten(d.Whole, 7) + ")"})
		}
	}
	return g.If(len(options) > 1, field("Stored runs on", choice(showDataset, "", shown.Whole, options, h.ID("compared-data"))))
}

func (a *App) comparison() g.Node {
	rows := a.sortedRows()
	if len(rows) == 0 {
		return h.Section(h.ID("no-runs"), h.Class("empty"), heading("No runs on this data yet"),
			paragraph("Tick some methods and press Run. Each is validated, trained and tested in the same way, and kept in this browser."), a.storedDatasets())
	}
	var measures []option
	for _, m := range study.Measures() {
		measures = append(measures, option{m.Name, m.Title})
	}
	exports := []option{{"csv", "CSV"}, {"latex", "LaTeX"}, {"svg", "SVG"}, {"html", "HTML report"}, {"markdown", "Markdown"}, {"json", "JSON"}}
	best := rows[study.Best(rows)]
	differences := report.DifferenceTable(a.compare.differences, best.Label)
	gains := report.GainTable(study.Gains(rowsOf(a.comparedRuns())))
	return h.Section(h.ID("comparison"),
		h.Div(h.Class("row between end"), heading("Runs on "+a.comparedData().Name),
			row(a.storedDatasets(), field("Measure", choice(setMeasure, "", measures[a.compare.measure].value, measures, h.ID("measure"))))),
		a.runTable(rows), hint(report.Caption(study.Measures()[a.compare.measure], a.comparedData())+" With several seeds: mean ± standard deviation."),
		h.Div(h.Class("row end"),
			field("Combine the ticked runs by", choice(setCombiner, "", a.compare.combiner, methodOptions(a.family("Combiner")), h.ID("combiner"))),
			button(combineRuns, "", "Combine", h.ID("combine"), g.If(a.job(message.Run) != nil, h.Disabled())),
		),
		g.If(len(gains.Rows) > 0, h.Div(h.ID("gains"), h.H3(g.Text("Does the embedding help?")), gains.Node())),
		h.Div(h.Class("charts"),
			figure("The seen-unseen trade-off", report.CurveChart(report.SeriesOf(a.overlaid())), "Tick runs to choose the curves. The dots are the models as calibrated."),
			g.If(len(differences.Rows) > 0, h.Div(h.ID("differences"), h.Class("chart"), h.P(h.Class("name"), g.Text("Do they really differ?")), differences.Node())),
		),
		h.H3(g.Text("Export")), hint("The ticked runs, or all if none is ticked."),
		row(g.Map(exports, func(o option) g.Node { return button(exportRuns, o.value, o.label, h.ID("export-"+o.value)) })),
	)
}

func (a *App) runTable(rows []study.Row) g.Node {
	head := func(key, title string) g.Node {
		direction := either(a.ascending(), "ascending", "descending")
		return h.Th(h.Scope("col"), g.If(key != methodColumn, h.Class("number")), g.If(key == a.compare.sortBy, h.Aria("sort", direction)), button(sortRuns, key, title, h.Class("sort")))
	}
	columns, combiners, runs := a.runColumns(), slices.ContainsFunc(rows, study.Row.IsCombiner), a.comparedRuns()
	return scroller("Runs", h.Table(h.ID("runs-table"),
		h.THead(h.Tr(head(methodColumn, "Method"), g.Map(columns, func(c runColumn) g.Node { return head(c.key, c.title) }),
			g.If(combiners, h.Th(h.Scope("col"), g.Text("Best member’s H"))), h.Td())),
		h.TBody(g.Map(rows, func(row study.Row) g.Node {
			variant := study.Variant(row.Runs[0])
			first := runs[slices.IndexFunc(runs, func(e message.Entry) bool { return study.Variant(*e.Result) == variant })]
			return h.Tr(h.ID("run-"+first.ID), h.Data("method", row.Runs[0].Method),
				h.Th(h.Scope("row"), checkbox(tickRun, variant, a.compare.ticked[variant], g.Text(row.Label))),
				g.Map(columns, func(c runColumn) g.Node {
					return h.Td(h.Class("number "+c.key), g.Text(report.StatText(row.Stat(c.read), len(row.Runs), c.write)))
				}),
				g.If(combiners, h.Td(g.Text(report.BestMember(row)))),
				h.Td(button(showResults, first.ID, "Open", h.Class("quiet"), h.Aria("label", "Open "+row.Label+" in the Lab"))),
			)
		})),
	))
}
