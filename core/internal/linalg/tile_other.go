//go:build goexperiment.simd && !wasm && !amd64

package linalg

func chooseTiles() tiles { return tiles{tile32, tile64, vectorBytes()} }
