//go:build !goexperiment.simd

package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"gzsl/core/matrix"
)

// Kernels names the code path in use.
func Kernels() string { return "gonum (build with GOEXPERIMENT=simd for full speed)" }

var reference gonum.Implementation

func (o Operand[T]) flag() blas.Transpose {
	if o.transposed {
		return blas.Trans
	}
	return blas.NoTrans
}

func addProduct[T matrix.Float](c matrix.Dense[T], alpha T, a, b Operand[T], _ int) {
	_, depth := a.shape()
	x, y := a.stored, b.stored
	if single[T]() {
		reference.Sgemm(a.flag(), b.flag(), c.Rows, c.Cols, depth, float32(alpha), as32(x.Data), x.Stride, as32(y.Data), y.Stride, 1, as32(c.Data), c.Stride)
	} else {
		reference.Dgemm(a.flag(), b.flag(), c.Rows, c.Cols, depth, float64(alpha), as64(x.Data), x.Stride, as64(y.Data), y.Stride, 1, as64(c.Data), c.Stride)
	}
}

func addGram[T matrix.Float](c matrix.Dense[T], alpha T, a Operand[T]) {
	depth, _ := a.shape()
	if x := a.stored; single[T]() {
		reference.Ssyrk(blas.Upper, a.flip().flag(), c.Rows, depth, float32(alpha), as32(x.Data), x.Stride, 1, as32(c.Data), c.Stride)
	} else {
		reference.Dsyrk(blas.Upper, a.flip().flag(), c.Rows, depth, float64(alpha), as64(x.Data), x.Stride, 1, as64(c.Data), c.Stride)
	}
}

func dot32(x, y []float32) float32 { return reference.Sdot(len(x), x, 1, y, 1) }
func dot64(x, y []float64) float64 { return reference.Ddot(len(x), x, 1, y, 1) }

func axpy32(alpha float32, x, y []float32) { reference.Saxpy(len(x), alpha, x, 1, y, 1) }
func axpy64(alpha float64, x, y []float64) { reference.Daxpy(len(x), alpha, x, 1, y, 1) }

var (
	scale32, scale64             = scale[float32], scale[float64]
	affine32, affine64           = affine[float32], affine[float64]
	addSquares32, addSquares64   = addSquares[float32], addSquares[float64]
	signedRoots32, signedRoots64 = signedRoots[float32], signedRoots[float64]
	gate32, gate64               = gate[float32], gate[float64]
	adam32, adam64               = adam[float32], adam[float64]
)

func scale[T matrix.Float](alpha T, x, y []T) {
	for i, v := range x {
		y[i] = alpha * v
	}
}

func affine[T matrix.Float](x, shift, gain, y []T) {
	for i, v := range x {
		y[i] = (v - shift[i]) * gain[i]
	}
}

func addSquares[T matrix.Float](x, y []T) {
	for i, v := range x {
		y[i] += v * v
	}
}

func addLanes(x, gains, y []float64) {
	for i, v := range x {
		y[i] += v * gains[i%len(gains)]
	}
}
