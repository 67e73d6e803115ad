//go:build goexperiment.simd

package linalg

import (
	"simd"
	"simd/archsimd"
	"unsafe"
)

// chooseTiles prefers assembly, which is twice as fast here: the compiler
// broadcasts through a register, and copies every accumulator at every step.
func chooseTiles() tiles {
	switch {
	case simd.Emulated() || !archsimd.X86.AVX2() || !archsimd.X86.FMA():
		return tiles{tile32, tile64, vectorBytes()}
	case simd.VectorBitSize() == 512:
		return tiles{tile32In512, tile64In512, 64}
	}
	return tiles{tile32In256, tile64In256, 32}
}

//go:noescape
func tile32In256(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)

//go:noescape
func tile64In256(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)

//go:noescape
func tile32In512(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)

//go:noescape
func tile64In512(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)
