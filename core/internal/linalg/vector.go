package linalg

import (
	"math"
	"unsafe"

	"gzsl/core/matrix"
)

// single reports whether T is float32. The compiler folds it, so that generic
// code reaches the kernel of its width at no cost.
func single[T matrix.Float]() bool { return unsafe.Sizeof(T(0)) == 4 }

func as32[T matrix.Float](x []T) []float32 { return *(*[]float32)(unsafe.Pointer(&x)) }
func as64[T matrix.Float](x []T) []float64 { return *(*[]float64)(unsafe.Pointer(&x)) }

// Dot returns x·y.
func Dot[T matrix.Float](x, y []T) T {
	if single[T]() {
		return T(dot32(as32(x), as32(y)))
	}
	return T(dot64(as64(x), as64(y)))
}

// Axpy computes y += alpha·x.
func Axpy[T matrix.Float](alpha T, x, y []T) {
	if single[T]() {
		axpy32(float32(alpha), as32(x), as32(y))
	} else {
		axpy64(float64(alpha), as64(x), as64(y))
	}
}

// Scale computes y = alpha·x. The two may be the same slice.
func Scale[T matrix.Float](alpha T, x, y []T) {
	if single[T]() {
		scale32(float32(alpha), as32(x), as32(y))
	} else {
		scale64(float64(alpha), as64(x), as64(y))
	}
}

// Affine computes y = (x − shift)·gain, element by element. x and y may be the same slice.
func Affine[T matrix.Float](x, shift, gain, y []T) {
	if single[T]() {
		affine32(as32(x), as32(shift), as32(gain), as32(y))
	} else {
		affine64(as64(x), as64(shift), as64(gain), as64(y))
	}
}

// SignedRoots computes y = ±√|x|, with x's sign. The two may be the same slice.
func SignedRoots[T matrix.Float](x, y []T) {
	if single[T]() {
		signedRoots32(as32(x), as32(y))
	} else {
		signedRoots64(as64(x), as64(y))
	}
}

func signedRoots[T matrix.Float](x, y []T) {
	for i, v := range x {
		if y[i] = T(math.Sqrt(math.Abs(float64(v)))); v < 0 {
			y[i] = -y[i]
		}
	}
}

// AddSquares computes y += x², element by element.
func AddSquares[T matrix.Float](x, y []T) {
	if single[T]() {
		addSquares32(as32(x), as32(y))
	} else {
		addSquares64(as64(x), as64(y))
	}
}

// Length returns the Euclidean length of x, even where its square leaves the range of T.
func Length[T matrix.Float](x []T) float64 {
	if square := float64(Dot(x, x)); square > 1e-24 && square < 1e36 {
		return math.Sqrt(square)
	}
	length := 0.0
	for _, v := range x {
		length = math.Hypot(length, float64(v))
	}
	return length
}

// Reciprocal returns 1/length, or 0 where a vector is too short to have a direction.
func Reciprocal[T matrix.Float](length float64) T {
	if r := T(1 / length); !math.IsInf(float64(r), 0) {
		return r
	}
	return 0
}

// Unit sets y to x scaled to length 1. A zero vector stays zero.
func Unit[T matrix.Float](x, y []T) { Scale(Reciprocal[T](Length(x)), x, y) }

// UnitRows scales each row of m to length 1, in place, and returns m.
func UnitRows[T matrix.Float](m matrix.Dense[T]) matrix.Dense[T] {
	for i := range m.Rows {
		Unit(m.Row(i), m.Row(i))
	}
	return m
}

// FirstNonFinite finds the first NaN or infinity, row by row.
func FirstNonFinite[T matrix.Float](m matrix.Dense[T]) (row, col int, found bool) {
	zeros := make([]T, m.Cols)
	for i := range m.Rows {
		if Dot(m.Row(i), zeros) == 0 { // only a finite number times zero is zero
			continue
		}
		for j, v := range m.Row(i) {
			if !(math.Abs(float64(v)) <= math.MaxFloat64) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// UnitRowsIn scales each row z to length 1, where its squared length is z·metric·z. A zero row stays zero.
func UnitRowsIn[T matrix.Float](rows, metric matrix.Dense[T]) {
	images := Mul(rows, metric)
	for i := range rows.Rows {
		length := math.Sqrt(max(0, float64(Dot(rows.Row(i), images.Row(i)))))
		Scale(Reciprocal[T](length), rows.Row(i), rows.Row(i))
	}
}

// CentreColumns takes the mean row off every row, and returns it.
func CentreColumns[T matrix.Float](m matrix.Dense[T]) []T {
	mean := make([]T, m.Cols)
	for i := range m.Rows {
		Axpy(1/T(m.Rows), m.Row(i), mean)
	}
	for i := range m.Rows {
		Axpy(-1, mean, m.Row(i))
	}
	return mean
}
