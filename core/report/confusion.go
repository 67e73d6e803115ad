package report

import (
	"slices"

	g "maragu.dev/gomponents"

	"gzsl/core/result"
)

// namedRows is the most classes whose names fit beside the confusion matrix.
const namedRows = 16

func confusionPlot(classes int) Plot {
	if classes <= namedRows {
		return Plot{Left: 88, Top: 30, Width: 234, Height: 234}
	}
	return Plot{Left: 42, Top: 30, Width: 280, Height: 280}
}

// blockOrder lists the seen classes, and then the unseen.
func blockOrder(c result.Classes) (order []int) {
	for _, side := range []bool{true, false} {
		for class, seen := range c.Seen {
			if seen == side {
				order = append(order, class)
			}
		}
	}
	return order
}

// ConfusionRow is the class whose row lies at a height of the chart.
func ConfusionRow(c result.Classes, y float64) int {
	p, order := confusionPlot(len(c.Seen)), blockOrder(c)
	return order[max(0, min(len(order)-1, int((y-p.Top)/p.Height*float64(len(order)))))]
}

// ConfusionChart draws a row for each true class and a column for each answer, in seen and unseen blocks.
func ConfusionChart(c result.Classes, cells []result.Confusion, selected int) g.Node {
	const levels = 16
	p, order, position := confusionPlot(len(c.Seen)), blockOrder(c), make([]float64, len(c.Seen))
	side := p.Width / float64(len(order))
	for i, class := range order {
		position[class] = side * float64(i)
	}
	shades := map[bool]*[levels]path{true: {}, false: {}}
	for _, cell := range cells {
		shades[c.Seen[cell.True]][min(levels-1, int(cell.Share*levels))].box(p.Left+position[cell.Given], p.Top+position[cell.True], max(1.2, side), max(1.2, side))
	}
	var content g.Group
	for level := range levels {
		for _, seen := range []bool{true, false} {
			content = append(content, shades[seen][level].node(SideInk(seen).Fill(), Opacity(Decimals(2)(float64(level+1)/levels))))
		}
	}
	split := side * float64(slices.IndexFunc(order, func(class int) bool { return !c.Seen[class] }))
	unseenAt := min(p.Width-20, (split+p.Width)/2)
	if len(order) > namedRows {
		content = append(content, Upright(14, p.Top+p.Height/2, InkMuted, "True class"), Upright(31, p.Top+split/2, InkSeen, "seen"), Upright(31, p.Top+unseenAt, InkUnseen, "unseen"))
	} else {
		for class, name := range c.Names {
			content = append(content, Label(p.Left-6, p.Top+position[class]+side/2, End, SideInk(c.Seen[class]), Shorten(name, 12)))
		}
	}
	if selected != result.None {
		content = append(content, Rect(p.Left-2, p.Top+position[selected]-0.5, p.Width+4, side+1, InkText.Stroke(1.2)))
	}
	return SVG(ChartWidth, p.Top+p.Height+6, "Confusion matrix: what the samples of each class are called.", content,
		Rect(p.Left, p.Top, p.Width, p.Height, InkRule.Stroke(1)),
		Segment(p.Left+split, p.Top, p.Left+split, p.Top+p.Height, InkMuted.Stroke(0.7)), Segment(p.Left, p.Top+split, p.Left+p.Width, p.Top+split, InkMuted.Stroke(0.7)),
		Label(p.Left+p.Width/2, 6, Middle, InkMuted, "Called"), Label(p.Left+split/2, 21, Middle, InkSeen, "seen"), Label(p.Left+unseenAt, 21, Middle, InkUnseen, "unseen"))
}

// ConfusionTable lists the commonest mistakes.
func ConfusionTable(c result.Classes, cells []result.Confusion) Table {
	const longest = 50
	t := Table{Caption: "The commonest mistakes", Header: []string{"Class", "Called", "Share, %"}}
	for _, cell := range cells {
		if cell.True != cell.Given && len(t.Rows) < longest {
			t.Rows = append(t.Rows, append(texts(c.Names[cell.True], c.Names[cell.Given]), figure(Percent(float64(cell.Share)))))
		}
	}
	return t
}
