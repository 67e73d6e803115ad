// Package seed turns one seed into independent random streams.
package seed

import (
	"hash/fnv"
	"math/rand/v2"
)

// Stream returns the generator for one purpose, so that drawing more numbers
// for one step never shifts those of another. It is the same on every platform.
func Stream(seed uint64, purpose string) *rand.Rand {
	h := fnv.New64a()
	_, _ = h.Write([]byte(purpose)) // a hash takes everything
	// Neighbouring seeds must not start the generator in neighbouring states.
	return rand.New(rand.NewPCG((seed+1)*0x9e3779b97f4a7c15, h.Sum64()))
}

// Shuffle permutes values in place and returns them.
func Shuffle[T any](rng *rand.Rand, values []T) []T {
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}
