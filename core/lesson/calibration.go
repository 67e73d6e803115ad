package lesson

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/explore"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/metric"
	"gzsl/core/result"
)

func bias(ctx context.Context, world example.World) (experimentRun, error) {
	z, r, err := usualTrial(ctx, world)
	return func(v syllabus.Values) (result.Scene, error) {
		admitted, seen, open := v["admitted"], len(z.SeenClasses()), r.test
		open.scores = open.scores.Clone()
		for i := range open.scores.Rows {
			for class := admitted; class < seen; class++ {
				open.scores.Set(i, class, -math.MaxFloat32)
			}
		}
		given := open.given(0)
		flow, answers := explore.Flow(z.truth, given), z.zebraAnswers(given)
		answers.Animals = z.animals(z.class("zebra"), z.class("horse"))
		return result.Scene{
			Says: fmt.Sprintf("With %d of the seen animals let in, %s of the unseen ones are recognised.", admitted, percent(flow.Unseen.Right)), Reached: admitted == seen,
			Top1:   new(experiment.Top1(z.truth.Top1(given))),
			Panels: []result.Panel{{Title: "Where the samples go", Flow: &flow}, answers},
		}, nil
	}, err
}

// hills is H at each position of the penalty slider.
func (t trial) hills() (values []float64) {
	contests := t.contests()
	for step := range syllabus.PenaltySteps + 1 {
		values = append(values, 100*t.Top1(metric.Winners(contests, penaltyAt(step))).H())
	}
	return values
}

func (t trial) margins(penalty float64) *result.Lines {
	const bins, lowest, highest = 26, -1.5, 3.7
	across := func(margin float64) float64 { return (margin - lowest) / (highest - lowest) }
	shares := map[bool][]float64{true: make([]float64, bins), false: make([]float64, bins)}
	for row, c := range t.contests() {
		shares[t.Seen[t.Labels[row]]][max(0, min(bins-1, int(bins*across(c.Margin))))] += 200 * t.Weights[row] // each side weighs a half
	}
	return &result.Lines{
		Left: "called unseen", Right: "called seen", High: 36, Markers: []result.Marker{{Label: "γ", At: across(penalty)}},
		Traces: []result.Trace{{Label: "unseen", Tone: result.UnseenTone, Values: shares[false], Bins: true}, {Label: "seen", Tone: result.SeenTone, Values: shares[true], Bins: true}},
	}
}

func penalty(ctx context.Context, world example.World) (experimentRun, error) {
	_, r, err := usualTrial(ctx, world)
	if err != nil {
		return nil, err
	}
	rehearsal, test := r.validation.hills(), r.test.hills()
	return func(v syllabus.Values) (result.Scene, error) {
		step, shown, name := v["penalty"], r.validation, "validation"
		hills := &result.Lines{
			Left: "no penalty", Right: "heavy", Low: 20, High: 80, Traces: []result.Trace{{Label: "validation", Tone: result.HTone, Values: rehearsal}},
			Markers: []result.Marker{{Label: "yours", At: float64(step) / syllabus.PenaltySteps}},
		}
		scene := result.Scene{Says: fmt.Sprintf("On validation, H is %.1f.", rehearsal[step])}
		if v["reveal"] == 1 {
			oracle := metric.ArgMax(test)
			shown, name, scene.Reached = r.test, "the test", rehearsal[step] >= slices.Max(rehearsal)-1.5
			scene.Says = fmt.Sprintf("On the test, your penalty takes H from %.1f to %.1f. The oracle’s reaches %.1f.", test[0], test[step], test[oracle])
			hills.Traces = append(hills.Traces, result.Trace{Label: "test", Values: test, Dashed: true})
			hills.Markers = append(hills.Markers, result.Marker{Label: "oracle", At: float64(oracle) / syllabus.PenaltySteps, Dashed: true})
		}
		scene.Top1 = new(shown.top1(penaltyAt(step)))
		scene.Panels = []result.Panel{
			{Title: "The seen classes’ lead, on " + name, Lines: shown.margins(penaltyAt(step)), Caption: "How far the best seen class is ahead of the best unseen one, by % of samples. It wins only if that is more than the penalty."},
			{Title: "H at each penalty", Lines: hills},
		}
		return scene, nil
	}, nil
}
