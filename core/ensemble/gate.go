package ensemble

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/progress"
	"gzsl/core/seed"
	"gzsl/core/setting"
)

const (
	inputsPerMember = 5
	maxGateEpochs   = 30
	gateBatch       = 64
	gateRate        = 0.05
	gateMomentum    = 0.9
)

// NeuralGate is the paper's DNN: a small network that predicts which members
// are right, and weights them so. The published one reads class numbers and is
// trained on the test labels; ours reads only confidence and agreement.
func NeuralGate() Definition {
	return Definition{
		Method: declare("dnn", "Neural gate (DNN)", "A small network learns how far to trust each member on each row."),
		Fit:    fitGate, Restore: restoreGate,
	}
}

func gateWidths(members int) [4]int { return [4]int{inputsPerMember * members, 64, 32, members} }

// gate is the fitted network.
type gate struct {
	shift, gain []float32
	w, b        [3]matrix.F32
}

func gateInputs(o *Opinions, inputs []float32) {
	for k, choice := range o.Choices {
		second, seen := 0.0, 0.0
		for class, p := range o.P.Row(k) {
			if class != choice && p > second {
				second = p
			}
		}
		if o.Seen[choice] {
			seen = 1
		}
		q := o.Confidence[k]
		for i, v := range [inputsPerMember]float64{q, o.entropy(k, k), q - second, float64(o.votes(k)) / float64(len(o.Choices)), seen} {
			inputs[inputsPerMember*k+i] = float32(v)
		}
	}
}

func (g *gate) Combine(o *Opinions, out []float64) {
	var buffers [2][inputsPerMember * MaxMembers]float32
	x := buffers[0][:len(g.shift)]
	gateInputs(o, x)
	linalg.Affine(x, g.shift, g.gain, x)
	for layer, w := range g.w { // one row is too few for a matrix product to pay
		y := buffers[(layer+1)%2][:w.Rows]
		for j := range y {
			y[j] = linalg.Dot(w.Row(j), x) + g.b[layer].Data[j]
		}
		if x = y; layer < len(g.w)-1 {
			linalg.Gate(x, 0, x, x)
		}
	}
	o.blend(out, func(k int) float64 { return max(1/(1+math.Exp(-float64(x[k]))), 1e-30) })
}

func fitGate(ctx context.Context, meta MetaSet, _ setting.Values) (Rule, error) {
	e := meta.examples(inputsPerMember*len(meta.Scores), gateInputs)
	g := &gate{}
	g.shift, g.gain = method.MeasureColumns(e.inputs, method.Sequence(e.inputs.Rows)).Standardise()
	for row := range e.inputs.Rows {
		linalg.Affine(e.inputs.Row(row), g.shift, g.gain, e.inputs.Row(row))
	}
	rivals := meta.rivals()
	epochs, err := e.chooseSize(progress.Span(ctx, 0, 0.7), maxGateEpochs, func(ctx context.Context, fitted, held []int, totals []float64) error {
		t, inputs := newGateTrainer(e, fitted, meta.Seed), e.inputs.Pick(held)
		for epoch := range totals {
			trust := t.network.Forward(inputs)
			for i, row := range held {
				if rivals[row].right(trust.Row(i)) {
					totals[epoch] += e.weights[row]
				}
			}
			if t.epoch(); progress.Report(ctx, epoch, len(totals)) != nil {
				return ctx.Err()
			}
		}
		return nil
	})
	t := newGateTrainer(e, method.Sequence(len(e.weights)), meta.Seed)
	for range epochs {
		t.epoch()
	}
	for i, layer := range t.layers {
		g.w[i], g.b[i] = layer.W.Value, layer.B.Value
	}
	return g, err
}

// contenders are the classes that can win a row under some weighting of the members.
type contenders struct {
	p     matrix.F32 // classes by members
	label int        // the true class's position among them, or -1
}

// rivals finds each row's contenders. A class cannot win if every member prefers the same other class to it.
func (m MetaSet) rivals() []contenders {
	all := make([]contenders, len(m.Truth.Labels))
	m.each(func(row int, o *Opinions, _ []float64) {
		p, c := o.P.Transpose(), contenders{label: -1}
		var kept []int
		for class := range p.Rows {
			beaten := slices.ContainsFunc(o.Choices, func(choice int) bool {
				for k, theirs := range p.Row(choice) {
					if theirs <= p.At(class, k) {
						return false
					}
				}
				return true
			})
			if !beaten {
				kept = append(kept, class)
			}
		}
		c.p, c.label = matrix.Convert[float32](p.Pick(kept)), slices.Index(kept, m.Truth.Labels[row])
		all[row] = c
	})
	return all
}

func (c contenders) right(trust []float32) bool {
	blended := make([]float32, c.p.Rows)
	for class := range blended {
		for k, p := range c.p.Row(class) {
			blended[class] += trust[k] * p
		}
	}
	return metric.ArgMax(blended) == c.label
}

type gateTrainer struct {
	layers  [3]*nn.Dense[float32]
	network nn.Chain[float32]
	epoch   func()
}

func newGateTrainer(e examples, rows []int, from uint64) *gateTrainer {
	rng, widths, t := seed.Stream(from, "gate"), gateWidths(e.right.Cols), &gateTrainer{}
	for i := range t.layers {
		// The last layer starts at zero, so an untrained gate is the plain mean.
		if t.layers[i] = nn.NewDense[float32](widths[i], widths[i+1]); i < 2 {
			t.network = append(t.network, t.layers[i].Uniform(rng, math.Sqrt(6/float64(widths[i]))), &nn.ReLU[float32]{})
		}
	}
	t.network = append(t.network, t.layers[2], &nn.Sigmoid[float32]{})
	meanWeight := 0.0
	for _, row := range rows {
		meanWeight += e.weights[row] / float64(len(rows))
	}
	var inputs, targets, gradient nn.Buffer[float32]
	params := t.network.Params()
	t.epoch = func() {
		for batch := range slices.Chunk(seed.Shuffle(rng, rows), gateBatch) {
			dy := gradient.Zeros(len(batch), e.right.Cols)
			nn.SquaredError(dy, t.network.Forward(inputs.Pick(e.inputs, batch)), targets.Pick(e.right, batch), 1/float64(dy.Cols))
			for i, row := range batch {
				linalg.Scale(float32(e.weights[row]/meanWeight), dy.Row(i), dy.Row(i))
			}
			t.network.Backward(dy, nn.Weights)
			nn.MomentumStep(params, gateRate, gateMomentum)
		}
	}
	return t
}

func (g *gate) Weights() method.Weights {
	w := method.NewWeights()
	w.SetVector("shift", g.shift)
	w.SetVector("gain", g.gain)
	for i := range g.w {
		w.Tensors[fmt.Sprint("w", i)], w.Tensors[fmt.Sprint("b", i)] = g.w[i], g.b[i]
	}
	return w
}

func restoreGate(s *method.Stored, members int) Rule {
	widths := gateWidths(members)
	g := &gate{shift: s.Vector("shift", widths[0]), gain: s.Vector("gain", widths[0])}
	for i := range g.w {
		g.w[i], g.b[i] = s.Matrix(fmt.Sprint("w", i), widths[i+1], widths[i]), s.Matrix(fmt.Sprint("b", i), 1, widths[i+1])
	}
	return g
}
