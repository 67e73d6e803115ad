package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/result"
)

const (
	labelledClasses = 32   // up to so many get a line and a name each
	mostDots        = 1000 // beyond that, evenly spaced ranks stand for all
)

// Accuracy is a class's share of right predictions.
func Accuracy(c result.Classes, class int) float64 {
	return float64(c.Right[class]) / float64(max(1, c.Rows[class]))
}

// Ranked lists the classes that have test rows, best first.
func Ranked(c result.Classes) (classes []int) {
	for class, rows := range c.Rows {
		if rows > 0 {
			classes = append(classes, class)
		}
	}
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(Accuracy(c, b), Accuracy(c, a)) })
	return classes
}

// ClassChart draws each class's accuracy as sorted dots, with chance marked. Each dot names its class in data-class.
func ClassChart(method string, c result.Classes, selected int) g.Node {
	ranked, chance := Ranked(c), 1/float64(max(1, len(c.Names)))
	title := fmt.Sprintf("Accuracy of %s on each of %d classes, sorted.", method, len(ranked))
	dot := func(class int, at Point, radius float64, more ...g.Node) g.Node {
		return g.El("g", h.Data("class", strconv.Itoa(class)), Tooltip(fmt.Sprintf("%s (%s): %s%%", c.Names[class], Side(c.Seen[class]), Percent(Accuracy(c, class)))),
			g.Group(more), Mark(at, radius, c.Seen[class]), g.If(class == selected, Circle(at, radius+4, InkText.Stroke(1.5))))
	}
	if len(ranked) > labelledClasses {
		p, dots := Plot{Left: 44, Top: 10, Width: 274, Height: 270}, g.Group{}
		for rank, class := range ranked {
			if rank%(1+len(ranked)/mostDots) == 0 || class == selected {
				// Neighbours overlap, so the two kinds are drawn as two rankings.
				dots = append(dots, dot(class, p.At(sideRank(c, ranked, rank), Accuracy(c, class)), 2.6))
			}
		}
		level := p.At(0, chance)
		return SVG(ChartWidth, 322, title, p.PercentY(), Upright(8, p.Top+135, InkMuted, "Accuracy, %"),
			Segment(level.X, level.Y, level.X+p.Width, level.Y, InkMuted.Stroke(1), Dashes("3 3")), Label(level.X+4, level.Y-9, Start, InkMuted, "chance"),
			Label(p.Left, 292, Start, InkMuted, "best class"), Label(p.Left+p.Width, 292, End, InkMuted, "worst class"), dots, sideLegend(p.Left+70, 311))
	}
	line := min(24, max(15, 270/float64(max(1, len(ranked)))))
	p, dots := Plot{Left: 112, Top: 18, Width: 202, Height: line * float64(len(ranked))}, g.Group{}
	for rank, class := range ranked {
		y, ink := p.Top+line*(float64(rank)+0.5), InkText
		if !c.Seen[class] {
			ink = InkUnseen
		}
		at := Point{p.At(Accuracy(c, class), 0).X, y}
		dots = append(dots, dot(class, at, 4, Rect(0, y-line/2, ChartWidth, line, InkPage.Fill(), Opacity("0")),
			Segment(p.Left, y, at.X, y, InkRule.Stroke(1)), Label(p.Left-10, y, End, ink, Shorten(c.Names[class], 16), g.If(class == selected, g.Attr("font-weight", "700")))))
	}
	level := p.At(chance, 0)
	return SVG(ChartWidth, level.Y+42, title, p.PercentX(), Segment(level.X, p.Top-4, level.X, level.Y, InkMuted.Stroke(1), Dashes("3 3")),
		Label(level.X, 7, Middle, InkMuted, "chance"), dots, sideLegend(12, level.Y+31), Label(p.Left+p.Width, level.Y+31, End, InkMuted, "Accuracy, %"))
}

// sideRank is how far down its own side's ranking a class is, from 0 to 1.
func sideRank(c result.Classes, ranked []int, rank int) float64 {
	before, all := 0.0, 0.0
	for other, class := range ranked {
		if c.Seen[class] == c.Seen[ranked[rank]] {
			if all++; other < rank {
				before++
			}
		}
	}
	return (before + 0.5) / all
}

func sideLegend(x, y float64) g.Node {
	return g.Group{Mark(Point{x, y}, 4, true), Label(x+9, y, Start, InkSeen, "seen"), Mark(Point{x + 60, y}, 4, false), Label(x+69, y, Start, InkUnseen, "unseen")}
}

// ClassTable lists what ClassChart draws.
func ClassTable(c result.Classes) Table {
	t := Table{Caption: "Accuracy by class", Header: []string{"Class", "Kind", "Accuracy, %", "Most often taken for"}}
	for _, class := range Ranked(c) {
		mistaken := "–"
		if other := c.MistakenFor[class]; other >= 0 {
			mistaken = c.Names[other]
		}
		t.Rows = append(t.Rows, []Cell{{Text: c.Names[class]}, {Text: Side(c.Seen[class])}, {Text: Percent(Accuracy(c, class)), Figure: true}, {Text: mistaken}})
	}
	return t
}
