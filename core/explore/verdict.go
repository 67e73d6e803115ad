package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/result"
)

const (
	shownReasons = 5
	// mostExplained bounds the system that is solved at each click.
	mostExplained = 1024
)

func (e *Explorer) explain(s result.Sample, calibration metric.Calibration) (*result.Verdict, error) {
	raw, err := e.predictor.Scores(e.data.Features.Pick([]int{s.Row}))
	if err != nil {
		return nil, err
	}
	shares, order := make([]float64, raw.Cols), method.Sequence(raw.Cols)
	calibration.Penalise(shares, raw.Row(0), e.truth.Seen)
	scores := matrix.Of(raw.Cols, 1, slices.Clone(shares))
	calibration.Probabilities(shares)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	v := &result.Verdict{Sample: s, Rival: e.data.Labels[s.Row]}
	for _, class := range order[:min(shownAnswers, len(order))] {
		v.Top = append(v.Top, result.Choice{Class: e.model.Classes.Names[class], Seen: e.truth.Seen[class], Probability: shares[class]})
	}
	if v.Rival == s.Given {
		v.Rival = order[slices.IndexFunc(order, func(class int) bool { return class != s.Given })]
	}
	if min(raw.Cols, e.model.Classes.Descriptions.Cols) <= mostExplained {
		v.Reasons, err = e.reasons(scores, s.Given, v.Rival)
	}
	return v, err
}

// reasons fits a row's penalised scores as a linear function of the descriptions, and splits one class's
// lead among the attributes. That is an approximation, but one that serves every kind of model.
func (e *Explorer) reasons(scores matrix.F64, leader, rival int) (reasons []result.Reason, err error) {
	described, given := e.model.Classes.Unit(), e.model.Classes.Descriptions
	fitted, err := NewRidge(described, scores, 1e-3)
	if err != nil {
		return nil, err
	}
	total := 0.0
	for j := range described.Cols {
		if given.At(leader, j) == given.At(rival, j) {
			continue
		}
		r := result.Reason{Attribute: fmt.Sprint("attribute ", j+1), More: given.At(leader, j) > given.At(rival, j)}
		if names := e.model.Classes.Attributes; names != nil {
			r.Attribute = names[j]
		}
		r.Share = fitted.Weights.At(j, 0) * (described.At(leader, j) - described.At(rival, j))
		reasons, total = append(reasons, r), total+math.Abs(r.Share)
	}
	slices.SortStableFunc(reasons, func(a, b result.Reason) int { return cmp.Compare(math.Abs(b.Share), math.Abs(a.Share)) })
	for i := range reasons {
		reasons[i].Share *= linalg.Reciprocal[float64](total)
	}
	return reasons[:min(shownReasons, len(reasons))], nil
}
