//go:build goexperiment.simd && !wasm

package linalg

// The shape of the micro-kernel's tile.
const (
	tileRows    = 6
	tileVectors = 2
)
