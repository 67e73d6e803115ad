package mat

import (
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"gzsl/core/fault"
	"gzsl/core/format"
)

// parser walks the tagged elements of one variable.
type parser struct {
	io.Reader
	order    binary.ByteOrder
	position int64
	limit    int64 // no element can end beyond this
}

func (p *parser) take(n int64) ([]byte, error) {
	data := make([]byte, n)
	_, err := io.ReadFull(p.Reader, data)
	p.position += n
	return data, err
}

func (p *parser) skipTo(position int64) error {
	if position < p.position {
		return fault.Damaged("an element overruns its container")
	}
	_, err := io.CopyN(io.Discard, p.Reader, position-p.position)
	p.position = position
	return err
}

// tag reads an element's type and size. Up to four bytes of data sit in the tag itself.
func (p *parser) tag() (kind uint32, size int64, small []byte, err error) {
	tag, err := p.take(8)
	kind = p.order.Uint32(tag)
	if inline := kind >> 16; inline > 0 && inline <= 4 {
		return kind & 0xffff, int64(inline), tag[4 : 4+inline], err
	}
	return kind, int64(p.order.Uint32(tag[4:])), nil, err
}

// part reads a whole element of at most the given size.
func (p *parser) part(most int64) (kind uint32, data []byte, err error) {
	kind, size, small, err := p.tag()
	if err != nil || small != nil {
		return kind, small, err
	}
	if size > most || p.position+size > p.limit {
		return 0, nil, fault.Damaged("an element is larger than it can be")
	}
	data, err = p.take((size + 7) &^ 7)
	return kind, data[:size], err
}

// header is the start of an array.
type header struct {
	start, end   int64
	flags, class uint32
	shape        []int
	count        int64
	name         string
}

func (p *parser) header() (header, error) {
	h := header{start: p.position}
	kind, size, _, err := p.tag()
	if h.end = p.position + size; err != nil || kind == miMatrix && size == 0 {
		return h, err
	}
	if kind != miMatrix || h.end > p.limit {
		return h, fault.Damaged("a variable's header is not valid")
	}
	var parts [3][]byte
	for i := range parts {
		if _, parts[i], err = p.part(maxSmallPart); err != nil {
			return h, err
		}
	}
	if len(parts[0]) < 4 {
		return h, fault.Damaged("a variable has no class")
	}
	h.flags = p.order.Uint32(parts[0])
	if h.class = h.flags & 0xff; h.class > mxUint64+1 { // an object has its name where others have a shape
		h.name, h.shape, h.count = string(parts[1]), []int{1, 1}, 1
		return h, nil
	}
	for sides := parts[1]; len(sides) >= 4; sides = sides[4:] {
		h.shape = append(h.shape, int(int32(p.order.Uint32(sides))))
	}
	count, ok := format.Count(h.shape)
	if !ok || len(h.shape) < 2 || len(h.shape) > 32 {
		return h, fault.Damaged("a variable's shape is not valid")
	}
	h.name, h.count = string(parts[2]), count
	return h, nil
}

// texts appends the strings of the array that p stands at. Cells are flattened,
// and a cell that holds one number gives its digits.
func (p *parser) texts(texts []string, depth int) ([]string, error) {
	h, err := p.header()
	switch {
	case err != nil:
		return nil, err
	case h.end-h.start > format.MaxTextBytes:
		return nil, format.TooMuchText()
	case len(texts) > format.MaxRows || h.class == mxChar && h.shape[0] > format.MaxRows:
		return nil, format.TooManyRows()
	case h.class == mxChar && h.count > int64(h.shape[0])*maxSmallPart:
		return nil, fault.New("a text is longer than 262,144 characters").Of(fault.TooLarge).Fix("Save one label or name in each cell.")
	case h.count == 0:
		texts = append(texts, "")
	case h.class == mxCell && depth < maxNesting:
		for range h.count {
			if texts, err = p.texts(texts, depth+1); err != nil {
				return nil, err
			}
		}
	case h.class == mxChar || h.class >= mxDouble && h.class <= mxUint64 && h.count == 1:
		kind, data, err := p.part(h.end - p.position)
		if err != nil {
			return nil, err
		}
		if texts, err = p.appendText(texts, h, kind, data); err != nil {
			return nil, err
		}
	default:
		return nil, fault.New("the cell array holds something other than text").Of(fault.Unsupported).
			Fix("Save numbers as a matrix, with cell2mat(x).")
	}
	if depth == 0 {
		_, err := io.Copy(io.Discard, p.Reader) // reaches the checksum
		return texts, err
	}
	return texts, p.skipTo(h.end)
}

func (p *parser) appendText(texts []string, h header, kind uint32, data []byte) ([]string, error) {
	element := elements[kind]
	switch kind {
	case miUTF16:
		element = format.Uint16
	case miUTF32:
		element = format.Uint32
	}
	var units []rune
	if kind == miUTF8 {
		units = []rune(string(data))
	} else if element != format.Opaque {
		units = make([]rune, 0, len(data)/element.Size())
		for piece := range slices.Chunk(data, 1<<16) {
			for _, v := range format.Decode[float64](piece, element, p.order == binary.BigEndian) {
				if h.class != mxChar {
					return append(texts, strconv.FormatFloat(v, 'f', -1, 64)), nil
				}
				units = append(units, rune(v))
			}
		}
	}
	rows := h.shape[0]
	if len(units) == 0 || len(units)%rows != 0 {
		return nil, fault.Damaged("a character matrix does not match its shape")
	}
	for row := range rows {
		var line []uint16
		for i := row; i < len(units); i += rows {
			if utf16.IsSurrogate(units[i]) {
				line = append(line, uint16(units[i]))
			} else {
				line = utf16.AppendRune(line, units[i])
			}
		}
		texts = append(texts, strings.TrimRight(string(utf16.Decode(line)), " \x00"))
	}
	return texts, nil
}
