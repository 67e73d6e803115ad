package backend

import (
	"context"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/format"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/ui/message"
)

func embeddingEntry(id string, e *model.Embedding, file []byte) message.Entry {
	entry := blankEntry(id, file)
	entry.Embedding, entry.Card = &e.EmbeddingCard, result.Card{Method: embed.Name, Settings: e.Settings, Seed: e.Seed, Version: e.Version}
	entry.Card.Dataset.Name = e.Name
	return entry
}

// embed trains on the request's files, or on the animals if there are none.
func (c call) embed(ctx context.Context) error {
	pairs, err := c.pairs(ctx)
	if err != nil {
		return err
	}
	r := c.Recipes[0]
	e, err := experiment.TrainEmbedding(ctx, pairs, r.Settings[embed.Name], c.Exclude, r.Seed)
	if err == nil {
		file := e.Encode()
		c.shelve(ctx, embeddingEntry(hashOf(file), e, file), file)
	}
	return err
}

func (c call) pairs(ctx context.Context) (dataset.Pairs, error) {
	if len(c.files) == 0 {
		return example.DefaultWorld().Pairs()
	}
	files, err := c.open(ctx)
	if err != nil {
		return dataset.Pairs{}, err
	}
	pairs, _, err := files.Pairs(ctx, c.Source.Options)
	return pairs, err
}

// withEmbedding gives the lab what a recipe's embedding needs, and returns the recipe as the lab knows it.
func (c call) withEmbedding(ctx context.Context, r result.Recipe) (result.Recipe, error) {
	needsCaptions := r.Embedding == result.FromCaptions
	if r.Embedding != "" && !needsCaptions {
		file, err := c.shelf.file(ctx, r.Embedding)
		if err != nil {
			return r, err
		}
		e, err := model.OpenEmbedding(ctx, format.Bytes("The stored embedding", file))
		if err != nil {
			return r, err
		}
		_, learnt := e.Overlap(c.loaded.data)
		r.Embedding, needsCaptions = c.loaded.lab.UseEmbedding(e), learnt > 0
	}
	if needsCaptions && c.loaded.captions == "" {
		return r, c.readCaptions(ctx)
	}
	return r, nil
}

// readCaptions takes the data's captions, if it has any. If not, the lab says what is missing.
func (c call) readCaptions(ctx context.Context) (err error) {
	l := &c.loaded
	var captions dataset.Captions
	switch {
	case l.source.Example == example.Animals:
		captions = example.DefaultWorld().Captions()
	case l.files != nil && l.files.HasCaptions(ctx):
		captions, _, err = l.files.Captions(ctx, l.data, l.source.Options)
	default:
		return nil
	}
	if err == nil {
		err = l.lab.UseCaptions(captions)
	}
	if err == nil {
		l.captions = captions.Fingerprint()
	}
	return err
}
