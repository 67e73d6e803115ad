//go:build goexperiment.simd && !wasm

package linalg

import (
	"simd"
	"unsafe"
)

// tile32 is the portable [microKernel].
func tile32(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int) {
	var c00, c01, c10, c11, c20, c21, c30, c31, c40, c41, c50, c51 simd.Float32s
	lanes := c00.Len()
	step := 2 * lanes * int(unsafe.Sizeof(float32(0)))
	for p := range depth {
		column, panel := unsafe.Add(a, p*aStep), (*[2 * maxLanes]float32)(unsafe.Add(b, p*step))
		b0, b1 := simd.LoadFloat32s(panel[:]), simd.LoadFloat32s(panel[lanes:])
		x := simd.BroadcastFloat32s(*(*float32)(column))
		c00, c01 = x.MulAdd(b0, c00), x.MulAdd(b1, c01)
		x = simd.BroadcastFloat32s(*(*float32)(unsafe.Add(column, aStride)))
		c10, c11 = x.MulAdd(b0, c10), x.MulAdd(b1, c11)
		x = simd.BroadcastFloat32s(*(*float32)(unsafe.Add(column, 2*aStride)))
		c20, c21 = x.MulAdd(b0, c20), x.MulAdd(b1, c21)
		x = simd.BroadcastFloat32s(*(*float32)(unsafe.Add(column, 3*aStride)))
		c30, c31 = x.MulAdd(b0, c30), x.MulAdd(b1, c31)
		x = simd.BroadcastFloat32s(*(*float32)(unsafe.Add(column, 4*aStride)))
		c40, c41 = x.MulAdd(b0, c40), x.MulAdd(b1, c41)
		x = simd.BroadcastFloat32s(*(*float32)(unsafe.Add(column, 5*aStride)))
		c50, c51 = x.MulAdd(b0, c50), x.MulAdd(b1, c51)
	}
	addPair32(c, c00, c01)
	addPair32(unsafe.Add(c, cStride), c10, c11)
	addPair32(unsafe.Add(c, 2*cStride), c20, c21)
	addPair32(unsafe.Add(c, 3*cStride), c30, c31)
	addPair32(unsafe.Add(c, 4*cStride), c40, c41)
	addPair32(unsafe.Add(c, 5*cStride), c50, c51)
	leaveVectors()
}

func addPair32(c unsafe.Pointer, left, right simd.Float32s) {
	row := unsafe.Slice((*float32)(c), 2*left.Len())
	simd.LoadFloat32s(row).Add(left).Store(row)
	simd.LoadFloat32s(row[left.Len():]).Add(right).Store(row[left.Len():])
}
