//go:build goexperiment.simd && !wasm

package linalg

import (
	"simd"
	"unsafe"
)

// tile32 is the micro-kernel. It adds to a tile of c, four rows by two vectors,
// the product of four rows of a and a packed panel b. Strides are in bytes.
// Larger tiles make the compiler spill its accumulators, and run slower.
func tile32(depth int, a unsafe.Pointer, aStride int, b, c unsafe.Pointer, cStride int) {
	var c00, c01, c10, c11, c20, c21, c30, c31 simd.Float32s
	lanes := c00.Len()
	a0 := unsafe.Slice((*float32)(a), depth)
	a1 := unsafe.Slice((*float32)(unsafe.Add(a, aStride)), depth)
	a2 := unsafe.Slice((*float32)(unsafe.Add(a, 2*aStride)), depth)
	a3 := unsafe.Slice((*float32)(unsafe.Add(a, 3*aStride)), depth)
	step := 2 * lanes * int(unsafe.Sizeof(a0[0]))
	for p := range a0 {
		panel := (*[2 * maxLanes]float32)(unsafe.Add(b, p*step))
		b0, b1 := simd.LoadFloat32s(panel[:]), simd.LoadFloat32s(panel[lanes:])
		x := simd.BroadcastFloat32s(a0[p])
		c00, c01 = x.MulAdd(b0, c00), x.MulAdd(b1, c01)
		x = simd.BroadcastFloat32s(a1[p])
		c10, c11 = x.MulAdd(b0, c10), x.MulAdd(b1, c11)
		x = simd.BroadcastFloat32s(a2[p])
		c20, c21 = x.MulAdd(b0, c20), x.MulAdd(b1, c21)
		x = simd.BroadcastFloat32s(a3[p])
		c30, c31 = x.MulAdd(b0, c30), x.MulAdd(b1, c31)
	}
	addPair32(c, c00, c01)
	addPair32(unsafe.Add(c, cStride), c10, c11)
	addPair32(unsafe.Add(c, 2*cStride), c20, c21)
	addPair32(unsafe.Add(c, 3*cStride), c30, c31)
	leaveVectors()
}

func addPair32(c unsafe.Pointer, left, right simd.Float32s) {
	row := unsafe.Slice((*float32)(c), 2*left.Len())
	simd.LoadFloat32s(row).Add(left).Store(row)
	simd.LoadFloat32s(row[left.Len():]).Add(right).Store(row[left.Len():])
}
