package backend

import (
	"context"
	"io"
	"slices"
	"time"

	"gzsl/core/checkpoint"
	"gzsl/ui/message"
)

const (
	checkpointInterval = 10 * time.Second
	// mostCheckpoints bounds what abandoned runs leave behind.
	mostCheckpoints = 12
)

// checkpoints is a checkpoint.Store for one job. A run goes on whether or not they can be stored.
type checkpoints struct {
	call
	used []string
}

// resumable makes a job save checkpoints, and keep them until it succeeds.
func (c call) resumable(job func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		saved := &checkpoints{call: c}
		err := job(checkpoint.With(ctx, saved, checkpointInterval))
		if err == nil {
			saved.remove(saved.used)
		}
		return err
	}
}

func (s *checkpoints) Load(key string) []byte {
	contents, _ := s.Store.Get(context.Background(), CheckpointTable, key)
	if contents != nil {
		s.used = append(s.used, key)
	}
	return contents
}

func (s *checkpoints) Save(key string, state io.Reader) {
	s.used = append(s.used, key)
	if keys, _ := s.Store.Keys(context.Background(), CheckpointTable); len(keys) > mostCheckpoints {
		s.remove(slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(s.used, key) }))
	}
	if contents, err := io.ReadAll(state); err == nil {
		_ = s.Store.Write(context.Background(), Change{CheckpointTable, key, contents})
	}
}

func (s *checkpoints) Resumed(int) { s.reply(message.Reply{Resumed: true}, nil) }

func (s *checkpoints) remove(keys []string) {
	for _, key := range keys {
		_ = s.Store.Write(context.Background(), Change{CheckpointTable, key, nil})
	}
}
