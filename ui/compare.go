package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/study"
	"gzsl/core/survey"
	"gzsl/ui/message"
)

type compareState struct {
	methods  []string // to run
	runs     int
	dataset  string // the fingerprint whose runs are shown; empty for the present data's
	measure  int
	sortBy   string
	reversed bool
	ticked   map[string]bool // by variant
	combiner string
	problem  *fault.Error

	differences []study.Difference
	compared    string // the entries that they are for
}

func newCompareState() compareState {
	return compareState{methods: []string{"prototypes", "devise", "ale", "sje", "eszsl", "sae"}, runs: 1, sortBy: bothColumn, ticked: map[string]bool{}, combiner: "mean"}
}

// comparedData is the dataset whose runs are shown: the user's choice, or else the present data.
func (a *App) comparedData() survey.Summary {
	present := a.data.survey.Dataset
	for _, e := range a.entries {
		if e.Tested() && e.Card.Dataset.Whole == a.compare.dataset {
			return e.Card.Dataset
		}
	}
	if present != nil {
		return *present
	}
	return survey.Summary{}
}

// comparedRuns returns the stored runs on that dataset, oldest first. A repeat by a newer build replaces the older.
func (a *App) comparedRuns() (runs []message.Entry) {
	met, fingerprint := map[string]bool{}, a.comparedData().Whole
	for _, e := range a.entries {
		if !e.Tested() || e.Card.Dataset.Whole != fingerprint {
			continue
		}
		if key := study.Variant(*e.Result) + strconv.FormatUint(e.Result.Seed, 10); !met[key] {
			met[key], runs = true, append(runs, e)
		}
	}
	slices.Reverse(runs)
	return runs
}

func rowsOf(runs []message.Entry) []study.Row {
	var results []result.Result
	for _, e := range runs {
		results = append(results, *e.Result)
	}
	return study.Rows(results)
}

func idsOf(runs []message.Entry) (ids []string) {
	for _, e := range runs {
		ids = append(ids, e.ID)
	}
	return ids
}

// tickedRuns are the ticked runs, or all of them if none is.
func (a *App) tickedRuns() (runs []message.Entry, anyTicked bool) {
	all := a.comparedRuns()
	if runs = slices.DeleteFunc(slices.Clone(all), func(e message.Entry) bool { return !a.compare.ticked[study.Variant(*e.Result)] }); len(runs) == 0 {
		return all, false
	}
	return runs, true
}

// compareAgain asks for the bootstrap if the runs on show have changed, and none is being added.
func (a *App) compareAgain() {
	c := &a.compare
	if a.link.route != compareRoute || a.job(message.Run) != nil {
		return
	}
	ids := idsOf(a.comparedRuns())
	key := strings.Join(ids, " ")
	if key == c.compared {
		return
	}
	if c.compared, c.differences = key, nil; len(ids) > 1 {
		a.send(&call{request: message.Request{Kind: message.Differences, Models: ids}, each: func(reply message.Reply, _ []byte) {
			if c.compared == key {
				c.differences = reply.Differences
			}
		}})
	}
}

func (a *App) runMany(recipes []result.Recipe) {
	a.compare.problem, a.compare.dataset = nil, ""
	a.train(recipes, func(message.Entry, bool) {}, func(last message.Reply) {
		a.compare.problem, a.status = last.Error, "The comparison is ready."
		a.compareAgain()
	})
}

// combination is a recipe for each seed that all the ticked rows have.
func (a *App) combination() (recipes []result.Recipe, wrong *fault.Error) {
	runs, anyTicked := a.tickedRuns()
	rows := rowsOf(runs)
	if !anyTicked || len(rows) < 2 {
		return nil, fault.New("fewer than two runs are ticked").Fix("Tick the runs to combine in the table.")
	}
	if present := a.data.survey.Dataset; present == nil || present.Whole != a.comparedData().Whole {
		return nil, fault.New("the data of these runs is not loaded").Fix("A combiner is fitted on validation rows, so choose the same data again first.")
	}
	first, members := rows[0].Runs[0], []string{}
	settings := map[string]setting.Values{}
	for _, row := range rows {
		r := row.Runs[0]
		if row.IsCombiner() || slices.Contains(members, r.Method) || r.Protocol != first.Protocol || r.Preset != first.Preset || r.Embedding != "" {
			return nil, fault.New(row.Label + " cannot join the others").Fix("Tick single methods, each once, with the same protocol and published settings, and no embedding. The Lab can put a combiner behind one.")
		}
		members, settings[r.Method] = append(members, r.Method), r.Given[r.Method]
	}
	settings[a.compare.combiner] = setting.Values{"members": setting.Word(strings.Join(members, ","))}
	for _, run := range rows[0].Runs {
		recipes = append(recipes, result.Recipe{Method: a.compare.combiner, Settings: settings, Protocol: first.Protocol, Preset: first.Preset, Seed: run.Seed})
	}
	return recipes, nil
}

var (
	tickMethod = declare("tick-method", func(a *App, e Event) {
		if a.compare.methods = slices.DeleteFunc(a.compare.methods, func(name string) bool { return name == e.Arg }); e.Checked {
			a.compare.methods = append(a.compare.methods, e.Arg)
		}
	})
	setRuns    = declare("runs", func(a *App, e Event) { a.compare.runs, _ = strconv.Atoi(e.Value) })
	runCompare = declare("compare", func(a *App, _ Event) {
		fronts, wrong := a.fronts()
		recipes := make([]result.Recipe, len(a.compare.methods))
		for i, name := range a.compare.methods {
			var mistyped *fault.Error
			recipes[i], mistyped = a.recipe(name)
			wrong = cmp.Or(wrong, mistyped)
		}
		if a.compare.problem = wrong; wrong == nil && len(recipes) > 0 {
			a.runMany(study.Plan(recipes, fronts, max(1, a.compare.runs)))
		}
	})
	showDataset = declare("compared-data", func(a *App, e Event) {
		a.compare.dataset = e.Value
		a.compareAgain()
	})
	setMeasure = declare("measure", func(a *App, e Event) {
		a.compare.measure = max(0, slices.IndexFunc(study.Measures(), func(m study.Measure) bool { return m.Name == e.Value }))
	})
	sortRuns = declare("sort", func(a *App, e Event) {
		a.compare.reversed, a.compare.sortBy = a.compare.sortBy == e.Arg && !a.compare.reversed, e.Arg
	})
	tickRun     = declare("tick-run", func(a *App, e Event) { a.compare.ticked[e.Arg] = e.Checked })
	setCombiner = declare("combiner", func(a *App, e Event) { a.compare.combiner = e.Value })
	combineRuns = declare("combine", func(a *App, _ Event) {
		recipes, wrong := a.combination()
		if a.compare.problem = wrong; wrong == nil {
			clear(a.compare.ticked)
			a.runMany(recipes)
		}
	})
	exportRuns = declare("export", func(a *App, e Event) {
		runs, _ := a.tickedRuns()
		name := fileName(a.comparedData().Name, "comparison") + "." + cmp.Or(map[string]string{"latex": "tex", "markdown": "md"}[e.Arg], e.Arg)
		if e.Arg == "svg" {
			a.host.Download(name, []byte(report.Render(report.CurveChart(report.SeriesOf(a.overlaid())))))
			return
		}
		a.fetch(message.Request{Kind: message.Export, Models: idsOf(runs), Format: e.Arg}, name)
	})
)

// overlaid are the rows whose curves are drawn: those ticked, or else the first few of the table.
func (a *App) overlaid() []study.Row {
	const legible = 6
	rows := a.sortedRows()
	if ticked := slices.DeleteFunc(slices.Clone(rows), func(row study.Row) bool { return !a.compare.ticked[study.Variant(row.Runs[0])] }); len(ticked) > 0 {
		return ticked
	}
	return rows[:min(legible, len(rows))]
}
