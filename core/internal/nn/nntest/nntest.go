// Package nntest checks gradients against finite differences.
package nntest

import (
	"math"
	"slices"
	"testing"

	"gzsl/core/internal/nn"
)

// CheckGradients compares what loss leaves in the params' gradients with central differences of its value.
func CheckGradients(t *testing.T, params []*nn.Param[float64], loss func() float64) {
	t.Helper()
	const step = 1e-6
	evaluate := func() float64 {
		for _, p := range params {
			clear(p.Grad.Data)
		}
		return loss()
	}
	evaluate()
	var claimed [][]float64
	for _, p := range params {
		claimed = append(claimed, slices.Clone(p.Grad.Data))
	}
	largest := 0.0
	for k, p := range params {
		for i, value := range p.Value.Data {
			p.Value.Data[i] = value + step
			above := evaluate()
			p.Value.Data[i] = value - step
			below := evaluate()
			p.Value.Data[i] = value
			want := (above - below) / (2 * step)
			if largest = max(largest, math.Abs(want)); !(math.Abs(claimed[k][i]-want) <= 1e-6*(1+math.Abs(above)+math.Abs(want))) {
				t.Fatalf("param %d, element %d: the gradient is %.8g, and differences give %.8g", k, i, claimed[k][i], want)
			}
		}
	}
	if largest < 1e-3 {
		t.Fatal("the loss does not depend on the params, so nothing was checked")
	}
}
