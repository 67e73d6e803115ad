package nn

import (
	"math"
	"math/rand/v2"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// weightless is a layer that works in place and remembers its output. So two may
// not follow each other, except dropout after a ReLU, which needs only the signs.
type weightless[T matrix.Float] struct{ y matrix.Dense[T] }

func (weightless[T]) Params() []*Param[T] { return nil }

// ReLU is max(x, Slope·x): plain with no slope, leaky with one.
type ReLU[T matrix.Float] struct {
	weightless[T]
	Slope T
}

// Forward works in place.
func (r *ReLU[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	r.y = x
	return r.Backward(x, Input)
}

// Backward works in place.
func (r *ReLU[T]) Backward(dy matrix.Dense[T], _ Want) matrix.Dense[T] {
	for i := range dy.Rows {
		linalg.Gate(r.y.Row(i), r.Slope, dy.Row(i), dy.Row(i))
	}
	return dy
}

// Sigmoid is 1/(1 + e⁻ˣ).
type Sigmoid[T matrix.Float] struct{ weightless[T] }

// Forward works in place.
func (s *Sigmoid[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	for i := range x.Rows {
		for j, row := 0, x.Row(i); j < len(row); j++ {
			row[j] = T(1 / (1 + math.Exp(-float64(row[j]))))
		}
	}
	s.y = x
	return x
}

// Backward works in place.
func (s *Sigmoid[T]) Backward(dy matrix.Dense[T], _ Want) matrix.Dense[T] {
	for i := range dy.Rows {
		row := dy.Row(i)
		for j, y := range s.y.Row(i) {
			row[j] *= y * (1 - y)
		}
	}
	return dy
}

// Unit scales each row to length 1.
type Unit[T matrix.Float] struct {
	weightless[T]
	gains Buffer[T]
}

// Forward works in place.
func (u *Unit[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	gains := u.gains.Get(1, x.Rows).Data
	for i := range x.Rows {
		gains[i] = T(1 / max(linalg.Length(x.Row(i)), 1e-12))
		linalg.Scale(gains[i], x.Row(i), x.Row(i))
	}
	u.y = x
	return x
}

// Backward works in place.
func (u *Unit[T]) Backward(dy matrix.Dense[T], _ Want) matrix.Dense[T] {
	for i, gain := range u.gains.Get(1, dy.Rows).Data {
		linalg.Axpy(-linalg.Dot(u.y.Row(i), dy.Row(i)), u.y.Row(i), dy.Row(i))
		linalg.Scale(gain, dy.Row(i), dy.Row(i))
	}
	return dy
}

// Dropout zeroes half of the values and doubles the rest. It belongs only in a network being trained.
type Dropout[T matrix.Float] struct {
	weightless[T]
	Rng  *rand.Rand
	kept []uint64 // a bit for each value
}

// Forward draws a new mask, and works in place. The rows of x must be contiguous.
func (d *Dropout[T]) Forward(x matrix.Dense[T]) matrix.Dense[T] {
	d.kept = d.kept[:0]
	for range (x.Rows*x.Cols + 63) / 64 {
		d.kept = append(d.kept, d.Rng.Uint64())
	}
	return d.Backward(x, Input)
}

// Backward works in place.
func (d *Dropout[T]) Backward(dy matrix.Dense[T], _ Want) matrix.Dense[T] {
	gains, values := [2]T{0, 2}, dy.Data[:dy.Rows*dy.Cols]
	for word, bits := range d.kept {
		some := values[64*word : min(64*word+64, len(values))]
		for i := range some {
			some[i] *= gains[bits&1]
			bits >>= 1
		}
	}
	return dy
}
