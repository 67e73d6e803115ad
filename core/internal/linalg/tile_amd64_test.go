//go:build goexperiment.simd

package linalg

import (
	"simd/archsimd"
	"testing"
)

// A CPU chooses one micro-kernel, and would otherwise leave the narrower ones untested.
func TestOtherMicroKernelsMatchPlainLoops(t *testing.T) {
	others := map[string]tiles{"portable": {tile32, tile64, vectorBytes()}}
	if archsimd.X86.AVX2() && archsimd.X86.FMA() {
		others["AVX2"] = tiles{tile32In256, tile64In256, 32}
	}
	defer func(chosen func() tiles) { tiling = chosen }(tiling)
	for name, other := range others {
		tiling = func() tiles { return other }
		t.Run(name, TestProductsMatchPlainLoops)
	}
}
