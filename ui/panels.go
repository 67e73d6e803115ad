package ui

import (
	"slices"
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/report"
	"gzsl/core/result"
)

var noFocus = result.Focus{Class: result.None, Row: result.None}

// panel draws a figure of any kind. key tells it from the others on the screen.
func (a *App) panel(key string, p result.Panel) g.Node {
	switch {
	case p.Map != nil:
		return figure(p.Title, report.MapChart(p.Title, p.Map, noFocus), p.Caption, a.asTable(key, func() report.Table { return report.MapTable(p.Map) }))
	case p.Lines != nil:
		return figure(p.Title, report.LinesChart(p.Title, p.Lines), p.Caption, a.asTable(key, func() report.Table { return report.LinesTable(p.Lines) }))
	case p.Flow != nil:
		return figure(p.Title, flow(*p.Flow), p.Caption)
	}
	return figure(p.Title, g.Group{bars(p.Bars), g.If(p.Animals != nil, h.Div(h.Class("specimens"), g.Map(p.Animals, specimen)))}, p.Caption)
}

func specimen(creature result.Animal) g.Node {
	return h.Div(animal(creature.Name, creature.Traits), h.Strong(g.Text(creature.Name)), hint(strings.Join(creature.Traits, ", ")))
}

// figure is a chart with its heading and caption.
func figure(name string, chart g.Node, caption string, more ...g.Node) g.Node {
	return h.Figure(h.Class("chart"), h.Div(h.Class("picture"), h.P(h.Class("name"), g.Text(name)), chart), g.If(caption != "", h.FigCaption(g.Text(caption))), g.Group(more))
}

func (a *App) asTable(key string, table func() report.Table) g.Node {
	return a.fold("table-"+key, "As a table", func() g.Node { return table().Node() })
}

// plot makes a chart one control, for the pointer and the arrow keys.
func plot(do actionName, arg, class, instructions string, chart g.Node) g.Node {
	return h.Div(h.ID("plot-"+arg), h.Class("plot "+class), on(do, arg), h.TabIndex("0"), h.Role("application"), h.Aria("label", instructions), chart)
}

// stretch is a part of a strip, in shares of its width. The content policy allows no style attribute, so a bar is SVG.
func stretch(from, share float64, style ...g.Node) g.Node {
	return g.El("rect", g.Attr("x", report.Percent(from)+"%"), g.Attr("width", report.Percent(max(0, share))+"%"), g.Attr("height", "100%"), g.Group(style))
}

func strip(parts ...g.Node) g.Node {
	return g.El("svg", h.Class("strip"), h.Aria("hidden", "true"), g.Group(parts))
}

func bars(all []result.Bar) g.Node {
	const fitsBeside = 12 // letters; a longer label stands above its bar
	stacked := slices.ContainsFunc(all, func(b result.Bar) bool { return !b.Heading && utf8.RuneCountInString(b.Label) > fitsBeside })
	return h.Ul(h.Class("bars"+either(stacked, " stacked", "")), g.Map(all, func(b result.Bar) g.Node {
		if b.Heading {
			return h.Li(h.Class("heading"), g.Text(b.Label))
		}
		label, ink := g.Text(b.Label), report.ToneInk(b.Tone)
		if b.Tone == result.SeenTone || b.Tone == result.UnseenTone {
			label = g.Group{sideMark(b.Tone == result.SeenTone), g.El("bdi", label)}
		} else if b.Tone == "" && b.Strong {
			ink = report.InkText
		}
		return h.Li(g.If(b.Strong, h.Class("strong")), h.Span(label), strip(stretch(0, b.Share, ink.Fill())), h.Span(h.Class("number"), g.Text(report.Percent(b.Share)+"%")))
	}))
}

func top1Bars(t result.Top1) g.Node {
	return h.Div(h.Class("score"), bars([]result.Bar{
		{Label: "Seen", Share: t.Seen, Tone: result.SeenTone}, {Label: "Unseen", Share: t.Unseen, Tone: result.UnseenTone}, {Label: "H", Share: t.H, Tone: result.HTone, Strong: true},
	}))
}

// flow splits each side's samples. A part has the colour of the answer, and is pale if that is wrong.
func flow(f result.Flow) g.Node {
	side := func(seen bool, fate result.Fate) g.Node {
		own, other := report.Side(seen), report.Side(!seen)
		key := func(class string, share float64, text string) g.Node {
			return h.Li(h.Span(h.Class("swatch "+class)), h.Span(h.Class("number"), g.Text(report.Percent(share)+"%")), g.Text(" "+text))
		}
		return h.Div(h.Class("flow"), h.P(sideMark(seen), g.Text(capitalise(own)+" samples")),
			strip(stretch(0, fate.Right, h.Class(own)), stretch(fate.Right, fate.SameSide, h.Class("pale "+own)), stretch(fate.Right+fate.SameSide, fate.OtherSide, h.Class("pale "+other))),
			h.Ul(key(own, fate.Right, "right"), key("pale "+own, fate.SameSide, "called another "+own+" class"),
				key("pale "+other, fate.OtherSide, "called "+either(seen, "an ", "a ")+other+" class")))
	}
	return g.Group{side(false, f.Unseen), side(true, f.Seen)}
}
