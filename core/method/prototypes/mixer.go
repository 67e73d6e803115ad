package prototypes

import (
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

// mixer finds how much of each seen class goes into each unseen candidate.
type mixer struct {
	within, across matrix.F64 // squared distances: seen by seen, and seen by unseen
	solved         map[[2]float64]matrix.F64
}

func newMixer(r ruler, candidates method.Candidates) *mixer {
	seen, unseen := r.seen(), r.place(candidates.Descriptions.Pick(candidates.Unseen()))
	return &mixer{within: squaredDistances(seen, seen), across: squaredDistances(seen, unseen), solved: map[[2]float64]matrix.F64{}}
}

// mixtures has a row of weights over the seen classes for each unseen candidate.
func (m *mixer) mixtures(eta, lambda float64) (matrix.F64, error) {
	key := [2]float64{eta, lambda}
	if solved, ok := m.solved[key]; ok {
		return solved, nil
	}
	weights, err := linalg.SolveRidge(kernel(m.within, eta), eta*lambda, kernel(m.across, eta))
	if err == nil {
		m.solved[key] = weights.Transpose()
	}
	return m.solved[key], err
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

func kernel(distances matrix.F64, eta float64) matrix.F64 {
	k := distances.Clone()
	for i, d := range k.Data {
		k.Data[i] = math.Exp(-eta * d)
	}
	return k
}
