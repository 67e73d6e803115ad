package experiment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/ensemble"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
)

// curvePoints is plenty for a chart. The area is measured on the whole curve.
const curvePoints = 160

// tally is all that the measures need of each test row, so that the scores need not be kept.
type tally struct {
	metric.Truth
	contests []metric.Contest
	ranks    []int
	losses   []float64
	zsl      []int // the prediction among the unseen classes alone
}

// measure tests a model. labels are the dataset's in the model's numbering, and columns, unless nil, reorders the features.
func measure(ctx context.Context, m *model.Model, d *dataset.Dataset, labels, columns []int) (*result.Figures, error) {
	ctx = progress.Stage(ctx, "Testing")
	rows := d.Test()
	slices.SortStableFunc(rows, func(a, b int) int { return labels[a] - labels[b] })
	own := make([]int, len(rows))
	for i, row := range rows {
		own[i] = labels[row]
	}
	t := &tally{Truth: metric.NewTruth(own, m.Candidates().Seen())}
	if !t.HasBothSides() {
		return nil, untestable()
	}
	predictor, err := m.Predictor(progress.At(ctx, 0, 1))
	if err != nil {
		return nil, err
	}
	zsl, err := zslPredictor(progress.At(ctx, 0, 1), m)
	if err != nil {
		return nil, err
	}
	var failure error
	err = method.PickRows(d.Features, rows).EachBatch(ctx, method.Scaler{}, func(first int, batch matrix.F32) {
		if columns != nil {
			batch = batch.Transpose().Pick(columns).Transpose()
		}
		scores, err := predictor.Scores(batch)
		if failure = cmp.Or(failure, err); failure != nil {
			return
		}
		t.add(scores, m.Calibration)
		if t.zsl = append(t.zsl, metric.Winners(t.contests[first:], math.Inf(1))...); zsl != nil {
			t.repredictUnseen(first, batch, zsl)
		}
	})
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	return t.figures(m), nil
}

// zslPredictor is needed only by an ensemble, whose choice among the unseen classes changes when the seen are taken away.
func zslPredictor(ctx context.Context, m *model.Model) (func(rows matrix.F32) []int, error) {
	inner := m.Fitted
	if front, ok := inner.(embed.Front); ok {
		inner = front.Inner
	}
	if _, relative := inner.(*ensemble.Model); !relative {
		return nil, nil
	}
	unseen := m.Candidates().Unseen()
	score, err := m.Fitted.Scorer(ctx, m.Candidates().Pick(unseen))
	return func(rows matrix.F32) (classes []int) {
		scores := score(rows)
		for i := range scores.Rows {
			classes = append(classes, unseen[metric.ArgMax(scores.Row(i))])
		}
		return classes
	}, err
}

func (t *tally) repredictUnseen(first int, batch matrix.F32, predict func(matrix.F32) []int) {
	unseen := slices.DeleteFunc(method.Sequence(batch.Rows), func(i int) bool { return t.Seen[t.Labels[first+i]] })
	for i, class := range predict(batch.Pick(unseen)) {
		t.zsl[first+unseen[i]] = class
	}
}

func (t *tally) add(scores matrix.F32, c metric.Calibration) {
	t.contests = append(t.contests, metric.Contests(scores, t.Seen)...)
	first := len(t.ranks)
	t.ranks, t.losses = append(t.ranks, make([]int, scores.Rows)...), append(t.losses, make([]float64, scores.Rows)...)
	linalg.Ranges(scores.Rows, 128, func(from, to int) {
		row := make([]float64, scores.Cols)
		for i := from; i < to; i++ {
			label := t.Labels[first+i]
			c.Penalise(row, scores.Row(i), t.Seen)
			t.ranks[first+i] = metric.Rank(row, label)
			c.Probabilities(row)
			t.losses[first+i] = metric.LogLoss(row[label])
		}
	})
}

// Top1 is a pair of accuracies with their harmonic mean.
func Top1(p metric.Pair) result.Top1 { return result.Top1{Unseen: p.Unseen, Seen: p.Seen, H: p.H()} }

func (t *tally) figures(m *model.Model) *result.Figures {
	predictions, curve := metric.Winners(t.contests, m.Calibration.RawPenalty()), t.Curve(t.contests)
	top5 := t.Share(func(row int) bool { return t.ranks[row] <= 5 })
	loss := t.ClassMean(func(row int) float64 { return t.losses[row] })
	f1, accuracy := t.MacroF1(predictions), t.Accuracy(predictions)
	f := &result.Figures{
		ZSL: t.Top1(t.zsl).Unseen, Top1: Top1(t.Top1(predictions)), AUSUC: curve.Area(),
		UnseenTop5: top5.Unseen, SeenTop5: top5.Seen, HTop5: top5.H(),
		UnseenF1: f1.Unseen, SeenF1: f1.Seen, HF1: f1.H(),
		UnseenAccuracy: accuracy.Unseen, SeenAccuracy: accuracy.Seen,
		LogLoss: &result.LogLoss{UnseenLoss: loss.Unseen, SeenLoss: loss.Seen, MeanLoss: (loss.Unseen + loss.Seen) / 2},
		Detail:  result.Detail{Curve: ThinCurve(curve, m.Calibration.Scale), Classes: ByClass(t.Truth, m.Classes.Names, predictions), Hits: make([]byte, (len(predictions)+7)/8)},
	}
	if result.Protocol(m.Protocol) == result.Calibrated {
		f.Uncalibrated = new(Top1(t.Top1(metric.Winners(t.contests, 0))))
	}
	for row, class := range predictions {
		if class == t.Labels[row] {
			f.Hits[row/8] |= 1 << (row % 8)
		}
	}
	return f
}

// ThinCurve keeps points that are evenly spaced along the curve, and both its ends.
func ThinCurve(curve metric.Curve, scale float64) (thin result.Curve) {
	along := func(s metric.Step) float64 { return s.Unseen - s.Seen }
	gap, next := (along(curve[len(curve)-1])-along(curve[0]))/curvePoints, math.Inf(-1)
	round := func(v float64) float32 { return float32(math.Round(v*1e5) / 1e5) }
	for i, step := range curve {
		if along(step) < next && i < len(curve)-1 {
			continue
		}
		if next = along(step) + gap; i == 0 { // JSON has no −∞, and this end holds up to the next step
			if step.Penalty = 0; len(curve) > 1 {
				step.Penalty = curve[1].Penalty
			}
		}
		thin.Penalty = append(thin.Penalty, round(step.Penalty/scale))
		thin.Unseen, thin.Seen = append(thin.Unseen, round(step.Unseen)), append(thin.Seen, round(step.Seen))
	}
	return thin
}

// ByClass counts each class's right answers and finds its commonest mistake. The rows must be ordered by class.
func ByClass(t metric.Truth, names []string, predictions []int) result.Classes {
	n := len(t.Seen)
	c := result.Classes{Names: names, Seen: t.Seen, Rows: t.Counts, Right: make([]int, n), MistakenFor: slices.Repeat([]int{-1}, n)}
	for class, count := range t.Counts {
		mistakes := map[int]int{}
		for _, predicted := range predictions[:count] {
			if predicted == class {
				c.Right[class]++
			} else if mistakes[predicted]++; mistakes[predicted] > mistakes[c.MistakenFor[class]] {
				c.MistakenFor[class] = predicted
			}
		}
		predictions = predictions[count:]
	}
	return c
}
