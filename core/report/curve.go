package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"

	"gzsl/core/result"
	"gzsl/core/study"
)

// Series is one seen-unseen curve, and where the model stands on it.
type Series struct {
	Label        string
	Curve        result.Curve
	At           result.Top1
	Uncalibrated *result.Top1
}

// SeriesOf takes each row's first run.
func SeriesOf(rows []study.Row) (series []Series) {
	for _, row := range rows {
		r, label := row.Runs[0], row.Label
		if len(row.Runs) > 1 {
			label += fmt.Sprint(", seed ", r.Seed)
		}
		series = append(series, Series{label, r.Curve, r.Top1, r.Uncalibrated})
	}
	return series
}

// CurvePlot is where a curve chart draws.
var CurvePlot = Plot{Left: 42, Top: 14, Width: 266, Height: 266}

// CurveChart draws seen against unseen accuracy as the seen-class penalty
// rises, over contours of equal H. One curve is shaded; several are told apart by dashes and numbers.
func CurveChart(series []Series) g.Node {
	const axisHeight, legendLine = 322, 18
	p, title := CurvePlot, "Seen against unseen accuracy as the seen-class penalty rises."
	content := g.Group{
		p.PercentX(), p.PercentY(), contours(p),
		Mark(Point{p.Left + 66, 311}, 4, false), Label(p.Left+76, 311, Start, InkUnseen, "Unseen accuracy, %"),
		Mark(Point{8, p.Top + 192}, 4, true), Upright(8, p.Top+130, InkSeen, "Seen accuracy, %"),
	}
	if len(series) == 1 {
		s := series[0]
		title += fmt.Sprintf(" The model is at %s%% unseen and %s%% seen, an H of %s.", Percent(s.At.Unseen), Percent(s.At.Seen), Percent(s.At.H))
		return SVG(ChartWidth, axisHeight, title, content, singleCurve(p, s))
	}
	dashes := []string{"", "6 3", "1.5 2.5", "9 3 2 3", "3 3", "12 4"}
	for i, s := range series {
		stroke, y := g.Group{InkMuted.Stroke(1.3), Dashes(dashes[i%len(dashes)])}, float64(axisHeight+14+legendLine*i)
		if i == 0 {
			stroke = g.Group{InkText.Stroke(1.6)}
		}
		content = append(content, Line(curvePoints(p, s.Curve), stroke), Segment(32, y, 64, y, stroke), numbered(Point{14, y}, i, ""),
			Label(72, y, Start, InkText, Shorten(s.Label, 32)), Label(ChartWidth-12, y, End, InkH, "H "+Percent(s.At.H)))
	}
	return SVG(ChartWidth, float64(axisHeight+10+legendLine*len(series)), title, content, standings(p, series))
}

// standings marks where each model stands. A number that would cover another moves aside, on a line.
func standings(p Plot, series []Series) g.Node {
	var lines, numbers g.Group
	var taken []room
	for i, s := range series {
		at := p.At(s.At.Unseen, s.At.Seen)
		r := room{at, 8.5, 8.5}
		for turn := 0.0; slices.ContainsFunc(taken, r.meets) && turn < 60; turn++ {
			sin, cos := math.Sincos(2.4*turn - 0.8) // a spiral at the golden angle
			r.Point = Point{at.X + (22+turn)*cos, max(9, at.Y+(22+turn)*sin)}
		}
		lines = append(lines, Segment(at.X, at.Y, r.X, r.Y, InkH.Stroke(1)), Circle(at, 2, InkH.Fill()))
		taken, numbers = append(taken, r), append(numbers, numbered(r.Point, i, s.Label))
	}
	return g.Group{lines, numbers}
}

func numbered(at Point, i int, tooltip string) g.Node {
	return g.El("g", g.If(tooltip != "", Tooltip(tooltip)), Circle(at, 8.8, InkPage.Fill()), Circle(at, 8, InkH.Fill()), Label(at.X, at.Y, Middle, InkPage, strconv.Itoa(i+1)))
}

func curvePoints(p Plot, c result.Curve) (points []Point) {
	for i, unseen := range c.Unseen {
		points = append(points, p.At(float64(unseen), float64(c.Seen[i])))
	}
	return points
}

// contours are the points where 2us/(u+s) is constant.
func contours(p Plot) (nodes g.Group) {
	const steps = 24
	for _, level := range []float64{0.2, 0.4, 0.6, 0.8} {
		var points []Point
		for i := range steps + 1 {
			inverse := 1 + (2/level-2)*(1-cosineStep(i, steps)) // 1/u + 1/s = 2/H
			points = append(points, p.At(1/inverse, 1/(2/level-inverse)))
		}
		end := p.At(1, level/(2-level))
		nodes = append(nodes, Line(points, InkH.Stroke(0.7), Opacity("0.3")), Label(end.X+3, end.Y, Start, InkH, strconv.Itoa(int(100*level))))
	}
	return append(nodes, Label(p.Left+p.Width+5, p.At(1, 0.74).Y, Start, InkH, "H"))
}

// cosineStep goes from 0 to 1 in steps that are finest at the ends, where a contour moves fastest.
func cosineStep(i, steps int) float64 { return (1 - math.Cos(math.Pi*float64(i)/float64(steps))) / 2 }

func singleCurve(p Plot, s Series) g.Node {
	points, at := curvePoints(p, s.Curve), p.At(s.At.Unseen, s.At.Seen)
	nodes := g.Group{Line(append([]Point{p.At(0, 0)}, points...), InkH.Fill(), Opacity("0.1")), Line(points, InkText.Stroke(1.6))}
	if raw := s.Uncalibrated; raw != nil {
		from := p.At(raw.Unseen, raw.Seen)
		nodes = append(nodes, Circle(from, 4, InkPage.Fill()), Circle(from, 4, InkMuted.Stroke(1.5)))
		if gap := math.Hypot(from.X-at.X, from.Y-at.Y); gap > 80 && raw.Seen < 0.94 {
			nodes = append(nodes, Label(from.X+7, from.Y-10, Start, InkMuted, "no penalty"))
		} else if gap > 24 {
			nodes = append(nodes, Label(max(from.X-6, p.Left+62), from.Y+15, End, InkMuted, "no penalty"))
		}
	}
	x, y, anchor := at.X+9, at.Y-11, Start
	if s.At.Unseen > 0.8 || s.At.Seen > 0.94 {
		x, y, anchor = max(at.X-9, p.Left+48), at.Y+14, End
	}
	return append(nodes, Circle(at, 7, InkPage.Fill()), Circle(at, 5.5, InkH.Fill()), Label(x, y, anchor, InkH, "H "+Percent(s.At.H), g.Attr("font-weight", "600")))
}

// CurveTable lists about twenty points of a curve.
func CurveTable(c result.Curve) Table {
	t := Table{Caption: "Points of the seen-unseen curve", Header: []string{"Penalty", "Unseen, %", "Seen, %"}}
	for i := 0; i < len(c.Penalty); i += 1 + len(c.Penalty)/20 {
		t.Rows = append(t.Rows, []Cell{figure(Decimals(2)(float64(c.Penalty[i]))), figure(Percent(float64(c.Unseen[i]))), figure(Percent(float64(c.Seen[i])))})
	}
	return t
}
