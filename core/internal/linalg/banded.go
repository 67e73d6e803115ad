package linalg

import (
	"context"
	"math"
	"slices"

	"gzsl/core/matrix"
	"gzsl/core/progress"
)

const (
	bandwidth = 16
	// So many panels' reflectors are applied as one, which suits the products.
	panelsTogether = 4
	// So many ridges are solved side by side, one in each lane of the vectors.
	ridgeLanes = 16
)

// Banded is a symmetric matrix in the form Q·B·Qᵀ, with Q orthogonal and B a
// narrow band. In Q's basis, a system with any ridge is solved in linear time.
// Stopping at a band, and not at three diagonals, keeps all the work in matrix products.
type Banded struct {
	band       matrix.F64 // row i holds B(i, i) to B(i, i+bandwidth)
	reflectors []blockReflector[float64]
	narrow     []blockReflector[float32]
}

// blockReflector is I − Sᵀ·V on the trailing coordinates.
type blockReflector[T matrix.Float] struct{ s, v matrix.Dense[T] }

// newBlockReflector multiplies out the reflectors I − τ·vᵀv, in the order of v's rows.
func newBlockReflector(v matrix.F64, tau []float64) blockReflector[float64] {
	overlap, mix := MulT(v, v), matrix.New[float64](v.Rows, v.Rows)
	for i := range v.Rows {
		mix.Set(i, i, tau[i])
		for j := range i {
			Axpy(-tau[i]*overlap.At(i, j), mix.Row(j), mix.Row(i))
		}
	}
	return blockReflector[float64]{s: Mul(mix, v), v: v}
}

// ReduceToBand reduces the matrix whose upper triangle is in a, which it destroys.
func ReduceToBand(ctx context.Context, a matrix.F64) (*Banded, error) {
	n := a.Rows
	if trace := Trace(a); math.IsNaN(trace) || math.IsInf(trace, 0) {
		return nil, ErrRange
	}
	mirror(a)
	b := &Banded{band: matrix.New[float64](n, bandwidth+1)}
	for top := 0; top+bandwidth < n; top += panelsTogether * bandwidth {
		v, tau := matrix.New[float64](panelsTogether*bandwidth, n-top-bandwidth), make([]float64, panelsTogether*bandwidth)
		for k := 0; k < v.Rows && k < v.Cols; k += bandwidth {
			if err := progress.Report(ctx, n*n-v.Cols*v.Cols, n*n); err != nil {
				return nil, err
			}
			reducePanel(a.Block(top+k, n, top+k+bandwidth, n), v.Block(k, k+bandwidth, k, v.Cols), tau[k:])
		}
		r := newBlockReflector(v, tau)
		b.reflectors, b.narrow = append(b.reflectors, r), append(b.narrow, blockReflector[float32]{matrix.Convert[float32](r.s), matrix.Convert[float32](r.v)})
	}
	for i := range n {
		copy(b.band.Row(i), a.Row(i)[i:])
	}
	return b, nil
}

// mirror copies the upper triangle into the lower.
func mirror(a matrix.F64) {
	const block = 8
	Ranges(a.Rows, block, func(from, to int) {
		a.Block(to, a.Rows, from, to).CopyTransposed(a.Block(from, to, to, a.Rows))
		for i := from; i < to; i++ {
			for j := from; j < i; j++ {
				a.Set(i, j, a.At(j, i))
			}
		}
	})
}

// reducePanel makes the first rows of part lower triangular, by reflectors that
// it leaves in v and tau, and applies them to both sides of the square below.
func reducePanel(part, v matrix.F64, tau []float64) {
	width, rest := part.Cols, part.Span(bandwidth, part.Rows)
	lapack.Dgelq2(bandwidth, width, part.Data, part.Stride, tau, make([]float64, bandwidth))
	for i := range min(bandwidth, width) {
		copy(v.Row(i)[i:], part.Row(i)[i:])
		v.Set(i, i, 1)
	}
	// rest −= ZᵀV + VᵀZ, where Z = S·rest − ½(S·rest·Sᵀ)V.
	s, stack := newBlockReflector(v, tau).s, matrix.New[float64](3*bandwidth, width)
	z := stack.Span(bandwidth, 2*bandwidth)
	turned, product := s.Transpose(), matrix.New[float64](width, bandwidth)
	eachStair(width, func(from, to int) {
		AddProductHere(product.Span(from, to), 1, Plain(rest.Block(from, to, from, width)), Plain(turned.Span(from, width)))
		AddProductHere(product.Span(from, to), 1, Transposed(rest.Block(0, from, from, to)), Plain(turned.Span(0, from)))
	})
	z.CopyTransposed(product)
	AddProduct(z, -0.5, Plain(MulT(z, s)), Plain(v))
	stack.Span(0, bandwidth).CopyFrom(v)
	stack.Span(2*bandwidth, 3*bandwidth).CopyFrom(v)
	eachStair(width, func(from, to int) {
		AddProductHere(rest.Block(from, to, from, width), -1, Transposed(stack.Block(0, 2*bandwidth, from, to)), Plain(stack.Block(bandwidth, 3*bandwidth, from, width)))
	})
}

// eachStair shares out a symmetric matrix's rows, of which only the columns from each stair's first on are kept current.
// Stairs are counted from the bottom, so that they stay in place as the matrix shrinks from the top.
func eachStair(order int, task func(from, to int)) {
	const height = 144
	stairs := (order + height - 1) / height
	Parallel(stairs, func(i int) {
		to := order - (stairs-1-i)*height
		task(max(0, to-height), to)
	})
}

// Rotate takes each row of x into Q's basis, in place.
func (b *Banded) Rotate(x matrix.F64) {
	for _, r := range b.reflectors {
		reflect(x, r.s, r.v)
	}
}

// RotateBack undoes Rotate. It is the last step, so float32 is enough.
func (b *Banded) RotateBack(x matrix.F32) {
	for _, r := range slices.Backward(b.narrow) {
		reflect(x, r.v, r.s)
	}
}

func reflect[T matrix.Float](x, first, second matrix.Dense[T]) {
	tail := x.Block(0, x.Rows, x.Cols-first.Cols, x.Cols)
	AddProduct(tail, -1, Plain(MulT(tail, first)), Plain(second))
}

// Solve overwrites each row of x with (B + its ridge·I)⁻¹ times it, for a positive
// semi-definite B and positive ridges. A ridge is raised where it drowns in B's rounding.
func (b *Banded) Solve(ridges []float64, x matrix.F64) {
	n := x.Cols
	factors, values := matrix.New[float64](n+bandwidth, (bandwidth+1)*ridgeLanes), matrix.New[float64](n+bandwidth, ridgeLanes)
	for first := 0; first < x.Rows; first += ridgeLanes {
		rows := x.Span(first, min(first+ridgeLanes, x.Rows))
		var lanes [ridgeLanes]float64
		for lane := range lanes {
			lanes[lane] = ridges[first+lane%rows.Rows]
		}
		for !b.factorise(&lanes, factors) {
			continue
		}
		clear(values.Data)
		values.Block(0, n, 0, rows.Rows).CopyTransposed(rows)
		substituteBand(factors, values)
		rows.CopyTransposed(values.Block(0, n, 0, rows.Rows))
	}
}

// factorise leaves, for B + ridge·I = L·D·Lᵀ, each row's 1/D and then its −L.
// Where a lane is not positive definite, it raises that ridge and reports failure.
func (b *Banded) factorise(ridges *[ridgeLanes]float64, factors matrix.F64) bool {
	var failed [ridgeLanes]bool
	for i := range b.band.Rows {
		for d, v := range b.band.Row(i) {
			lanes := (*[ridgeLanes]float64)(factors.Row(i)[d*ridgeLanes:])
			for lane := 0; lane < ridgeLanes; lane += 4 {
				lanes[lane], lanes[lane+1], lanes[lane+2], lanes[lane+3] = v, v, v, v
			}
		}
		Axpy(1, ridges[:], factors.Row(i))
	}
	var gains [ridgeLanes]float64
	var multipliers [bandwidth * ridgeLanes]float64
	for i := range b.band.Rows {
		pivots, beside := factors.Row(i)[:ridgeLanes], factors.Row(i)[ridgeLanes:]
		for lane, pivot := range pivots {
			failed[lane] = failed[lane] || !(pivot > 0)
			pivots[lane], gains[lane] = 1/pivot, -1/pivot
		}
		clear(multipliers[:])
		addLanes(beside, gains[:], multipliers[:])
		for d := range bandwidth {
			addLanes(beside[d*ridgeLanes:], multipliers[d*ridgeLanes:][:ridgeLanes], factors.Row(i+d+1))
		}
		copy(beside, multipliers[:])
	}
	for lane := range failed {
		if failed[lane] {
			ridges[lane] = max(4*ridges[lane], 1e-300)
		}
	}
	return !slices.Contains(failed[:], true)
}

func substituteBand(factors, values matrix.F64) {
	n := factors.Rows - bandwidth
	for i := range n {
		addLanes(factors.Row(i)[ridgeLanes:], values.Row(i), values.Data[(i+1)*ridgeLanes:])
	}
	for i := n - 1; i >= 0; i-- {
		x, row := values.Row(i), factors.Row(i)
		for lane := range x {
			x[lane] *= row[lane]
		}
		for d := 1; d <= bandwidth; d++ {
			addLanes(row[d*ridgeLanes:][:ridgeLanes], values.Row(i+d), x)
		}
	}
}
