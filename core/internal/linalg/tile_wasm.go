//go:build goexperiment.simd

package linalg

import "unsafe"

// The shape of the micro-kernel's tile.
const (
	tileRows    = 3
	tileVectors = 3
)

// The micro-kernel is assembly here: the compiler turns a Go loop into a jump
// table, which halves its speed. The contract is that of tile32.go.

//go:noescape
func tile32(depth int, a unsafe.Pointer, aStride int, b, c unsafe.Pointer, cStride int)

//go:noescape
func tile64(depth int, a unsafe.Pointer, aStride int, b, c unsafe.Pointer, cStride int)
