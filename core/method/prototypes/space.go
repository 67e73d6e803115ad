package prototypes

import (
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

// space is the whitened space: a scaled row x lies at z = U⁻ᵀ(x − centre).
type space struct {
	scaler  method.Scaler
	centre  []float32
	factor  matrix.F32 // U, upper triangular
	means   matrix.F32 // of the seen classes, whitened
	overlap matrix.F64 // of the means with each other
}

func newSpace(m method.Moments, shrinkage float64, factor *linalg.Cholesky) (*space, error) {
	centre, means, err := m.Whitening(shrinkage, factor)
	if err != nil {
		return nil, err
	}
	s := &space{scaler: m.Scaler, centre: centre, factor: matrix.Convert[float32](factor.U)}
	whitened := matrix.Convert[float32](means).Transpose()
	linalg.SolveLower(linalg.Transposed(s.factor), whitened)
	s.setMeans(whitened.Transpose())
	return s, nil
}

func (s *space) setMeans(means matrix.F32) {
	wide := matrix.Convert[float64](means)
	s.means, s.overlap = means, linalg.MulT(wide, wide)
}

// compare returns the product of each whitened row, at length 1, with each seen mean. The rows are scaled already.
func (s *space) compare(rows matrix.F32) matrix.F32 {
	z := matrix.New[float32](rows.Cols, rows.Rows)
	linalg.Ranges(rows.Cols, 256, func(from, to int) {
		z.Span(from, to).CopyTransposed(rows.Block(0, rows.Rows, from, to))
		ones := slices.Repeat([]float32{1}, rows.Rows)
		for j := from; j < to; j++ {
			linalg.Axpy(-s.centre[j], ones, z.Row(j))
		}
	})
	linalg.SolveLower(linalg.Transposed(s.factor), z)
	squares := make([]float32, rows.Rows)
	for j := range z.Rows {
		linalg.AddSquares(z.Row(j), squares)
	}
	likeness := linalg.Mul(s.means, z).Transpose()
	for i, square := range squares {
		linalg.Scale(linalg.Reciprocal[float32](math.Sqrt(float64(square))), likeness.Row(i), likeness.Row(i))
	}
	return likeness
}

// prototypes are the candidates' directions, as multiples of the seen means.
type prototypes struct {
	candidates method.Candidates
	own        []float32  // for each seen class, what scales its mean to length 1
	mixed      matrix.F32 // a row for each unseen candidate
}

func (s *space) prototypes(candidates method.Candidates, mixtures matrix.F64) prototypes {
	p := prototypes{candidates: candidates}
	for class := range s.means.Rows {
		p.own = append(p.own, linalg.Reciprocal[float32](math.Sqrt(s.overlap.At(class, class))))
	}
	mixtures = mixtures.Clone()
	linalg.UnitRowsIn(mixtures, s.overlap)
	p.mixed = matrix.Convert[float32](mixtures)
	return p
}

// score writes the cosines.
func (p prototypes) score(scores, likeness matrix.F32) {
	unseen := linalg.MulT(likeness, p.mixed)
	for i := range scores.Rows {
		out, seen, mixed := scores.Row(i), likeness.Row(i), unseen.Row(i)
		for candidate, class := range p.candidates.Trained {
			if class == method.Untrained {
				out[candidate], mixed = mixed[0], mixed[1:]
			} else {
				out[candidate] = seen[class] * p.own[class]
			}
		}
	}
}
