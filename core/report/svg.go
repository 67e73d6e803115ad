package report

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/inert"
)

// Ink is a colour with one meaning. A chart carries the light colours as
// attributes, so that it stands alone as a file, and their names as classes, so
// that a page can restyle it.
type Ink struct{ name, colour string }

// The inks. Seen is always a blue circle, unseen an orange triangle, and H violet.
var (
	InkPage   = Ink{"page", "#FBFAF7"}
	InkText   = Ink{"text", "#1C1F24"}
	InkMuted  = Ink{"muted", "#5A616B"}
	InkRule   = Ink{"rule", "#DCDAD4"}
	InkSeen   = Ink{"seen", "#0B63B0"}
	InkUnseen = Ink{"unseen", "#B4500A"}
	InkH      = Ink{"h", "#6B3FB5"}
)

// SideInk is the ink of seen or of unseen classes.
func SideInk(seen bool) Ink {
	if seen {
		return InkSeen
	}
	return InkUnseen
}

// Fill paints a shape.
func (i Ink) Fill() g.Node { return g.Group{g.Attr("fill", i.colour), h.Class("fill-" + i.name)} }

// Stroke outlines a shape.
func (i Ink) Stroke(width float64) g.Node {
	return g.Group{g.Attr("fill", "none"), g.Attr("stroke", i.colour), Length("stroke-width", width), h.Class("stroke-" + i.name)}
}

// Coordinate writes a position to a tenth of a pixel.
func Coordinate(v float64) string { return string(appendCoordinate(nil, v)) }

// Length is a numeric attribute.
func Length(name string, v float64) g.Node { return g.Attr(name, Coordinate(v)) }

// Opacity fades a shape.
func Opacity(share string) g.Node { return g.Attr("opacity", share) }

// ChartWidth is a chart's width in its own units. At a phone's width a unit is about a pixel.
const ChartWidth = 328

// SVG is a chart's frame. title says in words what it shows.
func SVG(width, height float64, title string, content ...g.Node) g.Node {
	return g.El("svg", g.Attr("xmlns", "http://www.w3.org/2000/svg"), g.Attr("viewBox", "0 0 "+Coordinate(width)+" "+Coordinate(height)),
		h.Role("img"), h.Aria("label", inert.Line(title)), g.Attr("font-family", "system-ui, sans-serif"), g.Attr("font-size", "12"), g.Group(content))
}

// Anchor is which end of a label stands at its position.
type Anchor string

// The anchors.
const (
	Start  Anchor = "start"
	Middle Anchor = "middle"
	End    Anchor = "end"
)

// Label is text, centred on y.
func Label(x, y float64, anchor Anchor, ink Ink, text string, more ...g.Node) g.Node {
	return g.El("text", Length("x", x), Length("y", y+4), g.Attr("text-anchor", string(anchor)), ink.Fill(), g.Group(more), g.Text(inert.Line(text)))
}

// Upright is the label of a vertical axis.
func Upright(x, y float64, ink Ink, text string) g.Node {
	return Label(x, y, Middle, ink, text, g.Attr("transform", "rotate(-90 "+Coordinate(x)+" "+Coordinate(y)+")"))
}

// Point is a position in a chart.
type Point struct{ X, Y float64 }

// Line joins points.
func Line(points []Point, style ...g.Node) g.Node {
	var line path
	line.through(points...)
	return line.node(g.Attr("stroke-linejoin", "round"), g.Group(style))
}

// Segment is a straight line.
func Segment(x1, y1, x2, y2 float64, style ...g.Node) g.Node {
	var line path
	line.through(Point{x1, y1}, Point{x2, y2})
	return line.node(style...)
}

// Rect is a rectangle.
func Rect(x, y, width, height float64, style ...g.Node) g.Node {
	return g.El("rect", Length("x", x), Length("y", y), Length("width", max(0, width)), Length("height", max(0, height)), g.Group(style))
}

// Dashes breaks a line. An empty pattern leaves it whole.
func Dashes(pattern string) g.Node { return g.If(pattern != "", g.Attr("stroke-dasharray", pattern)) }

// Circle is a dot.
func Circle(p Point, radius float64, style ...g.Node) g.Node {
	return g.El("circle", Length("cx", p.X), Length("cy", p.Y), Length("r", radius), g.Group(style))
}

// Mark is a seen class's circle or an unseen class's triangle.
func Mark(p Point, radius float64, seen bool) g.Node {
	var outline path
	outline.mark(p, radius, seen)
	return outline.node(SideInk(seen).Fill())
}

// Tooltip is shown when the pointer rests on its parent.
func Tooltip(text string) g.Node { return g.El("title", g.Text(inert.Line(text))) }

// Shorten cuts text to a number of characters.
func Shorten(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

// Plot is a rectangle that shares from 0 to 1 are drawn in, upwards and to the right.
type Plot struct{ Left, Top, Width, Height float64 }

// At is the position of two shares.
func (p Plot) At(x, y float64) Point { return Point{p.Left + x*p.Width, p.Top + (1-y)*p.Height} }

// PercentX labels the bottom edge from 0 to 100, with faint rules.
func (p Plot) PercentX() (nodes g.Group) {
	for percent := 0; percent <= 100; percent += 25 {
		at := p.At(float64(percent)/100, 0)
		nodes = append(nodes, Segment(at.X, p.Top, at.X, at.Y, InkRule.Stroke(0.5)), Label(at.X, at.Y+12, Middle, InkMuted, strconv.Itoa(percent)))
	}
	return nodes
}

// PercentY labels the left edge likewise.
func (p Plot) PercentY() (nodes g.Group) {
	for percent := 0; percent <= 100; percent += 25 {
		at := p.At(0, float64(percent)/100)
		nodes = append(nodes, Segment(at.X, at.Y, at.X+p.Width, at.Y, InkRule.Stroke(0.5)), Label(at.X-5, at.Y, End, InkMuted, strconv.Itoa(percent)))
	}
	return nodes
}
