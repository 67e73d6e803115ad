package cdl

import (
	"context"
	"math"
	"slices"
	"strings"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/setting"
)

// model keeps the class means, to learn again from if the unseen classes change. It also keeps what it
// learnt for those that it knows, because the iterations amplify rounding, which differs between platforms.
type model struct {
	CDL
	scaler    method.Scaler
	basis     matrix.F32 // orthonormal rows that span the means, which is all of feature space that matters
	means     matrix.F32 // in that basis
	counts    []float32
	described matrix.F32
	fitted    readout
}

// readout is all that scoring needs of the dictionaries, for one set of unseen classes.
type readout struct {
	unseen         matrix.F32 // their descriptions
	encode, metric matrix.F32 // a row to its code, and codes to the lengths of their descriptions
	// A row for each class, in the visual, the aligned and the semantic space.
	prototypes, codes, meanings matrix.F32
}

func (m *model) project(rows matrix.F32) matrix.F32 { return linalg.MulT(m.scaler.Rows(rows), m.basis) }

func (m *model) fit(ctx context.Context, candidates method.Candidates) (readout, error) {
	c, err := m.learn(ctx, m.CDL, candidates)
	if err != nil {
		return readout{}, err
	}
	r, err := c.readout(m.Gamma)
	unseen, _ := arrange(candidates, len(m.counts))
	r.unseen = matrix.Convert[float32](unseen)
	return r, err
}

// Scorer learns the dictionaries again if the unseen candidates are not those of training.
func (m *model) Scorer(ctx context.Context, candidates method.Candidates) (method.Scorer, error) {
	unseen, order := arrange(candidates, len(m.counts))
	r := m.fitted
	if !slices.EqualFunc(unseen.Data, r.unseen.Data, func(a float64, b float32) bool { return math.Abs(a-float64(b)) < 1e-6 }) {
		var err error
		if r, err = m.fit(ctx, candidates); err != nil {
			return nil, err
		}
	}
	score := r.scorer(order, m.Spaces)
	return func(rows matrix.F32) matrix.F32 { return score(m.project(rows)) }, nil
}

func (c *coupling) readout(gamma float64) (readout, error) {
	encoder, err := linalg.SolveRidge(linalg.MulT(c.visual, c.visual), gamma, c.visual)
	narrow := matrix.Convert[float32, float64]
	return readout{
		encode: narrow(encoder), metric: narrow(linalg.MulT(c.semantic, c.semantic)),
		prototypes: linalg.UnitRows(narrow(c.prototypes)), codes: linalg.UnitRows(narrow(c.codes)), meanings: narrow(linalg.MulT(c.descriptions, c.semantic)),
	}, err
}

// scorer adds up cosines between rows, in the means' basis, and the classes that order lists.
func (r readout) scorer(order []int, spaces string) method.Scorer {
	prototypes, codes, meanings := r.prototypes.Pick(order), r.codes.Pick(order), r.meanings.Pick(order)
	return func(rows matrix.F32) matrix.F32 {
		scores := matrix.New[float32](rows.Rows, len(order))
		add := func(left, right matrix.F32) {
			linalg.AddProduct(scores, 1, linalg.Plain(left), linalg.Transposed(right))
		}
		if strings.Contains(spaces, "v") {
			add(rows, prototypes)
		}
		z := linalg.UnitRows(linalg.MulT(rows, r.encode))
		if strings.Contains(spaces, "a") {
			add(z, codes)
		}
		if strings.Contains(spaces, "s") {
			linalg.UnitRowsIn(z, r.metric)
			add(z, meanings)
		}
		return scores
	}
}

func (m *model) Weights() method.Weights {
	w := method.NewWeights()
	m.scaler.Save(w)
	w.SetVector("counts", m.counts)
	w.Tensors["basis"], w.Tensors["means"], w.Tensors["described"] = m.basis, m.means, m.described
	f := m.fitted
	w.Tensors["unseen"], w.Tensors["encode"], w.Tensors["metric"] = f.unseen, f.encode, f.metric
	w.Tensors["prototypes"], w.Tensors["codes"], w.Tensors["meanings"] = f.prototypes, f.codes, f.meanings
	for name, value := range map[string]float64{"lambda": m.Lambda, "alpha": m.Alpha, "beta": m.Beta, "gamma": m.Gamma, "iterations": float64(m.Iterations)} {
		w.Values[name] = setting.Number(value)
	}
	w.Values["spaces"] = setting.Word(m.Spaces)
	return w
}

func restore(s *method.Stored) method.Model {
	weight := func(name string) float64 { return s.Number(name, 1e-6, 1e6) }
	m := &model{
		CDL:    CDL{Lambda: weight("lambda"), Alpha: weight("alpha"), Beta: weight("beta"), Gamma: weight("gamma"), Iterations: int(s.Number("iterations", 1, 100)), Spaces: s.Word("spaces", spaces...)},
		scaler: s.Scaler(), counts: s.Vector("counts", s.Trained),
		basis: s.Matrix("basis", method.AnySize, s.Features), described: s.Matrix("described", s.Trained, s.Attributes),
	}
	m.means = s.Matrix("means", s.Trained, m.basis.Rows)
	f := &m.fitted
	f.unseen, f.encode, f.metric = s.Matrix("unseen", method.AnySize, s.Attributes), s.Matrix("encode", s.Trained, m.basis.Rows), s.Matrix("metric", s.Trained, s.Trained)
	classes := s.Trained + f.unseen.Rows
	f.prototypes, f.codes, f.meanings = s.Matrix("prototypes", classes, m.basis.Rows), s.Matrix("codes", classes, s.Trained), s.Matrix("meanings", classes, s.Trained)
	return m
}
