package labels

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// large allocates a table that is read at random. Huge pages spare it most page faults and TLB
// misses, which otherwise cost as much as the diagram operations themselves.
func large[T any](n int) []T {
	table := make([]T, n)
	if bytes := n * int(unsafe.Sizeof(table[0])); bytes >= hugePage {
		// Only a hint: the table works the same if the kernel declines.
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), bytes), syscall.MADV_HUGEPAGE)
	}
	return table
}
