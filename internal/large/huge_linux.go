package large

import (
	"os"
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

func adviseHugePages[T any](t []T) {
	var record T
	if size := len(t) * int(unsafe.Sizeof(record)); size >= hugePage {
		start := unsafe.Pointer(&t[0])
		skip := int(-uintptr(start) % uintptr(os.Getpagesize()))
		// Only a hint: the table works the same if the kernel declines.
		_ = syscall.Madvise(unsafe.Slice((*byte)(start), size)[skip:], syscall.MADV_HUGEPAGE)
	}
}
