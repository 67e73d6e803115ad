package generative

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gzsl/core/internal/nn"
	"gzsl/core/internal/nn/nntest"
	"gzsl/core/matrix"
	"gzsl/core/progress"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

func TestPenaltyVector(t *testing.T) {
	c := newCritic[float64](seed.Stream(1, ""), 2, 1, 2)
	for i, values := range [][]float64{{1, 2, -1, 1}, {0.5, -1}, {0, -0.5}, {1, -2}} {
		copy(c.params()[i].Value.Data, values)
	}
	// With the real row equal to the fake, the penalty is all that is left.
	x := matrix.Of(1, 2, []float64{0.5, 0.5})
	_, penalty := c.learn(x, x, matrix.Of(1, 1, []float64{1}), []float64{0.3}, 10, 1)
	got := slices.Concat([]float64{10 * penalty}, c.onRows.W.Grad.Data, c.v.Grad.Data, c.onDescriptions.W.Grad.Data)
	testkit.Near(t, "penalty, ∂Wx, ∂v and ∂Wa", got, []float64{12.679417, 14.8299, 16.9485, -5.9320, -6.7794, 48.7268, 0.4237, 0, 0}, 1e-4)
}

func tinyPlan(c constants) plan {
	return plan{Settings: Settings{Rate: 1e-3, Beta: 0.7}, constants: c, sizes: sizes{features: 6, attributes: 4, noise: 3, hidden: 7}}
}

func tinyBatch[T matrix.Float](p plan, size int) *batches[T] {
	rng := seed.Stream(1, "rows")
	rows := nn.FillNormal(matrix.New[T](12, p.features), rng, 1)
	b := newBatches((&nn.Sigmoid[T]{}).Forward(rows), nn.FillNormal(matrix.New[T](3, p.attributes), rng, 1), slices.Repeat([]int{0, 1, 2}, 4), size, p.noise)
	b.draw(rng)
	return b
}

// stir gives the weights a size at which every term matters.
func stir(params ...[]*nn.Param[float64]) {
	rng := seed.Stream(2, "weights")
	for _, p := range slices.Concat(params...) {
		nn.FillNormal(p.Value, rng, 0.4)
	}
}

// The penalty is written out here by differences in x, so the closed form is checked twice over.
func TestCriticGradients(t *testing.T) {
	p := tinyPlan(constants{})
	b, c := tinyBatch[float64](p, 5), newCritic[float64](seed.Stream(1, ""), p.features, p.attributes, p.hidden)
	stir(c.params())
	fake := nn.FillNormal(matrix.New[float64](5, p.features), seed.Stream(3, ""), 1)
	d := func(x []float64, i int) (value float64) {
		for j, pre := range c.preactivations(matrix.Of(1, len(x), x), b.a.Span(i, i+1)).Data {
			value += c.v.Value.Data[j] * max(pre, leak*pre)
		}
		return value
	}
	wantGap, wantPenalty := 0.0, 0.0
	for i, mix := range b.mix {
		between, square := make([]float64, p.features), 0.0
		for j := range between {
			between[j] = mix*b.x.At(i, j) + (1-mix)*fake.At(i, j)
		}
		for j := range between {
			moved := slices.Clone(between)
			moved[j] += 1e-6
			square += math.Pow((d(moved, i)-d(between, i))/1e-6, 2)
		}
		wantGap, wantPenalty = wantGap+(d(b.x.Row(i), i)-d(fake.Row(i), i))/5, wantPenalty+math.Pow(math.Sqrt(square)-1, 2)/5
	}
	gap, penalty := c.learn(b.x, fake, b.a, b.mix, 10, 2)
	testkit.Near(t, "gap and penalty", []float64{gap, penalty}, []float64{wantGap, wantPenalty}, 1e-7)
	nntest.CheckGradients(t, c.params(), func() float64 {
		gap, penalty := c.learn(b.x, fake, b.a, b.mix, 10, 2)
		return 2 * (10*penalty - gap)
	})
}

func TestCLSWGANGradients(t *testing.T) {
	for _, last := range []output{linearOutput, reluOutput} {
		p := tinyPlan(constants{output: last})
		n := newCLSWGAN(seed.Stream(1, ""), p, tinyBatch[float64](p, 5), nn.NewDense[float64](p.features, 3))
		params := n.generator.params(0, decoderIn)
		stir(params, n.critic.params(), n.classifier.Params())
		z := n.noise(seed.Stream(1, "noise"))
		nntest.CheckGradients(t, params, func() float64 { total, _ := n.learn(z); return total })
	}
}

func TestVAEGANGradients(t *testing.T) {
	for variant := range 8 {
		p := tinyPlan(constants{output: []output{linearOutput, sigmoidOutput}[variant&1], gamma: 1.5, fromPrior: variant&2 != 0})
		strength := []float64{0, 0.6}[variant/4]
		t.Run(fmt.Sprintf("%s, from the prior %v, feedback %g", p.output, p.fromPrior, strength), func(t *testing.T) {
			n := newVAEGAN(seed.Stream(1, ""), p, tinyBatch[float64](p, 5))
			params := slices.Concat(n.encoder.Params(), n.generator.params(0, allLayers))
			if stir(params, n.critic.params()); strength != 0 {
				// The decoder's reading counts as a constant in the feedback, so here it is made one.
				clear(n.generator.layers[decoderIn].W.Value.Data)
				params = slices.Concat(n.encoder.Params(), n.generator.params(0, decoderIn), n.generator.params(decoderOut, allLayers))
			}
			noise, prior := n.batches.noise(seed.Stream(1, "noise")).Clone(), n.batches.noise(seed.Stream(2, "noise"))
			nntest.CheckGradients(t, params, func() float64 { total, _ := n.learn(noise, prior, strength); return total })
			nntest.CheckGradients(t, n.generator.params(decoderIn, feedbackIn), func() float64 { loss, _ := n.decode(n.x, nn.Weights); return p.Beta * loss })
		})
	}
}

func TestRoundsAllocateNothing(t *testing.T) {
	p, rng, losses := tinyPlan(vaeganNetwork().quick), seed.NewSteps(1, ""), make([]progress.Loss, 3)
	for _, n := range []trainer[float32]{
		newCLSWGAN(rng.Rand, p, tinyBatch[float32](p, 8), nn.NewDense[float32](p.features, 3)), newVAEGAN(rng.Rand, p, tinyBatch[float32](p, 8)),
	} {
		if allocations := testing.AllocsPerRun(20, func() { n.round(rng.Begin(1), true, losses) }); allocations > 0 && !testkit.Instrumented() {
			t.Errorf("%T: %g allocations a round", n, allocations)
		}
	}
}

// BenchmarkRound is five critic steps and one generator step at the published size for CUB.
func BenchmarkRound(b *testing.B) {
	for _, n := range []network{clswganNetwork(), vaeganNetwork()} {
		b.Run(n.Name, func(b *testing.B) {
			p := plan{Settings{Paper: true, Rate: 1e-4, Beta: 0.01}, n.published["cub"], sizes{features: 2048, attributes: 312, noise: 312, hidden: 4096}}
			rng, losses, rows := seed.Stream(1, ""), make([]progress.Loss, 3), tinyBatch[float32](p, 64)
			var t trainer[float32] = newVAEGAN(rng, p, rows)
			if n.Name == "fclswgan" {
				t = newCLSWGAN(rng, p, rows, nn.NewDense[float32](p.features, 150))
			}
			t.round(rng, true, losses)
			for b.Loop() {
				t.round(rng, true, losses)
			}
		})
	}
}
