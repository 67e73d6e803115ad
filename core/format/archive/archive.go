// Package archive opens zip and gzip files as the files inside them, without
// unpacking anything to memory or disk.
package archive

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/progress"
)

const maxMembers = 200_000

// allowance returns how much more may be unpacked from f. Archives inside an archive share the outermost's.
func allowance(f format.File) *int64 {
	if outer, nested := f.ReaderAt.(*replay); nested {
		return outer.allowance
	}
	return new(format.MaxUnpacked(f.Size))
}

// Unzip lists the files in a zip archive, by their paths inside it.
func Unzip(f format.File) ([]format.File, error) {
	archive, err := zip.NewReader(f.Section(0, f.Size), f.Size) // a section takes any offset for the end of the file
	if errors.Is(err, zip.ErrFormat) {                          // the directory is at the end
		return nil, fault.Truncated()
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, format.InflateError(err)
	}
	if len(archive.File) > maxMembers {
		return nil, fault.New("it holds more than 200,000 files").Of(fault.TooLarge).Fix("Unpack it and give only the data files.")
	}
	var files []format.File
	left := allowance(f)
	for _, member := range archive.File {
		size := int64(min(member.UncompressedSize64, 1<<50))
		if *left -= size; *left < 0 {
			return nil, format.TooExpansive()
		}
		if member.Flags&1 != 0 {
			return nil, fault.New("it is protected by a password").Of(fault.Unsupported).Fix("Unpack it yourself and give the files inside.")
		}
		if !member.FileInfo().IsDir() {
			open := func() (io.Reader, error) { return member.Open() }
			files = append(files, format.File{Name: strings.ReplaceAll(member.Name, `\`, "/"), Size: size, ReaderAt: &replay{open: open, size: size, allowance: left}})
		}
	}
	return files, nil
}

// Gunzip returns the file inside a gzip file. It reads it through once, for its size.
func Gunzip(ctx context.Context, f format.File) (format.File, error) {
	packed := f.Section(0, f.Size)
	open := func() (io.Reader, error) {
		packed = f.Section(0, f.Size)
		return gzip.NewReader(packed)
	}
	unpacked, err := open()
	size, left := int64(0), allowance(f)
	for err == nil {
		var n int64
		n, err = io.CopyN(io.Discard, unpacked, 4<<20)
		consumed, _ := packed.Seek(0, io.SeekCurrent)
		if size, *left = size+n, *left-n; *left < 0 || size > format.MaxUnpacked(consumed) {
			return format.File{}, format.TooExpansive()
		}
		if err == nil {
			err = progress.Report(ctx, int(consumed>>10), int(f.Size>>10))
		}
	}
	if !errors.Is(err, io.EOF) {
		return format.File{}, format.InflateError(err)
	}
	return format.File{Name: f.Name, Size: size, ReaderAt: &replay{open: open, size: size, allowance: left}}, nil
}

// replay reads at any offset in a stream, by starting it again to go back.
// Readers mostly go forwards, so that is rare.
type replay struct {
	sync.Mutex
	open           func() (io.Reader, error)
	stream         io.Reader
	size, position int64
	allowance      *int64
}

func (r *replay) ReadAt(p []byte, offset int64) (n int, err error) {
	r.Lock()
	defer r.Unlock()
	defer func() {
		if err != nil || r.position == r.size {
			r.stream = nil
		}
	}()
	if r.stream == nil || offset < r.position {
		stream, err := r.open()
		if err != nil {
			return 0, format.InflateError(err)
		}
		r.stream, r.position = format.Inflated{Reader: stream}, 0
	}
	if _, err := io.CopyN(io.Discard, r.stream, offset-r.position); err != nil {
		return 0, err
	}
	n, err = io.ReadFull(r.stream, p)
	if r.position = offset + int64(n); err == nil && r.position == r.size {
		if _, err := io.Copy(io.Discard, r.stream); err != nil { // reaches the checksum
			return 0, err
		}
	}
	return n, err
}
