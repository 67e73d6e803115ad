package experiment

import (
	"context"
	"fmt"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/version"
)

// TrainEmbedding learns an embedding from pairs, without the images whose
// captions name an excluded class, and measures it on held-out images.
func TrainEmbedding(ctx context.Context, p dataset.Pairs, given setting.Values, exclude []string, seed uint64) (*model.Embedding, error) {
	if err := embed.Declaration().Check(given); err != nil {
		return nil, err
	}
	settings := embed.NewSettings(given, p.Images.Cols)
	e := &model.Embedding{EmbeddingCard: result.EmbeddingCard{
		Name: p.Name, Features: p.Images.Cols, Size: settings.Size, Settings: given, Seed: seed, Excluded: exclude, Version: version.String(),
	}}
	if e.Text = "vectors"; p.Captions.Texts != nil {
		e.Text = "tf-idf"
	}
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
