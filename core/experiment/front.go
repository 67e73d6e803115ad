package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/version"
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
	if f.notes = append(f.notes, "No filter kept unseen classes out of the embedding's pairs."); len(e.Excluded) > 0 {
		f.notes[len(f.notes)-1] = fmt.Sprintf("The embedding's pairs were filtered: %s naming %s were left out.", fault.Count(e.ExcludedImages, "image"), dataset.List(e.Excluded))
	}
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
	if l.front.retrains {
		share, stage = 0.6, map[bool]string{true: "Embedding: training on all rows", false: "Embedding: training without the validation classes"}[f == l.final]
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

// TrainEmbedding learns an embedding from pairs, without the images whose
// captions name an excluded class, and measures it on held-out images.
func TrainEmbedding(ctx context.Context, p dataset.Pairs, given setting.Values, exclude []string, seed uint64) (*model.Embedding, error) {
	if err := embed.Declaration().Check(given); err != nil {
		return nil, err
	}
	settings := embed.NewSettings(given, p.Images.Cols)
	e := &model.Embedding{EmbeddingCard: result.EmbeddingCard{
		Name: p.Name, Features: p.Images.Cols, Size: settings.Size, Settings: given, Seed: seed, Excluded: exclude, Version: version.String(),
		Text: map[bool]string{true: "tf-idf", false: "vectors"}[p.Captions.Texts != nil],
	}}
	if len(p.Test) == 0 {
		p.Train, p.Test = embed.HoldOut(p.Train, seed, "test images")
	}
	var err error
	if len(exclude) > 0 {
		if p, e.ExcludedImages, err = embed.Exclude(p, exclude); err != nil {
			return nil, err
		}
	}
	hashes := dataset.RowHashes(p.Images)
	identity := fmt.Sprint(hashes, p.Captions.Fingerprint(), p.Labels, p.Train, p.Validation)
	if settings.StopEarly { // as for any method: choose on validation, and then learn from those images too
		search := p
		search.Test = nil
		trial, err := embed.Train(progress.Stage(progress.Span(ctx, 0, 0.65), "Embedding: validating"), search, settings, seed, identity)
		if err != nil {
			return nil, err
		}
		ctx, settings.Epochs, settings.StopEarly = progress.Span(ctx, 0.65, 1), trial.Epochs, false
	}
	p.Train, p.Validation = slices.Concat(p.Train, p.Validation), nil
	trained, err := embed.Train(progress.Stage(ctx, "Embedding: training on all images"), p, settings, seed, identity)
	e.Branch, e.Recall, e.Epochs, e.TrainImages = trained.Branch, trained.Recall, trained.Epochs, len(trained.Images)
	for _, image := range trained.Images {
		e.Learnt = append(e.Learnt, hashes[image])
	}
	return e, err
}

// Embedded returns the dataset with its features embedded.
func Embedded(ctx context.Context, e *model.Embedding, d *dataset.Dataset) (*dataset.Dataset, error) {
	if err := e.CheckFor(d); err != nil {
		return nil, err
	}
	parts := d.Parts
	parts.Features, parts.FeatureNames = matrix.New[float32](d.Features.Rows, e.Branch.Size()), nil
	for first := 0; first < d.Features.Rows; first += method.BatchRows {
		if err := progress.Report(progress.Stage(ctx, "Embedding"), first, d.Features.Rows); err != nil {
			return nil, err
		}
		last := min(first+method.BatchRows, d.Features.Rows)
		parts.Features.Span(first, last).CopyFrom(e.Branch.Apply(d.Features.Span(first, last)))
	}
	return dataset.New(parts)
}
