//go:build !linux

package large

func adviseHugePages[T any]([]T) {}
