// Package embed is JE-ZSL's joint image-text embedding (Nawaz, Cavazza and Del
// Bue, 2022), with the loss of Wang, Li and Lazebnik (2016).
//
// Two branches map image features and captions into one space, where a pair lies
// closer than any mismatch. The image branch then stands in front of any
// zero-shot method. Standardised inputs, averaged weights, a higher rate and
// TF-IDF for plain captions are ours.
package embed

import (
	"context"

	"gzsl/core/dataset"
	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/setting"
)

// Name is what the embedding's settings go by, beside those of methods.
const Name = "embedding"

// Settings are how an embedding is trained.
type Settings struct {
	Size, Hidden int
	Epochs       int  // passes over the captions
	StopEarly    bool // keep the epoch with the best recall on validation images, instead of the last
	Batch        int  // images in a step, each with two captions
	Rate         float64
	// DropInputs applies dropout to the image features too, which keeps a small corpus from being memorised.
	DropInputs bool
	Loss
}

// Declaration declares the settings.
func Declaration() setting.Method {
	whole := func(name, label, help string, start, low, high float64) setting.Setting {
		return setting.Setting{Name: name, Label: label, Help: help, Default: setting.Number(start), Min: low, Max: high, Whole: true}
	}
	number := func(name, label, help string, start, low, high float64) setting.Setting {
		return setting.Setting{Name: name, Label: label, Help: help, Default: setting.Number(start), Min: low, Max: high}
	}
	epochs := whole("epochs", "Epochs", "Passes over the captions.", 20, 1, 1000)
	epochs.Stopping = true
	return setting.Method{
		Name: Name, Title: "Joint embedding", Family: "Embedding", Summary: "Maps pictures and their captions into one space, and stands in front of any method.",
		Settings: []setting.Setting{
			whole("size", "Size", "Of the shared space.", 256, 2, 8192),
			whole("hidden", "Hidden units", "In each branch, but at most 16 for each feature unless this is given.", 1024, 2, 8192),
			epochs,
			whole("batch", "Batch", "Images in a step, each with two captions. Small data gets smaller steps.", 500, 4, 4000),
			number("rate", "Learning rate", "Adam's.", 2e-3, 1e-9, 10),
			{Name: "dropout", Label: "Dropout", Help: "On the hidden layers as published, or on the image features too, if there are over 128.", Default: setting.Word("inputs"), Choices: []string{"inputs", "hidden"}},
			number("margin", "Margin", "How much closer a pair must be than a mismatch.", 0.1, 0, 2),
			whole("hardest", "Negatives, K", "How many of the closest mismatches count.", 10, 1, 1000),
			number("lambda1", "Text-to-image weight, λ1", "Beside image-to-text, which has 1.", 2, 0, 100),
			number("lambda2", "Image-to-image weight, λ2", "Keeps the images of one class together.", 0.1, 0, 100),
			number("lambda3", "Text-to-text weight, λ3", "Keeps the captions of one image or class together.", 0.2, 0, 100),
		},
	}
}

// NewSettings fills in what is not given, for images of so many features.
func NewSettings(given setting.Values, features int) Settings {
	v := Declaration().Defaults().With(given)
	s := Settings{
		Size: v.Int("size"), Hidden: v.Int("hidden"), Epochs: v.Int("epochs"), StopEarly: !given.Has("epochs"), Batch: v.Int("batch"), Rate: v.Number("rate"),
		DropInputs: v.Word("dropout") == "inputs" && features > 128,
		Loss:       Loss{Margin: v.Number("margin"), Hardest: v.Int("hardest"), Lambda1: v.Number("lambda1"), Lambda2: v.Number("lambda2"), Lambda3: v.Number("lambda3")},
	}
	if !given.Has("hidden") {
		s.Hidden = min(s.Hidden, 16*features)
	}
	return s
}

// Branch is a trained image branch, with its batch normalisation folded into the second layer.
type Branch struct {
	scaler         method.Scaler
	w1, b1, w2, b2 matrix.F32
}

// Features is how many the branch takes.
func (b *Branch) Features() int { return b.w1.Cols }

// Size is how many it gives.
func (b *Branch) Size() int { return b.w2.Rows }

// Apply embeds rows.
func (b *Branch) Apply(rows matrix.F32) matrix.F32 {
	embedded := matrix.New[float32](rows.Rows, b.Size())
	network := nn.Chain[float32]{nn.Frozen(b.w1, b.b1), &nn.ReLU[float32]{}, nn.Frozen(b.w2, b.b2)}
	for first := 0; first < rows.Rows; first += method.BatchRows {
		last := min(first+method.BatchRows, rows.Rows)
		embedded.Span(first, last).CopyFrom(network.Forward(b.scaler.Rows(rows.Span(first, last))))
	}
	return linalg.UnitRows(embedded)
}

// Weights are the branch's.
func (b *Branch) Weights() method.Weights {
	w := method.NewWeights()
	b.scaler.Save(w)
	w.Tensors["w1"], w.Tensors["b1"], w.Tensors["w2"], w.Tensors["b2"] = b.w1, b.b1, b.w2, b.b2
	return w
}

// RestoreBranch reads a branch back.
func RestoreBranch(s *method.Stored) *Branch {
	b := &Branch{scaler: s.Scaler(), w1: s.Matrix("w1", method.AnySize, s.Features)}
	b.b1, b.w2 = s.Matrix("b1", 1, b.w1.Rows), s.Matrix("w2", method.AnySize, b.w1.Rows)
	if b.b2 = s.Matrix("b2", 1, b.w2.Rows); b.Size() > dataset.MaxFeatures {
		s.Reject("w2")
	}
	return b
}

// Front is a model that was fitted to embedded rows, behind its branch.
type Front struct {
	Branch *Branch
	Inner  method.Model
}

// Scorer embeds rows, and then scores them.
func (f Front) Scorer(ctx context.Context, candidates method.Candidates) (method.Scorer, error) {
	score, err := f.Inner.Scorer(ctx, candidates)
	return func(rows matrix.F32) matrix.F32 { return score(f.Branch.Apply(rows)) }, err
}

// Weights are the inner model's, and the branch's under Name.
func (f Front) Weights() method.Weights {
	w := method.NewWeights()
	w.Include("inner", f.Inner.Weights())
	w.Include(Name, f.Branch.Weights())
	return w
}

// Restore reads a model back by restoreInner, behind its branch if it has one.
func Restore(s *method.Stored, restoreInner func(*method.Stored) method.Model) method.Model {
	if !s.Part(Name).Has("w1") {
		return restoreInner(s)
	}
	branch, inner := RestoreBranch(s.Part(Name)), s.Part("inner")
	inner.Features = branch.Size()
	return Front{branch, restoreInner(inner)}
}
