package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"gzsl/core/checkpoint"
)

const (
	checkpointInterval = 20 * time.Second
	checkpointSuffix   = ".gzsl-checkpoint"
	// Checkpoints of runs that were never resumed are removed after this long.
	checkpointLife = 30 * 24 * time.Hour
)

// checkpointFolder is a checkpoint.Store on disk.
type checkpointFolder struct {
	*console
	path   string
	used   []string
	warned bool
}

// resumable adds --checkpoints to a command, which then keeps them until it succeeds.
func (a *app) resumable(cmd *cobra.Command) *cobra.Command {
	path := cmd.Flags().String("checkpoints", "", "`FOLDER` for networks' checkpoints, or off (default: the user's cache folder)")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f := &checkpointFolder{console: a.console, path: *path}
		if cache, err := os.UserCacheDir(); f.path == "" && err == nil {
			f.path = filepath.Join(cache, "gzsl")
		}
		if f.path == "" || f.path == "off" {
			return run(cmd, args)
		}
		cmd.SetContext(checkpoint.With(cmd.Context(), f, checkpointInterval))
		err := run(cmd, args)
		if err == nil {
			f.clean()
		} else if cmd.Context().Err() != nil && len(f.used) > 0 {
			a.say("A checkpoint was saved in " + f.path + ". Run the same command to go on from it.")
		}
		return err
	}
	return cmd
}

func (f *checkpointFolder) file(key string) string {
	return filepath.Join(f.path, key+checkpointSuffix)
}

func (f *checkpointFolder) Load(key string) []byte {
	contents, err := os.ReadFile(f.file(key))
	if err == nil {
		f.used = append(f.used, f.file(key))
	}
	return contents
}

func (f *checkpointFolder) Save(key string, contents io.Reader) {
	err := os.MkdirAll(f.path, 0o700)
	if err == nil {
		err = writeFiles(context.Background(), output{f.file(key), func(w io.Writer) error { _, err := io.Copy(w, contents); return err }})
	}
	if err == nil {
		f.used = append(f.used, f.file(key))
	} else if !f.warned {
		f.warned = true
		f.say("note: The run goes on without checkpoints: " + err.Error())
	}
}

func (f *checkpointFolder) Resumed(step int) {
	f.say(fmt.Sprintf("note: Going on from a checkpoint at step %d.", step))
}

// clean removes this run's checkpoints, and stale ones. Any that cannot be removed does no harm.
func (f *checkpointFolder) clean() {
	if len(f.used) == 0 {
		return
	}
	all, _ := filepath.Glob(filepath.Join(f.path, "*"+checkpointSuffix))
	for _, path := range all {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > checkpointLife {
			f.used = append(f.used, path)
		}
	}
	for _, path := range f.used {
		_ = os.Remove(path)
	}
}
