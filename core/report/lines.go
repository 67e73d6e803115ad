package report

import (
	"strconv"

	g "maragu.dev/gomponents"

	"gzsl/core/result"
)

// LinesChart draws traces and histograms on fixed axes.
func LinesChart(title string, l *result.Lines) g.Node {
	p := Plot{Left: 36, Top: 42, Width: ChartWidth - 42, Height: 170}
	bottom := p.Top + p.Height
	content := g.Group{Label(p.Left, bottom+14, Start, InkMuted, l.Left), Label(p.Left+p.Width, bottom+14, End, InkMuted, l.Right)}
	for _, share := range []float64{0, 0.5, 1} {
		at := p.At(0, share)
		content = append(content, Segment(at.X, at.Y, at.X+p.Width, at.Y, InkRule.Stroke(1)), Label(at.X-5, at.Y, End, InkMuted, significant(l.Low+share*(l.High-l.Low))))
	}
	x := p.Left
	for _, t := range l.Traces {
		ink, points := ToneInk(t.Tone), tracePoints(p, l, t)
		stroke := g.Group{ink.Stroke(1.8), g.If(t.Dashed || t.Bins && t.Tone == result.UnseenTone, Dashes("5 2.5"))}
		content = append(content, g.If(t.Bins, Line(points, ink.Fill(), Opacity("0.18"))), Line(points, stroke),
			g.If(t.Label != "", g.Group{Segment(x, 9, x+18, 9, stroke), Label(x+23, 9, Start, ink, t.Label)}))
		x += 40 + 6.4*float64(len(t.Label))
	}
	for i, m := range l.Markers {
		at, y := p.At(m.At, 0), p.Top-10
		if i > 0 { // a second one is named lower down, where the first cannot cover it
			y = bottom - 12
		}
		content = append(content, Segment(at.X, p.Top-2, at.X, bottom, InkText.Stroke(1.2), g.If(m.Dashed, Dashes("2 3"))),
			g.El("g", g.Attr("class", "haloed"), Label(min(at.X, ChartWidth-20), y, Middle, InkText, m.Label)))
	}
	return SVG(ChartWidth, bottom+24, title+", from "+l.Left+" to "+l.Right+".", content)
}

func significant(v float64) string { return strconv.FormatFloat(v, 'g', 3, 64) }

func tracePoints(p Plot, l *result.Lines, t result.Trace) (points []Point) {
	n := float64(max(l.Length, len(t.Values)))
	for i, v := range t.Values {
		height := max(0, min(1, (v-l.Low)/(l.High-l.Low)))
		if t.Bins {
			points = append(points, p.At(float64(i)/n, height), p.At(float64(i+1)/n, height))
		} else {
			points = append(points, p.At(float64(i)/max(1, n-1), height))
		}
	}
	if t.Bins {
		points = append(points, p.At(1, 0), p.At(0, 0))
	}
	return points
}

// LinesTable lists the traces' values.
func LinesTable(l *result.Lines) Table {
	t := Table{Caption: "From " + l.Left + " to " + l.Right, Header: []string{"Step"}}
	for _, trace := range l.Traces {
		t.Header = append(t.Header, trace.Label)
		for i, v := range trace.Values {
			if i == len(t.Rows) {
				t.Rows = append(t.Rows, []Cell{count(i)})
			}
			t.Rows[i] = append(t.Rows[i], figure(significant(v)))
		}
	}
	return t
}
