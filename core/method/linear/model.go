// Package linear holds the five classifiers that learn one matrix W between
// features and attributes: DeViSE, ALE, SJE, ESZSL and SAE.
package linear

import (
	"context"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/setting"
)

const family = "Linear"

// form is how W compares a row x with a description a.
type form string

const (
	bilinear form = "bilinear" // Wx · a
	encoder  form = "encoder"  // cos(Wx, a)
	decoder  form = "decoder"  // cos(x, Wᵀa), for x of length 1
)

// model holds W, attributes by features, as lift·project. W's rank is at most
// the number of training classes, so the factors are often far smaller than W.
type model struct {
	form    form
	scaler  method.Scaler
	project matrix.F32
	lift    matrix.F32 // empty if project is W itself
}

func (m *model) Weights() method.Weights {
	w := method.NewWeights()
	m.scaler.Save(w)
	w.Values["form"] = setting.Word(string(m.form))
	if w.Tensors["project"] = m.project; m.lift.Rows > 0 {
		w.Tensors["lift"] = m.lift
	}
	return w
}

func restore(s *method.Stored) method.Model {
	m := &model{form: form(s.Word("form", string(bilinear), string(encoder), string(decoder))), scaler: s.Scaler()}
	rank := s.Attributes
	if s.Has("lift") || m.form == encoder {
		m.lift = s.Matrix("lift", s.Attributes, method.AnySize)
		rank = m.lift.Cols
	}
	m.project = s.Matrix("project", rank, s.Features)
	return m
}

func (m *model) Scorer(_ context.Context, candidates method.Candidates) (method.Scorer, error) {
	score := m.scaledScorer(candidates)
	return func(rows matrix.F32) matrix.F32 { return score(m.scaler.Rows(rows)) }, nil
}

// scaledScorer scores rows that are scaled already.
func (m *model) scaledScorer(candidates method.Candidates) method.Scorer {
	onto, finish := m.stages(candidates)
	return func(rows matrix.F32) matrix.F32 { return finish(linalg.MulT(rows, onto)) }
}

// stages splits scoring, in its cheaper order, into a product with the rows of onto and what follows it.
func (m *model) stages(candidates method.Candidates) (onto matrix.F32, finish method.Scorer) {
	readout := m.readout(candidates)
	if m.form != encoder && readout.Rows <= readout.Cols {
		return linalg.Mul(readout, m.project), func(z matrix.F32) matrix.F32 { return z }
	}
	var lengths matrix.F32 // |Wx|² is z·lengths·z, for z = project·x
	if m.form == encoder {
		lengths = linalg.TMul(m.lift, m.lift)
	}
	return m.project, func(z matrix.F32) matrix.F32 {
		if m.form == encoder {
			linalg.UnitRowsIn(z, lengths)
		}
		return linalg.MulT(z, readout)
	}
}

// projectAll multiplies the rows by several matrices of one shape, in one pass over the rows.
func projectAll(ctx context.Context, rows method.Rows, s method.Scaler, ontos []matrix.F32) ([]matrix.F32, error) {
	each := ontos[0].Rows
	stacked := matrix.New[float32](rows.Width(), each*len(ontos))
	for i, onto := range ontos {
		stacked.Block(0, stacked.Rows, i*each, (i+1)*each).CopyTransposed(onto)
	}
	all := matrix.New[float32](rows.Len(), stacked.Cols)
	err := rows.EachBatch(ctx, s, func(first int, batch matrix.F32) {
		linalg.AddProduct(all.Span(first, first+batch.Rows), 1, linalg.Plain(batch), linalg.Plain(stacked))
	})
	projected := make([]matrix.F32, len(ontos))
	for i := range projected {
		projected[i] = all.Block(0, all.Rows, i*each, (i+1)*each)
	}
	return projected, err
}

// readout has a row for each candidate, whose product with project·x is the score.
func (m *model) readout(candidates method.Candidates) matrix.F32 {
	readout := matrix.Convert[float32](candidates.Descriptions)
	if m.lift.Rows > 0 {
		readout = linalg.Mul(readout, m.lift)
	}
	if m.form == decoder {
		linalg.UnitRowsIn(readout, linalg.MulT(m.project, m.project))
	}
	return readout
}

// presets builds a method's Table 1 settings from one row for each benchmark.
func presets(cub, awa1, awa2, apy, sun setting.Values) map[string]setting.Values {
	return map[string]setting.Values{"cub": cub, "awa1": awa1, "awa2": awa2, "apy": apy, "sun": sun}
}
