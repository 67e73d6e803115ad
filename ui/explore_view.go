package ui

import (
	"fmt"
	"math"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/report"
	"gzsl/core/result"
)

const pickInstructions = ". The arrow keys choose a class."

// linkedViews share one selection and one penalty.
func (a *App) linkedViews(r result.Result) g.Node {
	views, focus, classes := a.lab.views, a.lab.focus, a.shownClasses(r)
	return h.Div(h.Class("linked"),
		h.Div(h.Class("charts"),
			a.tradeOff(r),
			figure("Accuracy by class", plot(pickClass, "classes", "", "Accuracy by class"+pickInstructions, report.ClassChart(r.Method, classes, focus.Class)), "",
				a.asTable("classes", func() report.Table { return report.ClassTable(classes) })),
			g.Iff(views != nil, func() g.Node {
				return g.Group{
					figure("Confusions", plot(pickClass, "confusion", "", "Confusion matrix"+pickInstructions, report.ConfusionChart(classes, views.Confusions, focus.Class)),
						"Stronger colour is a larger share of the row. The diagonal is right.", a.asTable("confusion", func() report.Table { return report.ConfusionTable(classes, views.Confusions) })),
					figure(views.Map.Title, plot(pickClass, "map", "", "Map"+pickInstructions, report.MapChart(views.Map.Title, views.Map.Map, focus)),
						views.Map.Caption, a.asTable("map", func() report.Table { return report.MapTable(views.Map.Map) })),
				}
			}),
		),
		h.Section(h.ID("inspector"), h.Class("inspector"+either(focus.Class != result.None, " chosen", "")), h.Aria("label", "The selection"), a.inspector(classes)),
	)
}

func (a *App) tradeOff(r result.Result) g.Node {
	at, moved := r.Top1, a.lab.focus.Penalty != nil
	if len(r.Curve.Penalty) == 0 {
		return nil
	} else if moved {
		at.Unseen, at.Seen = float64(r.Curve.Unseen[a.lab.point]), float64(r.Curve.Seen[a.lab.point])
		at.H = 2 * at.Unseen * at.Seen / max(1e-9, at.Unseen+at.Seen)
	}
	chart := report.CurveChart([]report.Series{{Curve: r.Curve, At: at, Uncalibrated: r.Uncalibrated}})
	return figure("The seen-unseen trade-off", plot(movePenalty, "curve", "draggable", "The seen-unseen curve. The arrow keys change the penalty.", chart), "",
		slider(movePenalty, "", "Seen-class penalty, γ", a.curvePoint(r), len(r.Curve.Penalty)-1, "favour seen", "favour unseen", h.ID("penalty"),
			h.Aria("valuetext", fmt.Sprintf("unseen %s%%, seen %s%%", report.Percent(at.Unseen), report.Percent(at.Seen)))),
		g.If(!moved, hint("The model’s penalty was chosen without the test rows. Drag the dot to see what another would do.")),
		g.If(moved, h.P(h.ID("oracle"), h.Class("hint"), h.Strong(g.Text("Oracle view. ")), g.Text("You are choosing on test rows, so these charts are not a result. "), button(resetPenalty, "", "Back to the model", h.Class("quiet")))),
		a.asTable("curve", func() report.Table { return report.CurveTable(r.Curve) }))
}

func (a *App) inspector(c result.Classes) g.Node {
	views, class := a.lab.views, a.lab.focus.Class
	if _, ok := a.explorable(); !ok {
		return h.P(h.Class("hint"), g.Text("For confusions, the map and single samples, "), h.A(h.Href(a.address(dataRoute)), g.Text("choose this run’s data again")), g.Text("."))
	} else if views == nil {
		return hint("Scoring the test rows…")
	} else if class == result.None {
		return g.Group{figure("Where the samples go", flow(views.Flow), ""), hint("Choose a class in any chart to see what it is taken for, and why.")}
	}
	return g.Group{
		h.Div(h.Class("row between"), h.H3(className(c.Names[class], c.Seen[class])), button(clearFocus, "", "×", h.Class("quiet"), h.Aria("label", "Clear the selection"))),
		h.P(h.Class("name"), g.Textf("What its %s test rows are called", report.Thousands(c.Rows[class]))), bars(views.Answers),
		h.P(h.Class("name"), g.Text("Choose a sample")),
		h.Div(h.ID("samples"), h.Class("samples"), g.Map(views.Samples, func(s result.Sample) g.Node { return a.sampleButton(c, s, s.Given == views.Focus.Class) })),
		g.Iff(views.Verdict != nil, func() g.Node { return a.verdict(c, *views.Verdict, views.Focus.Class) }),
	}
}

func (a *App) sampleButton(c result.Classes, s result.Sample, right bool) g.Node {
	label := s.ID + ", called " + c.Names[s.Given]
	return h.Button(h.Type("button"), on(pickSample, strconv.Itoa(s.Row)), h.Class(either(right, "right", "wrong")), h.Title(label), h.Aria("label", label),
		h.Aria("pressed", strconv.FormatBool(s.Row == a.lab.focus.Row)), a.picture(s.Row), h.Span(g.Text(tickOrCross(right))))
}

// picture is a row's, if the data has pictures.
func (a *App) picture(row int) g.Node {
	return g.If(a.data.source.Example == "fashion", thumbnail(row))
}

func (a *App) verdict(c result.Classes, v result.Verdict, truth int) g.Node {
	var top []result.Bar
	for _, choice := range v.Top {
		top = append(top, result.Bar{Label: choice.Class, Share: choice.Probability, Tone: result.SideTone(choice.Seen), Strong: choice.Class == c.Names[truth]})
	}
	return h.Div(h.ID("verdict"), h.Class("verdict"),
		h.Div(h.Class("row"), a.picture(v.Row), h.P(h.Class("name"), g.Text(report.Shorten(v.ID, 60)+": its top five"))), bars(top),
		g.If(v.Reasons != nil, g.Group{
			h.P(h.Class("name"), g.Textf("Why %s, and not %s", c.Names[v.Given], c.Names[v.Rival])),
			h.Ul(h.Class("bars reasons"), g.Map(v.Reasons, func(r result.Reason) g.Node {
				ink := either(r.Share > 0, report.InkText, report.InkMuted)
				return h.Li(h.Span(g.Text(either(r.More, "more: ", "less: ")+r.Attribute)),
					strip(stretch(0.5+min(0, r.Share)/2, math.Abs(r.Share)/2, ink.Fill())), h.Span(h.Class("number"), g.Textf("%+.0f%%", 100*r.Share)))
			})),
			hint("How " + c.Names[v.Given] + " differs, and what each difference adds to its lead. From a linear fit of this sample’s scores to the descriptions."),
		}),
	)
}
