// Package generative holds the methods that invent the missing examples:
// f-CLSWGAN (Xian et al., 2018) and tf-VAEGAN (Narayan et al., 2020). Each learns
// to generate features from a description, and trains a softmax on what it generates.
//
// The published size takes hours on a CPU. The default, quick size keeps the
// losses and all the parts, but works on whitened, projected features with a
// linear output, averages the generator's weights, and generates the seen
// classes' rows too. The published programs keep the epoch that scores best on
// the test rows; here it is chosen on validation.
package generative

import (
	"context"
	"math/rand/v2"
	"slices"

	"gzsl/core/method"
	"gzsl/core/setting"
)

const (
	maxSamples = 10000
	quickNoise = 32
	quickRows  = 20000 // generated in all, at most, unless there are very many classes
)

// Settings are what both methods take.
type Settings struct {
	// Paper asks for the published architecture, with the remaining constants of Benchmark.
	Paper     bool
	Benchmark string
	Hidden    int
	Epochs    int
	Rate      float64
	Beta      float64 // the weight of the classifier's loss, or of the decoder's
	Samples   int     // generated for each class
}

// CLSWGAN is f-CLSWGAN's settings.
type CLSWGAN struct{ Settings }

// VAEGAN is tf-VAEGAN's settings.
type VAEGAN struct{ Settings }

// constants are what a size fixes besides the settings.
type constants struct {
	rate, beta             float64
	epochs, samples, batch int // epochs is the most that early stopping allows
	output                 output
	classifierRate         float64

	gamma, decoderRate, feedbackRate float64
	trainFeedback, testFeedback      float64
	fixedDecoder, fromPrior          bool
}

// network is one of the two methods.
type network struct {
	setting.Method
	losses    []string
	sweeps    int // in an epoch
	quick     constants
	published map[string]constants
	build     func(Settings) method.Method
	start     func(ctx context.Context, rng *rand.Rand, p plan, b *batches[float32]) (trainer[float32], error)
}

// plan is everything about one fit.
type plan struct {
	Settings
	constants
	sizes
}

func clswganNetwork() network {
	at := func(rate, beta float64, epochs, samples int) constants {
		return constants{rate: rate, beta: beta, epochs: epochs, samples: samples, batch: 64, output: reluOutput, classifierRate: 1e-3}
	}
	awa := at(1e-5, 0.01, 30, 1800)
	return network{
		Method: setting.Method{Name: "fclswgan", Title: "f-CLSWGAN", Summary: "A GAN invents features for the unseen classes, and a classifier learns from them."},
		losses: []string{"critic's gap", "classification"}, sweeps: 1, start: startCLSWGAN,
		build:     func(s Settings) method.Method { return CLSWGAN{s} },
		quick:     constants{rate: 1e-3, beta: 0.01, epochs: 30, samples: 200, batch: 128, output: linearOutput},
		published: map[string]constants{"awa1": awa, "awa2": awa, "apy": awa, "cub": at(1e-4, 0.01, 56, 300), "sun": at(2e-4, 0.01, 40, 400), "flo": at(1e-4, 0.1, 80, 1200)},
	}
}

func vaeganNetwork() network {
	at := func(rate, feedbackRate, gamma, beta, train, test float64, epochs, samples int) constants {
		return constants{
			rate: rate, beta: beta, epochs: epochs, samples: samples, batch: 64, output: sigmoidOutput, classifierRate: 1e-3,
			gamma: gamma, decoderRate: 1e-4, feedbackRate: feedbackRate, trainFeedback: train, testFeedback: test,
		}
	}
	awa, sun, flo := at(1e-5, 1e-4, 10, 0.1, 0.01, 0.01, 120, 1800), at(1e-3, 1e-4, 1, 0.01, 0.1, 0.01, 400, 400), at(1e-4, 1e-5, 10, 0.01, 0.5, 0.5, 500, 1200)
	awa.fixedDecoder, sun.classifierRate, flo.fromPrior = true, 5e-4, true
	return network{
		Method: setting.Method{Name: "tfvaegan", Title: "tf-VAEGAN", Summary: "A VAE and a GAN invent features, and refine them by reading the description back."},
		losses: []string{"critic's gap", "reconstruction", "decoder"}, sweeps: 2, start: startVAEGAN,
		build: func(s Settings) method.Method { return VAEGAN{s} },
		quick: constants{
			rate: 1e-3, beta: 0.1, epochs: 20, samples: 200, batch: 128, output: linearOutput,
			gamma: 1, decoderRate: 1e-3, feedbackRate: 1e-4, trainFeedback: 0.1, testFeedback: 0.1,
		},
		published: map[string]constants{"awa1": awa, "awa2": awa, "apy": awa, "cub": at(1e-4, 1e-5, 10, 0.01, 1, 1, 300, 300), "sun": sun, "flo": flo},
	}
}

// CLSWGANDefinition is f-CLSWGAN's entry in the catalog.
func CLSWGANDefinition() method.Definition {
	return clswganNetwork().definition("Classifier weight, β")
}

// VAEGANDefinition is tf-VAEGAN's entry in the catalog.
func VAEGANDefinition() method.Definition {
	return vaeganNetwork().definition("Decoder weight, β")
}

// Fit trains the generator, and then the classifier.
func (c CLSWGAN) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	return clswganNetwork().fit(ctx, c.Settings, t)
}

// Fit trains the generator, and then the classifier.
func (v VAEGAN) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	return vaeganNetwork().fit(ctx, v.Settings, t)
}

func fromValues(v setting.Values) Settings {
	return Settings{Paper: v.Word("size") == "paper", Benchmark: v.Word("benchmark"), Hidden: v.Int("hidden"), Epochs: v.Int("epochs"), Rate: v.Number("rate"), Beta: v.Number("beta"), Samples: v.Int("samples")}
}

const noBenchmark = "none"

// benchmarkOf returns the first of the names that is a benchmark's, or else FLO.
func benchmarkOf(names ...string) string {
	for _, name := range names {
		if slices.Contains(setting.Presets(), name) {
			return name
		}
	}
	return "flo"
}

func (n network) definition(betaLabel string) method.Definition {
	n.Family = "Generative"
	n.Settings = []setting.Setting{
		{Name: "size", Label: "Size", Help: "quick takes seconds. paper is the published architecture, takes hours, and changes the defaults below.", Default: setting.Word("quick"), Choices: []string{"quick", "paper"}},
		{Name: "benchmark", Label: "Published constants", Help: "Whose to take at the paper size: the preset's, or else flo. The quick size takes none.", Default: setting.Word(noBenchmark), Choices: append([]string{noBenchmark}, setting.Presets()...)},
		{Name: "hidden", Label: "Hidden units", Help: "In each network.", Default: setting.Number(256), Min: 2, Max: 8192, Whole: true},
		{Name: "epochs", Label: "Epochs", Help: "Passes over the training rows.", Default: setting.Number(10), Min: 1, Max: 10000, Whole: true, Stopping: true},
		{Name: "rate", Label: "Learning rate", Help: "Adam's.", Default: setting.Number(n.quick.rate), Min: 1e-9, Max: 1e6},
		{Name: "beta", Label: betaLabel, Help: "How much that loss counts for the generator.", Default: setting.Number(n.quick.beta), Min: 0, Max: 1000},
		{Name: "samples", Label: "Generated rows", Help: "For each class. The quick size makes fewer when there are over 100 classes.", Default: setting.Number(float64(n.quick.samples)), Min: 1, Max: maxSamples, Whole: true},
	}
	return method.Definition{
		Method: n.Method, Restore: restore, Sweep: n.sweep, Adjust: n.publishedValues, Costly: true, Refits: true,
		New: n.method,
	}
}

func (n network) publishedValues(preset string, given setting.Values) setting.Values {
	if given.Word("size") != "paper" {
		return nil
	}
	benchmark := benchmarkOf(given.Word("benchmark"), preset)
	c := n.published[benchmark]
	return setting.Values{
		"benchmark": setting.Word(benchmark), "hidden": setting.Number(4096),
		"rate": setting.Number(c.rate), "beta": setting.Number(c.beta), "samples": setting.Number(float64(c.samples)),
	}
}

func (n network) method(v setting.Values) method.Method { return n.build(fromValues(v)) }
