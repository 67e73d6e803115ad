// Package safetensors reads and writes safetensors files: a length, a JSON
// header with optional text metadata, and raw little-endian tensors.
package safetensors

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/matrix"
)

const (
	metadataKey    = "__metadata__"
	maxHeader      = 100 << 20 // the format's own limit
	maxDescription = 4096      // of one tensor
)

var elements = map[string]format.Element{
	"BOOL": format.Bool, "I8": format.Int8, "U8": format.Uint8, "I16": format.Int16, "U16": format.Uint16,
	"I32": format.Int32, "U32": format.Uint32, "I64": format.Int64, "U64": format.Uint64,
	"F16": format.Float16, "BF16": format.BFloat16, "F32": format.Float32, "F64": format.Float64,
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Contents is what a file's header lists.
type Contents struct {
	Tensors  []format.Array // by name
	Metadata map[string]string
}

// Open reads the header of a file.
func Open(f format.File) (Contents, error) {
	var c Contents
	head, err := f.Head(8)
	if err != nil || len(head) < 8 {
		return c, fault.Truncated()
	}
	length := binary.LittleEndian.Uint64(head)
	if length > maxHeader {
		return c, fault.Damaged("its header is too long")
	}
	start := 8 + int64(length)
	if start > f.Size {
		return c, fault.Truncated()
	}
	header := json.NewDecoder(f.Buffered(8, int64(length)))
	err = eachEntry(header, func(name string) error {
		if name == metadataKey {
			return c.readMetadata(header)
		}
		var description json.RawMessage
		if header.Decode(&description) != nil || len(description) > maxDescription {
			return invalidHeader()
		}
		tensor, err := locate(f, start, name, description)
		c.Tensors = append(c.Tensors, tensor)
		return err
	})
	slices.SortStableFunc(c.Tensors, func(a, b format.Array) int { return strings.Compare(a.Name, b.Name) })
	return c, err
}

func invalidHeader() error { return fault.Damaged("its header is not valid") }

// eachEntry goes through a JSON object, or null, so that reading stops at the first entry that is wrong or one too many.
func eachEntry(header *json.Decoder, readValue func(key string) error) error {
	if opening, err := header.Token(); opening == nil && err == nil {
		return nil
	} else if opening != json.Delim('{') {
		return invalidHeader()
	}
	for count := 0; header.More(); count++ {
		token, _ := header.Token()
		key, named := token.(string)
		if !named {
			return invalidHeader()
		} else if count > format.MaxArrays {
			return format.TooManyArrays()
		}
		if err := readValue(key); err != nil {
			return err
		}
	}
	if closing, _ := header.Token(); closing != json.Delim('}') {
		return invalidHeader()
	}
	return nil
}

func (c *Contents) readMetadata(header *json.Decoder) error {
	c.Metadata = map[string]string{}
	return eachEntry(header, func(key string) error {
		var text string
		if header.Decode(&text) != nil {
			return invalidHeader()
		}
		c.Metadata[key] = text
		return nil
	})
}

func locate(f format.File, start int64, name string, description []byte) (format.Array, error) {
	var e entry
	err := json.Unmarshal(description, &e)
	a := format.Array{Name: name, Shape: e.Shape, Element: elements[e.Type]}
	count, ok := format.Count(e.Shape)
	from, to := e.Offsets[0], e.Offsets[1]
	switch {
	case err == nil && ok && a.Element == format.Opaque:
		return format.Unread(name, e.Shape, "a tensor of type "+fault.Quote(e.Type), "Save it as float32."), nil
	case err != nil || !ok || from < 0 || to < from || to-from != count*int64(a.Element.Size()):
		return a, fault.Damaged("the shape of " + fault.Quote(name) + " does not match its data")
	case to > f.Size-start:
		return a, fault.Truncated()
	}
	a.Open = func() (io.Reader, error) { return f.Section(start+from, to-from), nil }
	return a, nil
}

// Tensor is a named matrix ready to be written.
type Tensor struct {
	Name, Type string
	Rows, Cols int
	Data       []byte
}

// Matrix is a float32 tensor.
func Matrix(name string, m matrix.F32) Tensor {
	if m.Stride != m.Cols {
		m = m.Clone()
	}
	return Tensor{name, "F32", m.Rows, m.Cols, format.LittleEndian(m.Data[:m.Rows*m.Cols])}
}

// Encode returns the bytes of a file. Equal contents give equal bytes.
func Encode(metadata map[string]string, tensors ...Tensor) []byte {
	header := map[string]json.RawMessage{}
	header[metadataKey], _ = json.Marshal(metadata) // strings and integers always encode
	pieces, offset := [][]byte{nil, nil}, int64(0)
	for _, t := range tensors {
		end := offset + int64(len(t.Data))
		header[t.Name], _ = json.Marshal(entry{t.Type, []int{t.Rows, t.Cols}, [2]int64{offset, end}})
		pieces, offset = append(pieces, t.Data), end
	}
	text, _ := json.Marshal(header)
	pieces[1] = append(text, "       "[:-len(text)&7]...)
	pieces[0] = binary.LittleEndian.AppendUint64(nil, uint64(len(pieces[1])))
	return bytes.Join(pieces, nil)
}
