package linalg

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"

	"gzsl/core/matrix"
)

var lapack gonum.Implementation

// ErrRange reports numbers that overflowed on their way to a factorisation.
var ErrRange = errors.New("the numbers are too large to compute with")

// Cholesky is the factor U of a positive definite matrix UᵀU.
// The zero value is ready for Factorize, which reuses its memory.
type Cholesky struct{ U matrix.F64 }

// Factorize factorises a + ridge·I, reading the upper triangle of a positive
// semi-definite a. Where rounding has left a with eigenvalues below −ridge, the
// ridge is raised to the level of that rounding, under which it means nothing.
func (c *Cholesky) Factorize(a matrix.F64, ridge float64) error {
	n := a.Rows
	if c.U.Rows != n {
		c.U = NewSquare(n)
	}
	for lift := 0.0; lift < 1; lift = max(10*lift, 1e-8) {
		Ranges(n, 256, func(from, to int) {
			for i := from; i < to; i++ {
				copy(c.U.Row(i)[i:], a.Row(i)[i:])
				c.U.Set(i, i, a.At(i, i)*(1+lift)+ridge)
			}
		})
		if factorise(c.U) && !math.IsInf(Trace(c.U), 0) {
			return nil
		}
	}
	return ErrRange
}

// factorise hands LAPACK one diagonal block at a time. Its own blocks are too thin for the threads.
func factorise(a matrix.F64) bool {
	const block = 192
	for top := 0; top < a.Rows; top += block {
		next := min(top+block, a.Rows)
		corner, beside := a.Block(top, next, top, next), a.Block(top, next, next, a.Rows)
		if !lapack.Dpotrf(blas.Upper, corner.Rows, corner.Data, corner.Stride) {
			return false
		}
		SolveLower(Transposed(corner), beside)
		AddGram(a.Block(next, a.Rows, next, a.Rows), -1, Plain(beside))
	}
	return true
}

// Solve returns (UᵀU)⁻¹·b.
func (c *Cholesky) Solve(b matrix.F64) matrix.F64 {
	x := b.Clone()
	SolveLower(Transposed(c.U), x)
	SolveUpper(Plain(c.U), x)
	return x
}

// SolveRidge returns (a + ridge·I)⁻¹·b.
func SolveRidge(a matrix.F64, ridge float64, b matrix.F64) (matrix.F64, error) {
	var c Cholesky
	if err := c.Factorize(a, ridge); err != nil {
		return matrix.F64{}, err
	}
	return c.Solve(b), nil
}

// NewSquare returns a zero matrix for factorising. Its rows are padded: at a
// stride of a power of two, a column's elements all compete for one cache set.
func NewSquare(n int) matrix.F64 {
	return matrix.New[float64](n, (n+7)/8*8|8).Block(0, n, 0, n)
}

// Trace returns the sum of the diagonal.
func Trace(a matrix.F64) float64 {
	sum := 0.0
	for i := range a.Rows {
		sum += a.At(i, i)
	}
	return sum
}
