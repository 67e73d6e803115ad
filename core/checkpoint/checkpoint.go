// Package checkpoint lets a long fit resume where it stopped, and reach the same result.
//
// A fit is a [Loop] of steps, each of which draws its random numbers from its
// own number, so the state to save is only matrices. The [Store] travels in the context.
package checkpoint

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/cespare/xxhash/v2"

	"gzsl/core/format"
	"gzsl/core/matrix"
	"gzsl/core/progress"
	"gzsl/core/version"
)

// Store keeps checkpoints. It is a help and not a need, so it deals with its own failures.
type Store interface {
	// Load returns nil if there is nothing under the key.
	Load(key string) []byte
	Save(key string, contents io.Reader)
	// Resumed is told of each checkpoint that is taken up.
	Resumed(step int)
}

type contextKey struct{}

type keeper struct {
	Store
	interval time.Duration
}

// With returns a context whose loops save to the store, at most once in an interval, and when cancelled.
func With(ctx context.Context, s Store, interval time.Duration) context.Context {
	return context.WithValue(ctx, contextKey{}, keeper{s, interval})
}

// Loop is a fit in steps.
type Loop struct {
	// Identity names all that the fit depends on. If it is empty, nothing is saved.
	Identity string
	Steps    int
	// State is everything that one step hands to the next, with contiguous rows. Resuming overwrites it.
	State []matrix.F32
	// Losses, which a step may update, go to the progress hook.
	Losses []progress.Loss
	// Step does one step, and reports whether to go on. If it fails, it must be safe to do it again.
	Step func(ctx context.Context, step int) (more bool, err error)
}

// Run does the steps that are left.
func (l Loop) Run(ctx context.Context) error {
	k, _ := ctx.Value(contextKey{}).(keeper)
	if l.Identity == "" {
		k.Store = nil
	}
	key, step := fmt.Sprintf("%016x", xxhash.Sum64String(version.String()+l.Identity)), 0
	if k.Store != nil {
		if step = l.restore(k.Load(key)); step > 0 {
			k.Resumed(step)
		}
	}
	started, saved := time.Now(), step
	due := started.Add(k.interval)
	save := func() {
		if begun := time.Now(); k.Store != nil && step > saved {
			k.Save(key, l.encode(step))
			saved, due = step, time.Now().Add(max(k.interval, 20*time.Since(begun)))
		}
	}
	for step < l.Steps {
		more, err := true, progress.Report(ctx, step, l.Steps, l.Losses...)
		if err == nil {
			more, err = l.Step(progress.At(ctx, step, l.Steps), step)
		}
		if err != nil {
			if ctx.Err() != nil {
				save()
			}
			return err
		}
		if step++; !more {
			step = l.Steps
		}
		if time.Now().After(due) {
			save()
		}
	}
	if time.Since(started) > k.interval/4 { // so that a later stage's interruption does not repeat this one
		save()
	}
	return nil
}

// encode is the step, the state, and a checksum of both.
func (l Loop) encode(step int) io.Reader {
	pieces := [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(step))}
	for _, m := range l.State {
		pieces = append(pieces, format.LittleEndian(m.Data))
	}
	var readers []io.Reader
	sum := uint32(0)
	for _, piece := range pieces {
		readers, sum = append(readers, bytes.NewReader(piece)), crc32.Update(sum, crc32.IEEETable, piece)
	}
	return io.MultiReader(append(readers, bytes.NewReader(binary.LittleEndian.AppendUint32(nil, sum)))...)
}

// restore returns the step to go on from, which is 0 unless the checkpoint is whole.
func (l Loop) restore(saved []byte) int {
	size := 8
	for _, m := range l.State {
		size += 4 * len(m.Data)
	}
	if len(saved) != size || crc32.ChecksumIEEE(saved[:size-4]) != binary.LittleEndian.Uint32(saved[size-4:]) {
		return 0
	}
	step := int64(binary.LittleEndian.Uint32(saved))
	if step < 1 || step > int64(l.Steps) {
		return 0
	}
	rest := saved[4:]
	for _, m := range l.State {
		copy(m.Data, format.Decode[float32](rest[:4*len(m.Data)], format.Float32, false))
		rest = rest[4*len(m.Data):]
	}
	return int(step)
}
