//go:build goexperiment.simd

package linalg

import (
	"simd"

	"gzsl/core/matrix"
)

// symmetricTimes returns a·x, reading the upper triangle of a once. That read is
// half of a tridiagonalisation's work and most of its time.
func symmetricTimes(a matrix.F64, x []float64) []float64 {
	const threadedOrder = 768
	n := a.Rows
	// The sums are split by the size alone, so that threads cannot change them.
	parts := 1 + 3*min(n/threadedOrder, 1)
	sums := matrix.New[float64](parts, n)
	Parallel(parts, func(part int) {
		y := sums.Row(part)
		for i := 2 * part; i < n; i += 2 * parts {
			top := a.Row(i)
			y[i] += top[i] * x[i]
			if i+1 == n {
				break
			}
			next := a.Row(i + 1)
			s, t := mirrorPair(top[i+2:], next[i+2:], x[i], x[i+1], x[i+2:], y[i+2:])
			y[i] += top[i+1]*x[i+1] + s
			y[i+1] += top[i+1]*x[i] + next[i+1]*x[i+1] + t
		}
	})
	for part := 1; part < parts; part++ {
		Axpy(1, sums.Row(part), sums.Row(0))
	}
	return sums.Row(0)
}

// mirrorPair uses two rows both ways: it returns u·x and v·x, and adds alpha·u + beta·v to y.
func mirrorPair(u, v []float64, alpha, beta float64, x, y []float64) (ux, vx float64) {
	a, b := simd.BroadcastFloat64s(alpha), simd.BroadcastFloat64s(beta)
	var s, t simd.Float64s
	n, i := a.Len(), 0
	for ; i+n <= len(u); i += n {
		p, q, r := simd.LoadFloat64s(u[i:]), simd.LoadFloat64s(v[i:]), simd.LoadFloat64s(x[i:])
		s, t = p.MulAdd(r, s), q.MulAdd(r, t)
		p.MulAdd(a, q.MulAdd(b, simd.LoadFloat64s(y[i:]))).Store(y[i:])
	}
	ux, vx = total64(s), total64(t)
	leaveVectors()
	for ; i < len(u); i++ {
		ux, vx = ux+u[i]*x[i], vx+v[i]*x[i]
		y[i] += alpha*u[i] + beta*v[i]
	}
	return ux, vx
}
