package report

import (
	_ "embed"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/inert"
)

//go:embed report.css
var reportStyle string

func plain(text string) g.Node { return g.Text(inert.Line(text)) }

func named(name string, chart g.Node) g.Node { return h.Figure(h.FigCaption(plain(name)), chart) }

// Node is the table as HTML. It scrolls sideways where it is too wide.
func (t Table) Node() g.Node {
	cell := func(tag string, c Cell, more ...g.Node) g.Node {
		content := plain(c.Text)
		if c.Best {
			content = h.Strong(content)
		}
		return g.El(tag, g.If(c.Figure, h.Class("number")), g.Group(more), content)
	}
	var header []g.Node
	for j, title := range t.Header {
		header = append(header, cell("th", Cell{Text: title, Figure: t.isFigure(j)}, h.Scope("col")))
	}
	return h.Div(h.Class("scroll"), h.TabIndex("0"), h.Role("group"), h.Aria("label", inert.Line(t.Caption)), h.Table(
		g.If(t.Caption != "", h.Caption(plain(t.Caption))),
		h.THead(h.Tr(header...)),
		h.TBody(g.Map(t.Rows, func(row []Cell) g.Node {
			return h.Tr(cell("th", row[0], h.Scope("row")), g.Map(row[1:], func(c Cell) g.Node { return cell("td", c) }))
		})),
	))
}

// HTML writes one self-contained page, which runs no script and loads nothing.
func (d Document) HTML() string {
	body := g.Map(d.Blocks, func(b Block) g.Node {
		switch {
		case b.Table != nil:
			return b.Table.Node()
		case b.Heading != "":
			return h.H2(plain(b.Heading))
		case b.Charts != nil:
			return h.Div(h.Class("charts"), g.Group(b.Charts))
		}
		return h.P(plain(b.Text))
	})
	return Render(h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")), h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; style-src 'unsafe-inline'")),
			h.TitleEl(plain(d.Title)), h.StyleEl(g.Raw(reportStyle)),
		),
		h.Body(h.Main(h.H1(plain(d.Title)), body)),
	))) + "\n"
}

// Render writes a node as text.
func Render(n g.Node) string {
	var out strings.Builder
	if n != nil {
		_ = n.Render(&out) // a builder takes everything
	}
	return out.String()
}
