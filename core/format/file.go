package format

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"sync"
)

// File is a named run of bytes: on disk, in an archive, or in a browser.
type File struct {
	Name string // with forward slashes, if it lies in a folder or an archive
	Size int64
	io.ReaderAt
}

// Bytes returns a File that is held in memory.
func Bytes(name string, contents []byte) File {
	return File{Name: name, Size: int64(len(contents)), ReaderAt: bytes.NewReader(contents)}
}

// Section reads length bytes from offset on.
func (f File) Section(offset, length int64) *io.SectionReader {
	return io.NewSectionReader(f, offset, length)
}

// Buffered is Section behind a buffer, large because a browser charges a millisecond a read.
func (f File) Buffered(offset, length int64) *bufio.Reader {
	return bufio.NewReaderSize(f.Section(offset, length), int(min(length, 4<<20)))
}

// Head returns the first n bytes, or all of a shorter file.
func (f File) Head(n int) ([]byte, error) {
	head := make([]byte, min(int64(n), f.Size))
	_, err := io.ReadFull(f.Section(0, f.Size), head)
	return head, err
}

// Windowed returns a File over a source where each read is costly, such as a
// browser's. Small reads are served from one larger.
func Windowed(name string, size int64, source io.ReaderAt) File {
	return File{Name: name, Size: size, ReaderAt: &window{source: source, size: size}}
}

const windowBytes = 512 << 10

type window struct {
	sync.Mutex
	source       io.ReaderAt
	size, offset int64
	held         []byte
}

func (w *window) ReadAt(p []byte, offset int64) (int, error) {
	end := offset + int64(len(p))
	if len(p) > windowBytes/4 || end > w.size {
		return w.source.ReadAt(p, offset)
	}
	w.Lock()
	defer w.Unlock()
	if offset < w.offset || end > w.offset+int64(len(w.held)) {
		length := int(min(windowBytes, w.size-offset))
		w.offset, w.held = offset, slices.Grow(w.held[:0], length)[:length]
		if n, err := w.source.ReadAt(w.held, offset); n < length {
			w.held = w.held[:0]
			return 0, err
		}
	}
	return copy(p, w.held[offset-w.offset:]), nil
}
