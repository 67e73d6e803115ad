// Package npy reads and writes NumPy's .npy files, and writes .npz archives of
// them. Object arrays are pickles, and are listed but never read.
package npy

import (
	"encoding/binary"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gzsl/core/fault"
	"gzsl/core/format"
)

const (
	magic     = "\x93NUMPY"
	maxHeader = 1 << 16
)

var elements = map[string]format.Element{
	"b1": format.Bool, "i1": format.Int8, "u1": format.Uint8, "i2": format.Int16, "u2": format.Uint16,
	"i4": format.Int32, "u4": format.Uint32, "i8": format.Int64, "u8": format.Uint64,
	"f2": format.Float16, "f4": format.Float32, "f8": format.Float64,
}

var (
	typeField  = regexp.MustCompile(`'descr':\s*'([<>|=]?)([a-zA-Z])(\d{0,9})'`)
	orderField = regexp.MustCompile(`'fortran_order':\s*(True|False)`)
	shapeField = regexp.MustCompile(`'shape':\s*\(([\d,\sL]*)\)`)
)

// Open reads the header of a file.
func Open(f format.File) (format.Array, error) {
	header, start, err := readHeader(f)
	if err != nil {
		return format.Array{}, err
	}
	order, sides := orderField.FindStringSubmatch(header), shapeField.FindStringSubmatch(header)
	if order == nil || sides == nil {
		return format.Array{}, fault.Damaged("its header has no shape")
	}
	a := format.Array{ColumnMajor: order[1] == "True"}
	for _, side := range strings.FieldsFunc(sides[1], func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(side) // out of range gives the largest int, which Count refuses
		a.Shape = append(a.Shape, n)
	}
	count, ok := format.Count(a.Shape)
	if !ok {
		return a, fault.Damaged("its shape is impossible")
	}
	dtype := typeField.FindStringSubmatch(header)
	if dtype == nil {
		dtype = make([]string, 4)
	}
	letter := dtype[2]
	size, _ := strconv.ParseInt(dtype[3], 10, 64)
	a.BigEndian, a.Element = dtype[1] == ">", elements[letter+dtype[3]]
	switch {
	case letter == "O":
		return format.Unread("", a.Shape, "an array of Python objects (a pickle)", "Save text as x.astype(str), and numbers as numpy.stack(x)."), nil
	case letter == "U" && size > 0:
		a.Element, size = format.String, 4*size
	case letter == "S" && size > 0:
		a.Element = format.String
	case a.Element == format.Opaque:
		return format.Unread("", a.Shape, "an array of records, dates or complex numbers", "Save numbers as x.astype('float32'), and text as x.astype(str)."), nil
	}
	if count > (f.Size-start)/size {
		return a, fault.Truncated()
	}
	a.Open = func() (io.Reader, error) { return f.Section(start, count*size), nil }
	if a.Element == format.String {
		a.Strings = func() ([]string, error) {
			return readStrings(f.Section(start, count*size), int(size), letter == "U", a.BigEndian)
		}
	}
	return a, nil
}

func readHeader(f format.File) (header string, end int64, err error) {
	head, err := f.Head(maxHeader)
	if err != nil {
		return "", 0, err
	}
	if len(head) < 12 {
		return "", 0, fault.Truncated()
	}
	start, length := int64(10), int64(binary.LittleEndian.Uint16(head[8:]))
	if head[6] >= 2 {
		start, length = 12, int64(binary.LittleEndian.Uint32(head[8:]))
	}
	if end = start + length; end > f.Size {
		return "", 0, fault.Truncated()
	} else if end > maxHeader {
		return "", 0, fault.Damaged("its header is too long")
	}
	return string(head[start:end]), end, nil
}

func readStrings(stored *io.SectionReader, size int, utf32, bigEndian bool) ([]string, error) {
	if stored.Size() > format.MaxTextBytes {
		return nil, format.TooMuchText()
	}
	data := make([]byte, stored.Size())
	if _, err := io.ReadFull(stored, data); err != nil {
		return nil, err
	}
	var texts []string
	for text := range slices.Chunk(data, size) {
		if utf32 {
			points := format.Decode[float64](text, format.Uint32, bigEndian)
			text = nil
			for _, point := range points {
				text = utf8.AppendRune(text, rune(min(point, utf8.MaxRune+1)))
			}
		}
		if !utf8.Valid(text) {
			return nil, fault.New("its byte strings are not UTF-8").Fix("Decode them, and save the array as x.astype(str).")
		}
		texts = append(texts, strings.TrimRight(string(text), "\x00"))
	}
	return texts, nil
}
