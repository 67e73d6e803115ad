package lesson

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gzsl/core/example"
	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/method/linear"
	"gzsl/core/result"
)

// entrant is a model at a fixed penalty, as the judges see it.
type entrant struct {
	name    string
	byClass []float64
	h, area float64
}

func newEntrant(name string, t trial, penalty float64) entrant {
	e := entrant{name: name, byClass: make([]float64, len(t.Seen)), h: t.top1(penalty).H, area: t.curve().Area()}
	for row, class := range t.given(penalty) {
		if class == t.Labels[row] {
			e.byClass[class] += 1 / float64(t.Counts[class])
		}
	}
	return e
}

// crowd is each class's share of the samples.
func (z *zoo) crowd(seenShare float64, herd bool) []float64 {
	sizes, totals := slices.Repeat([]float64{1}, len(z.Seen)), map[bool]float64{}
	if herd {
		sizes[z.class("zebra")] = 50
	}
	for class, size := range sizes {
		totals[z.Seen[class]] += size
	}
	for class, seen := range z.Seen {
		sizes[class] *= map[bool]float64{true: seenShare, false: 1 - seenShare}[seen] / totals[seen]
	}
	return sizes
}

func metrics(ctx context.Context, world example.World) (experimentRun, error) {
	z, full, err := usualTrial(ctx, world)
	if err != nil {
		return nil, err
	}
	scant, err := z.rehearse(ctx, usualModel(), z.Features, 12)
	if err != nil {
		return nil, err
	}
	entrants := []entrant{newEntrant("Cautious", full.test, math.Inf(-1)), newEntrant("Balanced", scant.test, scant.penalty()), newEntrant("Bold", scant.test, heaviestPenalty)}
	return func(v syllabus.Values) (scene result.Scene, _ error) {
		crowd, even := z.crowd(float64(v["seen"])/100, v["herd"] == 1), z.crowd(float64(len(z.SeenClasses()))/float64(len(z.Seen)), false)
		var bars []result.Bar
		var leaders []string
		judge := func(title string, mark func(entrant) float64) {
			leader := slices.MaxFunc(entrants, func(a, b entrant) int { return cmp.Compare(mark(a), mark(b)) }).name
			bars, leaders = append(bars, result.Bar{Label: title, Heading: true}), append(leaders, leader)
			for _, e := range entrants {
				bars = append(bars, result.Bar{Label: e.name, Share: mark(e), Strong: e.name == leader})
			}
		}
		judge("Accuracy per sample", func(e entrant) float64 { return linalg.Dot(e.byClass, crowd) })
		judge("Mean over classes", func(e entrant) float64 { return linalg.Dot(e.byClass, even) })
		judge("H", func(e entrant) float64 { return e.h })
		judge("Area under the curve", func(e entrant) float64 { return e.area })
		scene.Says, scene.Reached = "The four judges choose "+strings.Join(leaders[:3], ", ")+" and "+leaders[3]+".", leaders[0] == "Bold"
		scene.Panels = []result.Panel{{Title: "Four judges", Bars: bars}}
		return scene, nil
	}, nil
}

// blends is the test H of each mixture of two models, at the penalty that validation gives it.
func blends(a, b rehearsed, loudness float64) (values []float64) {
	for step := range syllabus.BlendSteps + 1 {
		w := float64(step) / syllabus.BlendSteps
		mix := func(x, y trial) trial {
			x.scores = x.scores.Clone()
			linalg.Scale(float32(1-w), x.scores.Data, x.scores.Data)
			nn.Add(x.scores, float32(w*loudness), y.scores)
			return x
		}
		mixed := rehearsed{mix(a.validation, b.validation), mix(a.test, b.test)}
		values = append(values, 100*mixed.test.top1(mixed.penalty()).H)
	}
	return values
}

func ensembles(ctx context.Context, world example.World) (experimentRun, error) {
	world.Quirk = 0.5
	z, err := newZoo(world)
	if err != nil {
		return nil, err
	}
	rows, half := z.Features.Rows, z.Features.Cols/2
	left, right := z.Features.Block(0, rows, 0, half).Clone(), z.Features.Block(0, rows, half, 2*half).Clone()
	a, err1 := z.rehearse(ctx, usualModel(), left, 1)
	b, err2 := z.rehearse(ctx, usualModel(), right, 1)
	twin, err3 := z.rehearse(ctx, linear.ESZSL{Gamma: usualModel().Gamma + 0.5, Lambda: usualModel().Lambda}, left, 1)
	known := map[[2]int][]float64{}
	return func(v syllabus.Values) (result.Scene, error) {
		key := [2]int{v["copy"], v["loud"]}
		if known[key] == nil {
			known[key] = blends(a, []rehearsed{b, twin}[v["copy"]], []float64{1, 50}[v["loud"]])
		}
		values := known[key]
		now, better := values[v["blend"]], max(values[0], values[syllabus.BlendSteps])
		return result.Scene{
			Says: fmt.Sprintf("This blend has an H of %.1f, and the better member %.1f.", now, better), Reached: now >= better+5,
			Panels: []result.Panel{{Title: "H of each blend", Lines: &result.Lines{
				Left: "only A", Right: "only B", High: 80, Markers: []result.Marker{{Label: "yours", At: float64(v["blend"]) / syllabus.BlendSteps}},
				Traces: []result.Trace{{Label: "blend", Tone: result.HTone, Values: values}, {Label: "better member", Values: slices.Repeat([]float64{better}, len(values)), Dashed: true}},
			}}},
		}, nil
	}, cmp.Or(err1, err2, err3)
}
