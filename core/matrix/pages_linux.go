package matrix

import (
	"slices"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// zeros asks for 2 MiB pages under a large matrix. Where Linux gives them only
// on request, faulting in small pages takes a third of a whole run.
func zeros[T Float](n int) []T {
	const huge, lazy = 2 << 20, 64 << 20
	size := n * int(unsafe.Sizeof(T(0)))
	if size < 2*huge {
		return make([]T, n)
	}
	// make may touch every page before the request can be made. A Builder's memory comes untouched.
	var untouched strings.Builder
	untouched.Grow(size)
	untouched.WriteByte(0)
	memory := unsafe.Slice(unsafe.StringData(untouched.String()), size)
	start := int(-uintptr(unsafe.Pointer(&memory[0])) % huge)
	end := start + (size-start)/huge*huge
	_ = syscall.Madvise(memory[start:end], syscall.MADV_HUGEPAGE) // only a hint
	// The kernel zeroes the largest as they are first used, which overlaps with reading a file into them.
	if size < lazy || syscall.Madvise(memory[start:end], syscall.MADV_DONTNEED) != nil {
		var clearing sync.WaitGroup // fresh pages are slow to fault in, so the threads share them
		for part := range slices.Chunk(memory[start:end], 2*huge) {
			clearing.Go(func() { clear(part) })
		}
		clearing.Wait()
	}
	clear(memory[:start])
	clear(memory[end:])
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}
