package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"

	"gzsl/core/matrix"
	"gzsl/core/testkit"
)

// random returns a view into a wider matrix, so that strides and edges are tested too.
func random[T matrix.Float](rng *rand.Rand, rows, cols int) matrix.Dense[T] {
	m := matrix.New[T](rows, cols+3)
	for i := range m.Data {
		m.Data[i] = T(rng.NormFloat64())
	}
	return m.Block(0, rows, 0, cols)
}

func randomOperand[T matrix.Float](rng *rand.Rand, rows, cols int, transposed bool) Operand[T] {
	if transposed {
		return Transposed(random[T](rng, cols, rows))
	}
	return Plain(random[T](rng, rows, cols))
}

func plainLoops[T matrix.Float](c matrix.Dense[T], alpha T, a, b Operand[T], upper bool) matrix.Dense[T] {
	want := c
	want.Data = slices.Clone(c.Data)
	_, depth := a.shape()
	for i := range c.Rows {
		for j := range c.Cols {
			sum := 0.0
			for k := range depth {
				sum += float64(a.at(i, k)) * float64(b.at(k, j))
			}
			if !upper || j >= i {
				want.Set(i, j, c.At(i, j)+alpha*T(sum))
			}
		}
	}
	return want
}

func testProducts[T matrix.Float](t *testing.T, tolerance float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	shapes := [][3]int{{1, 1, 1}, {0, 3, 2}, {3, 2, 0}, {1, 67, 300}, {67, 1, 300}, {4, 32, 256}, {5, 33, 257}, {49, 401, 19}, {211, 97, 515}}
	for range 25 {
		shapes = append(shapes, [3]int{1 + rng.IntN(70), 1 + rng.IntN(70), 1 + rng.IntN(70)})
	}
	for _, s := range shapes {
		for form := range 4 {
			what := fmt.Sprintf("shape %v, form %d", s, form)
			a, b := randomOperand[T](rng, s[0], s[2], form&1 != 0), randomOperand[T](rng, s[2], s[1], form&2 != 0)
			c, alpha := random[T](rng, s[0], s[1]), []T{1, -0.5}[rng.IntN(2)]
			want := plainLoops(c, alpha, a, b, false)
			AddProduct(c, alpha, a, b)
			testkit.Near(t, what, c.Data, want.Data, tolerance)
			if form&1 == 0 {
				c = random[T](rng, s[1], s[1])
				want = plainLoops(c, alpha, b.flip(), b, true)
				AddGram(c, alpha, b)
				testkit.Near(t, "Gram matrix, "+what, c.Data, want.Data, 4*tolerance)
			}
		}
	}
}

func TestProductsMatchPlainLoops(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testProducts[float32](t, 3e-4) })
	t.Run("float64", func(t *testing.T) { testProducts[float64](t, 1e-12) })
}

func TestThreadsChangeNoBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	a, b := random[float32](rng, 301, 530), random[float32](rng, 530, 410)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := Mul(a, b)
	for _, threads := range []int{2, 3, 16} {
		runtime.GOMAXPROCS(threads)
		testkit.Near(t, fmt.Sprint(threads, " threads"), Mul(a, b).Data, want.Data, 0)
	}
}

func TestVectorKernelsMatchPlainLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	for n := range 140 {
		m := random[float32](rng, 3, n)
		x, y, z := m.Row(0), m.Row(1), m.Row(2)
		got, want, dot := matrix.New[float32](5, n), matrix.New[float32](5, n), float32(0)
		for i := range n {
			dot += x[i] * y[i]
			for row, v := range []float32{y[i] + 2*x[i], 2 * x[i], (x[i] - y[i]) * z[i], y[i] + x[i]*x[i], x[i] / float32(math.Sqrt(math.Abs(float64(x[i]))))} {
				got.Set(row, i, y[i])
				want.Set(row, i, v)
			}
		}
		Axpy(2, x, got.Row(0))
		Scale(2, x, got.Row(1))
		Affine(x, y, z, got.Row(2))
		AddSquares(x, got.Row(3))
		SignedRoots(x, got.Row(4))
		testkit.Near(t, fmt.Sprint("length ", n), append(got.Data, Dot(x, y)), append(want.Data, dot), 1e-4)
	}
}

func TestUnitSurvivesExtremeScales(t *testing.T) {
	for _, scale := range []float32{1e-25, 1, 1e25} {
		x := []float32{3 * scale, 4 * scale}
		Unit(x, x)
		testkit.Near(t, fmt.Sprint("scale ", scale), x, []float32{0.6, 0.8}, 1e-6)
	}
	zero := []float32{0, 0}
	Unit(zero, zero)
	testkit.Near(t, "zero", zero, []float32{0, 0}, 0)
}

// Other packages in a program get our BLAS too, so every form must agree with gonum's.
func TestBLASMatchesGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 1))
	const n, ld = 77, 80
	a, b, c := random[float64](rng, n, n), random[float64](rng, n, n), random[float64](rng, n, n)
	for i := range n {
		a.Set(i, i, 20)
	}
	for form := range 12 {
		ul := []blas.Uplo{blas.Upper, blas.Lower}[form%2]
		tr := []blas.Transpose{blas.NoTrans, blas.Trans}[form/2%2]
		beta := []float64{1, 0, 0.5}[form/4]
		for name, call := range map[string]func(f blas.Float64, c []float64){
			"Dgemm": func(f blas.Float64, c []float64) {
				f.Dgemm(tr, blas.Trans, n, 50, 41, 2, a.Data, ld, b.Data, ld, beta, c, ld)
			},
			"Dsyrk": func(f blas.Float64, c []float64) { f.Dsyrk(ul, tr, n, 41, -1, a.Data, ld, beta, c, ld) },
			"Dtrsm": func(f blas.Float64, c []float64) {
				f.Dtrsm(blas.Left, ul, tr, blas.NonUnit, n, 41, 1, a.Data, ld, c, ld)
			},
		} {
			got, want := slices.Clone(c.Data), slices.Clone(c.Data)
			call(blas64.Implementation(), got)
			call(gonum.Implementation{}, want)
			testkit.Near(t, fmt.Sprint(name, " form ", form), got, want, 1e-11)
		}
	}
}

func TestSolversLeaveNoResidual(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 1))
	const ridge = 0.5
	for _, n := range []int{1, 2, 16, 17, 18, 33, 80, 81, 301} {
		x, b := random[float64](rng, n/2+1, n), random[float64](rng, n, 5).Clone()
		gram := TMul(x, x)
		solution := testkit.Must(SolveRidge(gram, ridge, b))
		product := Mul(gram, solution)
		Axpy(ridge, solution.Data, product.Data)
		testkit.Near(t, fmt.Sprint("Cholesky of order ", n), product.Data, b.Data, 1e-9)
		var rough Cholesky[float32]
		testkit.Check(t, rough.Factorize(gram, ridge))
		testkit.Near(t, fmt.Sprint("in float32, of order ", n), rough.Solve(matrix.Convert[float32](b)).Data, solution.Data, 1e-3)

		reduced, err := ReduceToBand(t.Context(), gram.Clone())
		testkit.Check(t, err)
		rows := random[float64](rng, 19, n).Clone()
		ridges, want := make([]float64, rows.Rows), matrix.New[float64](rows.Rows, n)
		for i := range ridges {
			ridges[i] = float64(1 + i%3)
			copy(want.Row(i), testkit.Must(SolveRidge(gram, ridges[i], matrix.Of(n, 1, rows.Row(i)))).Data)
		}
		reduced.Rotate(rows)
		reduced.Solve(ridges, rows)
		got := matrix.Convert[float32](rows)
		reduced.RotateBack(got)
		testkit.Near(t, fmt.Sprint("the band of order ", n), got.Data, want.Data, 1e-5)
	}
}

func TestRoundedSingularGramStillFactorises(t *testing.T) {
	x := random[float32](rand.New(rand.NewPCG(6, 1)), 10, 120)
	Scale(1000, x.Data, x.Data)
	gram := matrix.Convert[float64](TMul(x, x))
	var c Cholesky[float64]
	if err := c.Factorize(gram, 1e-3); err != nil {
		t.Fatal(err)
	}
	testkit.Near(t, "UᵀU", TMul(c.U, c.U).Data, gram.Data, 1e-4*gram.At(0, 0))
}

func TestSpectrumRebuildsTheMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 1))
	for _, shape := range [][2]int{{5, 40}, {40, 5}, {1, 1}} {
		a := random[float64](rng, shape[0], shape[1])
		values, vectors, err := Spectrum(a)
		if err != nil || len(values) != min(shape[0], shape[1]) {
			t.Fatalf("%v: %d values, error %v", shape, len(values), err)
		}
		for i, value := range values {
			Scale(math.Sqrt(value), vectors.Row(i), vectors.Row(i))
		}
		testkit.Near(t, fmt.Sprint(shape), TMul(vectors, vectors).Data, TMul(a, a).Data, 1e-10)
	}
}
