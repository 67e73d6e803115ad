package generative

import (
	"math/rand/v2"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
)

// output is the generator's last activation.
type output string

const (
	linearOutput  output = "linear"
	reluOutput    output = "relu"
	sigmoidOutput output = "sigmoid"
)

// The layers that generating needs, in the order that they are saved. f-CLSWGAN has only the first two.
const (
	generatorIn = iota
	generatorOut
	decoderIn
	decoderOut
	feedbackIn
	feedbackOut
	allLayers
)

// sizes are a generator's.
type sizes struct{ features, attributes, noise, hidden int }

// shapes gives each layer's inputs and outputs.
func (s sizes) shapes() [allLayers][2]int {
	return [allLayers][2]int{{s.noise + s.attributes, s.hidden}, {s.hidden, s.features}, {s.features, s.hidden}, {s.hidden, s.attributes}, {s.hidden, s.hidden}, {s.hidden, s.hidden}}
}

// generator makes features from noise and a description. With a decoder, which
// reads the description back from features, it can refine them by feedback.
type generator[T matrix.Float] struct {
	layers []*nn.Dense[T]
	hidden nn.Chain[T]
	finish nn.Layer[T] // nil for a linear output

	reading, meaning nn.Chain[T] // the decoder's two halves
	feedback         nn.Chain[T]

	input, refined, scratch nn.Buffer[T]
	strength                T // of the feedback in the last pass
}

func leaky[T matrix.Float]() nn.Layer[T] { return &nn.ReLU[T]{Slope: leak} }

func newGenerator[T matrix.Float](layers []*nn.Dense[T], last output) *generator[T] {
	g := &generator[T]{layers: layers, hidden: nn.Chain[T]{layers[generatorIn], leaky[T]()}}
	g.finish = map[output]nn.Layer[T]{reluOutput: &nn.ReLU[T]{}, sigmoidOutput: &nn.Sigmoid[T]{}}[last]
	if len(layers) == allLayers {
		g.reading, g.meaning = nn.Chain[T]{layers[decoderIn], leaky[T]()}, nn.Chain[T]{layers[decoderOut], &nn.Unit[T]{}}
		g.feedback = nn.Chain[T]{layers[feedbackIn], leaky[T](), layers[feedbackOut], leaky[T]()}
	}
	return g
}

func randomGenerator[T matrix.Float](rng *rand.Rand, s sizes, count int, last output) *generator[T] {
	layers := make([]*nn.Dense[T], count)
	for i := range layers {
		layers[i] = newLayer[T](rng, s.shapes()[i][0], s.shapes()[i][1])
	}
	return newGenerator(layers, last)
}

func (g *generator[T]) params(from, to int) (params []*nn.Param[T]) {
	for _, layer := range g.layers[from:to] {
		params = append(params, layer.Params()...)
	}
	return params
}

func (g *generator[T]) emit(k matrix.Dense[T]) matrix.Dense[T] {
	x := g.layers[generatorOut].Forward(k)
	if g.finish != nil {
		g.finish.Forward(x)
	}
	return x
}

// generate feeds back, at the given strength, the decoder's reading of draft, or of a first output if draft is empty.
func (g *generator[T]) generate(z, a matrix.Dense[T], strength T, draft matrix.Dense[T]) matrix.Dense[T] {
	k := g.hidden.Forward(g.input.Beside(z, a))
	if g.strength = strength; strength == 0 {
		return g.emit(k)
	}
	if draft.Rows == 0 {
		draft = g.emit(k)
	}
	refined := g.refined.Copy(k)
	// The reading is copied, as the decoder may be run again before the feedback's backward pass.
	nn.Add(refined, strength, g.feedback.Forward(g.scratch.Copy(g.reading.Forward(draft))))
	return g.emit(refined)
}

// unfinish takes a gradient at the output back through the last activation.
func (g *generator[T]) unfinish(dx matrix.Dense[T]) matrix.Dense[T] {
	if g.finish != nil {
		g.finish.Backward(dx, nn.Input)
	}
	return dx
}

// backward takes the gradient ahead of the last activation, and returns that at
// the hidden layer's preactivations. None reaches the draft.
func (g *generator[T]) backward(dLogits matrix.Dense[T]) matrix.Dense[T] {
	dk := g.layers[generatorOut].Backward(dLogits, nn.Weights|nn.Input)
	if g.strength != 0 {
		fed := g.refined.Get(dk.Rows, dk.Cols)
		linalg.Scale(g.strength, dk.Data, fed.Data)
		g.feedback.Backward(fed, nn.Weights)
	}
	g.hidden.Backward(dk, nn.Weights)
	return dk
}
