package matrix_test

import (
	"runtime"
	"slices"
	"testing"

	"gzsl/core/matrix"
)

// Large matrices are zeroed by our own code, and must be so in memory that was used before.
func TestNewIsZeroInReusedMemory(t *testing.T) {
	for _, n := range []int{1<<20 + 3, 17<<20 + 5} {
		for range 3 {
			m := matrix.New[float32](1, n)
			if slices.ContainsFunc(m.Data, func(v float32) bool { return v != 0 }) {
				t.Fatalf("a new matrix of %d elements is not zero", n)
			}
			for i := range m.Data {
				m.Data[i] = 1
			}
			runtime.GC()
		}
	}
}

func TestTransposeOfABlock(t *testing.T) {
	whole := matrix.New[float64](21, 13)
	for i := range whole.Data {
		whole.Data[i] = float64(i)
	}
	turned := whole.Block(1, 20, 2, 13).Transpose()
	for i := range turned.Rows {
		for j, v := range turned.Row(i) {
			if v != whole.At(1+j, 2+i) {
				t.Fatalf("element (%d, %d) is %g", i, j, v)
			}
		}
	}
}
