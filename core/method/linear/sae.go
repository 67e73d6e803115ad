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

// SAE (Kodirov, Xiang and Gong, 2017) is a linear autoencoder whose code is the
// description. On rows of length 1 it minimises ‖X − WᵀS‖² + λ‖WX − S‖², that is
//
//	SSᵀ W + λ W XXᵀ = (1 + λ) SXᵀ
//
// and then scales each row of W to length 1. One reduction of XXᵀ to a band serves every λ.
// An attribute that no training class has gets a zero row, where the published
// code blows rounding noise up to length 1.
type SAE struct {
	Lambda float64
	// Encoder compares in attribute space. The default, the decoder, compares in feature space.
	Encoder bool
}

// SAEDefinition is SAE's entry in the catalog.
func SAEDefinition() method.Definition {
	var fine, coarse []setting.Value
	for k := range 21 {
		if fine = append(fine, setting.Number(math.Ldexp(0.005, k))); k%2 == 0 {
			coarse = append(coarse, fine[k])
		}
	}
	at := func(lambda float64) setting.Values {
		return setting.Values{"lambda": setting.Number(lambda), "direction": setting.Word(string(encoder))}
	}
	return method.Definition{
		Method: setting.Method{
			Name: "sae", Title: "SAE", Family: family,
			Summary: "A linear autoencoder whose code is the class description, solved in closed form.",
			Settings: []setting.Setting{
				{Name: "direction", Label: "Direction", Help: "Compare in feature space (decoder) or in attribute space (encoder).", Default: setting.Word(string(decoder)), Choices: []string{string(decoder), string(encoder)}},
				{Name: "lambda", Label: "Encoder weight, λ", Help: "How much encoding counts beside decoding. A plain value, not a power.", Default: setting.Number(0.2), Min: 1e-6, Max: 1e6, Grid: coarse, PaperGrid: fine},
			},
			Presets: presets(at(80), at(3.2), at(0.8), at(0.16), at(0.32)),
		},
		New:     func(v setting.Values) method.Method { return newSAE(v) },
		Restore: restore, Sweep: sweepSAE,
		Adjust: func(preset string, given setting.Values) setting.Values {
			// Table 1 has a λ for each direction.
			lambda, ok := map[string]float64{"cub": 0.2, "awa1": 0.8, "awa2": 0.2, "apy": 2.56, "sun": 0.08}[preset]
			if !ok || given.Word("direction") != string(decoder) {
				return nil
			}
			return setting.Values{"lambda": setting.Number(lambda)}
		},
	}
}

func newSAE(v setting.Values) SAE {
	return SAE{Lambda: v.Number("lambda"), Encoder: v.Word("direction") == string(encoder)}
}

// Fit solves for W.
func (s SAE) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	p, err := newSylvester(ctx, t)
	if err != nil {
		return nil, err
	}
	return p.model(s), nil
}

func sweepSAE(ctx context.Context, s method.Search) error {
	p, err := newSylvester(progress.Span(ctx, 0, 0.7), s.Train)
	if err != nil {
		return err
	}
	const together = 8 // settings that share a pass over the rows
	for first := 0; first < len(s.Grid); first += together {
		some := s.Grid[first:min(first+together, len(s.Grid))]
		ontos, finishes := make([]matrix.F32, len(some)), make([]method.Scorer, len(some))
		linalg.Parallel(len(some), func(i int) { ontos[i], finishes[i] = p.model(newSAE(some[i])).stages(s.Train.Candidates) })
		projected, err := projectAll(progress.At(progress.Span(ctx, 0.7, 1), first, len(s.Grid)), s.Rows, p.scaler, ontos)
		if err != nil {
			return err
		}
		for i, values := range some {
			s.Offer(values, finishes[i](projected[i]))
		}
	}
	return nil
}

// sylvester is SAE's equation in the eigenvectors of SSᵀ and the basis where XXᵀ is a band.
type sylvester struct {
	scaler  method.Scaler
	gram    *linalg.Banded
	values  []float64  // of SSᵀ
	vectors matrix.F64 // attributes by values
	targets matrix.F64 // SXᵀ in both bases
}

func newSylvester(ctx context.Context, t *method.Training) (*sylvester, error) {
	moments, err := t.Gram(progress.Span(ctx, 0, 0.4), method.UnitLength)
	if err != nil {
		return nil, err
	}
	weighed := t.Descriptions.Clone()
	for class, count := range moments.Counts {
		linalg.Scale(math.Sqrt(count), weighed.Row(class), weighed.Row(class))
	}
	p := &sylvester{scaler: moments.Scaler}
	if p.values, p.vectors, err = linalg.Spectrum(weighed); err != nil {
		return nil, err
	}
	p.vectors = p.vectors.Transpose()
	for attribute, used := 0, weighed.Transpose(); attribute < used.Rows; attribute++ {
		if linalg.Length(used.Row(attribute)) == 0 {
			clear(p.vectors.Row(attribute))
		}
	}
	if p.gram, err = linalg.ReduceToBand(progress.Span(ctx, 0.4, 1), moments.Second); err != nil {
		return nil, err
	}
	p.targets = linalg.TMul(linalg.Mul(t.Descriptions, p.vectors), moments.Sums())
	p.gram.Rotate(p.targets)
	return p, nil
}

// solve returns Z, where W = vectors·Z.
func (p *sylvester) solve(lambda float64) matrix.F32 {
	rotated, ridges := p.targets.Clone(), make([]float64, len(p.values))
	linalg.Scale((1+lambda)/lambda, rotated.Data, rotated.Data)
	linalg.Scale(1/lambda, p.values, ridges)
	p.gram.Solve(ridges, rotated)
	z := matrix.Convert[float32](rotated)
	p.gram.RotateBack(z)
	return z
}

func (p *sylvester) model(s SAE) *model {
	z, lift := p.solve(s.Lambda), p.vectors.Clone()
	wide := matrix.Convert[float64](z)
	linalg.UnitRowsIn(lift, linalg.MulT(wide, wide))
	m := &model{form: decoder, scaler: p.scaler, project: z, lift: matrix.Convert[float32](lift)}
	if s.Encoder {
		m.form = encoder
	}
	return m
}
