package method

import (
	"context"
	"maps"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// Moments are all that the closed-form methods need of the scaled rows.
type Moments struct {
	Scaler  Scaler
	Counts  []float64  // rows in each training class
	Means   matrix.F64 // a row for each training class
	Scatter matrix.F64 // the upper triangle of Σ (x − its class's mean)(x − its class's mean)ᵀ
}

// Sums returns each class's sum of rows.
func (m Moments) Sums() matrix.F64 { return m.weighMeans(func(count float64) float64 { return count }) }

func (m Moments) weighMeans(weight func(count float64) float64) matrix.F64 {
	weighed := m.Means.Clone()
	for class, count := range m.Counts {
		linalg.Scale(weight(count), weighed.Row(class), weighed.Row(class))
	}
	return weighed
}

// IntoGram turns Scatter into the upper triangle of Σ x·xᵀ, and returns it.
func (m Moments) IntoGram() matrix.F64 {
	linalg.AddGram(m.Scatter, 1, linalg.Plain(m.weighMeans(math.Sqrt)))
	return m.Scatter
}

// Whitening returns the average of the class means, and the means less it. It
// leaves in factor the U for which U⁻ᵀ whitens the within-class covariance,
// shrunk towards its mean variance, up to a scale.
func (m Moments) Whitening(shrinkage float64, factor *linalg.Cholesky) (centre []float32, centred matrix.F64, err error) {
	width := m.Means.Cols
	variance := linalg.Trace(m.Scatter) / float64(width)
	if variance < 1e-20 { // every row is its class's mean, and there is nothing to whiten
		variance = 1
	}
	centred = m.Means.Clone()
	centre = matrix.Convert[float32](matrix.Of(1, width, linalg.CentreColumns(centred))).Data
	return centre, centred, factor.Factorize(m.Scatter, variance*shrinkage/(1-shrinkage))
}

// Moments adds up the statistics of the set's cells. The caller may overwrite the result.
// A standardising norm is fitted to the whole pool, so that the folds can share them.
func (t *Training) Moments(ctx context.Context, norm Norm) (Moments, error) {
	p, width := t.pool, t.Width()
	m := Moments{
		Scaler: norm.scaler(func() (shift, gain []float32) { return p.poolColumns().Standardise() }),
		Counts: make([]float64, t.Descriptions.Rows), Means: matrix.New[float64](t.Descriptions.Rows, width),
	}
	var cells []*cellMoments
	var scratch matrix.F32
	for i, cell := range t.cells {
		key := cellKey{cell, norm}
		if p.moments[key] == nil {
			if scratch.Rows == 0 {
				scratch = matrix.New[float32](width+blockRows, width)
			}
			c, err := p.measure(progress.Part(ctx, i, len(t.cells)), p.cells[cell], m.Scaler, scratch)
			if err != nil {
				return m, err
			}
			p.moments[key] = c
		}
		cells = append(cells, p.moments[key])
	}
	m.Scatter = linalg.NewSquare(width)
	linalg.Ranges(width, 64, func(from, to int) {
		for _, c := range cells {
			for i := from; i < to && c.scatter != nil; i++ {
				widen(m.Scatter.Row(i)[i:], c.unit*c.unit, triangleRow(c.scatter, width, i))
			}
		}
	})
	t.mergeMeans(m, cells)
	return m, ctx.Err()
}

// mergeMeans also adds the scatter between the cells that share a class.
func (t *Training) mergeMeans(m Moments, cells []*cellMoments) {
	each := func(visit func(class int, count float64, mean []float32)) {
		for _, c := range cells {
			for i, class := range c.classes {
				visit(t.trained[class], c.counts[i], c.means.Row(i))
			}
		}
	}
	each(func(class int, count float64, _ []float32) { m.Counts[class] += count })
	each(func(class int, count float64, mean []float32) { widen(m.Means.Row(class), count/m.Counts[class], mean) })
	var offsets []float64
	each(func(class int, count float64, mean []float32) {
		for j := 0; j < len(mean) && count < m.Counts[class]; j++ {
			offsets = append(offsets, math.Sqrt(count)*(float64(mean[j])-m.Means.At(class, j)))
		}
	})
	linalg.AddGram(m.Scatter, 1, linalg.Plain(matrix.Of(len(offsets)/t.Width(), t.Width(), offsets)))
}

// widen computes sum += weight·x.
func widen(sum []float64, weight float64, x []float32) {
	for j, v := range x[:len(sum)] {
		sum[j] += weight * float64(v)
	}
}

// triangleRow is row i, from the diagonal on, of a packed upper triangle.
func triangleRow[T matrix.Float](packed []T, order, i int) []T {
	start := i*order - i*(i-1)/2
	return packed[start : start+order-i]
}

type cellKey struct {
	cell int
	norm Norm
}

// cellMoments are taken about the cell's own class means. That keeps float32
// products accurate however far from zero the features lie.
type cellMoments struct {
	classes []int
	counts  []float64
	means   matrix.F32
	scatter []float32 // a packed upper triangle, in units of unit²
	unit    float64   // a power of two near the rows' size, which keeps their squares in range
}

const (
	blockRows = 512
	flushRows = 32 * blockRows // float32 sums move to float64 this often
)

// measure takes scratch memory: a square of zeros, which it leaves so, over a block of rows.
func (p *Pool) measure(ctx context.Context, rows []int, s Scaler, scratch matrix.F32) (*cellMoments, error) {
	c, position := p.classMeans(rows, s)
	if len(rows) == len(c.classes) {
		return c, nil // every row is its class's mean
	}
	width := p.features.Cols
	partial, block := scratch.Span(0, width), scratch.Span(width, scratch.Rows)
	gain := slices.Repeat([]float32{float32(1 / c.unit)}, width)
	var total []float64
	for first := 0; first < len(rows); first += blockRows {
		if err := progress.Report(ctx, first, len(rows)); err != nil {
			return nil, err
		}
		if first > 0 && first%flushRows == 0 {
			if total == nil {
				total = matrix.New[float64](1, width*(width+1)/2).Data
			}
			for i := range width {
				widen(triangleRow(total, width, i), 1, partial.Row(i)[i:])
				clear(partial.Row(i)[i:])
			}
		}
		some := rows[first:min(first+blockRows, len(rows))]
		linalg.Ranges(len(some), 128, func(from, to int) {
			for i := from; i < to; i++ {
				s.Apply(p.features.Row(some[i]), block.Row(i))
				linalg.Affine(block.Row(i), c.means.Row(position[p.labels[some[i]]]), gain, block.Row(i))
			}
		})
		linalg.AddGram(partial, 1, linalg.Plain(block.Span(0, len(some))))
	}
	c.scatter = matrix.New[float32](1, width*(width+1)/2).Data
	for i := range width {
		copy(triangleRow(c.scatter, width, i), partial.Row(i)[i:])
		clear(partial.Row(i)[i:])
	}
	for i, sum := range total {
		c.scatter[i] = float32(sum + float64(c.scatter[i]))
	}
	return c, nil
}

// classMeans also returns where each class is in the result.
func (p *Pool) classMeans(rows []int, s Scaler) (*cellMoments, map[int]int) {
	const group = 32 // rows summed in float32 at a time
	members := map[int][]int{}
	for _, row := range rows {
		members[p.labels[row]] = append(members[p.labels[row]], row)
	}
	width := p.features.Cols
	c := &cellMoments{classes: slices.Sorted(maps.Keys(members)), counts: make([]float64, len(members)), means: matrix.New[float32](len(members), width)}
	position, longest := map[int]int{}, make([]float64, len(members)+1)
	for i, class := range c.classes {
		position[class], c.counts[i] = i, float64(len(members[class]))
	}
	linalg.Parallel(len(c.classes), func(i int) {
		mean, partial, scaled := make([]float64, width), c.means.Row(i), make([]float32, width)
		for some := range slices.Chunk(members[c.classes[i]], group) {
			for _, row := range some {
				s.Apply(p.features.Row(row), scaled)
				linalg.Axpy(1.0/group, scaled, partial)
				longest[i] = max(longest[i], linalg.Length(scaled))
			}
			widen(mean, group/c.counts[i], partial)
			clear(partial)
		}
		for j, v := range mean {
			partial[j] = float32(v)
		}
	})
	_, exponent := math.Frexp(slices.Max(longest))
	c.unit = math.Ldexp(1, min(max(exponent, -120), 120))
	return c, position
}
