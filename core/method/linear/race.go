package linear

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

// Early stopping, as published: at most maxEpochs, and at most patience past the best.
const (
	maxEpochs = 100
	patience  = 10
)

// runner is one point of the grid while it trains.
type runner struct {
	*descent
	values    setting.Values
	rows      method.Rows // to validate on
	scores    matrix.F32
	best      float64
	bestEpoch int
}

// race trains the whole grid side by side, and drops the worse half after epochs 1, 2, 4, 8 and so on.
func race(ctx context.Context, s method.Search, create func(setting.Values) ranker) error {
	runners, err := lineUp(progress.At(ctx, 0, 1), s, create)
	if err != nil {
		return err
	}
	fixed, last := s.Given.Has("epochs"), maxEpochs
	if fixed {
		last = s.Given.Int("epochs")
	}
	done, expected := 0, len(runners)*(1+bits.Len(uint(len(runners)))/2)+last
	for epoch := 1; epoch <= last && len(runners) > 0; epoch++ {
		halving := epoch&(epoch-1) == 0 && len(runners) > 1
		judged := !fixed || halving || epoch == last
		for group := range slices.Chunk(runners, linalg.Threads()) {
			if err := advance(progress.Span(ctx, min(1, float64(done)/float64(expected)), min(1, float64(done+len(group))/float64(expected))), group, judged); err != nil {
				return err
			}
			done += len(group)
			for _, r := range group {
				if judged {
					r.judge(s, epoch, last)
				}
			}
		}
		runners = slices.DeleteFunc(runners, func(r *runner) bool { return !fixed && epoch-r.bestEpoch > patience })
		if halving {
			slices.SortStableFunc(runners, func(a, b *runner) int { return cmp.Compare(b.best, a.best) })
			runners = runners[:(len(runners)+1)/2]
		}
	}
	return nil
}

func lineUp(ctx context.Context, s method.Search, create func(setting.Values) ranker) (runners []*runner, err error) {
	initial := randomStart(s.Train)
	for _, run := range method.Runs(s.Grid, "norm") {
		from, err := newStart(ctx, s.Train, create(run[0]), initial)
		if err != nil {
			return nil, err
		}
		for _, values := range run {
			runners = append(runners, &runner{descent: from.begin(create(values)), values: values, rows: s.Rows, best: -1})
		}
	}
	return runners, nil
}

// advance gives each runner a thread for one epoch. The first speaks for them all.
func advance(ctx context.Context, group []*runner, score bool) error {
	linalg.Parallel(len(group), func(i int) {
		own, r := ctx, group[i]
		if i > 0 {
			own = progress.With(ctx, nil)
		}
		if r.epoch(own) == nil && score {
			// Only cancelling can fail this, and that is seen below.
			r.scores, _ = r.rows.Map(progress.At(own, 1, 1), r.scaler, r.model().scaledScorer(r.train.Candidates))
		}
	})
	return ctx.Err()
}

func (r *runner) judge(s method.Search, epoch, last int) {
	var merit float64
	switch {
	case !s.Given.Has("epochs"):
		found := setting.Values{"epochs": setting.Number(float64(epoch)), "keep": setting.Word("best")}
		merit = s.Offer(r.values.With(found).With(s.Given), r.scores)
	case epoch == last:
		merit = s.Offer(r.values, r.scores)
	default:
		merit = s.Merit(r.scores)
	}
	if r.scores = (matrix.F32{}); merit > r.best {
		r.best, r.bestEpoch = merit, epoch
	}
}
