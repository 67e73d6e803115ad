package checkpoint_test

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"testing"
	"time"

	"gzsl/core/checkpoint"
	"gzsl/core/matrix"
	"gzsl/core/testkit"
)

type store struct {
	saved   map[string][]byte
	resumed []int
}

func newStore() *store { return &store{saved: map[string][]byte{}} }

func (s *store) Load(key string) []byte { return s.saved[key] }
func (s *store) Resumed(step int)       { s.resumed = append(s.resumed, step) }
func (s *store) Save(key string, contents io.Reader) {
	s.saved[key] = testkit.Must(io.ReadAll(contents))
}

// job is a fit whose result depends on every step, and on their order.
type job struct {
	identity         string
	interval         time.Duration
	cancelAt, stopAt int // steps, from 1
}

const steps = 10

func (j job) run(t *testing.T, s *store) (state []float32, done int, err error) {
	t.Helper()
	ctx, cancel := context.WithCancel(checkpoint.With(t.Context(), s, j.interval))
	defer cancel()
	a, b := matrix.Of(1, 1, []float32{1}), matrix.Of(1, 2, []float32{2, 3})
	err = checkpoint.Loop{Identity: j.identity, Steps: steps, State: []matrix.F32{a, b}, Step: func(_ context.Context, step int) (bool, error) {
		a.Data[0], b.Data[0], b.Data[1] = b.Data[0]+float32(step), b.Data[1]/3, a.Data[0]*2
		if done++; step+1 == j.cancelAt {
			cancel()
		}
		return step+1 != j.stopAt, nil
	}}.Run(ctx)
	return slices.Concat(a.Data, b.Data), done, err
}

// interrupted returns a store that holds the first steps of the job "fit".
func interrupted(t *testing.T, at int) *store {
	t.Helper()
	s := newStore()
	if _, _, err := (job{identity: "fit", interval: time.Hour, cancelAt: at}).run(t, s); !errors.Is(err, context.Canceled) || len(s.saved) != 1 {
		t.Fatalf("cancelled at step %d: %v, and %d checkpoints", at, err, len(s.saved))
	}
	return s
}

// finish runs a job to its end, which must take so many steps and give what an uninterrupted one does.
func finish(t *testing.T, s *store, identity string, left int) {
	t.Helper()
	want, _, _ := job{}.run(t, newStore())
	if got, done, err := (job{identity: identity, interval: time.Hour}).run(t, s); err != nil || done != left || !slices.Equal(got, want) {
		t.Fatalf("got %v after %d steps (%v), want %v after %d", got, done, err, want, left)
	}
}

func TestResumingAtAnyStepGivesTheSameResult(t *testing.T) {
	for at := 1; at < steps; at++ {
		s := interrupted(t, at)
		if finish(t, s, "fit", steps-at); !slices.Equal(s.resumed, []int{at}) {
			t.Errorf("resumed at %v, want %d", s.resumed, at)
		}
	}
}

func TestAnotherFitStartsAfresh(t *testing.T) { finish(t, interrupted(t, 4), "another fit", steps) }

func TestAFitWithoutAnIdentitySavesNothing(t *testing.T) {
	s := newStore()
	if _, _, err := (job{cancelAt: 4}).run(t, s); err == nil || len(s.saved) > 0 {
		t.Errorf("%v, and %d checkpoints", err, len(s.saved))
	}
}

func TestAFitThatStoppedEarlyIsNotRunOn(t *testing.T) {
	s, j := newStore(), job{identity: "fit", interval: -time.Hour, stopAt: 3} // a save is always due
	want, _, _ := j.run(t, s)
	if got, done, err := j.run(t, s); err != nil || done != 0 || !slices.Equal(got, want) {
		t.Errorf("got %v after %d more steps (%v), want %v", got, done, err, want)
	}
}

func TestHarmedCheckpointsAreIgnored(t *testing.T) {
	for key, whole := range interrupted(t, 4).saved {
		for at := range whole {
			flipped := slices.Clone(whole)
			flipped[at] ^= 0x10
			for _, harmed := range [][]byte{whole[:at], flipped} {
				finish(t, &store{saved: map[string][]byte{key: harmed}}, "fit", steps)
			}
		}
	}
}

// Whatever stands under a right checksum, the steps that were skipped and those that are run add up.
func FuzzCheckpoint(f *testing.F) {
	f.Add([]byte("\x04\x00\x00\x00three floats"))
	f.Add([]byte("\xff\xff\xff\xffthree floats"))
	f.Fuzz(func(t *testing.T, contents []byte) {
		s := interrupted(t, 1)
		for key := range s.saved {
			s.saved[key] = binary.LittleEndian.AppendUint32(slices.Clone(contents), crc32.ChecksumIEEE(contents))
		}
		_, done, err := job{identity: "fit", interval: time.Hour}.run(t, s)
		if skipped := append(s.resumed, 0)[0]; err != nil || skipped+done != steps {
			t.Errorf("%d steps were skipped and %d run (%v)", skipped, done, err)
		}
	})
}
