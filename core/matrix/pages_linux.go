package matrix

import (
	"syscall"
	"unsafe"
)

// preferHugePages asks for 2 MiB pages under a large matrix. Where Linux gives
// them only on request, faulting in small pages takes a third of a whole run.
func preferHugePages[T Float](data []T) {
	const huge = 2 << 20
	if size := len(data) * int(unsafe.Sizeof(T(0))); size >= 2*huge {
		skip := int(-uintptr(unsafe.Pointer(&data[0])) % huge)
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), size)[skip:], syscall.MADV_HUGEPAGE) // only a hint
	}
}
