package generative

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// vaegan is tf-VAEGAN: a VAE and a Wasserstein GAN with one generator, a decoder
// that must find the description in its features, and feedback from that decoder.
type vaegan[T matrix.Float] struct {
	*batches[T]
	plan
	encoder   nn.Chain[T] // to the means, then the log-variances
	generator *generator[T]
	critic    *critic[T]
	lambda    matrix.Dense[T] // the penalty's weight, which adapts

	onEncoder, onGenerator, onDecoder, onFeedback, onCritic *nn.Adam[T]
	pairs, codes, prior, draft, dx, dMeaning, dCode         nn.Buffer[T]
}

func newVAEGAN[T matrix.Float](rng *rand.Rand, p plan, b *batches[T]) *vaegan[T] {
	t := &vaegan[T]{batches: b, plan: p, lambda: matrix.Of(1, 1, []T{penaltyWeight})}
	t.encoder = nn.Chain[T]{newLayer[T](rng, p.features+p.attributes, p.hidden), leaky[T](), newLayer[T](rng, p.hidden, 2*p.noise), leaky[T](), newLayer[T](rng, 2*p.noise, 2*p.noise)}
	t.generator, t.critic = randomGenerator[T](rng, p.sizes, allLayers, p.output), newCritic[T](rng, p.features, p.attributes, p.hidden)
	t.onEncoder, t.onGenerator = nn.NewAdam(p.Rate, 0.9, t.encoder.Params()...), nn.NewAdam(p.Rate, 0.5, t.generator.params(0, decoderIn)...)
	t.onDecoder, t.onFeedback = nn.NewAdam(p.decoderRate, 0.5, t.generator.params(decoderIn, feedbackIn)...), nn.NewAdam(p.feedbackRate, 0.5, t.generator.params(feedbackIn, allLayers)...)
	t.onCritic = nn.NewAdam(p.Rate, 0.5, t.critic.params()...)
	return t
}

func startVAEGAN(_ context.Context, rng *rand.Rand, p plan, b *batches[float32]) (trainer[float32], error) {
	return newVAEGAN(rng, p, b), nil
}

func (t *vaegan[T]) round(rng *rand.Rand, second bool, losses []progress.Loss) {
	strength, none, penalties := T(0), matrix.Dense[T]{}, 0.0
	if second {
		strength = T(t.trainFeedback)
	}
	for range criticSteps {
		t.draw(rng)
		losses[2].Value, _ = t.decode(t.x, nn.Weights)
		t.onDecoder.Step()
		z := t.batches.noise(rng)
		if !t.fromPrior {
			z, _ = t.encode(z)
		}
		gap, penalty := t.critic.learn(t.x, t.generator.generate(z, t.a, strength, none), t.a, t.mix, t.lambda.Data[0], T(t.gamma))
		losses[0].Value, penalties = gap, penalties+penalty/criticSteps
		t.onCritic.Step()
	}
	// As published. With a penalty under 1 it sinks without end, so it stops short of the subnormal numbers.
	if lambda := &t.lambda.Data[0]; t.Paper && penalties > 1.05 {
		*lambda *= 1.1
	} else if t.Paper && penalties < 1.001 {
		*lambda = max(*lambda/1.1, 1e-10)
	}
	prior := nn.FillNormal(t.prior.Get(t.x.Rows, t.noiseValues), rng, 1)
	_, losses[1].Value = t.learn(t.batches.noise(rng), prior, strength)
	t.onEncoder.Step()
	t.onGenerator.Step()
	if !t.fixedDecoder {
		t.onDecoder.Step()
	}
	if second {
		t.onFeedback.Step()
	}
}

// encode returns z = mean + deviation·noise for the batch, and the encoder's output.
func (t *vaegan[T]) encode(noise matrix.Dense[T]) (z, moments matrix.Dense[T]) {
	moments, z = t.encoder.Forward(t.pairs.Beside(t.x, t.a)), t.codes.Get(noise.Rows, noise.Cols)
	for i := range z.Rows {
		for j, e := range noise.Row(i) {
			z.Set(i, j, moments.At(i, j)+e*T(math.Exp(float64(moments.At(i, z.Cols+j))/2)))
		}
	}
	return z, moments
}

// decode returns the mean of Σ|e|³/‖e‖, where e is the decoder's error, and takes Beta times it backwards.
// The paper says L1; this is what its program does.
func (t *vaegan[T]) decode(x matrix.Dense[T], want nn.Want) (loss float64, dx matrix.Dense[T]) {
	g := t.generator
	e := t.dMeaning.Copy(g.meaning.Forward(g.reading.Forward(x)))
	for i := range e.Rows {
		row, cubes := e.Row(i), 0.0
		linalg.Axpy(-linalg.Reciprocal[T](linalg.Length(t.a.Row(i))), t.a.Row(i), row)
		norm := max(linalg.Length(row), 1e-6)
		for _, v := range row {
			cubes += math.Abs(float64(v * v * v))
		}
		loss += cubes / norm / float64(e.Rows)
		for j, v := range row {
			row[j] = v * T(t.Beta*(3*math.Abs(float64(v))-cubes/(norm*norm))/norm/float64(e.Rows))
		}
	}
	return loss, g.reading.Backward(g.meaning.Backward(e, want|nn.Input), want)
}

// judge returns the critic's and the decoder's loss on generated features, and its gradient ahead of the last activation.
func (t *vaegan[T]) judge(fake matrix.Dense[T]) (float64, matrix.Dense[T]) {
	want := nn.Input
	if !t.fixedDecoder {
		want |= nn.Weights
	}
	adversarial, dx := t.critic.flatter(fake, t.a, T(t.gamma))
	semantic, more := t.decode(fake, want)
	nn.Add(dx, 1, more)
	return t.gamma*adversarial + t.Beta*semantic, t.generator.unfinish(dx)
}

// learn gathers the gradients of everything but the critic, on the last batch.
func (t *vaegan[T]) learn(noise, prior matrix.Dense[T], strength T) (total, variational float64) {
	g, none := t.generator, matrix.Dense[T]{}
	z, moments := t.encode(noise)
	rebuilt := g.generate(z, t.a, strength, none)
	dLogits := t.dx.Zeros(rebuilt.Rows, rebuilt.Cols)
	if !t.fromPrior {
		total, dLogits = t.judge(rebuilt)
	}
	if t.output == sigmoidOutput {
		variational = nn.BinaryCrossEntropy(dLogits, rebuilt, t.x)
	} else {
		variational = nn.SquaredError(dLogits, rebuilt, t.x, 0.5) / 2
	}
	dz, dMoments, share := g.layers[generatorIn].InputGradient(g.backward(dLogits), z.Cols), t.dCode.Get(z.Rows, moments.Cols), 1/T(z.Rows)
	for i := range z.Rows {
		for j, d := range dz.Row(i) {
			mean, logVariance := moments.At(i, j), moments.At(i, z.Cols+j)
			variance := T(math.Exp(float64(logVariance)))
			variational += float64(share * (mean*mean + variance - 1 - logVariance) / 2)
			dMoments.Set(i, j, d+share*mean)
			dMoments.Set(i, z.Cols+j, (d*(z.At(i, j)-mean)+share*(variance-1))/2)
		}
	}
	if t.encoder.Backward(dMoments, nn.Weights); t.fromPrior {
		total, dLogits = t.judge(g.generate(prior, t.a, strength, t.draft.Copy(rebuilt)))
		g.backward(dLogits)
	}
	return total + variational, variational
}

func (t *vaegan[T]) state() []matrix.Dense[T] {
	return slices.Concat(t.onEncoder.State(), t.onGenerator.State(), t.onDecoder.State(), t.onFeedback.State(), t.onCritic.State(), []matrix.Dense[T]{t.lambda})
}

func (t *vaegan[T]) weights() []matrix.Dense[T] { return nn.Values(t.generator.params(0, allLayers)) }
