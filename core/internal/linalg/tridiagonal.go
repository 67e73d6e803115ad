package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// Tridiagonal is a symmetric matrix in the form Q·T·Qᵀ, with Q orthogonal and T
// tridiagonal. In Q's basis, a system with any ridge is solved in linear time.
type Tridiagonal struct {
	diagonal, beside []float64
	reflectors       []blockReflector // Q is their product, in this order
}

// blockReflector is I − Vᵀ·W on the leading coordinates.
type blockReflector struct{ v, w matrix.F64 }

// Tridiagonalize reduces the matrix whose upper triangle is in a, which it destroys.
func Tridiagonalize(ctx context.Context, a matrix.F64) (*Tridiagonal, error) {
	const panel = 32
	n := a.Rows
	if trace := Trace(a); math.IsNaN(trace) || math.IsInf(trace, 0) {
		return nil, ErrRange
	}
	t := &Tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)}
	tau, work := make([]float64, n), make([]float64, n*panel)
	// This is LAPACK's Dsytrd, taken a panel at a time so that it can be cancelled.
	for end := n; end > 1; end -= panel {
		if err := progress.Report(ctx, n*n-end*end, n*n); err != nil {
			return nil, err
		}
		start := max(end-panel, 1)
		lapack.Dlatrd(blas.Upper, end, end-start, a.Data, a.Stride, t.beside, tau, work, panel)
		blas64.Implementation().Dsyr2k(blas.Upper, blas.NoTrans, start, end-start, -1, a.Data[start:], a.Stride, work, panel, 1, a.Data, a.Stride)
		t.reflectors = append(t.reflectors, gatherReflectors(a, tau, start, end))
	}
	for i := range n {
		t.diagonal[i] = a.At(i, i)
	}
	return t, nil
}

// gatherReflectors multiplies out the reflectors that LAPACK left above the
// diagonal in columns end-1 down to start.
func gatherReflectors(a matrix.F64, tau []float64, start, end int) blockReflector {
	v := a.Block(0, end-1, start, end).Transpose()
	for i := range v.Rows {
		clear(v.Row(i)[start+i:])
	}
	overlap, mix := MulT(v, v), matrix.New[float64](v.Rows, v.Rows)
	for i := range v.Rows {
		mix.Set(i, i, tau[start+i-1])
		for j := range i {
			Axpy(-tau[start+i-1]*overlap.At(i, j), mix.Row(j), mix.Row(i))
		}
	}
	return blockReflector{v: v, w: Mul(mix, v)}
}

// Rotate takes each row of x into Q's basis, in place.
func (t *Tridiagonal) Rotate(x matrix.F64) {
	for _, r := range t.reflectors {
		reflect(x, r.v, r.w)
	}
}

// RotateBack undoes Rotate.
func (t *Tridiagonal) RotateBack(x matrix.F64) {
	for i := len(t.reflectors) - 1; i >= 0; i-- {
		reflect(x, t.reflectors[i].w, t.reflectors[i].v)
	}
}

func reflect(x, first, second matrix.F64) {
	lead := x.Block(0, x.Rows, 0, first.Cols)
	AddProduct(lead, -1, Plain(MulT(lead, first)), Plain(second))
}

// Solve overwrites x with (T + ridge·I)⁻¹·x, for a positive semi-definite T and
// a positive ridge. The ridge is raised where it drowns in T's rounding.
func (t *Tridiagonal) Solve(ridge float64, x []float64) {
	n := len(x)
	pivots, below := make([]float64, n), make([]float64, n)
	for ; ; ridge = max(4*ridge, 1e-300) {
		for i, d := range t.diagonal {
			pivots[i] = d + ridge
		}
		copy(below, t.beside)
		if lapack.Dpttrf(n, pivots, below) {
			break
		}
	}
	lapack.Dpttrs(n, 1, pivots, below, x, 1)
}
