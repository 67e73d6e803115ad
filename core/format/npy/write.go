package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zip"

	"gzsl/core/format"
	"gzsl/core/matrix"
)

// Entry is a named array ready to be written.
type Entry struct {
	name, dtype, shape string
	data               []byte
}

// Matrix is a float32 matrix, whose rows must be contiguous.
func Matrix(name string, m matrix.F32) Entry {
	return Entry{name, "<f4", fmt.Sprintf("%d, %d", m.Rows, m.Cols), format.LittleEndian(m.Data[:m.Rows*m.Cols])}
}

// Integers is a vector of int64.
func Integers(name string, values []int) Entry {
	wide := make([]int64, len(values))
	for i, v := range values {
		wide[i] = int64(v)
	}
	return Entry{name, "<i8", fmt.Sprintf("%d,", len(values)), format.LittleEndian(wide)}
}

// Strings is a vector of Unicode text.
func Strings(name string, texts []string) Entry {
	width := 1
	for _, text := range texts {
		width = max(width, len([]rune(text)))
	}
	points := make([]int32, width*len(texts))
	for i, text := range texts {
		copy(points[i*width:], []rune(text))
	}
	return Entry{name, fmt.Sprint("<U", width), fmt.Sprintf("%d,", len(texts)), format.LittleEndian(points)}
}

// Write writes the entry as an .npy file.
func (e Entry) Write(w io.Writer) error {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", e.dtype, e.shape)
	header += strings.Repeat(" ", -(len(magic)+4+len(header)+1)&63) + "\n"
	start := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(header)))
	if _, err := w.Write(append(start, header...)); err != nil {
		return err
	}
	_, err := w.Write(e.data)
	return err
}

// WriteArchive writes an uncompressed .npz file, as numpy.savez does.
func WriteArchive(w io.Writer, entries ...Entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: e.name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if err := e.Write(member); err != nil {
			return err
		}
	}
	return archive.Close()
}
