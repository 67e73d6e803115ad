// Package seed turns one seed into independent random streams.
package seed

import (
	"hash/fnv"
	"math/rand/v2"
)

// golden spreads neighbouring seeds over the generator's states.
const golden = 0x9e3779b97f4a7c15

// Stream returns the generator for one purpose, so that drawing more numbers
// for one step never shifts those of another. It is the same on every platform.
func Stream(seed uint64, purpose string) *rand.Rand {
	h := fnv.New64a()
	_, _ = h.Write([]byte(purpose)) // a hash takes everything
	return rand.New(rand.NewPCG((seed+1)*golden, h.Sum64()))
}

// Steps is a stream that starts afresh at each step of a long job, so that the job can resume at any of them.
type Steps struct {
	*rand.Rand
	source *rand.PCG
	base   uint64
}

// NewSteps returns the steps' stream for one purpose.
func NewSteps(seed uint64, purpose string) *Steps {
	source := new(rand.PCG)
	return &Steps{Rand: rand.New(source), source: source, base: Stream(seed, purpose).Uint64()}
}

// Begin moves to the start of a step's numbers.
func (s *Steps) Begin(step int) *rand.Rand {
	s.source.Seed(s.base+uint64(step)*golden, s.base)
	return s.Rand
}

// Shuffle permutes values in place and returns them.
func Shuffle[T any](rng *rand.Rand, values []T) []T {
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}
