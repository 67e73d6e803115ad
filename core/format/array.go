package format

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// Array is a variable in a file. Only its header has been read.
type Array struct {
	Name        string // empty if the file is this one array
	Shape       []int  // as the program that wrote it shows it
	Element     Element
	ColumnMajor bool
	BigEndian   bool

	// Open starts on the stored values of a numeric array. Reading on to the
	// end verifies the checksum, if the format has one.
	Open func() (io.Reader, error)
	// Strings reads a String array.
	Strings func() ([]string, error)
	// Unreadable says why an Opaque array is so.
	Unreadable error
}

// Count multiplies out a shape from a header, and reports whether it is possible.
func Count(shape []int) (int64, bool) {
	count := int64(1)
	for _, n := range shape {
		if n < 0 || n > math.MaxInt32 || n > 0 && count > (1<<50)/int64(n) {
			return 0, false
		}
		count *= int64(n)
	}
	return count, true
}

// ShapeText writes a shape such as 120x16.
func ShapeText(shape []int) string {
	if len(shape) == 0 {
		return "1"
	}
	sides := make([]string, len(shape))
	for i, n := range shape {
		sides[i] = strconv.Itoa(n)
	}
	return strings.Join(sides, "x")
}

// Grid returns the array's rows and columns. Sides of length 1 beyond two are
// squeezed out, and a bare vector is one column.
func (a Array) Grid() (rows, cols int, ok bool) {
	shape := a.Shape
	for i := len(shape) - 1; i >= 0 && len(shape) > 2; i-- {
		if shape[i] == 1 {
			shape = slices.Delete(slices.Clone(shape), i, i+1)
		}
	}
	padded := append(slices.Clone(shape), 1, 1)
	return padded[0], padded[1], len(shape) <= 2
}

// Transpose returns the same values with rows and columns exchanged.
func (a Array) Transpose() Array {
	rows, cols, _ := a.Grid()
	a.Shape, a.ColumnMajor = []int{cols, rows}, !a.ColumnMajor
	return a
}

// Read reads a numeric array that has a Grid, converting as it goes.
func Read[T matrix.Float](ctx context.Context, a Array) (matrix.Dense[T], error) {
	rows, cols, _ := a.Grid()
	whole := matrix.New[T](rows, cols)
	return whole, EachBatch(ctx, a, whole, func(matrix.Dense[T]) error { return nil })
}

// EachBatch reads the array's rows into batch, as many as it holds at a time.
// Rows that are not contiguous in the file cost one pass over it for each batch.
func EachBatch[T matrix.Float](ctx context.Context, a Array, batch matrix.Dense[T], use func(matrix.Dense[T]) error) error {
	rows, cols, _ := a.Grid()
	scattered := a.ColumnMajor && rows > 1 && cols > 1
	var values *stream[T]
	for from := 0; from < rows; from += batch.Rows {
		filled := batch.Span(0, min(batch.Rows, rows-from))
		part := progress.Span(ctx, float64(from)/float64(rows), float64(from+filled.Rows)/float64(rows))
		var err error
		if values == nil || scattered {
			if values, err = openStream[T](a); err != nil {
				return err
			}
		}
		if scattered {
			err = values.readColumns(part, filled, from, rows)
		} else {
			err = values.read(part, filled.Data[:filled.Rows*cols])
		}
		if err == nil && (scattered || from+filled.Rows == rows) {
			_, err = io.Copy(io.Discard, values.source)
		}
		if err == nil {
			err = use(filled)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stream decodes an array's values in the order that they are stored.
type stream[T matrix.Float] struct {
	array  Array
	source io.Reader
	raw    []byte
}

const chunkValues = 1 << 16

func openStream[T matrix.Float](a Array) (*stream[T], error) {
	source, err := a.Open()
	count, _ := Count(a.Shape)
	return &stream[T]{array: a, source: source, raw: bytesOf(make([]uint64, min(count, chunkValues)))}, err
}

func (s *stream[T]) read(ctx context.Context, out []T) error {
	size := s.array.Element.Size()
	for done := 0; done < len(out); done += chunkValues {
		if err := progress.Report(ctx, done, len(out)); err != nil {
			return err
		}
		chunk := out[done:min(done+chunkValues, len(out))]
		raw := s.raw[:len(chunk)*size]
		if _, err := io.ReadFull(s.source, raw); err != nil {
			return err
		}
		decode(chunk, raw, s.array.Element, s.array.BigEndian)
	}
	return nil
}

// readColumns fills out with the rows from first on, of columns that are height long.
func (s *stream[T]) readColumns(ctx context.Context, out matrix.Dense[T], first, height int) error {
	const band = 16 // columns turned round at a time, to write whole cache lines
	columns := matrix.New[T](min(band, out.Cols), out.Rows)
	for col := range out.Cols {
		if err := s.skip(first); err != nil {
			return err
		}
		if err := s.read(progress.Part(ctx, col, out.Cols), columns.Row(col%band)); err != nil {
			return err
		}
		if err := s.skip(height - first - out.Rows); err != nil {
			return err
		}
		if filled := col%band + 1; filled == band || col == out.Cols-1 {
			out.Block(0, out.Rows, col+1-filled, col+1).CopyTransposed(columns.Span(0, filled))
		}
	}
	return nil
}

func (s *stream[T]) skip(values int) (err error) {
	length := int64(values) * int64(s.array.Element.Size())
	if seeker, ok := s.source.(io.Seeker); ok {
		_, err = seeker.Seek(length, io.SeekCurrent)
	} else {
		_, err = io.CopyN(io.Discard, s.source, length)
	}
	return err
}

// Unread returns an Opaque array with the reason why it cannot be read.
func Unread(name string, shape []int, what, cure string) Array {
	return Array{Name: name, Shape: shape, Unreadable: fault.New("it is " + what + ", which is not read").Of(fault.Unsupported).Fix(cure)}
}

// FromMatrix is an array that is already in memory. Its rows must be contiguous.
func FromMatrix(m matrix.F32) Array {
	open := func() (io.Reader, error) { return bytes.NewReader(LittleEndian(m.Data[:m.Rows*m.Cols])), nil }
	return Array{Shape: []int{m.Rows, m.Cols}, Element: Float32, Open: open}
}
