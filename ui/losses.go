package ui

import (
	"math"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/progress"
	"gzsl/core/report"
	"gzsl/core/result"
)

// lossHistory is the losses of the network that is training, or that trained last.
type lossHistory struct {
	stage  string
	traces []result.Trace
	// As the traces fill up they are halved, and from then on take every second update, and so on.
	updates, skip int
}

func (l *lossHistory) record(u progress.Update) {
	const longest = 240
	if !slices.ContainsFunc(u.Losses, func(loss progress.Loss) bool { return loss.Value != 0 }) { // no step has been taken
		return
	}
	if u.Stage != l.stage || !slices.EqualFunc(l.traces, u.Losses, func(t result.Trace, loss progress.Loss) bool { return t.Label == loss.Name }) {
		*l = lossHistory{stage: u.Stage}
		for _, loss := range u.Losses {
			l.traces = append(l.traces, result.Trace{Label: loss.Name, Tone: result.HTone})
		}
	}
	if l.updates++; l.updates%(1<<l.skip) != 0 {
		return
	}
	full := len(l.traces[0].Values) == longest
	for i, loss := range u.Losses {
		t := &l.traces[i]
		if full {
			for k := range longest / 2 {
				t.Values[k] = (t.Values[2*k] + t.Values[2*k+1]) / 2
			}
			t.Values = t.Values[:longest/2]
		}
		t.Values = append(t.Values, loss.Value)
	}
	if full {
		l.skip++
	}
}

func (l *lossHistory) view() g.Node {
	return g.If(l.traces != nil, h.Div(h.ID("losses"), h.Class("charts losses"), g.Map(l.traces, func(t result.Trace) g.Node {
		low, high := math.Floor(100*slices.Min(t.Values))/100, math.Floor(100*slices.Max(t.Values)+1)/100
		name := "Loss: " + t.Label
		t.Label = ""
		return figure(name, report.LinesChart(name, &result.Lines{Left: "start", Right: "now", Low: low, High: high, Traces: []result.Trace{t}}), "")
	})))
}
