package lesson

import (
	"context"
	"slices"

	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/internal/linalg"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/method/linear"
	"gzsl/core/metric"
	"gzsl/core/result"
)

// heaviestPenalty is the right end of a penalty slider, in units of the scores' spread.
const heaviestPenalty = 1.5

func penaltyAt(step int) float64 { return heaviestPenalty * float64(step) / syllabus.PenaltySteps }

func usualModel() linear.ESZSL { return linear.ESZSL{Gamma: 2, Lambda: -1} }

// trial is a model's scores on some rows, divided by their spread on its training rows.
type trial struct {
	metric.Truth
	scores matrix.F32
}

func (t trial) contests() []metric.Contest { return metric.Contests(t.scores, t.Seen) }

func (t trial) curve() metric.Curve { return t.Curve(t.contests()) }

func (t trial) given(penalty float64) []int { return metric.Winners(t.contests(), penalty) }

func (t trial) top1(penalty float64) result.Top1 { return experiment.Top1(t.Top1(t.given(penalty))) }

// rehearsed is one method tried twice: with some seen classes playing unseen, and on the test.
type rehearsed struct{ validation, test trial }

func (r rehearsed) penalty() float64 {
	penalty, _ := metric.BestPenalty(r.validation.curve())
	return penalty
}

// rehearse trains on every so-manieth training row, with these features.
func (z *zoo) rehearse(ctx context.Context, m method.Method, features matrix.F32, every int) (r rehearsed, err error) {
	pretend := []string{"cow", "wolf", "kudu", "seal", "pheasant"}
	learnt := func(row int) bool { return row%5 != 3 && !slices.Contains(pretend, z.Classes.Names[z.Labels[row]]) }
	used := where(z.Train, func(row int) bool { return row%every == 0 })
	try := func(train, rows, candidates []int) (trial, error) {
		t := method.NewPool(features, z.Labels, z.Classes.Unit(), [][]int{train}, 1).Training([]int{0}, candidates)
		fitted, err := m.Fit(ctx, t)
		if err != nil {
			return trial{}, err
		}
		scores, err := method.Score(ctx, fitted, t.Candidates, features.Pick(slices.Concat(rows, train)))
		if err != nil {
			return trial{}, err
		}
		linalg.Scale(float32(1/metric.Spread(scores.Span(len(rows), scores.Rows), t.Candidates.Seen())), scores.Data, scores.Data)
		return trial{metric.NewTruth(z.labels(rows), t.Candidates.Seen()), scores.Span(0, len(rows))}, nil
	}
	if r.validation, err = try(where(used, learnt), where(z.Train, func(row int) bool { return !learnt(row) }), z.SeenClasses()); err == nil {
		r.test, err = try(used, z.test, method.Sequence(len(z.Seen)))
	}
	return r, err
}

func usualTrial(ctx context.Context, world example.World) (*zoo, rehearsed, error) {
	world.Quirk = 1.5 // more than the example's, so that the bias is plain to see
	z, err := newZoo(world)
	if err != nil {
		return nil, rehearsed{}, err
	}
	r, err := z.rehearse(ctx, usualModel(), z.Features, 1)
	return z, r, err
}
