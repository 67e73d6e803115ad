package method

import (
	"context"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

const (
	blockRows = 512
	flushRows = 32 * blockRows // float32 sums move to float64 this often
)

// frame is a pool's statistics under one norm. They are taken about a rough
// centre, and in a unit near the rows' size, which keeps float32 products accurate
// and in range wherever the features lie. A standardising norm is fitted to the
// whole pool, so that the folds can share them.
type frame struct {
	scaler Scaler
	centre []float32
	unit   float64 // a power of two
	cells  []*cellMoments
}

type cellMoments struct {
	sums   map[int][]float32 // by class
	second []float32         // a packed upper triangle
}

func (p *Pool) frame(norm Norm) *frame {
	if p.frames[norm] != nil {
		return p.frames[norm]
	}
	f := &frame{scaler: norm.scaler(func() (shift, gain []float32) { return p.poolColumns().Standardise() }), cells: make([]*cellMoments, len(p.cells))}
	sample := f.scaler.Rows(p.features.Pick(Thin(p.allRows(), 256)))
	f.centre = linalg.CentreColumns(sample)
	_, exponent := math.Frexp(linalg.Length(sample.Data))
	f.unit, p.frames[norm] = math.Ldexp(1, min(max(exponent, -120), 120)), f
	return f
}

func (p *Pool) allRows() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.cells...))))
}

// measure takes scratch memory: a square of zeros, which it leaves so, over a block of rows.
func (f *frame) measure(ctx context.Context, rows Rows, labels []int, scratch matrix.F32) (*cellMoments, error) {
	width := rows.Width()
	c, gain := &cellMoments{sums: map[int][]float32{}}, slices.Repeat([]float32{float32(1 / f.unit)}, width)
	partial := scratch.Span(0, width)
	var total []float64
	for first := 0; first < rows.Len(); first += blockRows {
		if err := progress.Report(ctx, first, rows.Len()); err != nil {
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
		block := scratch.Span(width, width+min(blockRows, rows.Len()-first))
		linalg.Ranges(block.Rows, 128, func(from, to int) {
			for i := from; i < to; i++ {
				f.scaler.Apply(rows.Row(first+i), block.Row(i))
				linalg.Affine(block.Row(i), f.centre, gain, block.Row(i))
			}
		})
		for i := range block.Rows {
			class := labels[rows.picks[first+i]]
			if c.sums[class] == nil {
				c.sums[class] = make([]float32, width)
			}
			linalg.Axpy(1, block.Row(i), c.sums[class])
		}
		linalg.AddGram(partial, 1, linalg.Plain(block))
	}
	c.second = matrix.New[float32](1, width*(width+1)/2).Data
	linalg.Ranges(width, 128, func(from, to int) {
		for i := from; i < to; i++ {
			copy(triangleRow(c.second, width, i), partial.Row(i)[i:])
			clear(partial.Row(i)[i:])
		}
	})
	for i, sum := range total {
		c.second[i] = float32(sum + float64(c.second[i]))
	}
	return c, nil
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
