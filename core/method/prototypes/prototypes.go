// Package prototypes is the default method: it predicts where each unseen
// class's mean lies, and gives a row to the nearest.
//
// Rows are scaled to length 1 and whitened by the shrunk within-class
// covariance. A seen class's prototype is its mean. An unseen class's is a
// mixture of the seen means, by kernel ridge regression on the descriptions, with
// a learnt weight for each attribute. The score is the cosine, corrected where
// the prototype is a guess. It is our own combination of attribute-to-feature
// regression, GFZSL and EXEM, and costs one pass over the rows and one Cholesky
// factorisation. docs/prototypes.md gives the steps.
package prototypes

import (
	"context"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

// Prototypes is the method's settings.
type Prototypes struct {
	Norm      method.Norm // UnitLength; RootUnit for non-negative features; StandardUnit for columns in unlike units
	Shrinkage float64     // ρ: the covariance is (1 − ρ)Σ + ρ·(its mean variance)·I
	Eta       float64     // η: the kernel is exp(−η·distance² / its mean among the seen classes)
	Lambda    float64     // λ: the regression's ridge is η·λ, which keeps its effect as η changes
}

// Definition is the method's entry in the catalog.
func Definition() method.Definition {
	norms := []string{string(method.UnitLength), string(method.RootUnit), string(method.StandardUnit)}
	return method.Definition{
		Method: setting.Method{
			Name: "prototypes", Title: "Prototypes", Family: "Default",
			Summary: "Predicts each unseen class's mean from its description, and picks the nearest.",
			Settings: []setting.Setting{
				{Name: "norm", Label: "Feature scaling", Help: "Rows to length 1 (l2). Non-negative features take square roots first (sqrt-l2). Standardising first (std-l2) is tried if the columns look unlike.", Default: setting.Word(norms[0]), Choices: norms, Grid: setting.Words(norms...)},
				{Name: "shrinkage", Label: "Shrinkage, ρ", Help: "Near 1, features are hardly whitened.", Default: setting.Number(0.6), Min: 0.001, Max: 0.999, Grid: setting.Numbers(0.05, 0.3, 0.6, 0.85)},
				{Name: "eta", Label: "Kernel sharpness, η", Help: "Higher values mix only the most similar seen classes.", Default: setting.Number(0.15), Min: 0.001, Max: 100, Grid: setting.Numbers(0.02, 0.15, 0.6)},
				{Name: "lambda", Label: "Ridge, λ", Help: "Higher values give a more cautious mixture.", Default: setting.Number(0.1), Min: 1e-6, Max: 1000, Grid: setting.Numbers(0.02, 0.1, 0.5)},
			},
		},
		New:     func(v setting.Values) method.Method { return fromValues(v) },
		Restore: restore, Sweep: sweep,
	}
}

func fromValues(v setting.Values) Prototypes {
	return Prototypes{Norm: method.Norm(v.Word("norm")), Shrinkage: v.Number("shrinkage"), Eta: v.Number("eta"), Lambda: v.Number("lambda")}
}

// Fit weighs the attributes and whitens the class means.
func (p Prototypes) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	moments, ruler, err := measure(ctx, t, p.Norm)
	if err != nil {
		return nil, err
	}
	s, err := newSpace(moments, p.Shrinkage, new(linalg.Cholesky[float32]))
	return &model{space: s, ruler: ruler, eta: p.Eta, lambda: p.Lambda}, err
}

// measure does the part of a fit that depends on the norm alone.
func measure(ctx context.Context, t *method.Training, norm method.Norm) (method.Moments, ruler, error) {
	moments, err := t.Scatter(ctx, norm)
	if err != nil {
		return moments, ruler{}, err
	}
	r, err := learnRuler(t.Descriptions, moments.Means)
	if err != nil {
		return moments, r, err
	}
	return moments, r, r.steady(moments.Means)
}

// suitedNorms lists the norms that are worth a pass over the rows.
func suitedNorms(t *method.Training) []method.Norm {
	norms := []method.Norm{method.UnitLength}
	if t.NonNegative() {
		norms[0] = method.RootUnit
	}
	if t.UnlikeUnits() {
		norms = append(norms, method.StandardUnit)
	}
	return norms
}

// sweep shares the whitened rows among all kernels, and each kernel among all shrinkages.
func sweep(ctx context.Context, s method.Search) error {
	grid := s.Grid
	if !s.Given.Has("norm") {
		suited := suitedNorms(s.Train)
		grid = slices.DeleteFunc(slices.Clone(grid), func(v setting.Values) bool { return !slices.Contains(suited, fromValues(v).Norm) })
	}
	var factor linalg.Cholesky[float32]
	byNorm := method.Runs(grid, "norm")
	for i, sameNorm := range byNorm {
		ctx := progress.Part(ctx, i, len(byNorm))
		moments, ruler, err := measure(progress.Span(ctx, 0, 0.2), s.Train, fromValues(sameNorm[0]).Norm)
		if err != nil {
			return err
		}
		mixer, runs := newMixer(ruler, s.Train.Candidates), method.Runs(sameNorm, "shrinkage")
		for j, run := range runs {
			space, err := newSpace(moments, fromValues(run[0]).Shrinkage, &factor)
			if err != nil {
				return err
			}
			if err := offerKernels(progress.Part(progress.Span(ctx, 0.2, 1), j, len(runs)), s, run, space, mixer); err != nil {
				return err
			}
		}
	}
	return nil
}

func offerKernels(ctx context.Context, s method.Search, run []setting.Values, space *space, mixer *mixer) error {
	likeness, err := s.Rows.Map(ctx, space.scaler, space.compare)
	if err != nil {
		return err
	}
	scores := matrix.New[float32](likeness.Rows, len(s.Train.Candidates.Trained))
	for _, values := range run {
		p := fromValues(values)
		mixtures, err := mixer.mixtures(p.Eta, p.Lambda)
		if err != nil {
			return err
		}
		space.prototypes(s.Train.Candidates, mixtures).score(scores, likeness)
		if s.Offer(values, scores); progress.Report(ctx, 1, 1) != nil {
			return ctx.Err()
		}
	}
	return nil
}
