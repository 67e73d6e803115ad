// Package mat reads and writes MATLAB's version 5 files, which save -v6 and -v7 produce.
//
// Numeric arrays stream. Character matrices and cell arrays of text become
// lists of strings, and the fields of a struct are listed as "struct.field".
package mat

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"gzsl/core/fault"
	"gzsl/core/format"
)

const (
	headerBytes  = 128
	deflateRatio = 1032 // the most that a deflated byte can expand to

	// Limits, far above what a dataset needs.
	maxNesting   = 4
	maxSmallPart = 1 << 18 // a name, a shape, or a struct's field names
)

// Storage types.
const (
	miInt8       = 1
	miInt32      = 5
	miUint32     = 6
	miSingle     = 7
	miDouble     = 9
	miMatrix     = 14
	miCompressed = 15
	miUTF8       = 16
	miUTF16      = 17
	miUTF32      = 18
)

var elements = map[uint32]format.Element{
	miInt8: format.Int8, 2: format.Uint8, 3: format.Int16, 4: format.Uint16, miInt32: format.Int32, miUint32: format.Uint32,
	miSingle: format.Float32, miDouble: format.Float64, 12: format.Int64, 13: format.Uint64,
}

// Array classes, and the flags beside them.
const (
	mxCell   = 1
	mxStruct = 2
	mxChar   = 4
	mxSparse = 5
	mxDouble = 6
	mxSingle = 7
	mxUint64 = 15

	flagLogical = 0x200
	flagComplex = 0x800
)

// Open lists the variables of a file.
func Open(f format.File) ([]format.Array, error) {
	head, err := f.Head(headerBytes)
	if err != nil || len(head) < headerBytes {
		return nil, fault.Truncated()
	}
	var order binary.ByteOrder = binary.LittleEndian
	if mark := string(head[126:]); mark == "MI" {
		order = binary.BigEndian
	} else if mark != "IM" {
		return nil, fault.Damaged("its MAT header has no byte order")
	}
	var arrays []format.Array
	for at, count := int64(headerBytes), 0; at < f.Size; count++ {
		if count > format.MaxArrays {
			return nil, format.TooManyArrays()
		}
		top := parser{Reader: f.Section(at, 8), order: order}
		kind, size, _, err := top.tag()
		if err != nil {
			return nil, err
		}
		v := variable{file: f, order: order, offset: at, size: size + 8, compressed: kind == miCompressed}
		if at += v.size; at > f.Size {
			return nil, fault.Truncated()
		}
		p, err := v.parserAt(0, 4096)
		if err != nil {
			return nil, err
		}
		h, err := p.header()
		if err != nil {
			return nil, err
		}
		if arrays, err = v.list(p, h, arrays, 0); err != nil {
			return nil, err
		}
	}
	return arrays, nil
}

// variable is where one top-level variable is stored.
type variable struct {
	file         format.File
	order        binary.ByteOrder
	offset, size int64
	compressed   bool
}

// parserAt starts reading at a position in the variable's uncompressed bytes.
func (v variable) parserAt(position int64, buffer int) (*parser, error) {
	p := &parser{order: v.order, position: position, limit: v.size}
	if !v.compressed {
		p.Reader = bufio.NewReaderSize(v.file.Section(v.offset+position, v.size-position), buffer)
		return p, nil
	}
	inflated, err := newInflater(bufio.NewReaderSize(v.file.Section(v.offset+8, v.size-8), buffer), buffer == largestBuffer)
	if err != nil {
		return nil, err
	}
	p.Reader, p.position, p.limit = inflated, 0, v.size*deflateRatio
	return p, p.skipTo(position)
}

const largestBuffer = 4 << 20

func (v variable) bulkBuffer() int { return int(min(v.size, largestBuffer)) }

// list appends the array whose header p has just read, or its fields if it is a struct.
func (v variable) list(p *parser, h header, arrays []format.Array, depth int) ([]format.Array, error) {
	if len(arrays) > format.MaxArrays {
		return nil, format.TooManyArrays()
	}
	a := format.Array{Name: h.name, Shape: h.shape, ColumnMajor: true, BigEndian: v.order == binary.BigEndian}
	switch {
	case a.Name == "" || h.count == 0: // MATLAB's own bookkeeping, or nothing to read
		return arrays, nil
	case h.end > format.MaxUnpacked(v.size):
		a.Unreadable = format.TooExpansive()
	case h.class == mxStruct && h.count == 1 && depth < maxNesting:
		return v.listFields(p, arrays, a.Name, depth)
	case h.class == mxChar || h.class == mxCell:
		if h.class == mxChar {
			a.Shape = h.shape[:1]
		}
		a.Element = format.String
		a.Strings = func() ([]string, error) {
			p, err := v.parserAt(h.start, v.bulkBuffer())
			if err != nil {
				return nil, err
			}
			return p.texts(nil, 0)
		}
	case h.class == mxSparse:
		a = format.Unread(a.Name, h.shape, "a sparse matrix", "Save full(x) instead.")
	case h.class < mxDouble || h.class > mxUint64 || h.flags&flagComplex != 0:
		a = format.Unread(a.Name, h.shape, "a MATLAB object, struct array or complex array", "Save real numbers as a matrix, and text with cellstr(x).")
	default:
		if err := v.locateNumbers(p, h, &a); err != nil {
			return nil, err
		}
	}
	return append(arrays, a), nil
}

func (v variable) listFields(p *parser, arrays []format.Array, name string, depth int) ([]format.Array, error) {
	_, length, err := p.part(maxSmallPart)
	if err != nil {
		return nil, err
	}
	_, names, err := p.part(maxSmallPart)
	if err != nil {
		return nil, err
	}
	if len(length) != 4 || p.order.Uint32(length) == 0 && len(names) > 0 {
		return nil, fault.Damaged("a struct has no field names")
	}
	for width := int(p.order.Uint32(length)); len(names) >= width && len(names) > 0; names = names[width:] {
		field, _, _ := bytes.Cut(names[:width], []byte{0})
		h, err := p.header()
		if err != nil {
			return nil, err
		}
		h.name = name + "." + string(field)
		if arrays, err = v.list(p, h, arrays, depth+1); err != nil {
			return nil, err
		}
		if err := p.skipTo(h.end); err != nil {
			return nil, err
		}
	}
	return arrays, nil
}

// locateNumbers goes by the storage type, which is often narrower than the class.
func (v variable) locateNumbers(p *parser, h header, a *format.Array) error {
	kind, size, small, err := p.tag()
	if err != nil {
		return err
	}
	a.Element = elements[kind]
	if a.Element == format.Opaque || size != h.count*int64(a.Element.Size()) || size > h.end-p.position && small == nil {
		return fault.Damaged("the shape of " + fault.Quote(a.Name) + " does not match its data")
	}
	if h.flags&flagLogical != 0 && a.Element == format.Uint8 {
		a.Element = format.Bool
	}
	position := p.position
	a.Open = func() (io.Reader, error) {
		switch {
		case small != nil:
			return bytes.NewReader(small), nil
		case !v.compressed:
			return v.file.Section(v.offset+position, size), nil
		}
		return v.parserAt(position, v.bulkBuffer())
	}
	return nil
}
