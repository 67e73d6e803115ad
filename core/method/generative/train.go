package generative

import (
	"context"
	"fmt"

	"gzsl/core/checkpoint"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/seed"
	"gzsl/core/setting"
)

const (
	// A quick sweep has at least so many rounds, or a small dataset would hardly be learnt, and at most so many.
	fewestRounds, mostRounds = 24, 64
	// The quick generator that is kept is an average over about 1/averaging rounds.
	averaging = 0.04
)

// session is one fit in progress.
type session struct {
	plan
	network network
	train   *method.Training
	space   space
	rows    matrix.F32
	trainer trainer[float32]
	kept    []matrix.F32 // the generator to use
	rounds  int          // in an epoch
}

func (n network) begin(ctx context.Context, settings Settings, t *method.Training) (s *session, err error) {
	s = &session{plan: plan{Settings: settings, constants: n.quick}, network: n, train: t}
	if settings.Paper {
		s.constants, s.space = n.published[benchmarkOf(settings.Benchmark)], publishedSpace(t)
	} else if s.space, err = quickSpace(progress.Span(ctx, 0, 0.6), t); err != nil {
		return nil, err
	}
	if s.rows, err = t.Map(progress.Span(ctx, 0.6, 0.7), method.Scaler{}, s.space.rows); err != nil {
		return nil, err
	}
	s.sizes = sizes{features: s.rows.Cols, attributes: t.Descriptions.Cols, noise: t.Descriptions.Cols, hidden: settings.Hidden}
	if s.rounds = (t.Len() + s.batch - 1) / s.batch; !settings.Paper {
		s.noise, s.rounds = min(quickNoise, s.features), min(max(s.rounds, fewestRounds), mostRounds)
		s.batch = min(s.batch, max(16, t.Len()/fewestRounds))
	}
	s.rounds *= n.sweeps
	b := newBatches(s.rows, s.space.descriptions(t.Descriptions), t.Labels, s.batch, s.noise)
	if s.trainer, err = n.start(progress.Span(ctx, 0.7, 1), seed.Stream(t.Seed, "networks"), s.plan, b); err != nil {
		return nil, err
	}
	if s.kept = s.trainer.weights(); !settings.Paper {
		s.kept = nn.Clones(s.kept)
	}
	return s, nil
}

// run trains for some epochs. between is called before each but the first, and
// says whether to go on. extra is whatever it remembers.
func (s *session) run(ctx context.Context, epochs int, extra []matrix.F32, between func(ctx context.Context, finished int) (bool, error)) error {
	loop := checkpoint.Loop{Steps: epochs*s.rounds + 1, State: append(s.trainer.state(), extra...)}
	if identity := s.train.Identity(); identity != "" {
		loop.Identity = fmt.Sprint(identity, s.network.Name, s.Settings, epochs, len(extra))
	}
	for _, name := range s.network.losses {
		loop.Losses = append(loop.Losses, progress.Loss{Name: name})
	}
	rng, present := seed.NewSteps(s.train.Seed, "rounds"), s.trainer.weights()
	if !s.Paper {
		loop.State = append(loop.State, s.kept...)
	}
	loop.Step = func(ctx context.Context, step int) (bool, error) {
		if step > 0 && step%s.rounds == 0 {
			if more, err := between(ctx, step/s.rounds); !more || err != nil || step == loop.Steps-1 {
				return false, err
			}
		}
		if s.trainer.round(rng.Begin(step), step%s.rounds >= s.rounds/s.network.sweeps, loop.Losses); !s.Paper {
			nn.Follow(s.kept, present, max(averaging, 1/float32(step+1)))
		}
		return true, nil
	}
	return loop.Run(ctx)
}

// model trains a classifier for the generator as it stands.
func (s *session) model(ctx context.Context) (m *model, err error) {
	m = &model{
		space: s.space, weights: s.kept, paper: s.Paper, output: s.output, feedback: s.testFeedback,
		samples: s.Samples, rate: s.classifierRate, seed: s.train.Seed % (1 << 32),
	}
	if s.Paper {
		m.classifier, err = m.classify(ctx, s.train.Candidates, s.rows, s.train.Labels)
	} else {
		m.classifier, err = m.classify(ctx, s.train.Candidates, matrix.F32{}, nil)
	}
	return m, err
}

func (n network) fit(ctx context.Context, settings Settings, t *method.Training) (method.Model, error) {
	s, err := n.begin(progress.Span(ctx, 0, 0.03), settings, t)
	if err != nil {
		return nil, err
	}
	if err := s.run(progress.Span(ctx, 0.03, 0.95), settings.Epochs, nil, func(context.Context, int) (bool, error) { return true, nil }); err != nil {
		return nil, err
	}
	return s.model(progress.Span(ctx, 0.95, 1))
}

// sweep finds the number of epochs. The best scores so far are part of a
// checkpoint, and are offered at the end, so a resumed search chooses the same.
func (n network) sweep(ctx context.Context, search method.Search) error {
	values := search.Grid[0]
	if search.Given.Has("epochs") {
		return method.Definition{New: n.method}.Try(ctx, search)
	}
	s, err := n.begin(progress.Span(ctx, 0, 0.03), fromValues(values), search.Train)
	if err != nil {
		return err
	}
	patience := max(5, s.epochs/6)
	best, record := matrix.New[float32](search.Rows.Len(), len(search.Train.Candidates.Trained)), matrix.Of(1, 2, []float32{0, -2})
	epoch, merit := &record.Data[0], &record.Data[1]
	err = s.run(progress.Span(ctx, 0.03, 1), s.epochs, []matrix.F32{best, record}, func(ctx context.Context, finished int) (bool, error) {
		m, err := s.model(ctx)
		if err != nil {
			return false, err
		}
		scores, err := search.Rows.Score(ctx, m, search.Train.Candidates)
		if err != nil {
			return false, err
		}
		if now := float32(search.Merit(scores)); now > *merit {
			*epoch, *merit = float32(finished), now
			best.CopyFrom(scores)
		}
		return finished-int(*epoch) < patience, nil
	})
	if err == nil {
		search.Offer(values.With(setting.Values{"epochs": setting.Number(float64(*epoch))}), best)
	}
	return err
}
