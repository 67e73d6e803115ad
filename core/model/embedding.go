package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/method"
	"gzsl/core/result"
)

const embeddingMagic = "gzsl-embedding"

// Embedding is a joint embedding as users keep it. It must not be changed.
type Embedding struct {
	result.EmbeddingCard
	Branch *embed.Branch
	// Learnt holds the hashes of the images that it was trained on, by which a leak is found.
	Learnt []uint64
}

func (e *Embedding) fields(weights *method.Weights) []field {
	learnt := field{
		"learnt",
		func() string { return base64.StdEncoding.EncodeToString(format.LittleEndian(e.Learnt)) },
		func(text string) error {
			raw, err := base64.StdEncoding.DecodeString(text)
			for ; len(raw) >= 8; raw = raw[8:] {
				e.Learnt = append(e.Learnt, binary.LittleEndian.Uint64(raw))
			}
			return err
		},
	}
	return []field{jsonField("card", &e.EmbeddingCard), jsonField("values", &weights.Values), learnt}
}

// Encode returns the embedding's file, which is laid out as a model's is.
func (e *Embedding) Encode() []byte {
	weights := e.Branch.Weights()
	return encode(embeddingMagic, e.fields(&weights), weights)
}

// ID tells embeddings apart.
func (e *Embedding) ID() string { return fmt.Sprintf("%016x", xxhash.Sum64(e.Encode())) }

// IsEmbedding reports whether a file says that it is an embedding, sound or not.
func IsEmbedding(f format.File) bool { return claims(f, embeddingMagic) }

// OpenEmbedding reads and checks an embedding's file.
func OpenEmbedding(ctx context.Context, f format.File) (*Embedding, error) {
	e, weights := &Embedding{}, method.NewWeights()
	wrongKind := fault.New("this is not a GZSL Lab embedding").Fix("Give a file that gzsl embed train wrote.")
	if err := decode(ctx, f, embeddingMagic, wrongKind, e.fields(&weights), &weights); err != nil {
		return nil, fault.InFile(f.Name, err)
	}
	stored := method.Reopen(weights, method.Shape{Features: max(0, e.Features)})
	if e.Branch = embed.RestoreBranch(stored); e.Branch.Size() != e.Size {
		stored.Reject("w2")
	}
	return e, fault.InFile(f.Name, cmp.Or(stored.Err(), embed.Declaration().Check(e.Settings)))
}

// Overlap counts the dataset's test rows, and its training rows, that the embedding was trained on.
// A test row that is a copy of a training row counts as that training row.
func (e *Embedding) Overlap(d *dataset.Dataset) (test, train int) {
	learnt, hashes := make(map[uint64]bool, len(e.Learnt)), dataset.RowHashes(d.Features)
	for _, hash := range e.Learnt {
		learnt[hash] = true
	}
	take := func(rows []int) int {
		before := len(learnt)
		for _, row := range rows {
			delete(learnt, hashes[row])
		}
		return before - len(learnt)
	}
	train = take(d.Train)
	return take(d.Test()), train
}

// CheckFor refuses an embedding that does not take a dataset's features, or that has seen its test rows.
func (e *Embedding) CheckFor(d *dataset.Dataset) error {
	if e.Features != d.Features.Cols {
		return fault.New(fmt.Sprintf("the embedding takes %s, and this data has %d", fault.Count(e.Features, "feature"), d.Features.Cols)).
			Fix("Train it on images whose features come from the same extractor.")
	}
	if test, _ := e.Overlap(d); test > 0 {
		return fault.New(fmt.Sprintf("the embedding was trained on %s of this data", fault.Count(test, "test row"))).
			Fix("Train it on other images, or give the captions with --captions so that only training rows are used.")
	}
	return nil
}
