//go:build goexperiment.simd

package linalg

import "simd"

// addLanes computes y[i] += x[i]·gains[i mod len(gains)], where gains is whole vectors long.
func addLanes(x, gains, y []float64) {
	y = y[:len(x)]
	for lane := 0; lane < len(gains); lane += (simd.Float64s{}).Len() {
		gain := simd.LoadFloat64s(gains[lane:])
		for i := lane; i < len(x); i += len(gains) {
			simd.LoadFloat64s(x[i:]).MulAdd(gain, simd.LoadFloat64s(y[i:])).Store(y[i:])
		}
	}
	leaveVectors()
}
