//go:build !linux

package matrix

func preferHugePages[T Float]([]T) {}
