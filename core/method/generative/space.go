package generative

import (
	"context"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

const (
	quickFeatures  = 160
	quickShrinkage = 0.3
	quickLength    = 6 // of a typical description, after centring
)

// space is where the networks work: scaled rows, perhaps projected, and scaled descriptions.
type space struct {
	scaler          method.Scaler
	project, offset matrix.F32 // empty at the published size

	centre []float32 // of the descriptions
	gain   float32
}

func (s space) rows(rows matrix.F32) matrix.F32 {
	if rows = s.scaler.Rows(rows); s.project.Rows == 0 {
		return rows
	}
	projected := linalg.MulT(rows, s.project)
	for i := range projected.Rows {
		linalg.Axpy(-1, s.offset.Data, projected.Row(i))
	}
	return projected
}

func (s space) descriptions(unit matrix.F64) matrix.F32 {
	a := matrix.Convert[float32](unit)
	for i := range a.Rows {
		linalg.Axpy(-1, s.centre, a.Row(i))
	}
	linalg.Scale(s.gain, a.Data, a.Data)
	return a
}

// publishedSpace scales each feature to between 0 and 1 on the training rows.
func publishedSpace(t *method.Training) space {
	low, gain := slices.Clone(t.Row(0)), slices.Clone(t.Row(0))
	for i := range t.Len() {
		for j, v := range t.Row(i) {
			low[j], gain[j] = min(low[j], v), max(gain[j], v)
		}
	}
	for j, high := range gain {
		if gain[j] = linalg.Reciprocal[float32](float64(high) - float64(low[j])); gain[j] == 0 {
			gain[j] = 1
		}
	}
	return space{scaler: method.NewScaler(low, gain, false), centre: make([]float32, t.Descriptions.Cols), gain: 1}
}

// quickSpace whitens rows of length 1 by the within-class covariance, and keeps the
// directions in which the class means differ most. A class's rows then have about unit variance.
func quickSpace(ctx context.Context, t *method.Training) (space, error) {
	norm := method.UnitLength
	if t.UnlikeUnits() {
		norm = method.StandardUnit
	}
	moments, err := t.Scatter(ctx, norm)
	if err != nil {
		return space{}, err
	}
	var factor linalg.Cholesky[float64]
	centre, means, ridge := moments.Whitening(quickShrinkage)
	if err := factor.Factorize(moments.Second, ridge); err != nil {
		return space{}, err
	}
	whitened := means.Transpose()
	linalg.SolveLower(linalg.Transposed(factor.U), whitened)
	_, directions, err := linalg.Spectrum(whitened.Transpose())
	if err != nil {
		return space{}, err
	}
	if directions.Rows == 0 || means.Cols <= quickFeatures/2 {
		directions = firstRows(min(means.Cols, quickFeatures), means.Cols) // few enough to keep them all
	}
	project := directions.Span(max(0, directions.Rows-quickFeatures), directions.Rows).Transpose()
	linalg.SolveUpper(linalg.Plain(factor.U), project)

	s := space{scaler: moments.Scaler, project: matrix.Convert[float32](project).Transpose()}
	linalg.Scale(float32(1/typicalDeviation(moments, project, linalg.Mul(means, project), t.Len())), s.project.Data, s.project.Data)
	s.offset = linalg.MulT(matrix.Of(1, len(centre), centre), s.project)
	described := matrix.Convert[float32](t.Descriptions)
	s.centre = linalg.CentreColumns(described)
	s.gain = quickLength * float32(math.Sqrt(float64(described.Rows))/max(linalg.Length(described.Data), 0.01))
	return s, nil
}

// firstRows is the top of an identity matrix.
func firstRows(rows, cols int) matrix.F64 {
	m := matrix.New[float64](rows, cols)
	for i := range rows {
		m.Set(i, i, 1)
	}
	return m
}

// typicalDeviation is that within a class, along the projection, but at least a tenth of that between classes.
func typicalDeviation(m method.Moments, project, means matrix.F64, rows int) float64 {
	within, outer := 0.0, linalg.MulT(project, project)
	for i := range outer.Rows {
		within += 2*linalg.Dot(m.Second.Row(i)[i:], outer.Row(i)[i:]) - m.Second.At(i, i)*outer.At(i, i)
	}
	between := linalg.Dot(means.Data, means.Data) / float64(means.Rows)
	return math.Sqrt(max(within/float64(rows), between/100, 1e-20) / float64(project.Cols))
}
