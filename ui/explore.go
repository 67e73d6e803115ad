package ui

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/ui/message"
)

// exploreState is the selection that the Lab's views share, and the worker's last answer about it.
type exploreState struct {
	focus result.Focus
	point int // of the curve, if the focus has a penalty
	views *result.Exploration
}

// explorable returns the run on show, if its test rows are those of the present data.
func (a *App) explorable() (message.Entry, bool) {
	e, found := a.entry(a.lab.entry)
	present := a.data.survey.Dataset
	return e, found && e.Tested() && present != nil && present.Whole == e.Card.Dataset.Whole
}

// explore asks for the views. At most one request is on its way, and changes made meanwhile follow as one.
func (a *App) explore() {
	e, ok := a.explorable()
	if !ok || a.job(message.Explore) != nil {
		return
	}
	focus := a.lab.focus
	a.send(&call{
		request: message.Request{Kind: message.Explore, Source: a.data.source, Models: []string{e.ID}, Focus: &focus}, files: a.data.files,
		each: func(reply message.Reply, _ []byte) {
			if a.lab.entry == e.ID {
				a.lab.views = reply.Exploration
			}
		},
		done: func(last message.Reply) {
			if last.Error != nil {
				a.alert = last.Error
			} else if !last.Cancelled && (a.lab.entry != e.ID || a.lab.focus != focus || a.lab.views == nil) {
				a.explore()
			}
		},
	})
}

// stepBy is where an arrow key leads in a list of n, from a position that may be -1.
func stepBy(key string, from, n int) int {
	to := map[string]int{"ArrowLeft": from - 1, "ArrowUp": from - 1, "ArrowRight": from + 1, "ArrowDown": from + 1, "End": n - 1}[key]
	return max(0, min(n-1, to))
}

// nearest is the position among n whose point is closest to the pointer.
func nearest(e Event, n int, point func(i int) report.Point) (best int) {
	distance := func(i int) float64 { return math.Hypot(point(i).X-e.X, point(i).Y-e.Y) }
	for i := range n {
		if distance(i) < distance(best) {
			best = i
		}
	}
	return best
}

// curvePoint is the point of the curve that the penalty slider stands at.
func (a *App) curvePoint(r result.Result) int {
	if a.lab.focus.Penalty != nil {
		return a.lab.point
	}
	at, _ := slices.BinarySearch(r.Curve.Penalty, float32(r.Penalty))
	return min(at, len(r.Curve.Penalty)-1)
}

func (a *App) shownResult() (r result.Result, tested bool) {
	if e, _ := a.entry(a.lab.entry); e.Tested() && len(e.Result.Curve.Penalty) > 0 && report.Ranked(e.Result.Classes) != nil {
		return *e.Result, true
	}
	return r, false
}

func (a *App) focusOn(c result.Classes, class, row int) {
	if class >= 0 && class < len(c.Names) {
		a.lab.focus.Class, a.lab.focus.Row = class, row
		a.status = c.Names[class] + ": " + report.Percent(report.Accuracy(c, class)) + "% right."
		a.explore()
	}
}

var (
	movePenalty = declare("penalty", func(a *App, e Event) {
		r, tested := a.shownResult()
		if !tested {
			return
		}
		c := r.Curve
		point, err := strconv.Atoi(e.Value)
		if e.Value == "" {
			point = nearest(e, len(c.Penalty), func(i int) report.Point { return report.CurvePlot.At(float64(c.Unseen[i]), float64(c.Seen[i])) })
		} else if err != nil {
			point = stepBy(e.Value, a.curvePoint(r), len(c.Penalty))
		}
		a.lab.point = max(0, min(len(c.Penalty)-1, point))
		a.lab.focus.Penalty = new(float64(c.Penalty[a.lab.point]))
		a.explore()
	})
	resetPenalty = declare("own-penalty", func(a *App, _ Event) {
		a.lab.focus.Penalty = nil
		a.host.Focus("penalty")
		a.explore()
	})
	pickClass = declare("pick", func(a *App, e Event) {
		r, tested := a.shownResult()
		if !tested {
			return
		}
		c, views := a.shownClasses(r), a.lab.views
		switch ranked := report.Ranked(c); {
		case e.Value != "":
			a.focusOn(c, ranked[stepBy(e.Value, slices.Index(ranked, a.lab.focus.Class), len(ranked))], result.None)
		case e.Arg == "confusion":
			a.focusOn(c, report.ConfusionRow(c, e.Y), result.None)
		case e.Arg == "map" && views != nil:
			m := views.Map.Map
			spot := m.Spots[nearest(e, len(m.Spots), func(i int) report.Point { return report.MapPoint(m, m.Spots[i].At) })]
			a.focusOn(c, spot.Class, spot.Row)
		default:
			class, _ := strconv.Atoi(cmp.Or(e.Class, "-1"))
			a.focusOn(c, class, result.None)
		}
	})
	pickSample = declare("sample", func(a *App, e Event) {
		a.lab.focus.Row, _ = strconv.Atoi(e.Arg)
		a.explore()
	})
	clearFocus = declare("unpick", func(a *App, _ Event) {
		a.lab.focus.Class, a.lab.focus.Row = result.None, result.None
		a.host.Focus("plot-classes")
		a.explore()
	})
)

func (a *App) shownClasses(r result.Result) result.Classes {
	if a.lab.views != nil {
		return a.lab.views.Classes
	}
	return r.Classes
}
