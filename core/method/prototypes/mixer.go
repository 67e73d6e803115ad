package prototypes

import (
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

// mixer finds how much of each seen class goes into each unseen candidate.
type mixer struct {
	// Squared distances over their median among the seen classes: seen by seen, and seen by unseen.
	within, across matrix.F64
	solved         map[[2]float64]matrix.F64
}

func newMixer(described matrix.F32, candidates method.Candidates) *mixer {
	seen := matrix.Convert[float64](described)
	m := &mixer{
		within: squaredDistances(seen, seen), across: squaredDistances(seen, candidates.Descriptions.Pick(candidates.Unseen())),
		solved: map[[2]float64]matrix.F64{},
	}
	var pairs []float64
	for i := range seen.Rows {
		pairs = append(pairs, m.within.Row(i)[:i]...)
	}
	pairs = slices.DeleteFunc(pairs, func(d float64) bool { return d < 1e-12 })
	if slices.Sort(pairs); len(pairs) > 0 {
		median := (pairs[(len(pairs)-1)/2] + pairs[len(pairs)/2]) / 2
		linalg.Scale(1/median, m.within.Data, m.within.Data)
		linalg.Scale(1/median, m.across.Data, m.across.Data)
	}
	return m
}

func squaredDistances(a, b matrix.F64) matrix.F64 {
	distances, squares := linalg.MulT(a, b), make([]float64, b.Rows)
	for j := range squares {
		squares[j] = linalg.Dot(b.Row(j), b.Row(j))
	}
	for i := range a.Rows {
		row, square := distances.Row(i), linalg.Dot(a.Row(i), a.Row(i))
		for j, product := range row {
			row[j] = max(0, square+squares[j]-2*product)
		}
	}
	return distances
}

// mixtures has a row of weights over the seen classes for each unseen candidate.
func (m *mixer) mixtures(eta, lambda float64) (matrix.F64, error) {
	key := [2]float64{eta, lambda}
	if solved, ok := m.solved[key]; ok {
		return solved, nil
	}
	kernel := func(distances matrix.F64) matrix.F64 {
		k := distances.Clone()
		for i, d := range k.Data {
			k.Data[i] = math.Exp(-eta * d)
		}
		return k
	}
	weights, err := linalg.SolveRidge(kernel(m.within), lambda, kernel(m.across))
	if err == nil {
		m.solved[key] = weights.Transpose()
	}
	return m.solved[key], err
}
