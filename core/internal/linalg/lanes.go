//go:build goexperiment.simd

package linalg

import "simd"

// addLanes computes y[i] += x[i]·gains[i mod ridgeLanes], where x is a whole number of ridgeLanes long.
func addLanes(x, gains, y []float64) {
	n, by := simd.Float64s{}.Len(), (*[ridgeLanes]float64)(gains)
	for i := 0; i < len(x); i += ridgeLanes {
		from, to := (*[ridgeLanes]float64)(x[i:]), (*[ridgeLanes]float64)(y[i:])
		// Written out for each width of vector, as an inner loop is slow in wasm.
		simd.LoadFloat64s(from[:]).MulAdd(simd.LoadFloat64s(by[:]), simd.LoadFloat64s(to[:])).Store(to[:])
		simd.LoadFloat64s(from[n:]).MulAdd(simd.LoadFloat64s(by[n:]), simd.LoadFloat64s(to[n:])).Store(to[n:])
		if 2*n < ridgeLanes {
			simd.LoadFloat64s(from[2*n:]).MulAdd(simd.LoadFloat64s(by[2*n:]), simd.LoadFloat64s(to[2*n:])).Store(to[2*n:])
			simd.LoadFloat64s(from[3*n:]).MulAdd(simd.LoadFloat64s(by[3*n:]), simd.LoadFloat64s(to[3*n:])).Store(to[3*n:])
		}
		if 4*n < ridgeLanes {
			simd.LoadFloat64s(from[4*n:]).MulAdd(simd.LoadFloat64s(by[4*n:]), simd.LoadFloat64s(to[4*n:])).Store(to[4*n:])
			simd.LoadFloat64s(from[5*n:]).MulAdd(simd.LoadFloat64s(by[5*n:]), simd.LoadFloat64s(to[5*n:])).Store(to[5*n:])
			simd.LoadFloat64s(from[6*n:]).MulAdd(simd.LoadFloat64s(by[6*n:]), simd.LoadFloat64s(to[6*n:])).Store(to[6*n:])
			simd.LoadFloat64s(from[7*n:]).MulAdd(simd.LoadFloat64s(by[7*n:]), simd.LoadFloat64s(to[7*n:])).Store(to[7*n:])
		}
	}
	leaveVectors()
}
