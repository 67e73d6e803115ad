package generative

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/seed"
	"gzsl/core/setting"
)

// model is a generator, and a classifier trained on what it made for some candidates.
type model struct {
	space
	weights  []matrix.F32 // W and b of each layer
	paper    bool
	output   output
	feedback float64 // its strength when generating
	samples  int     // for each class
	rate     float64 // the classifier's, at the published size
	seed     uint64

	classifier
}

// classifier is a linear softmax, and the classes of its rows.
type classifier struct {
	w, b      matrix.F32
	described matrix.F32
	trained   []float32
}

// generator has buffers of its own, so a model can be used from several goroutines.
func (m *model) generator() *generator[float32] {
	var layers []*nn.Dense[float32]
	for pair := range slices.Chunk(m.weights, 2) {
		layers = append(layers, nn.Frozen(pair[0], pair[1]))
	}
	return newGenerator(layers, m.output)
}

// usesDecoder is true of the published tf-VAEGAN, whose classifier also reads the decoder's output and hidden layer.
func (m *model) usesDecoder() bool { return m.paper && len(m.weights) == 2*allLayers }

func (m *model) inputs(g *generator[float32], x matrix.F32) matrix.F32 {
	if !m.usesDecoder() {
		return x
	}
	var left, all nn.Buffer[float32]
	reading := g.reading.Forward(x)
	return all.Beside(left.Beside(x, g.meaning.Forward(reading)), reading)
}

// classify trains a classifier for the candidates. Given real rows, only the unseen classes get generated ones.
func (m *model) classify(ctx context.Context, candidates method.Candidates, actual matrix.F32, actualLabels []int) (classifier, error) {
	var labels []int
	for _, class := range actualLabels {
		labels = append(labels, slices.Index(candidates.Trained, class))
	}
	samples := m.samples
	if !m.paper {
		samples = min(samples, max(samples/4, quickRows/len(candidates.Trained)))
	}
	for candidate, trained := range candidates.Trained {
		if trained == method.Untrained || actualLabels == nil {
			labels = append(labels, slices.Repeat([]int{candidate}, samples)...)
		}
	}
	g, rng, a := m.generator(), seed.Stream(m.seed, "generated rows"), m.descriptions(candidates.Descriptions)
	var rows matrix.F32
	var noise, picked nn.Buffer[float32]
	for first := 0; first < len(labels); {
		if err := progress.Report(progress.Span(ctx, 0, 0.3), first, len(labels)); err != nil {
			return classifier{}, err
		}
		x := actual.Span(min(first, actual.Rows), min(first+method.BatchRows, actual.Rows))
		if x.Rows == 0 {
			some := labels[first:min(first+method.BatchRows, len(labels))]
			z := nn.FillNormal(noise.Get(len(some), m.weights[0].Cols-a.Cols), rng, 1)
			x = g.generate(z, picked.Pick(a, some), float32(m.feedback), matrix.F32{})
		}
		if x = m.inputs(g, x); first == 0 {
			rows = matrix.New[float32](len(labels), x.Cols)
		}
		rows.Span(first, first+x.Rows).CopyFrom(x)
		first += x.Rows
	}
	schedule := quickSchedule
	if m.paper {
		schedule = softmaxSchedule{epochs: 25, batch: m.samples, rate: m.rate}
	}
	layer, err := fitSoftmax(progress.Span(ctx, 0.3, 1), rng, rows, labels, len(candidates.Trained), schedule)
	if err != nil {
		return classifier{}, err
	}
	c := classifier{w: layer.W.Value, b: layer.B.Value, described: matrix.Convert[float32](candidates.Descriptions)}
	for _, trained := range candidates.Trained {
		c.trained = append(c.trained, float32(trained))
	}
	return c, nil
}

// find returns each candidate's row in the classifier, or nil if one is new to it.
func (c classifier) find(candidates method.Candidates) (rows []int) {
	asked := matrix.Convert[float32](candidates.Descriptions)
	same := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 }
	for i, trained := range candidates.Trained {
		row := i // where it most likely is
		for tried := 0; row >= len(c.trained) || c.trained[row] != float32(trained) || !slices.EqualFunc(c.described.Row(row), asked.Row(i), same); tried++ {
			if row = tried; tried == len(c.trained) {
				return nil
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Scorer trains a new classifier, on generated rows alone, if any candidate is new.
func (m *model) Scorer(ctx context.Context, candidates method.Candidates) (method.Scorer, error) {
	c, rows := m.classifier, m.find(candidates)
	if rows == nil {
		var err error
		if c, err = m.classify(progress.Stage(ctx, "Generating rows for the new classes"), candidates, matrix.F32{}, nil); err != nil {
			return nil, err
		}
		rows = method.Sequence(len(candidates.Trained))
	}
	w, b := c.w.Pick(rows), c.b.Transpose().Pick(rows).Transpose()
	return func(x matrix.F32) matrix.F32 { return nn.Frozen(w, b).Forward(m.inputs(m.generator(), m.rows(x))) }, nil
}

func (m *model) Weights() method.Weights {
	w := method.NewWeights()
	if m.scaler.Save(w); !m.paper {
		w.Tensors["project"], w.Tensors["offset"] = m.project, m.offset
	}
	for i, tensor := range m.weights {
		w.Tensors[layerName(i)] = tensor
	}
	w.SetVector("centre", m.centre)
	w.SetVector("trained", m.trained)
	w.Tensors["classifier.w"], w.Tensors["classifier.b"], w.Tensors["described"] = m.w, m.b, m.described
	w.Values["output"] = setting.Word(string(m.output))
	for name, value := range map[string]float64{"description_gain": float64(m.gain), "feedback": m.feedback, "samples": float64(m.samples), "rate": m.rate, "seed": float64(m.seed)} {
		w.Values[name] = setting.Number(value)
	}
	return w
}

func layerName(i int) string { return fmt.Sprintf("layer%d.%c", i/2, "wb"[i%2]) }

func restore(s *method.Stored) method.Model {
	m := &model{
		space: space{scaler: s.Scaler(), centre: s.Vector("centre", s.Attributes), gain: float32(s.Number("description_gain", 0, 1e9))},
		paper: !s.Has("project"), output: output(s.Word("output", string(linearOutput), string(reluOutput), string(sigmoidOutput))),
		samples: int(s.Number("samples", 1, maxSamples)), rate: s.Number("rate", 0, 1), seed: uint64(s.Number("seed", 0, 1<<32)),
	}
	first := s.Matrix(layerName(0), method.AnySize, method.AnySize)
	size, count := sizes{features: s.Features, attributes: s.Attributes, noise: max(1, first.Cols-s.Attributes), hidden: first.Rows}, decoderIn
	if !m.paper {
		m.project = s.Matrix("project", method.AnySize, s.Features)
		size.features, m.offset = m.project.Rows, s.Matrix("offset", 1, m.project.Rows)
	}
	if s.Has(layerName(2 * decoderIn)) {
		count, m.feedback = allLayers, s.Number("feedback", 0, 100)
	}
	shapes := size.shapes()
	for i, shape := range shapes[:count] {
		m.weights = append(m.weights, s.Matrix(layerName(2*i), shape[1], shape[0]), s.Matrix(layerName(2*i+1), 1, shape[1]))
	}
	if m.usesDecoder() {
		size.features += size.attributes + size.hidden
	}
	m.w = s.Matrix("classifier.w", method.AnySize, size.features)
	m.b, m.described, m.trained = s.Matrix("classifier.b", 1, m.w.Rows), s.Matrix("described", m.w.Rows, s.Attributes), s.Vector("trained", m.w.Rows)
	return m
}
