//go:build goexperiment.simd

package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"

	"gzsl/core/matrix"
)

func init() { blas64.Use(fastBLAS{}) }

// fastBLAS puts our kernels under gonum's LAPACK. It covers the forms that the
// factorisations spend their time in, and leaves the rest to gonum.
type fastBLAS struct{ gonum.Implementation }

// Below this many multiplications, packing costs more than it saves.
const packedWork = 1 << 12

// view checks that data holds the matrix, as the kernels do not.
func view(rows, cols int, data []float64, stride int) matrix.F64 {
	if stride < cols || len(data) < (rows-1)*stride+cols {
		panic("blas: insufficient length of matrix")
	}
	return matrix.F64{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// operand reads BLAS arguments as a rows by cols operand.
func operand(t blas.Transpose, rows, cols int, data []float64, stride int) Operand[float64] {
	if t == blas.NoTrans {
		return Plain(view(rows, cols, data, stride))
	}
	return Transposed(view(cols, rows, data, stride))
}

// rescale applies BLAS's beta, for which zero means that the old values are never read.
func rescale(m matrix.F64, beta float64) matrix.F64 {
	for i := 0; i < m.Rows && beta != 1; i++ {
		if beta == 0 {
			clear(m.Row(i))
		} else {
			Scale(beta, m.Row(i), m.Row(i))
		}
	}
	return m
}

func (f fastBLAS) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m*n*k < packedWork || alpha == 0 {
		f.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	AddProduct(rescale(view(m, n, c, ldc), beta), alpha, operand(tA, m, k, a, lda), operand(tB, k, n, b, ldb))
}

func (f fastBLAS) Dsyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if ul != blas.Upper || beta != 1 || n*n*k < packedWork {
		f.Implementation.Dsyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
		return
	}
	AddGram(view(n, n, c, ldc), alpha, operand(tA, n, k, a, lda).flip())
}

func (f fastBLAS) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if s != blas.Left || d != blas.NonUnit || alpha != 1 || m*m*n < packedWork {
		f.Implementation.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	triangle, rhs := operand(tA, m, m, a, lda), view(m, n, b, ldb)
	if (ul == blas.Lower) == (tA == blas.NoTrans) {
		SolveLower(triangle, rhs)
	} else {
		SolveUpper(triangle, rhs)
	}
}
