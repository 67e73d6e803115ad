package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

// choice is the best setting so far, with its scores on the last fold searched.
type choice struct {
	values  setting.Values
	merit   float64
	penalty float64
	scores  matrix.F32
	scale   float64
}

// search finds the setting whose H, averaged over the folds, peaks highest. On a
// fold without seen rows the merit is top-1 among the unseen classes instead.
// The first fold is searched last, so that the choice comes with its scores there.
func (l *layout) search(ctx context.Context, d method.Definition, folds []*fold, grid []setting.Values, given setting.Values) (choice, error) {
	best := choice{merit: -1}
	earlier := map[string][]verdict{}
	for i, f := range slices.Backward(folds) {
		stage := d.Title + ": validating"
		if len(folds) > 1 {
			stage += fmt.Sprintf(" on class fold %d of %d", len(folds)-i, len(folds))
		}
		ctx, err := l.prepare(progress.Part(ctx, len(folds)-1-i, len(folds)), f)
		if err != nil {
			return best, err
		}
		s := method.Search{Train: f.train, Rows: f.rowsToScore(d.Unscaled), Grid: grid, Given: given}
		s.Merit = func(scores matrix.F32) float64 {
			_, merit := l.combine([]verdict{f.judge(scores)})
			return merit
		}
		s.Offer = func(values setting.Values, scores matrix.F32) float64 {
			v := f.judge(scores)
			verdicts := slices.Concat(earlier[values.String()], []verdict{v})
			penalty, merit := l.combine(verdicts)
			if i > 0 {
				earlier[values.String()] = verdicts
			} else if len(verdicts) == len(folds) && merit > best.merit {
				best = choice{values: values, merit: merit, penalty: penalty, scores: scores.Span(0, f.rows.Len()).Clone(), scale: v.scale}
			}
			return merit
		}
		if err := d.Try(progress.Stage(ctx, stage), s); err != nil {
			return best, err
		}
	}
	if best.values == nil {
		return best, model.Overflow()
	}
	return best, nil
}

// rowsToScore returns a fold's validation rows, and below them, if the scores need a scale, some of its training rows.
func (f *fold) rowsToScore(needScale bool) method.Rows {
	if needScale && f.truth.HasBothSides() {
		return f.withSample
	}
	return f.rows
}

// verdict is how one setting did on one fold.
type verdict struct {
	overflowed bool
	scale      float64
	zsl        float64
	curve      metric.Curve // nil without seen rows
}

func (f *fold) judge(scores matrix.F32) verdict {
	if _, _, found := linalg.FirstNonFinite(scores); found {
		return verdict{overflowed: true}
	}
	v := verdict{scale: metric.Spread(scores.Span(f.rows.Len(), scores.Rows), f.truth.Seen)}
	contests := metric.Contests(scores.Span(0, f.rows.Len()), f.truth.Seen)
	for i := range contests {
		contests[i].Margin /= v.scale
	}
	if v.zsl = f.truth.Top1(metric.Winners(contests, math.Inf(1))).Unseen; f.truth.HasBothSides() {
		v.curve = f.truth.Curve(contests)
	}
	return v
}

// combine returns the folds' penalty, and the peak of their mean H. Without seen rows the merit is their mean ZSL accuracy.
func (l *layout) combine(verdicts []verdict) (penalty, merit float64) {
	var curves []metric.Curve
	for _, v := range verdicts {
		if v.overflowed {
			return 0, -1
		}
		if merit += v.zsl / float64(len(verdicts)); v.curve != nil {
			curves = append(curves, v.curve)
		}
	}
	if curves == nil {
		return 0, merit
	}
	penalty, merit = metric.BestPenalty(curves...)
	if l.hasFewClasses() && len(curves) > 1 {
		penalty = metric.MeanPenalty(curves)
	}
	return penalty, merit
}
