package format

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"gzsl/core/matrix"
)

// Element is how an array's values are stored.
type Element int

// The element types. Opaque stands for all that cannot be read.
const (
	Opaque Element = iota
	String
	Bool
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float16
	BFloat16
	Float32
	Float64
)

// Size is the number of bytes in one value, or 0 if the element is not a number.
func (e Element) Size() int {
	return [...]int{Bool: 1, Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Int64: 8, Uint64: 8,
		Float16: 2, BFloat16: 2, Float32: 4, Float64: 8}[e]
}

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

var hostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

func reverseEach(raw []byte, size int) {
	for value := range slices.Chunk(raw, size) {
		slices.Reverse(value)
	}
}

func bytesOf[S number](values []S) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(S(0))))
}

// LittleEndian returns values as the bytes that files hold. They may share memory.
func LittleEndian[S number](values []S) []byte {
	raw := bytesOf(values)
	if hostIsBigEndian {
		raw = slices.Clone(raw)
		reverseEach(raw, int(unsafe.Sizeof(S(0))))
	}
	return raw
}

func valuesOf[S number](raw []byte, n int) []S {
	return unsafe.Slice((*S)(unsafe.Pointer(unsafe.SliceData(raw))), n)
}

func convert[S number, T matrix.Float](out []T, raw []byte) {
	for i, v := range valuesOf[S](raw, len(out)) {
		out[i] = T(v)
	}
}

// decode fills out from raw, which is aligned and may be overwritten.
func decode[T matrix.Float](out []T, raw []byte, e Element, bigEndian bool) {
	if bigEndian != hostIsBigEndian {
		reverseEach(raw, e.Size())
	}
	switch e {
	case Int8:
		convert[int8](out, raw)
	case Bool, Uint8:
		convert[uint8](out, raw)
	case Int16:
		convert[int16](out, raw)
	case Uint16:
		convert[uint16](out, raw)
	case Int32:
		convert[int32](out, raw)
	case Uint32:
		convert[uint32](out, raw)
	case Int64:
		convert[int64](out, raw)
	case Uint64:
		convert[uint64](out, raw)
	case Float32:
		convert[float32](out, raw)
	case Float64:
		convert[float64](out, raw)
	case Float16:
		for i, bits := range valuesOf[uint16](raw, len(out)) {
			out[i] = T(fromFloat16(bits))
		}
	case BFloat16:
		for i, bits := range valuesOf[uint16](raw, len(out)) {
			out[i] = T(math.Float32frombits(uint32(bits) << 16))
		}
	default:
		panic("format: the element is not a number")
	}
}

func fromFloat16(bits uint16) float32 {
	sign, rest := uint32(bits&0x8000)<<16, uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// The product moves the exponent's bias from 15 to 127, subnormals included.
	return math.Float32frombits(sign|rest) * 0x1p112
}

// Decode converts stored values that are already in memory.
func Decode[T matrix.Float](stored []byte, e Element, bigEndian bool) []T {
	out := make([]T, len(stored)/e.Size())
	raw := bytesOf(make([]uint64, len(out)))[:len(out)*e.Size()]
	copy(raw, stored)
	decode(out, raw, e, bigEndian)
	return out
}
