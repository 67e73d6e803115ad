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

// newSpace keeps factor's memory, so the space lasts only until that is used again.
func newSpace(m method.Moments, shrinkage float64, factor *linalg.Cholesky[float32]) (*space, error) {
	centre, means, ridge := m.Whitening(shrinkage)
	if err := factor.Factorize(m.Second, ridge); err != nil {
		return nil, err
	}
	s := &space{scaler: m.Scaler, centre: centre, factor: factor.U}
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

// An unseen class's prototype is a guess, and its cosine is corrected for that in three ways.
const (
	// It misses a part of the true mean, so its squared length is raised by this share of a seen mean's.
	missedShare = 0.05
	// A mixture of few means resembles their own rows too well, so with S seen classes it counts S/(S + fewClasses).
	fewClasses = 4
	// One that lies close to seen means is a hub, which attracts rows of every class.
	// So each gains hubWeight times its cosine distance from the two nearest. A loss
	// for nearness would rank alike, but would sink them all where there is no penalty.
	hubWeight = 0.12
)

// prototypes are the candidates' directions, as multiples of the seen means.
type prototypes struct {
	candidates method.Candidates
	own        []float32  // for each seen class, what scales its mean to length 1
	mixed      matrix.F32 // a row for each unseen candidate
	bonuses    []float32  // and what is added to its score
}

func (s *space) prototypes(candidates method.Candidates, mixtures matrix.F64) prototypes {
	p, seen := prototypes{candidates: candidates}, float64(s.means.Rows)
	for class := range s.means.Rows {
		p.own = append(p.own, linalg.Reciprocal[float32](math.Sqrt(s.overlap.At(class, class))))
	}
	products, missed := linalg.Mul(mixtures, s.overlap), missedShare*linalg.Trace(s.overlap)/seen
	mixtures = mixtures.Clone()
	for i := range mixtures.Rows {
		length := math.Sqrt(max(0, linalg.Dot(mixtures.Row(i), products.Row(i))) + missed)
		gain := linalg.Reciprocal[float64](length) * seen / (seen + fewClasses)
		linalg.Scale(gain, mixtures.Row(i), mixtures.Row(i))
		p.bonuses = append(p.bonuses, float32(hubWeight*(1-gain*p.nearness(products.Row(i)))))
	}
	p.mixed = matrix.Convert[float32](mixtures)
	return p
}

// nearness takes a vector's products with the seen means, and averages its two longest projections on them.
func (p prototypes) nearness(products []float64) float64 {
	var first, second float64
	for class, product := range products {
		projection := product * float64(p.own[class])
		first, second = max(first, projection), max(second, min(first, projection))
	}
	return (first + second) / 2
}

// score writes the seen classes' cosines, and the unseen classes' corrected ones.
func (p prototypes) score(scores, likeness matrix.F32) {
	unseen := linalg.MulT(likeness, p.mixed)
	for i := range scores.Rows {
		out, seen, mixed := scores.Row(i), likeness.Row(i), unseen.Row(i)
		linalg.Axpy(1, p.bonuses, mixed)
		for candidate, class := range p.candidates.Trained {
			if class == method.Untrained {
				out[candidate], mixed = mixed[0], mixed[1:]
			} else {
				out[candidate] = seen[class] * p.own[class]
			}
		}
	}
}
