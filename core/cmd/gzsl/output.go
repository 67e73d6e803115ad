package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gzsl/core/fault"
	"gzsl/core/intake"
)

// checkOutput refuses, before any long work, a path that cannot be written or that is one of the inputs.
func checkOutput(path string, inputs []string) error {
	if path == "" {
		return nil
	}
	if existing, err := os.Stat(path); err == nil {
		if existing.IsDir() {
			return fault.New("this is a folder").In(path).Fix("Give the name of a file.")
		}
		if isAmong(existing, inputs) {
			return fault.New("this is one of the input files").In(path).Fix("Write to another name.")
		}
		if !existing.Mode().IsRegular() {
			return nil
		}
	}
	probe, err := createBeside(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// isAmong also looks in input folders, where a file counts unless it is a kind that we write there ourselves.
func isAmong(file os.FileInfo, inputs []string) bool {
	for _, input := range inputs {
		paths := []string{input}
		if !intake.Litter(file.Name()) {
			paths = append(paths, filepath.Join(input, file.Name()))
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && os.SameFile(file, info) {
				return true
			}
		}
	}
	return false
}

// samePlace reports whether two paths, which need not exist yet, name one file.
func samePlace(a, b string) bool {
	same := func(a, b string) bool {
		first, _ := os.Stat(a)
		second, _ := os.Stat(b)
		return os.SameFile(first, second)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}

func cannotWrite(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fault.New("it cannot be written (" + err.Error() + ")").In(path).Fix("Check the folder, its permissions and the free space. Any earlier file of this name is unchanged.")
}

func createBeside(path string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(path), ".gzsl-"+rand.Text()[:10]+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// output is a file to write.
type output struct {
	path  string
	write func(io.Writer) error
}

func bytesTo(path string, contents []byte) output {
	return output{path, func(w io.Writer) error { _, err := w.Write(contents); return err }}
}

// writeFiles writes each file beside its place, and moves them in only once all
// are whole and on disk. So a full disk or a kill leaves the old files as they were.
func writeFiles(ctx context.Context, outputs ...output) error {
	moves := map[string]string{}
	defer func() {
		for temporary := range moves {
			_ = os.Remove(temporary) // gone already, if it was moved
		}
	}()
	for _, o := range outputs {
		if target, err := filepath.EvalSymlinks(o.path); err == nil {
			o.path = target
		}
		existing, _ := os.Stat(o.path)
		if existing != nil && !existing.Mode().IsRegular() { // a pipe or a device is written, not replaced
			file, err := os.OpenFile(o.path, os.O_WRONLY, 0)
			if err != nil {
				return cannotWrite(o.path, err)
			}
			if err := cmp.Or(o.write(file), file.Close()); err != nil {
				return err
			}
			continue
		}
		file, err := createBeside(o.path)
		if err != nil {
			return cannotWrite(o.path, err)
		}
		if moves[file.Name()] = o.path; existing != nil {
			_ = file.Chmod(existing.Mode()) // not every file system has modes
		}
		if err := fill(ctx, file, o); err != nil {
			return err
		}
	}
	for temporary, path := range moves {
		if err := os.Rename(temporary, path); err != nil {
			return cannotWrite(path, err)
		}
	}
	return nil
}

func fill(ctx context.Context, file *os.File, o output) error {
	buffered := bufio.NewWriterSize(interruptible{ctx, file}, 1<<20)
	err := o.write(buffered)
	if failure := cmp.Or(buffered.Flush(), file.Sync(), file.Close()); failure != nil {
		return cannotWrite(o.path, failure)
	}
	return err
}

type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
