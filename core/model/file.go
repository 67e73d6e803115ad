package model

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/format/safetensors"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

// FormatVersion is the newest version of the model file that this program reads, and the one it writes.
const FormatVersion = 1

const (
	magic            = "gzsl-model"
	descriptionsName = "descriptions"
	weightsPart      = "weights"
	// The checksum is the CRC-32 of the whole file with its own digits as zeros.
	checksumKey   = `"checksum":"`
	blankChecksum = "00000000"
	maxFileBytes  = 2 << 30
)

// field is one entry of the metadata, which holds only text: a string as it is, and anything else as JSON.
type field struct {
	key    string
	encode func() string
	decode func(text string) error
}

func textField(key string, target *string) field {
	return field{key, func() string { return *target }, func(text string) error { *target = text; return nil }}
}

func jsonField[T any](key string, target *T) field {
	return field{
		key,
		func() string { text, _ := json.Marshal(target); return string(text) }, // finite numbers and text always encode
		func(text string) error { return json.Unmarshal([]byte(text), target) },
	}
}

func (m *Model) fields(weights *method.Weights) []field {
	return []field{
		textField("method", &m.Method), jsonField("settings", &m.Settings),
		textField("protocol", &m.Protocol), textField("preset", &m.Preset), jsonField("seed", &m.Seed), textField("version", &m.Version), textField("embedding", &m.Embedding),
		jsonField("dataset", &m.Dataset), textField("dataset_fingerprint", &m.Dataset.Whole), jsonField("feature_names", &m.FeatureNames),
		jsonField("classes", &m.Classes.Names), jsonField("attributes", &m.Classes.Attributes), jsonField("trained", &m.Trained),
		jsonField("scaling", &m.Calibration.Scale), jsonField("penalty", &m.Calibration.Penalty), jsonField("sharpness", &m.Calibration.Sharpness),
		jsonField("values", &weights.Values),
	}
}

// Encode returns the model file: a safetensors file, the same on disk, in a download and in a browser's storage.
func (m *Model) Encode() []byte {
	weights := method.NewWeights()
	weights.Include(weightsPart, m.Fitted.Weights())
	weights.Tensors[descriptionsName] = m.Classes.Descriptions
	return encode(magic, m.fields(&weights), weights)
}

func encode(kind string, fields []field, weights method.Weights) []byte {
	metadata := map[string]string{"format": kind, "format_version": strconv.Itoa(FormatVersion), "checksum": blankChecksum}
	for _, f := range fields {
		metadata[f.key] = f.encode()
	}
	var tensors []safetensors.Tensor
	for _, name := range slices.Sorted(maps.Keys(weights.Tensors)) {
		tensors = append(tensors, safetensors.Matrix(name, weights.Tensors[name]))
	}
	return seal(safetensors.Encode(metadata, tensors...))
}

// seal writes a file's checksum into it, and returns it.
func seal(file []byte) []byte {
	if digits, sum := checksum(file); digits != nil {
		copy(digits, sum)
	}
	return file
}

// checksum returns the digits in the file, and what they should be.
func checksum(file []byte) (digits []byte, sum string) {
	before, after, found := bytes.Cut(file, []byte(checksumKey))
	if !found || len(after) < len(blankChecksum) {
		return nil, blankChecksum
	}
	h := crc32.NewIEEE()
	for _, piece := range [][]byte{before, []byte(checksumKey + blankChecksum), after[len(blankChecksum):]} {
		_, _ = h.Write(piece) // a hash takes everything
	}
	return after[:len(blankChecksum)], fmt.Sprintf("%08x", h.Sum32())
}

// Is reports whether a file says that it is a model, sound or not.
func Is(f format.File) bool { return claims(f, magic) }

func claims(f format.File, kind string) bool {
	if sniffed, _ := format.Sniff(f); sniffed != format.Safetensors {
		return false
	}
	contents, _ := safetensors.Open(f) // a file that ends early still has its metadata
	return contents.Metadata["format"] == kind
}

// Open reads and checks a model file, whose method must be in the catalog.
func Open(ctx context.Context, f format.File, methods catalog.Catalog) (*Model, error) {
	m, weights := &Model{}, method.NewWeights()
	wrongKind := fault.New("this is not a GZSL Lab model").Fix("Give a file that gzsl train wrote, or that the app's Models page downloaded.")
	if err := decode(ctx, f, magic, wrongKind, m.fields(&weights), &weights); err != nil {
		return nil, fault.InFile(f.Name, err)
	}
	m.Classes.Descriptions = weights.Tensors[descriptionsName]
	shape, err := m.check()
	if err == nil {
		m.Fitted, err = methods.Restore(m.Method, method.Reopen(weights, shape).Part(weightsPart))
	}
	return m, fault.InFile(f.Name, err)
}

func decode(ctx context.Context, f format.File, kind string, wrongKind error, fields []field, weights *method.Weights) error {
	if sniffed, _ := format.Sniff(f); sniffed != format.Safetensors {
		return wrongKind
	}
	contents, err := safetensors.Open(f)
	if err != nil {
		return err
	}
	if contents.Metadata["format"] != kind {
		return wrongKind
	}
	if version, _ := strconv.Atoi(contents.Metadata["format_version"]); version > FormatVersion {
		cause := fmt.Sprintf("the file has format version %d, and this program reads up to %d", version, FormatVersion)
		return fault.New(cause).Of(fault.Unsupported).Fix("Open it with a newer GZSL Lab.")
	} else if version < 1 {
		return fault.Damaged("it has no format version")
	}
	if weights.Tensors, err = readTensors(ctx, f); err != nil {
		return err
	}
	for _, field := range fields {
		if field.decode(contents.Metadata[field.key]) != nil {
			return fault.Damaged("its " + field.key + " cannot be read")
		}
	}
	return nil
}

func readTensors(ctx context.Context, f format.File) (map[string]matrix.F32, error) {
	if f.Size > maxFileBytes {
		return nil, fault.New("a model file is at most 2 GiB").Of(fault.TooLarge).Fix("Check that this is the right file.")
	}
	file, err := f.Head(int(f.Size))
	if err != nil {
		return nil, err
	}
	if digits, sum := checksum(file); string(digits) != sum {
		return nil, fault.Damaged("its checksum does not match")
	}
	contents, err := safetensors.Open(format.Bytes(f.Name, file))
	tensors, room := map[string]matrix.F32{}, f.Size
	for _, a := range contents.Tensors {
		count, _ := format.Count(a.Shape)
		if room -= 4 * count; a.Element != format.Float32 || len(a.Shape) != 2 || count == 0 || room < 0 {
			return nil, fault.Damaged(fault.Quote(a.Name) + " is not a float32 matrix of its own")
		}
		if tensors[a.Name], err = format.Read[float32](ctx, a); err != nil {
			return nil, err
		}
		if _, _, found := linalg.FirstNonFinite(tensors[a.Name]); found {
			return nil, fault.Damaged(fault.Quote(a.Name) + " is not finite")
		}
	}
	return tensors, err
}

// check holds the metadata to each other, and returns the shape that the weights must have.
func (m *Model) check() (method.Shape, error) {
	trained := slices.DeleteFunc(slices.Sorted(slices.Values(m.Trained)), func(position int) bool { return position == method.Untrained })
	shape := method.Shape{Features: m.Dataset.Features, Attributes: m.Classes.Descriptions.Cols, Trained: len(trained)}
	sound := m.Classes.Check() == nil && len(m.Trained) == len(m.Classes.Names) && slices.Equal(trained, method.Sequence(len(trained))) &&
		len(trained) > 0 && len(trained) < len(m.Trained) && shape.Features > 0 && dataset.CheckSize(shape.Features, len(m.Trained), shape.Attributes) == nil &&
		(m.FeatureNames == nil || len(m.FeatureNames) == shape.Features)
	if !sound {
		return shape, fault.Damaged("its classes and features do not agree")
	}
	if c := m.Calibration; c.Scale <= 0 || c.Sharpness < 0 || max(c.Scale, math.Abs(c.Penalty), c.Sharpness) > math.MaxFloat32 {
		return shape, fault.Damaged("its calibration is out of range")
	}
	return shape, nil
}
