//go:build goexperiment.simd && !wasm

package linalg

// The shape of the micro-kernel's tile.
const (
	tileRows    = 4
	tileVectors = 2
)
