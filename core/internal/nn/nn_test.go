package nn_test

import (
	"math"
	"testing"

	"gzsl/core/internal/nn"
	"gzsl/core/internal/nn/nntest"
	"gzsl/core/matrix"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

func TestGradientsOfEveryLayerAndLoss(t *testing.T) {
	rng, masks := seed.Stream(1, "weights"), seed.NewSteps(1, "dropout")
	x, target := nn.FillNormal(matrix.New[float64](4, 11), rng, 1), matrix.Of(4, 3, []float64{0, 1, 0.5, 1, 0, 0, 0.2, 0.3, 1, 0, 0, 1})
	network := nn.Chain[float64]{
		nn.NewDense[float64](11, 19).Normal(rng, 1), &nn.ReLU[float64]{Slope: 0.2}, &nn.Dropout[float64]{Rng: masks.Rand},
		nn.NewDense[float64](19, 5).Normal(rng, 1), nn.NewBatchNorm[float64](5), &nn.Unit[float64]{},
		nn.NewDense[float64](5, 4).Normal(rng, 1), &nn.Sigmoid[float64]{}, nn.NewDense[float64](4, 3).Normal(rng, 1),
	}
	for name, loss := range map[string]func(y, dy matrix.F64) float64{
		"cross-entropy": func(y, dy matrix.F64) float64 {
			dy.CopyFrom(y)
			return 3 * nn.CrossEntropy(dy, []int{2, 0, 1, 1}, 3)
		},
		"squared error": func(y, dy matrix.F64) float64 { return 3 * nn.SquaredError(dy, y, target, 3) },
		"binary cross-entropy": func(y, dy matrix.F64) float64 {
			return nn.BinaryCrossEntropy(dy, (&nn.Sigmoid[float64]{}).Forward(y), target)
		},
	} {
		t.Run(name, func(t *testing.T) {
			nntest.CheckGradients(t, network.Params(), func() float64 {
				masks.Begin(0)
				dy := matrix.New[float64](4, 3)
				value := loss(network.Forward(x), dy)
				network.Backward(dy, nn.Weights)
				return value
			})
		})
	}
}

func TestAdamFollowsItsFormula(t *testing.T) {
	const n, rate, beta1 = 37, 0.01, 0.5
	rng, p := seed.Stream(1, "gradients"), nn.NewParam[float32](1, n)
	adam, want, m, v := nn.NewAdam(rate, beta1, p), make([]float64, n), make([]float64, n), make([]float64, n)
	for step := 1.0; step <= 1100; step++ {
		for i, g := range nn.FillNormal(p.Grad, rng, 1).Data {
			m[i], v[i] = beta1*m[i]+(1-beta1)*float64(g), 0.999*v[i]+0.001*float64(g*g)
			want[i] -= rate * m[i] / (1 - math.Pow(beta1, step)) / (math.Sqrt(v[i]/(1-math.Pow(0.999, step))) + 1e-8)
		}
		adam.Step()
	}
	testkit.Near(t, "weights", p.Value.Data, want, 1e-4)
	testkit.Near(t, "gradients after a step", p.Grad.Data, make([]float64, n), 0)
}

func TestFoldedBatchNormGivesTheTrainingOutput(t *testing.T) {
	rng := seed.Stream(1, "weights")
	x, dense, norm := nn.FillNormal(matrix.New[float64](9, 4), rng, 2), nn.NewDense[float64](4, 3).Normal(rng, 1), nn.NewBatchNorm[float64](3)
	nn.FillNormal(norm.Gain.Value, rng, 1)
	nn.FillNormal(norm.Shift.Value, rng, 1)
	var want matrix.F64
	for range 300 { // until the running statistics are this batch's
		want = norm.Forward(dense.Forward(x))
	}
	testkit.Near(t, "output", nn.Frozen(norm.Fold(dense)).Forward(x).Data, want.Data, 1e-9)
}
