package generative

import (
	"context"
	"math/rand/v2"
	"slices"

	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// trainer is one of the two networks while it learns.
type trainer[T matrix.Float] interface {
	// round is five steps of the critic and one of the generator. second is set in an epoch's second sweep.
	round(rng *rand.Rand, second bool, losses []progress.Loss)
	// state is all that one round hands to the next.
	state() []matrix.Dense[T]
	// weights are those of the layers that generating needs.
	weights() []matrix.Dense[T]
}

// batches draws training rows at random.
type batches[T matrix.Float] struct {
	rows, descriptions matrix.Dense[T]
	labels             []int

	picks, y    []int
	x, a        matrix.Dense[T]
	mix         []T
	xs, as, zs  nn.Buffer[T]
	noiseValues int
}

func (b *batches[T]) draw(rng *rand.Rand) {
	for i := range b.picks {
		b.picks[i], b.mix[i] = rng.IntN(len(b.labels)), T(rng.Float64())
		b.y[i] = b.labels[b.picks[i]]
	}
	b.x, b.a = b.xs.Pick(b.rows, b.picks), b.as.Pick(b.descriptions, b.y)
}

func (b *batches[T]) noise(rng *rand.Rand) matrix.Dense[T] {
	return nn.FillNormal(b.zs.Get(len(b.picks), b.noiseValues), rng, 1)
}

func newBatches[T matrix.Float](rows, descriptions matrix.Dense[T], labels []int, size, noise int) *batches[T] {
	return &batches[T]{rows: rows, descriptions: descriptions, labels: labels, picks: make([]int, size), y: make([]int, size), mix: make([]T, size), noiseValues: noise}
}

// clswgan is f-CLSWGAN: a Wasserstein GAN whose features must also satisfy a fixed classifier.
type clswgan[T matrix.Float] struct {
	*batches[T]
	generator             *generator[T]
	critic                *critic[T]
	classifier            *nn.Dense[T]
	beta                  float64
	onGenerator, onCritic *nn.Adam[T]
}

func newCLSWGAN[T matrix.Float](rng *rand.Rand, p plan, b *batches[T], classifier *nn.Dense[T]) *clswgan[T] {
	t := &clswgan[T]{batches: b, classifier: classifier, beta: p.Beta}
	t.generator, t.critic = randomGenerator[T](rng, p.sizes, decoderIn, p.output), newCritic[T](rng, p.features, p.attributes, p.hidden)
	t.onGenerator, t.onCritic = nn.NewAdam(p.Rate, 0.5, t.generator.params(0, decoderIn)...), nn.NewAdam(p.Rate, 0.5, t.critic.params()...)
	return t
}

func startCLSWGAN(ctx context.Context, rng *rand.Rand, p plan, b *batches[float32]) (trainer[float32], error) {
	schedule := softmaxSchedule{epochs: 50, batch: 100, rate: 1e-3}
	if !p.Paper {
		schedule = quickSchedule
	}
	classifier, err := fitSoftmax(ctx, rng, b.rows, b.labels, b.descriptions.Rows, schedule)
	return newCLSWGAN(rng, p, b, classifier), err
}

func (t *clswgan[T]) round(rng *rand.Rand, _ bool, losses []progress.Loss) {
	for range criticSteps {
		t.draw(rng)
		losses[0].Value, _ = t.critic.learn(t.x, t.generator.generate(t.noise(rng), t.a, 0, matrix.Dense[T]{}), t.a, t.mix, penaltyWeight, 1)
		t.onCritic.Step()
	}
	_, losses[1].Value = t.learn(t.noise(rng))
	t.onGenerator.Step()
}

// learn gathers the generator's gradients on the last batch.
func (t *clswgan[T]) learn(z matrix.Dense[T]) (total, classification float64) {
	fake := t.generator.generate(z, t.a, 0, matrix.Dense[T]{})
	adversarial, dx := t.critic.flatter(fake, t.a, 1)
	logits := t.classifier.Forward(fake)
	classification = nn.CrossEntropy(logits, t.y, t.beta)
	nn.Add(dx, 1, t.classifier.Backward(logits, nn.Input))
	t.generator.backward(t.generator.unfinish(dx))
	return adversarial + t.beta*classification, classification
}

func (t *clswgan[T]) state() []matrix.Dense[T] {
	return slices.Concat(t.onGenerator.State(), t.onCritic.State())
}

func (t *clswgan[T]) weights() []matrix.Dense[T] { return nn.Values(t.generator.params(0, decoderIn)) }
