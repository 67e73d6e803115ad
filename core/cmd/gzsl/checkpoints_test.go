package main

import (
	"context"
	"math"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gzsl/core/testkit"
)

// fuse is a context that is cancelled once it has been asked so many times, which is a Ctrl-C at an exact moment.
type fuse struct {
	context.Context
	asked atomic.Int64
	limit int64
}

func (f *fuse) Err() error {
	if f.asked.Add(1) > f.limit {
		return context.Canceled
	}
	return nil
}

// interrupted runs a command to its end, calls between, and then runs it again, up to three quarters of the way.
func interrupted(t *testing.T, args []string, between func()) outcome {
	t.Helper()
	whole := &fuse{Context: t.Context(), limit: math.MaxInt64}
	if o := execute(whole, args...); o.code != 0 {
		t.Fatal(o.stderr)
	}
	between()
	o := execute(&fuse{Context: t.Context(), limit: whole.asked.Load() * 3 / 4}, args...)
	if o.code != 130 {
		t.Fatalf("exited with %d: %s", o.code, o.stderr)
	}
	return o
}

func generatorEpochs() string {
	if testing.Short() {
		return "epochs=10"
	}
	return "epochs=200"
}

func TestResumingReachesTheSameResult(t *testing.T) {
	for name, args := range map[string][]string{
		"generator": {"train", plain, "--method", "fclswgan", "--set", generatorEpochs(), "--set", "hidden=16"},
		"embedding": {"embed", "train", plain, "--captions", writeCaptions(t), "--set", "epochs=30", "--set", "size=8", "--set", "hidden=16"},
	} {
		t.Run(name, func(t *testing.T) {
			inNewFolder(t)
			args := append(args, "-o", "out.gzsl", "--checkpoints", "kept")
			result := func() string {
				if name == "embedding" {
					return read("out.gzsl")
				}
				// A model's file also holds how long it took.
				return succeed(t, "predict", "out.gzsl", filepath.Join(plain, "features.csv"), "--top", "12", "--format", "json")
			}
			var want string
			o := interrupted(t, args, func() { want = result(); write(t, "out.gzsl", "old") })
			testkit.Mentions(t, o.stderr, "A checkpoint was saved in kept", "interrupted")
			if read("out.gzsl") != "old" || !strings.HasSuffix(listing("kept"), checkpointSuffix) {
				t.Fatalf("the checkpoints are %q, and the old file is %.20q", listing("kept"), read("out.gzsl"))
			}
			testkit.Mentions(t, execute(t.Context(), args...).stderr, "Going on from a checkpoint", "Saved out.gzsl")
			if result() != want {
				t.Error("the resumed run reached another result")
			}
			if left := listing("kept"); left != "" {
				t.Errorf("a run that succeeded left %s", left)
			}
		})
	}
}

func TestInterruptedComparisonPrintsWhatHadFinished(t *testing.T) {
	inNewFolder(t)
	// The checkpoints cannot be written, which must not hide the results.
	write(t, "file", "")
	o := interrupted(t, []string{"compare", plain, "--methods", "eszsl,fclswgan", "--set", generatorEpochs(), "--set", "hidden=16", "--format", "csv", "--checkpoints", "file"}, func() {})
	testkit.Mentions(t, o.stderr, "runs that had finished", "without checkpoints")
	if !strings.Contains(o.stdout, "eszsl") || strings.Contains(o.stdout, "fclswgan") || strings.Contains(o.stderr, "checkpoint was saved") {
		t.Errorf("printed %s%s", o.stdout, o.stderr)
	}
}
