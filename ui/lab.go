package ui

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/survey"
	"gzsl/ui/message"
)

// labState is the run on show.
type labState struct {
	entry   string
	cached  bool
	problem *fault.Error
	stopped bool
	exploreState
}

var (
	runLab = declare("run", func(a *App, _ Event) {
		a.goTo(labRoute)
		recipe, wrong := a.recipe(a.form[methodKey])
		if a.lab = (labState{problem: wrong}); wrong != nil {
			return
		}
		a.train([]result.Recipe{recipe}, func(e message.Entry, cached bool) { a.showEntry(e, cached) }, func(last message.Reply) {
			a.lab.problem, a.lab.stopped = last.Error, last.Cancelled
		})
	})
	showResults = declare("show", func(a *App, e Event) {
		if entry, ok := a.entry(e.Arg); ok {
			a.showEntry(entry, true)
			a.goTo(labRoute)
		}
	})
)

func (a *App) showEntry(e message.Entry, cached bool) {
	if a.lab = (labState{entry: e.ID, cached: cached, exploreState: exploreState{focus: noFocus}}); e.Result != nil {
		a.status = report.Sentence(*e.Result)
		a.explore()
	}
}

// train runs recipes on the present data.
func (a *App) train(recipes []result.Recipe, each func(e message.Entry, cached bool), done func(message.Reply)) {
	c := a.onData(message.Run, func(reply message.Reply, _ []byte) {
		a.remember(reply.Entries...)
		each(reply.Entries[0], reply.Cached)
	}, func(last message.Reply) {
		if done(last); last.Cancelled {
			a.status = "Cancelled."
		}
	})
	c.request.Recipes, a.alert = recipes, nil
	a.send(c)
}

func (a *App) labView() g.Node {
	m := a.method(a.form[methodKey])
	return g.Group{
		title("Lab"),
		h.Div(h.Class("columns"),
			h.Div(h.Class("side"), h.Section(h.Aria("label", "Data and method"),
				a.dataField(), a.methodField(),
				h.Div(h.Class("go"), a.runOrCancel(runLab, a.data.usable())),
				g.If(!a.link.hides("settings"), a.fold("settings", "Settings of "+m.Title, func() g.Node { return a.settingFields(m) })),
				g.If(!a.link.hides(embeddingKey), a.fold(embeddingKey, "Joint embedding", a.embeddingFields)),
				a.fold("protocol", "Protocol and seed", a.protocolFields),
			)),
			h.Div(h.Class("main"), a.labMain()),
		),
	}
}

func (a *App) dataField() g.Node {
	options, d := plainOptions(examples...), a.data
	if d.source.Example == "" {
		options = append([]option{{"", a.dataName()}}, options...)
	}
	var about g.Node
	if s := d.survey.Dataset; s != nil {
		about = g.Textf("%d seen and %d unseen classes%s. ", s.SeenClasses, s.UnseenClasses, either(d.source.Example == defaultExample, "; generated data", ""))
	} else if d.problem != nil {
		about = g.Text("It cannot be used yet. ")
	}
	return g.Group{
		field("Data", choice(chooseExample, "", d.source.Example, options, h.ID("dataset"), g.If(a.link.hides(dataRoute), h.Disabled()))),
		h.P(h.Class("hint"), about, g.If(!a.link.hides(dataRoute), h.A(h.Href(a.address(dataRoute)), g.Text(either(d.source.Example != "", "Use your own", "See the files"))))),
	}
}

func (a *App) labMain() g.Node {
	e, found := a.entry(a.lab.entry)
	switch {
	case a.job(message.Run) != nil:
		return h.Section(h.ID("running"), heading("Training "+a.method(a.job(message.Run).request.Recipes[0].Method).Title), a.progressBar(a.job(message.Inspect, message.Run)))
	case a.lab.problem != nil:
		return problem(a.lab.problem)
	case found && e.Result != nil:
		return a.resultView(e)
	case a.lab.stopped:
		return h.Section(h.ID("cancelled"), h.Class("empty"), heading("Cancelled"), paragraph("Press Run to start again."))
	}
	return h.Section(h.ID("no-result"), h.Class("empty"), heading("Nothing has been run yet"),
		paragraph("Press Run. The model learns from the seen classes, and is then tested on those and on classes that it knows only by description."))
}

// tile is one headline figure.
func tile(id, name string, value float64, explanation string, mark g.Node) g.Node {
	return h.Div(h.Class("tile "+id), h.Dt(mark, g.Text(name)), h.Dd(h.Span(h.ID("figure-"+id), h.Class("value"), g.Text(report.Percent(value))), h.Span(h.Class("hint"), g.Text(explanation))))
}

func (a *App) resultView(e message.Entry) g.Node {
	r := *e.Result
	provenance := fmt.Sprintf("%s protocol, seed %d. Trained and tested in %.1f s", capitalise(report.ProtocolText(r)), r.Seed, r.Seconds)
	if a.lab.cached {
		provenance += "; shown from this browser’s storage"
	}
	return h.Section(h.ID("result"), h.Data("entry", e.ID),
		heading(a.method(r.Method).Title+" on "+e.Card.Dataset.Name+behind(r.Embedding)), h.P(h.ID("sentence"), h.Class("lead"), g.Text(report.Sentence(r))),
		unsavedWarning(e),
		g.Iff(r.Figures != nil, func() g.Node { return g.Group{headlineFigures(r), a.linkedViews(r)} }),
		notes(r.Notes),
		row(button(usePredict, e.ID, "Predict on a new file", h.ID("to-predict")), button(downloadModel, e.ID, "Download the model")),
		g.If(r.Figures != nil, a.fold("measures", "More measures", func() g.Node { return moreMeasures(r, e.Card.Dataset) })),
		a.fold("chosen", "The settings used", func() g.Node { return a.settingsUsed(r) }),
		hint(provenance+". "+e.Card.Dataset.About),
	)
}

func behind(embedding string) string {
	if embedding == "" {
		return ""
	}
	return ", with " + embedding
}

func headlineFigures(r result.Result) g.Node {
	member, combined := r.BestMember()
	return g.Group{
		h.Dl(h.Class("tiles"),
			tile("unseen", "Unseen", r.Unseen, "among all classes", sideMark(false)), tile("seen", "Seen", r.Seen, "among all classes", sideMark(true)),
			tile("h", "H", r.H, "their harmonic mean", nil), tile("zsl", "ZSL", r.ZSL, "unseen classes alone", nil), tile("area", "Area", r.AUSUC, "under the curve", nil),
		),
		g.If(combined, paragraph(fmt.Sprintf("Its best member alone, %s, has an H of %s.", member.Method, report.Percent(member.H)))),
	}
}

func moreMeasures(r result.Result, d survey.Summary) g.Node {
	t, chance := report.Table{Caption: "Means over classes, unless per image", Header: []string{"Measure", "Unseen", "Seen", "Both", "Chance"}}, report.Chance(d)
	add := func(name string, write func(float64) string, values ...float64) {
		cells := []report.Cell{{Text: name}}
		for _, v := range values {
			cells = append(cells, report.Cell{Text: write(v), Figure: true})
		}
		t.Rows = append(t.Rows, cells)
	}
	add("Top-1, %", report.Percent, r.Unseen, r.Seen, r.H, chance.Top1)
	if raw := r.Uncalibrated; raw != nil {
		add("Top-1 with no penalty, %", report.Percent, raw.Unseen, raw.Seen, raw.H, chance.Top1)
	}
	add("Top-5, %", report.Percent, r.UnseenTop5, r.SeenTop5, r.HTop5, chance.Top5)
	add("Macro-F1, %", report.Percent, r.UnseenF1, r.SeenF1, r.HF1, chance.Top1)
	overall := (r.UnseenAccuracy*float64(d.TestUnseenRows) + r.SeenAccuracy*float64(d.TestSeenRows)) / float64(max(1, d.TestUnseenRows+d.TestSeenRows))
	add("Accuracy per image, %", report.Percent, r.UnseenAccuracy, r.SeenAccuracy, overall, chance.Top1)
	if r.LogLoss != nil {
		add("Log loss", report.Decimals(3), r.UnseenLoss, r.SeenLoss, r.MeanLoss, chance.LogLoss)
	}
	return t.Node()
}

func (a *App) settingsUsed(r result.Result) g.Node {
	t := report.Table{Caption: "Nothing was chosen on test rows", Header: []string{"Setting", "Value", "From"}}
	for _, s := range a.method(r.Method).Settings {
		from := "default or preset"
		if slices.Contains(r.Chosen, s.Name) {
			from = "validation"
		} else if r.Given[r.Method].Has(s.Name) {
			from = "you"
		}
		t.Rows = append(t.Rows, []report.Cell{{Text: s.Label}, {Text: r.Settings[s.Name].String()}, {Text: from}})
	}
	if r.Protocol == result.Calibrated {
		t.Rows = append(t.Rows, []report.Cell{{Text: "Seen-class penalty, γ"}, {Text: report.Decimals(3)(r.Penalty)}, {Text: "validation"}})
	}
	return t.Node()
}
