package ui

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/lesson/syllabus"
	"gzsl/core/report"
	"gzsl/core/result"
)

// FirstScreen is the page as it looks before its program has loaded.
func FirstScreen(opening result.Opening) g.Node {
	return (&App{opening: opening, link: link{route: learnRoute}}).View()
}

var giveChance = declare("chance", func(a *App, e Event) {
	step, _ := strconv.Atoi(e.Value)
	a.learn.chance = max(0, min(len(a.opening.Frames)-1, step))
})

func (a *App) openingView() g.Node {
	o, lessons := a.opening, syllabus.Lessons()
	frame, drawn := o.Frames[a.learn.chance], result.Map{Spots: slices.Clone(o.Map.Map.Spots), Landmarks: o.Map.Map.Landmarks}
	o.Map.Map = &drawn
	for _, spot := range frame.Wrong {
		drawn.Spots[spot].Wrong = true
	}
	reading := "seen " + report.Percent(frame.Seen) + "%, unseen " + report.Percent(frame.Unseen) + "%, H " + report.Percent(frame.H)
	return h.Div(h.ID("opening"), h.Class("opening"),
		title("It has never seen a zebra. Can it recognise one?"),
		h.P(h.Class("lead"), g.Text("This model studied twenty animals. Of these five it was only given a description.")),
		h.Ul(h.Class("parade"), g.Map(positions(o.Unseen), func(i int) g.Node { return verdictCard(o.Unseen[i], o.Names[frame.Called[i]], o.Seen[frame.Called[i]]) })),
		h.Div(h.Class("trio"),
			h.Div(h.Class("controls"),
				slider(giveChance, "", "Give unseen classes a chance", a.learn.chance, len(o.Frames)-1, "none", "too much", h.ID("chance"), h.Aria("valuetext", reading)),
				top1Bars(frame.Top1), hint("The share of each kind of animal that it gets right. H is high only when both are."),
				row(h.A(h.Class("button primary"), h.Href(a.address(lessonRoute(lessons[0].Name))), g.Text("Learn why")),
					g.If(!a.link.hides(dataRoute), h.A(h.Class("button"), h.Href(a.address(dataRoute)), g.Text("Try your own data")))),
				hint("Your files never leave this device."),
			),
			a.panel("opening", o.Map),
			figure("The trade-off", report.CurveChart([]report.Series{{Curve: o.Curve, At: frame.Top1}}), "", a.asTable("trade-off", func() report.Table { return report.CurveTable(o.Curve) })),
		),
		h.Section(h.Class("contents"), heading("Zero-shot learning in eight experiments"), hint("About three minutes each. Every figure is computed on this device as you play."),
			h.Ol(g.Map(lessons, func(l syllabus.Lesson) g.Node {
				return h.Li(h.A(h.Href(a.address(lessonRoute(l.Name))), h.Strong(g.Text(l.Claim), g.If(a.learn.finished[l.Name], h.Span(h.Aria("label", "done"), h.Role("img"), g.Text(" ✓")))), h.Span(g.Text(l.Question))))
			}))),
	)
}

// verdictCard shows what an unseen animal is most often called.
func verdictCard(creature result.Animal, called string, seen bool) g.Node {
	right := called == creature.Name
	return h.Li(h.Class(either(right, "right", "wrong")), animal(creature.Name, creature.Traits),
		h.P(h.Strong(g.Text(creature.Name)), h.Span(h.Class("hint"), h.Span(g.Text("mostly ")), g.Text("called")),
			h.Span(h.Class("called "+report.Side(seen)), g.Text(called+" "), h.Span(g.Text(tickOrCross(right))))))
}
