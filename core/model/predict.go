package model

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gzsl/core/fault"
	"gzsl/core/intake"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/result"
	"gzsl/core/survey"
)

// Predictor predicts with a model. Preparing one may be slow; using it is not.
type Predictor struct {
	model *Model
	score method.Scorer
	seen  []bool
}

// Predictor prepares to predict among the model's classes.
func (m *Model) Predictor(ctx context.Context) (*Predictor, error) {
	candidates := m.Candidates()
	score, err := m.Fitted.Scorer(ctx, candidates)
	return &Predictor{model: m, score: score, seen: candidates.Seen()}, err
}

// Scores returns the raw scores, before the calibration.
func (p *Predictor) Scores(rows matrix.F32) (matrix.F32, error) {
	if want := p.model.Dataset.Features; rows.Cols != want {
		return matrix.F32{}, fault.New(fmt.Sprintf("the model takes %s, and this has %d", fault.Count(want, "feature"), rows.Cols)).
			Fix("Extract features in the same way as for training.")
	}
	scores := p.score(rows)
	if _, _, found := linalg.FirstNonFinite(scores); found {
		return scores, Overflow()
	}
	return scores, nil
}

// Overflow is the refusal of scores that are not finite.
func Overflow() error {
	return fault.New("the scores overflowed").Fix("Rescale the features to about 1, or choose a lower rate or a norm.")
}

// Predict returns each row's k likeliest classes. The rows are numbered from 1.
func (p *Predictor) Predict(rows matrix.F32, k int) ([]result.Prediction, error) {
	predictions := make([]result.Prediction, 0, rows.Rows)
	for first := 0; first < rows.Rows; first += method.BatchRows {
		scores, err := p.Scores(rows.Span(first, min(first+method.BatchRows, rows.Rows)))
		if err != nil {
			return nil, err
		}
		row := make([]float64, scores.Cols)
		for i := range scores.Rows {
			p.model.Calibration.Penalise(row, scores.Row(i), p.seen)
			classes := best(row, max(k, 1))
			p.model.Calibration.Probabilities(row)
			top := make([]result.Choice, len(classes))
			for j, class := range classes {
				top[j] = result.Choice{Class: p.model.Classes.Names[class], Seen: p.seen[class], Probability: row[class]}
			}
			predictions = append(predictions, result.Prediction{ID: strconv.Itoa(first + i + 1), Choice: top[0], Top: top})
		}
	}
	return predictions, nil
}

// best goes by the scores, which keep an order that probabilities near zero lose.
func best(scores []float64, k int) []int {
	classes := make([]int, 0, min(k, len(scores))+1)
	for class, score := range scores {
		at := len(classes)
		for at > 0 && score > scores[classes[at-1]] {
			at--
		}
		if at < k {
			classes = slices.Insert(classes, at, class)
			classes = classes[:min(k, len(classes))]
		}
	}
	return classes
}

// PredictFiles streams the predictions for the rows in some files, a batch at a
// time. The notes say what was guessed about them.
func (m *Model) PredictFiles(ctx context.Context, files *intake.Files, options survey.Options, k int, use func([]result.Prediction) error) (notes []string, err error) {
	rows, err := files.Unlabelled(ctx, intake.Columns{Count: m.Dataset.Features, Names: m.FeatureNames}, options)
	if err != nil {
		return nil, err
	}
	p, err := m.Predictor(ctx)
	if err != nil {
		return nil, err
	}
	return rows.Notes, rows.EachBatch(ctx, func(ids []string, batch matrix.F32) error {
		predictions, err := p.Predict(batch, k)
		if err != nil {
			return err
		}
		for i, id := range ids {
			predictions[i].ID = id
		}
		return use(predictions)
	})
}
