package experiment

import (
	"cmp"
	"context"
	"fmt"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/fault"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// UseCaptions gives the lab captions for the dataset's rows. Only those of the
// rows being trained on ever reach an embedding.
func (l *Lab) UseCaptions(c dataset.Captions) error {
	if err := c.Check(l.data.Features.Rows); err != nil {
		return err
	}
	l.captions, l.layout = &c, nil
	return nil
}

// UseEmbedding gives the lab a trained embedding, and returns what a recipe calls it.
func (l *Lab) UseEmbedding(e *model.Embedding) string {
	id := e.ID()
	l.embeddings[id] = e
	return id
}

// front is the embedding that stands before the methods. The zero value is none.
type front struct {
	label, identity string
	notes           []string
	// retrains is set if each fold needs an embedding that has not seen its validation classes.
	retrains bool
	branch   func(ctx context.Context, t *method.Training, final bool) (*embed.Branch, error)
}

func (l *Lab) newFront(r result.Recipe) (front, error) {
	if r.Embedding == "" {
		return front{}, nil
	}
	if r.Embedding == result.FromCaptions {
		return l.fromCaptions(r.Settings[embed.Name])
	}
	e := l.embeddings[r.Embedding]
	if e == nil {
		return front{}, fault.New("the embedding is not loaded").Fix("Choose another, or none.")
	}
	if err := e.CheckFor(l.data); err != nil {
		return front{}, err
	}
	var f front
	if _, train := e.Overlap(l.data); train > 0 && l.captions == nil {
		return f, fault.New(fmt.Sprintf("the embedding was trained on %s of this data, so validation would be too easy", fault.Count(train, "training row"))).
			Fix("Put the captions with the data, or give them with --captions, so that it can be retrained without the validation classes.")
	} else if train > 0 {
		f, _ = l.fromCaptions(e.Settings)
		f.notes = []string{"The embedding has seen this data's training rows, so validation retrained it without the validation classes."}
	}
	retrain := f.branch
	f.label, f.identity = fmt.Sprintf("embedding %d of %s", e.Size, e.Name), f.identity+r.Embedding
	f.branch = func(ctx context.Context, t *method.Training, final bool) (*embed.Branch, error) {
		if final || retrain == nil {
			return e.Branch, nil
		}
		return retrain(ctx, t, final)
	}
	filter := "No filter kept unseen classes out of the embedding's pairs."
	if len(e.Excluded) > 0 {
		filter = fmt.Sprintf("The embedding's pairs were filtered: %s naming %s were left out.", fault.Count(e.ExcludedImages, "image"), dataset.List(e.Excluded))
	}
	f.notes = append(f.notes, filter)
	return f, nil
}

func (l *Lab) fromCaptions(given setting.Values) (front, error) {
	if l.captions == nil {
		return front{}, fault.New("the data has no captions").Fix(`Add a table with the columns "image" and "caption".`)
	}
	d, settings := l.data, embed.NewSettings(given, l.data.Features.Cols)
	f := front{label: fmt.Sprint("embedding ", settings.Size), identity: l.captions.Fingerprint() + given.String(), retrains: true}
	if dropped := len(l.captions.Rows) - len(l.captions.Of(d.Train).Rows); dropped > 0 {
		f.notes = []string{fmt.Sprintf("The embedding was not given the %s of test rows and unseen classes.", fault.Count(dropped, "caption"))}
	}
	f.branch = func(ctx context.Context, t *method.Training, _ bool) (*embed.Branch, error) {
		rows := t.Origins()
		pairs := dataset.Pairs{Images: d.Features.Pick(rows), Captions: l.captions.Of(rows), Labels: t.Labels, Train: method.Sequence(len(rows))}
		trained, err := embed.Train(ctx, pairs, settings, t.Seed, t.Identity()+f.identity)
		return trained.Branch, err
	}
	return f, nil
}

// prepare embeds a fold's training rows, if that is yet to do, and returns the context for the rest of its work.
func (l *layout) prepare(ctx context.Context, f *fold) (context.Context, error) {
	if l.front.branch == nil || f.branch != nil {
		return ctx, nil
	}
	share, stage := 0.05, "Embedding"
	switch {
	case l.front.retrains && f == l.final:
		share, stage = 0.6, "Embedding: training on all rows"
	case l.front.retrains:
		share, stage = 0.6, "Embedding: training without the validation classes"
	}
	own := progress.Stage(progress.Span(ctx, 0, share), stage)
	branch, err := l.front.branch(own, f.train, f == l.final)
	if err != nil {
		return ctx, err
	}
	embedded, err1 := f.train.Map(progress.At(own, 1, 1), method.Scaler{}, branch.Apply)
	validation, err2 := f.withSample.Map(progress.At(own, 1, 1), method.Scaler{}, branch.Apply)
	if err = cmp.Or(err1, err2); err == nil {
		f.train, f.branch = f.train.Mapped(embedded, l.front.identity), branch
		f.rows, f.withSample = method.PickRows(validation, method.Sequence(f.rows.Len())), method.PickRows(validation, method.Sequence(validation.Rows))
	}
	return progress.Span(ctx, share, 1), err
}
