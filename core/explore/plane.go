package explore

import (
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/result"
	"gzsl/core/seed"
)

// Plane is the two principal axes of some points, stretched so that those points fill a map.
type Plane struct {
	centre    []float64
	axes      matrix.F64 // two rows
	low, span [2]float64
	// Kept is the share of the points' variance that lies in the plane.
	Kept float64
}

// NewPlane finds the axes by subspace iteration, which costs only a few passes over the points.
func NewPlane(points matrix.F64) Plane {
	const rounds, margin = 24, 0.05
	p := Plane{centre: Mean(points), axes: nn.FillNormal(matrix.New[float64](2, points.Cols), seed.Stream(1, "plane"), 1)}
	centred := Shifted(points, p.centre)
	for range rounds {
		p.axes = linalg.UnitRows(linalg.Mul(linalg.MulT(p.axes, centred), centred))
		linalg.Axpy(-linalg.Dot(p.axes.Row(0), p.axes.Row(1)), p.axes.Row(0), p.axes.Row(1))
		p.axes = linalg.UnitRows(p.axes)
	}
	along := linalg.MulT(p.axes, centred)
	p.Kept = min(1, math.Pow(linalg.Length(along.Data)*linalg.Reciprocal[float64](linalg.Length(centred.Data)), 2))
	for axis := range 2 {
		low, high := slices.Min(along.Row(axis)), slices.Max(along.Row(axis))
		p.low[axis], p.span[axis] = low-margin*(high-low), (1+2*margin)*(high-low)
	}
	return p
}

// Place is where a point falls. One beyond the map is drawn at its edge.
func (p Plane) Place(point []float64) (at result.Place) {
	for axis := range at {
		along := linalg.Dot(point, p.axes.Row(axis)) - linalg.Dot(p.centre, p.axes.Row(axis))
		at[axis] = int(result.MapSize * max(0, min(1, (along-p.low[axis])*linalg.Reciprocal[float64](p.span[axis]))))
	}
	return at
}

// Cells returns the point of the plane at the middle of each of a map's cells.
func (p Plane) Cells() matrix.F64 {
	points := matrix.New[float64](result.MapCells*result.MapCells, len(p.centre))
	for cell := range points.Rows {
		copy(points.Row(cell), p.centre)
		for axis, step := range []int{cell % result.MapCells, cell / result.MapCells} {
			linalg.Axpy(p.low[axis]+p.span[axis]*(float64(step)+0.5)/result.MapCells, p.axes.Row(axis), points.Row(cell))
		}
	}
	return points
}

// Mean is the mean row.
func Mean(points matrix.F64) []float64 {
	mean := make([]float64, points.Cols)
	for i := range points.Rows {
		linalg.Axpy(1/float64(points.Rows), points.Row(i), mean)
	}
	return mean
}

// Shifted returns the points as seen from an origin.
func Shifted(points matrix.F64, origin []float64) matrix.F64 {
	shifted := points.Clone()
	for i := range shifted.Rows {
		linalg.Axpy(-1, origin, shifted.Row(i))
	}
	return shifted
}
