package ui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/ui/message"
)

// on makes an element raise an action.
func on(do actionName, arg string) g.Node {
	return g.Group{h.Data("on", string(do)), g.If(arg != "", h.Data("arg", arg))}
}

func button(do actionName, arg, label string, more ...g.Node) g.Node {
	return h.Button(h.Type("button"), on(do, arg), g.Group(more), g.Text(label))
}

var primary = h.Class("primary")

func title(text string) g.Node { return h.H1(h.ID(headingID), h.TabIndex("-1"), g.Text(text)) }

func heading(text string) g.Node { return h.H2(g.Text(text)) }

func paragraph(text string) g.Node { return g.If(text != "", h.P(g.Text(text))) }

func hint(text string) g.Node { return g.If(text != "", h.P(h.Class("hint"), g.Text(text))) }

func row(children ...g.Node) g.Node { return h.Div(h.Class("row"), g.Group(children)) }

func notes(texts []string) g.Node {
	return g.If(len(texts) > 0, h.Ul(h.Class("notes"), g.Map(texts, func(text string) g.Node { return h.Li(g.Text(text)) })))
}

// field is a control under its label.
func field(label string, control g.Node) g.Node {
	return h.Label(h.Class("field"), h.Span(g.Text(label)), control)
}

// option is a value and what it is called.
type option struct{ value, label string }

func plainOptions(values ...string) (options []option) {
	for _, value := range values {
		options = append(options, option{value, value})
	}
	return options
}

func optionNodes(chosen string, options []option) g.Node {
	return g.Map(options, func(o option) g.Node {
		return h.Option(h.Value(o.value), g.If(o.value == chosen, h.Selected()), g.Text(o.label))
	})
}

func choice(do actionName, arg, chosen string, options []option, more ...g.Node) g.Node {
	return h.Select(on(do, arg), g.Group(more), optionNodes(chosen, options))
}

func textInput(do actionName, arg, value string, more ...g.Node) g.Node {
	return h.Input(h.Type("text"), on(do, arg), h.Value(value), h.AutoComplete("off"), g.Attr("spellcheck", "false"), g.Group(more))
}

// whenLeft makes an input raise its action when it is left, and not at every key.
var whenLeft = h.Data("when", "left")

var numeric = g.Attr("inputmode", "decimal")

func checkbox(do actionName, arg string, checked bool, label ...g.Node) g.Node {
	return h.Label(h.Class("check"), h.Input(h.Type("checkbox"), on(do, arg), g.If(checked, h.Checked())), g.Group(label))
}

// slider holds a whole number from 0 to most. low and high name its ends.
func slider(do actionName, arg, label string, value, most int, low, high string, more ...g.Node) g.Node {
	return h.Label(h.Class("field slider"), h.Span(g.Text(label)),
		h.Input(h.Type("range"), on(do, arg), h.Min("0"), h.Max(strconv.Itoa(most)), h.Value(strconv.Itoa(value)), h.AutoComplete("off"), g.Group(more)),
		h.Span(h.Class("ends"), h.Aria("hidden", "true"), h.Span(g.Text(low)), h.Span(g.Text(high))))
}

// filePicker is a file input that looks like a button.
func filePicker(do actionName, label string, more ...g.Node) g.Node {
	return h.Label(h.Class("button picker"), g.Text(label), h.Input(h.Type("file"), h.Multiple(), on(do, ""), g.Group(more)))
}

// fold is a part that opens on demand, and is drawn only then.
func (a *App) fold(key, summary string, content func() g.Node) g.Node {
	return h.Details(h.ID("fold-"+key), on(toggleFold, key), g.If(a.open[key], g.Attr("open")), h.Summary(g.Text(summary)), g.Iff(a.open[key], content))
}

// scroller lets a wide table scroll by itself, by keyboard too.
func scroller(label string, table g.Node) g.Node {
	return h.Div(h.Class("scroll"), h.TabIndex("0"), h.Role("group"), h.Aria("label", label), table)
}

func columnHeads(titles ...string) g.Node {
	return h.THead(h.Tr(g.Map(titles, func(title string) g.Node { return h.Th(h.Scope("col"), g.Text(title)) })))
}

// sideMark is the circle of a seen class or the triangle of an unseen one.
func sideMark(seen bool) g.Node {
	return h.Span(h.Class("mark "+report.Side(seen)), h.Aria("hidden", "true"))
}

// className is a class with its mark, which a screen reader hears as a word.
func className(name string, seen bool) g.Node {
	return h.Span(h.Class("class"), sideMark(seen), g.El("bdi", g.Text(name)), h.Span(h.Class("spoken"), g.Text(" ("+report.Side(seen)+")")))
}

// either lets a view choose within an expression.
func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func tickOrCross(right bool) string { return either(right, "✓", "✗") }

func capitalise(text string) string {
	return strings.ToUpper(text[:min(1, len(text))]) + text[min(1, len(text)):]
}

// problem shows a refusal: where, why, and what to do.
func problem(e *fault.Error, more ...g.Node) g.Node {
	if e == nil {
		return nil
	}
	cause := capitalise(e.Cause)
	if e.Where() != "" {
		cause = e.Where() + ": " + e.Cause
	}
	return h.Div(h.Class("problem"), h.Role("alert"), h.P(h.Strong(g.Text(cause+"."))), paragraph(e.Cure), g.Group(more))
}

// progressBar shows a job's stage and times.
func (a *App) progressBar(c *call) g.Node {
	if c == nil {
		return nil
	}
	stage, elapsed := c.progress.Stage, a.host.Now().Sub(c.started).Seconds()
	switch {
	case c.stopping:
		stage = "Stopping"
	case !a.worker.ready:
		stage = "Loading the program"
	case stage == "":
		stage = "Starting"
	}
	times := fmt.Sprintf("%.0f s", elapsed)
	if done := c.progress.Done; elapsed > 3 && done > 0.03 {
		times += ", about " + report.Duration(elapsed*(1-done)/done) + " left"
	}
	return h.Div(h.Class("progress"),
		h.Progress(h.Max("1"), h.Value(fmt.Sprintf("%.3f", c.progress.Done)), h.Aria("label", "Progress")),
		h.P(h.Span(h.Class("stage"), g.Text(stage)), h.Span(g.Text(times))),
		g.If(c.resumed, hint("Going on from a checkpoint.")), c.losses.view(),
	)
}

// runOrCancel is a screen's one primary button.
func (a *App) runOrCancel(do actionName, enabled bool) g.Node {
	if a.job(message.Run) != nil {
		return button(cancelJobs, "", "Cancel", h.ID("run"))
	}
	return button(do, "", "Run", h.ID("run"), primary, g.If(!enabled, h.Disabled()))
}

// fileName makes a safe name for a download.
func fileName(parts ...string) string {
	return strings.Join(strings.FieldsFunc(strings.Join(parts, "-"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}
