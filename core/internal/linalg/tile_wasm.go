//go:build goexperiment.simd

package linalg

import "unsafe"

// The shape of the micro-kernel's tile.
const (
	tileRows    = 3
	tileVectors = 3
)

func chooseTiles() tiles { return tiles{tile32, tile64, vectorBytes()} }

// The micro-kernel is assembly here: the compiler turns a Go loop into a jump
// table, which halves its speed. It is a [microKernel].

//go:noescape
func tile32(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)

//go:noescape
func tile64(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)
