package linear

import (
	"context"
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

// ESZSL (Romera-Paredes and Torr, 2015) is ridge regression on both sides of W:
//
//	Wᵀ = (XXᵀ + 10^γ I)⁻¹ X Y Aᵀ (AAᵀ + 10^λ I)⁻¹
//
// on raw features, at the cost of one pass over the rows and one Cholesky
// factorisation. Y is coded 0 and 1, where the 2015 article has ±1.
type ESZSL struct {
	Gamma, Lambda float64 // powers of ten
}

// ESZSLDefinition is ESZSL's entry in the catalog.
func ESZSLDefinition() method.Definition {
	exponents := setting.Numbers(-3, -2, -1, 0, 1, 2, 3)
	at := func(gamma, lambda float64) setting.Values {
		return setting.Values{"gamma": setting.Number(gamma), "lambda": setting.Number(lambda)}
	}
	return method.Definition{
		Method: setting.Method{
			Name: "eszsl", Title: "ESZSL", Family: family,
			Summary: "Ridge regression between features and attributes, solved in closed form.",
			Settings: []setting.Setting{
				{Name: "gamma", Label: "Feature penalty, γ", Help: "A power of ten: 3 means 1000.", Default: setting.Number(3), Min: -12, Max: 12, Grid: setting.Numbers(-2, -1, 0, 1, 2, 3, 4, 5), PaperGrid: exponents},
				{Name: "lambda", Label: "Attribute penalty, λ", Help: "A power of ten: 0 means 1.", Min: -12, Max: 12, Grid: exponents},
			},
			Presets: presets(at(3, 0), at(3, 0), at(3, 0), at(2, 0), at(3, 2)),
		},
		New: func(v setting.Values) method.Method {
			return ESZSL{Gamma: v.Number("gamma"), Lambda: v.Number("lambda")}
		},
		Restore: restore, Sweep: sweepESZSL, Unscaled: true,
	}
}

// Fit solves for W.
func (e ESZSL) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	p, err := newRidgeProblem(ctx, t)
	if err != nil {
		return nil, err
	}
	m := &model{form: bilinear}
	if m.project, err = p.featureSide(e.Gamma); err != nil {
		return nil, err
	}
	m.lift, err = p.attributeSide(e.Lambda)
	return m, err
}

func sweepESZSL(ctx context.Context, s method.Search) error {
	p, err := newRidgeProblem(progress.Span(ctx, 0, 0.4), s.Train)
	if err != nil {
		return err
	}
	runs := method.Runs(s.Grid, "gamma")
	projects := make([]matrix.F32, len(runs))
	for i, run := range runs {
		if err := progress.Report(progress.Span(ctx, 0.4, 0.8), i, len(runs)); err != nil {
			return err
		}
		if projects[i], err = p.featureSide(run[0].Number("gamma")); err != nil {
			return err
		}
	}
	projected, err := projectAll(progress.Span(ctx, 0.8, 0.9), s.Rows, method.Scaler{}, projects)
	if err != nil {
		return err
	}
	readouts, scores := map[float64]matrix.F32{}, matrix.New[float32](s.Rows.Len(), len(s.Train.Candidates.Trained))
	for i, run := range runs {
		for _, values := range run {
			lambda := values.Number("lambda")
			if readouts[lambda].Rows == 0 {
				lift, err := p.attributeSide(lambda)
				if err != nil {
					return err
				}
				readouts[lambda] = (&model{form: bilinear, lift: lift}).readout(s.Train.Candidates).Transpose()
			}
			clear(scores.Data)
			linalg.AddProduct(scores, 1, linalg.Plain(projected[i]), linalg.Plain(readouts[lambda]))
			s.Offer(values, scores)
		}
		if err := progress.Report(progress.Span(ctx, 0.9, 1), i, len(runs)); err != nil {
			return err
		}
	}
	return nil
}

// ridgeProblem splits W into a factor that depends on γ alone and one that
// depends on λ alone. They meet in class space or in attribute space, whichever is smaller.
type ridgeProblem struct {
	gram, targets    matrix.F64 // the feature side is (gram + g)⁻¹·targets
	overlap, through matrix.F64 // the attribute side is (overlap + l)⁻¹·through
	factor           linalg.Cholesky[float64]
}

func newRidgeProblem(ctx context.Context, t *method.Training) (*ridgeProblem, error) {
	moments, err := t.Gram(ctx, method.Raw)
	if err != nil {
		return nil, err
	}
	a, p := t.Descriptions, &ridgeProblem{gram: moments.Second}
	if a.Rows <= a.Cols {
		p.targets, p.overlap, p.through = moments.Sums().Transpose(), linalg.MulT(a, a), a
	} else {
		p.targets, p.overlap, p.through = linalg.TMul(moments.Sums(), a), linalg.TMul(a, a), matrix.Identity[float64](a.Cols)
	}
	return p, nil
}

func (p *ridgeProblem) featureSide(gamma float64) (matrix.F32, error) {
	if err := p.factor.Factorize(p.gram, math.Pow(10, gamma)); err != nil {
		return matrix.F32{}, err
	}
	return matrix.Convert[float32](p.factor.Solve(p.targets)).Transpose(), nil
}

func (p *ridgeProblem) attributeSide(lambda float64) (matrix.F32, error) {
	solved, err := linalg.SolveRidge(p.overlap, math.Pow(10, lambda), p.through)
	return matrix.Convert[float32](solved).Transpose(), err
}
