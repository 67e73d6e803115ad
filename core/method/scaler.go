package method

import (
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/setting"
)

// Norm is a way to scale features.
type Norm string

// The norms.
const (
	Raw          Norm = "none"
	UnitLength   Norm = "l2"      // each row to length 1
	Standard     Norm = "std"     // each column to mean 0 and deviation 1
	StandardUnit Norm = "std-l2"  // the columns, and then the rows
	RootUnit     Norm = "sqrt-l2" // each value to its square root, keeping the sign, and then the rows
)

// Scaler applies a norm with what it learnt from training rows. The zero value changes nothing.
type Scaler struct {
	shift, gain []float32
	root, unit  bool
}

// NewScaler takes shift off each row and multiplies by gain, and then scales to length 1 if unit is set.
func NewScaler(shift, gain []float32, unit bool) Scaler {
	return Scaler{shift: shift, gain: gain, unit: unit}
}

// byColumn does the step that treats each column alone, for x's columns from
// first on. It returns out, or x itself if there is no such step.
func (s Scaler) byColumn(first int, x, out []float32) []float32 {
	switch {
	case s.shift != nil:
		linalg.Affine(x, s.shift[first:], s.gain[first:], out)
	case s.root:
		linalg.SignedRoots(x, out)
	default:
		return x
	}
	return out
}

// Apply writes the scaled row x to out.
func (s Scaler) Apply(x, out []float32) {
	if x = s.byColumn(0, x, out); s.unit {
		linalg.Unit(x, out)
	} else if s.shift == nil {
		copy(out, x)
	}
}

// Gains returns what Apply multiplies each row by last: one over its length, or 1.
func (s Scaler) Gains(rows Rows) []float32 {
	gains := slices.Repeat([]float32{1}, rows.Len())
	if !s.unit {
		return gains
	}
	linalg.Ranges(rows.Len(), 512, func(from, to int) {
		scratch := make([]float32, rows.Width())
		for i := from; i < to; i++ {
			gains[i] = linalg.Reciprocal[float32](linalg.Length(s.byColumn(0, rows.Row(i), scratch)))
		}
	})
	return gains
}

// ApplyFrom is Apply for the columns of x from first on, as many as out holds, given the row's gain.
func (s Scaler) ApplyFrom(first int, x []float32, gain float32, out []float32) {
	linalg.Scale(gain, s.byColumn(first, x[first:first+len(out)], out), out)
}

// Rows returns the scaled rows. They are the same matrix if there is nothing to do.
func (s Scaler) Rows(rows matrix.F32) matrix.F32 {
	if s.norm() == Raw {
		return rows
	}
	scaled := matrix.New[float32](rows.Rows, rows.Cols)
	for i := range rows.Rows {
		s.Apply(rows.Row(i), scaled.Row(i))
	}
	return scaled
}

func (s Scaler) norm() Norm {
	switch {
	case s.root:
		return RootUnit
	case s.shift != nil && s.unit:
		return StandardUnit
	case s.shift != nil:
		return Standard
	case s.unit:
		return UnitLength
	}
	return Raw
}

// Save adds the scaler to a model's weights.
func (s Scaler) Save(w Weights) {
	w.Values["norm"] = setting.Word(string(s.norm()))
	if s.shift != nil {
		w.SetVector("shift", s.shift)
		w.SetVector("gain", s.gain)
	}
}

// Scaler reads back what Scaler.Save wrote.
func (s *Stored) Scaler() Scaler {
	norm := Norm(s.Word("norm", string(Raw), string(UnitLength), string(Standard), string(StandardUnit), string(RootUnit)))
	return norm.scaler(func() (shift, gain []float32) { return s.Vector("shift", s.Features), s.Vector("gain", s.Features) })
}

func (n Norm) scaler(standardise func() (shift, gain []float32)) Scaler {
	s := Scaler{root: n == RootUnit, unit: n == UnitLength || n == StandardUnit || n == RootUnit}
	if n == Standard || n == StandardUnit {
		s.shift, s.gain = standardise()
	}
	return s
}

// Scaler fits a norm to the training rows.
func (t *Training) Scaler(n Norm) Scaler {
	return n.scaler(func() (shift, gain []float32) { return MeasureColumns(t.features, t.picks).Standardise() })
}

// Columns are each feature's mean and standard deviation.
type Columns struct{ Means, Deviations []float64 }

// MeasureColumns measures the listed rows.
func MeasureColumns(features matrix.F32, rows []int) *Columns {
	c := &Columns{make([]float64, features.Cols), make([]float64, features.Cols)}
	// Sums are taken about the first row, which spares large offsets a cancellation.
	origin := features.Row(rows[0])
	linalg.Ranges(features.Cols, 1024, func(from, to int) {
		sums, squares, origin := c.Means[from:to], c.Deviations[from:to], origin[from:to]
		for _, row := range rows {
			for j, v := range features.Row(row)[from:to] {
				d := float64(v) - float64(origin[j])
				sums[j] += d
				squares[j] += d * d
			}
		}
		for j := range sums {
			mean := sums[j] / float64(len(rows))
			sums[j], squares[j] = mean+float64(origin[j]), math.Sqrt(max(0, squares[j]/float64(len(rows))-mean*mean))
		}
	})
	return c
}

// Standardise returns what takes each column to mean 0 and deviation 1. A constant column only shifts.
func (c *Columns) Standardise() (shift, gain []float32) {
	for j, mean := range c.Means {
		g := linalg.Reciprocal[float32](c.Deviations[j])
		if g == 0 {
			g = 1
		}
		shift, gain = append(shift, float32(mean)), append(gain, g)
	}
	return shift, gain
}

// poolColumns is measured on a few thousand rows spread over the pool, which is ample for a scale.
func (p *Pool) poolColumns() *Columns {
	const enough = 8192
	if p.columns == nil {
		p.columns = MeasureColumns(p.features, Thin(p.allRows(), enough))
	}
	return p.columns
}

// UnlikeUnits reports whether the pool's columns are Unlike, so that every fold gets the same answer.
func (t *Training) UnlikeUnits() bool { return t.pool.poolColumns().Unlike() }

// NonNegative reports whether a sample of the pool's rows has no value below zero, as with counts or a ReLU's output.
func (t *Training) NonNegative() bool {
	const enough = 256
	return !slices.ContainsFunc(Thin(t.pool.allRows(), enough), func(row int) bool { return slices.Min(t.features.Row(row)) < 0 })
}

// Unlike reports whether the columns look like measurements in different units,
// or sit on large offsets, and not like the output of one network.
func (c *Columns) Unlike() bool {
	spreads := slices.DeleteFunc(slices.Sorted(slices.Values(c.Deviations)), func(d float64) bool { return d == 0 })
	if len(spreads) == 0 {
		return false
	}
	low, median, high := spreads[len(spreads)/10], spreads[len(spreads)/2], spreads[len(spreads)-1]
	return high > 8*median || median > 4*low || linalg.Length(c.Means) > 4*linalg.Length(c.Deviations)
}
