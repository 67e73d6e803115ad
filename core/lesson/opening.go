package lesson

import (
	"context"
	"math"

	"gzsl/core/experiment"
	"gzsl/core/explore"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/result"
)

// Opening trains the model of the site's first screen, and records it at each position of the slider.
func Opening(ctx context.Context) (result.Opening, error) {
	z, r, err := usualTrial(ctx, worldOf(syllabus.UsualSeed))
	if err != nil {
		return result.Opening{}, err
	}
	e := z.exhibit(7, "horse", "tiger", "sheep", "whale", "duck", "zebra", "leopard", "swan", "goat", "orca")
	plane, unseen := e.plane(), e.classes[len(e.classes)/2:]
	o := result.Opening{
		Attributes: z.Classes.Attributes, Names: z.Classes.Names, Seen: z.Seen, Unseen: z.animals(unseen...), Curve: experiment.ThinCurve(r.test.curve(), 1),
		Map: result.Panel{Title: "Test animals; a cross is a mistake", Map: e.draw(plane, z.tested, z.means(), nil), Caption: "Generated data. " + e.caption(plane)},
	}
	round := func(v float64) float64 { return math.Round(1e4*v) / 1e4 }
	for step := range syllabus.PenaltySteps + 1 {
		given, top1 := r.test.given(penaltyAt(step)), r.test.top1(penaltyAt(step))
		frame := result.Frame{Top1: result.Top1{Unseen: round(top1.Unseen), Seen: round(top1.Seen), H: round(top1.H)}}
		for spot, i := range e.shown {
			if given[i] != z.truth.Labels[i] {
				frame.Wrong = append(frame.Wrong, spot)
			}
		}
		for _, class := range unseen {
			answers, _ := explore.Commonest(explore.GivenTo(class, z.truth, given))
			frame.Called = append(frame.Called, answers[0])
		}
		o.Frames = append(o.Frames, frame)
	}
	return o, nil
}
