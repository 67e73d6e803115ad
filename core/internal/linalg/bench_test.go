package linalg

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"gzsl/core/matrix"
)

func reportRate(b *testing.B, operations int) {
	b.ReportMetric(float64(operations)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

func benchmarkProduct[T matrix.Float](b *testing.B, multiply func(c, x, y matrix.Dense[T])) {
	const n, depth = 960, 1024
	rng := rand.New(rand.NewPCG(1, 1))
	x, y, c := random[T](rng, n, depth).Clone(), random[T](rng, depth, n).Clone(), matrix.New[T](n, n)
	for b.Loop() {
		clear(c.Data)
		multiply(c, x, y)
	}
	reportRate(b, 2*n*n*depth)
}

func BenchmarkProduct(b *testing.B) {
	b.Run("float32", func(b *testing.B) {
		benchmarkProduct(b, func(c, x, y matrix.F32) { AddProduct(c, 1, Plain(x), Plain(y)) })
	})
	b.Run("float64", func(b *testing.B) {
		benchmarkProduct(b, func(c, x, y matrix.F64) { AddProduct(c, 1, Plain(x), Plain(y)) })
	})
	b.Run("gonum-float32", func(b *testing.B) {
		benchmarkProduct(b, func(c, x, y matrix.F32) {
			gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, c.Rows, c.Cols, x.Cols, 1, x.Data, x.Stride, y.Data, y.Stride, 1, c.Data, c.Stride)
		})
	})
}

func BenchmarkOrder2048(b *testing.B) {
	const n = 2048
	x := random[float32](rand.New(rand.NewPCG(1, 1)), n, n).Clone()
	gram := matrix.Convert[float64](TMul(x, x))
	b.Run("gram", func(b *testing.B) {
		c := matrix.New[float32](n, n)
		for b.Loop() {
			AddGram(c, 1, Plain(x))
		}
		reportRate(b, n*n*n)
	})
	b.Run("solve", func(b *testing.B) {
		c, l := x.Clone(), matrix.Convert[float32](gram)
		for b.Loop() {
			c.CopyFrom(x)
			SolveLower(Plain(l), c)
		}
		reportRate(b, n*n*n)
	})
	b.Run("cholesky", func(b *testing.B) {
		var c Cholesky[float64]
		for b.Loop() {
			if err := c.Factorize(gram, 1); err != nil {
				b.Fatal(err)
			}
		}
		reportRate(b, n*n*n/3)
	})
	b.Run("band", func(b *testing.B) {
		a := NewSquare[float64](n)
		for b.Loop() {
			a.CopyFrom(gram)
			if _, err := ReduceToBand(b.Context(), a); err != nil {
				b.Fatal(err)
			}
		}
		reportRate(b, 4*n*n*n/3)
	})
}
