package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	lapackflags "gonum.org/v1/gonum/lapack"

	"gzsl/core/matrix"
)

// Spectrum returns the eigenvalues of aᵀa that stand above rounding, and their
// eigenvectors as rows. It works on the shorter side of a.
func Spectrum(a matrix.F64) (values []float64, vectors matrix.F64, err error) {
	wide := a.Rows < a.Cols
	gram := TMul[float64]
	if wide {
		gram = MulT[float64]
	}
	g := gram(a, a)
	n := g.Rows
	all, work := make([]float64, n), make([]float64, 66*n)
	if !lapack.Dsyev(lapackflags.EVCompute, blas.Upper, n, g.Data, g.Stride, all, work, len(work)) {
		return nil, matrix.F64{}, ErrRange
	}
	first := 0
	for first < n && all[first] <= 1e-12*all[n-1] {
		first++
	}
	values, vectors = all[first:], g.Block(0, n, first, n).Transpose()
	if wide {
		vectors = Mul(vectors, a)
		for i, value := range values {
			Scale(1/math.Sqrt(value), vectors.Row(i), vectors.Row(i))
		}
	}
	return values, vectors, nil
}
