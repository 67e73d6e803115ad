package linalg

import (
	"errors"
	"math"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"

	"gzsl/core/matrix"
)

const cacheLine = 64 // bytes

var lapack gonum.Implementation

// ErrRange reports numbers that overflowed on their way to a factorisation.
var ErrRange = errors.New("the numbers are too large to compute with")

// Cholesky is the factor U of a positive definite matrix UᵀU.
// The zero value is ready for Factorize, which reuses its memory.
// In float32 it suits only a matrix whose ridge is far above that type's rounding.
type Cholesky[T matrix.Float] struct{ U matrix.Dense[T] }

// Factorize factorises a + ridge·I, reading the upper triangle of a positive
// semi-definite a. Where rounding has left a with eigenvalues below −ridge, the
// ridge is raised to the level of that rounding, under which it means nothing.
func (c *Cholesky[T]) Factorize(a matrix.F64, ridge float64) error {
	n := a.Rows
	if c.U.Rows != n {
		c.U = NewSquare[T](n)
	}
	for lift := 0.0; lift < 1; lift = max(10*lift, 1e-8) {
		Ranges(n, 256, func(from, to int) {
			for i := from; i < to; i++ {
				narrow(a.Row(i)[i:], c.U.Row(i)[i:])
				c.U.Set(i, i, T(a.At(i, i)*(1+lift)+ridge))
			}
		})
		if factorise(c.U) && !math.IsInf(Trace(c.U), 0) {
			return nil
		}
	}
	return ErrRange
}

func narrow[T matrix.Float](x []float64, y []T) {
	if !single[T]() {
		copy(as64(y), x)
		return
	}
	for i, v := range x {
		y[i] = T(v)
	}
}

// factorise hands LAPACK one diagonal block at a time. Its own blocks are too thin for the threads.
func factorise[T matrix.Float](a matrix.Dense[T]) bool {
	const block = 192
	for top := 0; top < a.Rows; top += block {
		next := min(top+block, a.Rows)
		corner, beside := a.Block(top, next, top, next), a.Block(top, next, next, a.Rows)
		wide := matrix.Convert[float64](corner)
		if !lapack.Dpotrf(blas.Upper, wide.Rows, wide.Data, wide.Stride) {
			return false
		}
		for i := range wide.Rows {
			narrow(wide.Row(i), corner.Row(i))
		}
		SolveLower(Transposed(corner), beside)
		AddGram(a.Block(next, a.Rows, next, a.Rows), -1, Plain(beside))
	}
	return true
}

// Solve returns (UᵀU)⁻¹·b.
func (c *Cholesky[T]) Solve(b matrix.Dense[T]) matrix.Dense[T] {
	x := b.Clone()
	SolveLower(Transposed(c.U), x)
	SolveUpper(Plain(c.U), x)
	return x
}

// SolveRidge returns (a + ridge·I)⁻¹·b.
func SolveRidge(a matrix.F64, ridge float64, b matrix.F64) (matrix.F64, error) {
	var c Cholesky[float64]
	if err := c.Factorize(a, ridge); err != nil {
		return matrix.F64{}, err
	}
	return c.Solve(b), nil
}

// NewSquare returns a zero matrix for factorising. Its rows are padded: at a
// stride of a power of two, a column's elements all compete for one cache set.
func NewSquare[T matrix.Float](n int) matrix.Dense[T] {
	line := cacheLine / int(unsafe.Sizeof(T(0)))
	return matrix.New[T](n, (n+line-1)/line*line|line).Block(0, n, 0, n)
}

// Trace returns the sum of the diagonal.
func Trace[T matrix.Float](a matrix.Dense[T]) float64 {
	sum := 0.0
	for i := range a.Rows {
		sum += float64(a.At(i, i))
	}
	return sum
}
