//go:build !linux

package matrix

func zeros[T Float](n int) []T { return make([]T, n) }
