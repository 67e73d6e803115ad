package method

import (
	"fmt"
	"math"
	"slices"

	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/setting"
)

// Weights are a model as named tensors and values. A model made of parts names theirs "part.name".
type Weights struct {
	Tensors map[string]matrix.F32
	Values  setting.Values
}

// NewWeights returns an empty set.
func NewWeights() Weights { return Weights{Tensors: map[string]matrix.F32{}, Values: setting.Values{}} }

// SetVector stores a vector as a tensor of one row.
func (w Weights) SetVector(name string, v []float32) { w.Tensors[name] = matrix.Of(1, len(v), v) }

// Include stores a part's weights under its name.
func (w Weights) Include(part string, inner Weights) {
	for name, tensor := range inner.Tensors {
		w.Tensors[part+"."+name] = tensor
	}
	for name, value := range inner.Values {
		w.Values[part+"."+name] = value
	}
}

// Shape is what a model was fitted to.
type Shape struct{ Features, Attributes, Trained int }

// AnySize accepts a side of any length but zero.
const AnySize = -1

// Stored reads weights back, checking each against the shape that is expected.
// After a failure it returns empty values, which Restore must only pass on.
type Stored struct {
	Shape
	weights Weights
	prefix  string
	err     *error
}

// Reopen starts reading weights.
func Reopen(w Weights, shape Shape) *Stored {
	return &Stored{Shape: shape, weights: w, err: new(error)}
}

// Err is the first failure, in any part.
func (s *Stored) Err() error { return *s.err }

// Reject records that a weight is not what it must be.
func (s *Stored) Reject(name string) {
	if *s.err == nil {
		*s.err = fault.Damaged(fmt.Sprintf("the weight %s is missing or does not fit the others", fault.Quote(s.prefix+name)))
	}
}

// Part reads the weights that were included under a name.
func (s *Stored) Part(name string) *Stored {
	part := *s
	part.prefix += name + "."
	return &part
}

// Text returns a value that is any word.
func (s *Stored) Text(name string) string { return s.weights.Values.Word(s.prefix + name) }

// Has reports whether an optional tensor is present.
func (s *Stored) Has(name string) bool { _, ok := s.weights.Tensors[s.prefix+name]; return ok }

// Matrix returns a tensor of the given shape.
func (s *Stored) Matrix(name string, rows, cols int) matrix.F32 {
	m := s.weights.Tensors[s.prefix+name]
	if m.Rows*m.Cols == 0 || rows != AnySize && m.Rows != rows || cols != AnySize && m.Cols != cols {
		s.Reject(name)
		return matrix.F32{}
	}
	return m
}

// Vector returns a tensor of one row.
func (s *Stored) Vector(name string, length int) []float32 { return s.Matrix(name, 1, length).Data }

// Number returns a value within a range.
func (s *Stored) Number(name string, low, high float64) float64 {
	v, ok := s.weights.Values[s.prefix+name]
	if !ok || v.Word != "" || math.IsNaN(v.Number) || v.Number < low || v.Number > high {
		s.Reject(name)
		return low
	}
	return v.Number
}

// Word returns a value that is one of the choices.
func (s *Stored) Word(name string, choices ...string) string {
	word := s.weights.Values.Word(s.prefix + name)
	if !slices.Contains(choices, word) {
		s.Reject(name)
		return choices[0]
	}
	return word
}
