//go:build !linux

package labels

func large[T any](n int) []T { return make([]T, n) }
