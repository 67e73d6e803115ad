package mat

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"unicode/utf16"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/matrix"
)

// Variable is an array ready to be written.
type Variable struct{ pieces [][]byte }

// Columns is a matrix whose columns are the rows of m, as the benchmarks store
// samples and classes. The rows of m must be contiguous.
func Columns[T matrix.Float](name string, m matrix.Dense[T]) Variable {
	values := format.LittleEndian(m.Data[:m.Rows*m.Cols])
	class, kind := uint32(mxDouble), uint32(miDouble)
	if len(values) < 8*m.Rows*m.Cols {
		class, kind = mxSingle, miSingle
	}
	return array(name, class, m.Cols, m.Rows, element(kind, values))
}

// Strings is a column of cells that each hold text.
func Strings(name string, texts []string) Variable {
	var cells [][]byte
	for _, text := range texts {
		units := utf16.Encode([]rune(text))
		cell := array("", mxChar, 1, len([]rune(text)), element(miUTF16, format.LittleEndian(units)))
		cells = append(cells, bytes.Join(cell.pieces, nil))
	}
	return array(name, mxCell, len(texts), 1, [][]byte{bytes.Join(cells, nil)})
}

func array(name string, class uint32, rows, cols int, contents [][]byte) Variable {
	pieces := element(miUint32, format.LittleEndian([]uint32{class, 0}))
	pieces = append(pieces, element(miInt32, format.LittleEndian([]int32{int32(rows), int32(cols)}))...)
	pieces = append(pieces, element(miInt8, []byte(name))...)
	return Variable{element(miMatrix, append(pieces, contents...)...)}
}

func sizeOf(pieces [][]byte) (size int64) {
	for _, piece := range pieces {
		size += int64(len(piece))
	}
	return size
}

func element(kind uint32, pieces ...[]byte) [][]byte {
	size := sizeOf(pieces)
	tag := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, kind), uint32(size))
	return append(append([][]byte{tag}, pieces...), make([]byte, -size&7))
}

// Write writes an uncompressed file.
func Write(w io.Writer, variables ...Variable) error {
	pieces := [][]byte{fmt.Appendf(nil, "%-116s%s\x00\x01IM", "MATLAB 5.0 MAT-file, written by gzsl", make([]byte, 8))}
	for _, v := range variables {
		if sizeOf(v.pieces) > math.MaxUint32 {
			return fault.New("a MAT v5 variable holds at most 4 GiB").Of(fault.TooLarge).Fix("Write an .npz file instead.")
		}
		pieces = append(pieces, v.pieces...)
	}
	for _, piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
