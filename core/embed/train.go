package embed

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/checkpoint"
	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/seed"
)

const (
	patience = 4 // epochs without a better recall
	// The weights that are kept are an average over about two epochs.
	averagedEpochs = 2
	fewestSteps    = 16 // in an epoch, which makes the batches of small data smaller
	mostHeldOut    = 1000
)

// Session is an embedding while it trains, an epoch at a time.
type Session struct {
	Settings
	pairs      dataset.Pairs
	captionsOf [][]int // by image
	scaler     method.Scaler
	network    *network
	rng        *seed.Steps
	shuffles   *seed.Steps
	steps      int   // in an epoch
	order      []int // the captions of the epoch that is under way
	orderEpoch int
	average    []matrix.F32
}

// NewSession prepares to train on the pairs' Train rows. Scaling and vocabulary come from those alone.
func NewSession(p dataset.Pairs, settings Settings, from uint64) (*Session, error) {
	s := &Session{Settings: settings, pairs: p, captionsOf: make([][]int, p.Images.Rows), rng: seed.NewSteps(from, "embedding steps"), shuffles: seed.NewSteps(from, "embedding epochs"), orderEpoch: -1}
	for caption, image := range p.Captions.Rows {
		s.captionsOf[image] = append(s.captionsOf[image], caption)
	}
	trained := s.captionsOn(p.Train)
	if s.pairs.Train = s.captioned(p.Train); len(s.pairs.Train) < 4 {
		return nil, fault.New("fewer than four training images have captions").Fix("Check that the captions belong to these features, and to their training rows.")
	}
	s.Batch = min(s.Batch, max(4, len(trained)/fewestSteps))
	s.steps = len(trained) / s.Batch

	init := seed.Stream(from, "embedding weights")
	s.scaler = evenScaler(p.Images, s.pairs.Train)
	var text input
	if c := p.Captions; c.Texts == nil {
		text = &denseInput{Dense: glorot(init, c.Vectors.Cols, s.Hidden), vectors: evenScaler(c.Vectors, trained).Rows(c.Vectors)}
	} else {
		words := newVocabulary(c.Of(s.pairs.Train).Texts)
		if len(words.rarity) == 0 {
			return nil, fault.New("no word occurs in two training captions").Fix("Give captions in words with spaces between, or as ready vectors.")
		}
		sparse := &sparseInput{w: nn.NewParam[float32](len(words.rarity), s.Hidden), b: nn.NewParam[float32](1, s.Hidden), vectors: words.vectors(c.Texts)}
		nn.FillNormal(sparse.w.Value, init, wordDeviation)
		text = sparse
	}
	image := &denseInput{Dense: glorot(init, p.Images.Cols, s.Hidden), vectors: s.scaler.Rows(p.Images)}
	if s.DropInputs {
		image.dropout = &nn.Dropout[float32]{Rng: s.rng.Rand}
	}
	s.network = newNetwork(newTower(image, settings, init, s.rng.Rand), newTower(text, settings, init, s.rng.Rand), settings)
	s.average = nn.Clones(s.network.weights())
	return s, nil
}

const wordDeviation = 0.03

// evenScaler centres the columns and scales each row to length 1, so that one rate suits any extractor.
func evenScaler(vectors matrix.F32, rows []int) method.Scaler {
	columns := method.MeasureColumns(vectors, rows)
	shift, gain := columns.Standardise()
	if !columns.Unlike() {
		gain = slices.Repeat([]float32{1}, len(gain))
	}
	return method.NewScaler(shift, gain, true)
}

func (s *Session) captioned(images []int) []int {
	return slices.DeleteFunc(slices.Clone(images), func(image int) bool { return s.captionsOf[image] == nil })
}

func (s *Session) captionsOn(images []int) (captions []int) {
	for _, image := range images {
		captions = append(captions, s.captionsOf[image]...)
	}
	return captions
}

func (s *Session) group(image int) int {
	if s.pairs.Labels == nil {
		return image
	}
	return s.pairs.Labels[image]
}

// shuffle orders an epoch's captions. With classes they come in twos of one class, so that an image has a positive.
func (s *Session) shuffle(epoch int) {
	rng := s.shuffles.Begin(epoch)
	s.order, s.orderEpoch = seed.Shuffle(rng, s.captionsOn(s.pairs.Train)), epoch
	if s.pairs.Labels != nil {
		slices.SortStableFunc(s.order, func(a, b int) int { return s.group(s.pairs.Captions.Rows[a]) - s.group(s.pairs.Captions.Rows[b]) })
		s.order = slices.Concat(seed.Shuffle(rng, slices.Collect(slices.Chunk(s.order, 2)))...)
	}
}

// Steps is the number in an epoch.
func (s *Session) Steps() int { return s.steps }

// Step trains on the batch with this number, and returns its loss.
func (s *Session) Step(step int) float64 {
	if step/s.steps != s.orderEpoch {
		s.shuffle(step / s.steps)
	}
	rng := s.rng.Begin(step)
	for _, caption := range s.order[step%s.steps*s.Batch:][:s.Batch] {
		image := s.pairs.Captions.Rows[caption]
		own := s.captionsOf[image]
		other := own[(slices.Index(own, caption)+1+rng.IntN(max(1, len(own)-1)))%len(own)]
		s.network.add(image, s.group(image), caption, other)
	}
	return s.network.step()
}

// Embed returns some images, and all their captions, as the network stands.
func (s *Session) Embed(images []int) (pictures, captions matrix.F32) {
	return s.network.image.infer(images), s.network.text.infer(s.captionsOn(images))
}

// Trained is an embedding, and how its training went.
type Trained struct {
	Branch *Branch
	Epochs int   // that were kept
	Images []int // that were trained on
	// Recall is on the pairs' test images, if there are any.
	Recall result.Recall
}

// Train learns an embedding. If it is to stop early and the pairs have no
// validation images, it holds out a tenth of the training images. identity names the pairs, for checkpoints.
func Train(ctx context.Context, p dataset.Pairs, settings Settings, from uint64, identity string) (Trained, error) {
	if settings.StopEarly && len(p.Validation) == 0 {
		p.Train, p.Validation = HoldOut(p.Train, from, "validation images")
	}
	s, err := NewSession(p, settings, from)
	if err != nil {
		return Trained{}, err
	}
	if identity != "" {
		identity = fmt.Sprint(identity, settings, from)
	}
	epochs, err := s.run(ctx, identity)
	if err != nil {
		return Trained{}, err
	}
	image := s.network.image
	first := image.first.Params()
	t := Trained{Branch: &Branch{scaler: s.scaler, w1: first[0].Value, b1: first[1].Value}, Epochs: epochs, Images: s.pairs.Train, Recall: s.recall(p.Test)}
	t.Branch.w2, t.Branch.b2 = image.norm.Fold(image.second)
	if _, _, overflowed := linalg.FirstNonFinite(t.Branch.w2); overflowed {
		return t, fault.New("the embedding's weights overflowed").Fix("Choose a lower rate.")
	}
	return t, nil
}

// HoldOut sets a tenth of some images aside, but at most a thousand.
func HoldOut(images []int, from uint64, purpose string) (kept, held []int) {
	shuffled, n := seed.Shuffle(seed.Stream(from, purpose), slices.Clone(images)), min(len(images)/10, mostHeldOut)
	return slices.Sorted(slices.Values(shuffled[n:])), slices.Sorted(slices.Values(shuffled[:n]))
}

// run leaves the best averaged weights in the network, and returns their epoch.
func (s *Session) run(ctx context.Context, identity string) (int, error) {
	present := s.network.weights()
	best, record := nn.Clones(present), matrix.Of(1, 2, []float32{0, -1})
	epoch, merit := &record.Data[0], &record.Data[1]
	running := []matrix.F32{s.network.image.norm.Running, s.network.text.norm.Running, record}
	loop := checkpoint.Loop{Identity: identity, Steps: s.Epochs * s.steps, State: slices.Concat(s.network.optimiser.State(), running, s.average, best), Losses: []progress.Loss{{Name: "ranking"}}}
	loop.Step = func(_ context.Context, step int) (bool, error) {
		loop.Losses[0].Value = s.Step(step)
		nn.Follow(s.average, present, float32(math.Max(1/float64(averagedEpochs*s.steps), math.Min(1, 4/float64(step+1)))))
		if (step+1)%s.steps != 0 {
			return true, nil
		}
		finished := (step + 1) / s.steps
		now := float32(finished)
		if s.StopEarly && len(s.captioned(s.pairs.Validation)) > 1 {
			now = s.averageMerit(present)
		}
		if now > *merit {
			*epoch, *merit = float32(finished), now
			nn.Overwrite(best, s.average)
		}
		return finished-int(*epoch) < patience, nil
	}
	err := loop.Run(ctx)
	nn.Overwrite(present, best)
	return int(*epoch), err
}

// averageMerit is the averaged weights' recall on the validation images, summed over both ways and all three depths.
func (s *Session) averageMerit(present []matrix.F32) float32 {
	defer nn.Overwrite(present, nn.Clones(present))
	nn.Overwrite(present, s.average)
	r := s.recall(s.pairs.Validation)
	return float32(r.ImageToText.R1 + r.ImageToText.R5 + r.ImageToText.R10 + r.TextToImage.R1 + r.TextToImage.R5 + r.TextToImage.R10)
}
