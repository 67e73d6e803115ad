//go:build goexperiment.simd

package linalg

import "simd"

// addLanes computes y[i] += x[i]·gains[i mod len(gains)], where gains is a whole number of pairs of vectors.
func addLanes(x, gains, y []float64) {
	n := simd.Float64s{}.Len()
	for lane := 0; lane < len(gains); lane += 2 * n {
		left, right := simd.LoadFloat64s(gains[lane:]), simd.LoadFloat64s(gains[lane+n:])
		for i := lane; i < len(x); i += len(gains) {
			from, to := x[i:i+2*n], y[i:i+2*n]
			simd.LoadFloat64s(from).MulAdd(left, simd.LoadFloat64s(to)).Store(to)
			simd.LoadFloat64s(from[n:]).MulAdd(right, simd.LoadFloat64s(to[n:])).Store(to[n:])
		}
	}
	leaveVectors()
}
