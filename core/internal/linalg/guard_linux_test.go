package linalg

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"gzsl/core/matrix"
	"gzsl/core/testkit"
)

// lastInMemory returns ones that are followed by a page that cannot be read.
func lastInMemory[T matrix.Float](t *testing.T, n int) []T {
	page := os.Getpagesize()
	memory := testkit.Must(syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE))
	t.Cleanup(func() { testkit.Check(t, syscall.Munmap(memory)) })
	testkit.Check(t, syscall.Mprotect(memory[page:], syscall.PROT_NONE))
	x := unsafe.Slice((*T)(unsafe.Pointer(&memory[page-n*int(unsafe.Sizeof(T(0)))])), n)
	for i := range x {
		x[i] = 1
	}
	return x
}

func testEnds[T matrix.Float](t *testing.T) {
	for n := 1; n < 70; n++ {
		x, y, c := lastInMemory[T](t, n), lastInMemory[T](t, n), lastInMemory[T](t, n)
		Affine(x, x, x, y) // 0
		Axpy(2, x, y)
		Scale(4, y, y)
		AddSquares(x, y)
		SignedRoots(y, y) // 3
		Gate(x, 0, y, y)
		AddProduct(matrix.Of(1, n, c), 1, Transposed(matrix.Of(1, 1, x[n-1:])), Plain(matrix.Of(1, n, y)))
		testkit.Near(t, "the sum", []T{Dot(x, c)}, []T{T(4 * n)}, 0)
	}
}

func TestKernelsReadNothingPastTheirSlices(t *testing.T) {
	t.Run("float32", testEnds[float32])
	t.Run("float64", testEnds[float64])
}
