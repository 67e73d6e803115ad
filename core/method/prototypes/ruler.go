package prototypes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

// Non-negative attributes are raised to this power: whether a class has a trait matters more than how much.
const dampingPower = 0.75

// Relevance is learnt under one kernel, so that it serves the whole search.
const (
	pilotEta    = 0.1
	pilotLambda = 0.2
)

// The descent is on the logarithms of the squared relevances. It is short and
// held near its start, because few classes cannot support a weight per attribute.
const (
	descentSteps   = 8
	descentRate    = 2
	descentDecay   = 0.05
	longestStep    = 0.5
	descentClasses = 200 // at most, as a step's cost is cubic in them
)

// ruler measures distances between descriptions. Between seen classes, their mean square is 1.
type ruler struct {
	described matrix.F32 // the seen classes' descriptions
	power     float64
	relevance []float32 // multiplies each attribute
}

// place returns descriptions as points whose plain distances are the ruler's.
func (r ruler) place(descriptions matrix.F64) matrix.F64 {
	damped := descriptions.Clone()
	for i, v := range damped.Data {
		damped.Data[i] = math.Copysign(math.Pow(math.Abs(v), r.power), v)
	}
	return scaleColumns(damped, r.relevance)
}

func (r ruler) seen() matrix.F64 { return r.place(matrix.Convert[float64](r.described)) }

// learnRuler weighs the attributes so that classes with close descriptions have close means.
func learnRuler(descriptions, means matrix.F64) (ruler, error) {
	r := ruler{described: matrix.Convert[float32](descriptions), power: 1, relevance: slices.Repeat([]float32{1}, descriptions.Cols)}
	if slices.Min(r.described.Data) >= 0 {
		r.power = dampingPower
	}
	points := r.seen()
	linalg.CentreColumns(points)
	variances := columnProducts(points, points)
	linalg.Scale(1/float64(points.Rows), variances, variances)
	if floats.Sum(variances) < 1e-12 { // the classes are all described alike
		return r, nil
	}

	some := method.Thin(method.Sequence(points.Rows), descentClasses)
	points, means = points.Pick(some), means.Pick(some)
	linalg.CentreColumns(means)
	overlap, start := linalg.MulT(means, means), evenOut(variances)
	moved, squares := make([]float64, len(start)), make([]float64, len(start))
	for step := 0; ; step++ {
		for j := range squares {
			squares[j] = start[j] * math.Exp(moved[j])
		}
		linalg.Scale(1/(2*linalg.Dot(squares, variances)), squares, squares)
		for j, square := range squares {
			r.relevance[j] = float32(math.Sqrt(square))
		}
		if step == descentSteps {
			return r, nil
		}
		gradient, err := misfitGradient(scaleColumns(points, r.relevance), overlap)
		if err != nil {
			return r, err
		}
		total := floats.Sum(gradient)
		for j, g := range gradient {
			// The mean distance stays at 1, so one attribute gains its share of it only from the others.
			share := 2 * squares[j] * variances[j]
			slope := (g-total*share)/(share+1/float64(len(gradient))) + descentDecay*moved[j]
			moved[j] -= min(max(descentRate*slope, -longestStep), longestStep)
		}
	}
}

// evenOut returns squared relevances that go a part of the way to standardising the attributes.
func evenOut(variances []float64) []float64 {
	squares := make([]float64, len(variances))
	for j, variance := range variances {
		squares[j] = math.Sqrt(variance)
	}
	typical := floats.Sum(squares) / float64(len(squares))
	for j, deviation := range squares {
		squares[j] = 1 / (deviation + typical)
	}
	return squares
}

// misfitGradient differentiates ln det(K)/S + ln tr(K⁻¹·overlap) by the logarithm
// of each column's squared scale, where K is the S points' kernel with its ridge.
// That is how unlikely the class means are under a Gaussian process of any amplitude.
func misfitGradient(points, overlap matrix.F64) ([]float64, error) {
	k, inverse, err := pilotKernel(points)
	if err != nil {
		return nil, err
	}
	explained := linalg.Mul(inverse, overlap)
	gain, slopes := linalg.Reciprocal[float64](linalg.Trace(explained)), linalg.Mul(explained, inverse)
	// The slopes by each squared distance, as a graph's Laplacian, give all the columns' in one product.
	for i := range slopes.Rows {
		row := slopes.Row(i)
		for j := range row {
			row[j] = 2 * pilotEta * k.At(i, j) * (inverse.At(i, j)/float64(k.Rows) - gain*row[j])
		}
		row[i] -= floats.Sum(row)
	}
	return columnProducts(points, linalg.Mul(slopes, points)), nil
}

// pilotKernel returns the points' kernel, and its inverse with the ridge.
func pilotKernel(points matrix.F64) (k, inverse matrix.F64, err error) {
	k = kernel(squaredDistances(points, points), pilotEta)
	inverse, err = linalg.SolveRidge(k, pilotEta*pilotLambda, matrix.Identity[float64](k.Rows))
	return k, inverse, err
}

// steady moves each seen class's mean towards what the other classes predict for
// it, which takes out some sampling noise. The more classes, the further it moves.
func (r ruler) steady(means matrix.F64) error {
	const furthest, halfwayClasses = 0.35, 80
	_, residuals, err := pilotKernel(r.seen())
	if err != nil {
		return err
	}
	// A row of the inverse, over its diagonal element, gives that class's leave-one-out residual.
	for i := range residuals.Rows {
		linalg.Scale(1/residuals.At(i, i), residuals.Row(i), residuals.Row(i))
	}
	centred, seen := means.Clone(), float64(means.Rows)
	linalg.CentreColumns(centred)
	linalg.AddProduct(means, -furthest*seen/(seen+halfwayClasses), linalg.Plain(residuals), linalg.Plain(centred))
	return nil
}

// columnProducts returns the product of each column of a with the same column of b.
func columnProducts(a, b matrix.F64) []float64 {
	sums := make([]float64, a.Cols)
	for i := range a.Rows {
		for j, v := range a.Row(i) {
			sums[j] += v * b.At(i, j)
		}
	}
	return sums
}

func scaleColumns(m matrix.F64, by []float32) matrix.F64 {
	scaled := m.Clone()
	for i := range scaled.Rows {
		for j, factor := range by {
			scaled.Row(i)[j] *= float64(factor)
		}
	}
	return scaled
}
