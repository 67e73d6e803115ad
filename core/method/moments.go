package method

import (
	"context"
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// Moments are all that the closed-form methods need of the scaled rows. The caller may overwrite them.
type Moments struct {
	Scaler Scaler
	Counts []float64  // rows in each training class
	Means  matrix.F64 // a row for each training class
	// Second is the upper triangle of the Gram matrix or of the scatter, as was asked for.
	Second matrix.F64
	// total is the trace of the scatter about one centre for all classes, whose rounding Second inherits.
	total float64
}

// Gram returns the moments with Σ x·xᵀ.
func (t *Training) Gram(ctx context.Context, norm Norm) (Moments, error) {
	m, centre, err := t.aboutCentre(ctx, norm)
	if err != nil {
		return m, err
	}
	// Σxxᵀ = Σ(x−c)(x−c)ᵀ + n·x̄x̄ᵀ − n(x̄−c)(x̄−c)ᵀ
	offset, root := matrix.New[float64](1, t.Width()), math.Sqrt(float64(t.Len()))
	for class, count := range m.Counts {
		linalg.Axpy(count/root, m.Means.Row(class), offset.Data)
		linalg.Axpy(1, centre, m.Means.Row(class))
	}
	linalg.AddGram(m.Second, -1, linalg.Plain(offset))
	linalg.Axpy(root, centre, offset.Data)
	linalg.AddGram(m.Second, 1, linalg.Plain(offset))
	return m, nil
}

// Scatter returns the moments with Σ (x − its class's mean)(x − its class's mean)ᵀ.
func (t *Training) Scatter(ctx context.Context, norm Norm) (Moments, error) {
	m, centre, err := t.aboutCentre(ctx, norm)
	if err != nil {
		return m, err
	}
	linalg.AddGram(m.Second, -1, linalg.Plain(m.weighMeans(math.Sqrt)))
	for class := range m.Counts {
		linalg.Axpy(1, centre, m.Means.Row(class))
	}
	return m, nil
}

// Sums returns each class's sum of rows.
func (m Moments) Sums() matrix.F64 { return m.weighMeans(func(count float64) float64 { return count }) }

func (m Moments) weighMeans(weight func(count float64) float64) matrix.F64 {
	weighed := matrix.New[float64](m.Means.Rows, m.Means.Cols)
	for class, count := range m.Counts {
		linalg.Scale(weight(count), m.Means.Row(class), weighed.Row(class))
	}
	return weighed
}

// Whitening takes the moments of a Scatter, and returns the average of the class
// means, and the means less it. With UᵀU = Second + ridge·I, U⁻ᵀ whitens
// the within-class covariance, shrunk towards its mean variance, up to a scale.
func (m Moments) Whitening(shrinkage float64) (centre []float32, centred matrix.F64, ridge float64) {
	width := m.Means.Cols
	ridge = linalg.Trace(m.Second) / float64(width) * shrinkage / (1 - shrinkage)
	if linalg.Trace(m.Second) <= 1e-5*m.total { // every row is its class's mean, and there is nothing to whiten
		ridge = max(m.total, 1e-20)
	}
	centred = m.Means.Clone()
	centre = matrix.Convert[float32](matrix.Of(1, width, linalg.CentreColumns(centred))).Data
	return centre, centred, max(ridge, 1e-7*m.total)
}

// aboutCentre adds up the set's cells. Its means and second moments are about the centre that it returns.
func (t *Training) aboutCentre(ctx context.Context, norm Norm) (Moments, []float64, error) {
	width, f := t.Width(), t.pool.frame(norm)
	m := Moments{Scaler: f.scaler, Counts: make([]float64, t.Descriptions.Rows), Means: matrix.New[float64](t.Descriptions.Rows, width)}
	var scratch matrix.F32
	for i, cell := range t.cells {
		if f.cells[cell] != nil {
			continue
		}
		if scratch.Rows == 0 {
			scratch = matrix.New[float32](width+blockRows, width)
		}
		c, err := f.measure(progress.Part(ctx, i, len(t.cells)), PickRows(t.features, t.pool.cells[cell]), t.pool.labels, scratch)
		if err != nil {
			return m, nil, err
		}
		f.cells[cell] = c
	}
	for _, class := range t.Labels {
		m.Counts[class]++
	}
	m.Second = linalg.NewSquare[float64](width)
	linalg.Ranges(width, 64, func(from, to int) {
		for i := from; i < to; i++ {
			for _, cell := range t.cells {
				widen(m.Second.Row(i)[i:], f.unit*f.unit, triangleRow(f.cells[cell].second, width, i))
			}
		}
	})
	for _, cell := range t.cells {
		for class, sum := range f.cells[cell].sums {
			widen(m.Means.Row(t.trained[class]), f.unit/m.Counts[t.trained[class]], sum)
		}
	}
	m.total = linalg.Trace(m.Second)
	return m, matrix.Convert[float64](matrix.Of(1, width, f.centre)).Data, ctx.Err()
}
