// Package cdl is coupled dictionary learning (Jiang, Wang, Shan and Chen, 2018).
//
// Each class has a code, from which one dictionary rebuilds its visual prototype
// and another its description:
//
//	J = ‖Ps − D1·Zs‖² + λ‖As − D2·Zs‖² + α(‖Pu − D1·Zu‖² + λ‖Au − D2·Zu‖²) + β·Σ‖x − its prototype‖² + ε(‖Zs‖² + α‖Zu‖²)
//
// with atoms no longer than 1. Only the class means matter, so after one pass
// over the rows an iteration costs about classes³. The authors' code was not
// available: the updates are derived from J. The ε term, and centring rows and
// descriptions before scaling them to length 1, are ours.
package cdl

import (
	"context"
	"slices"
	"strings"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

// CDL is the method's settings.
type CDL struct {
	Lambda, Alpha, Beta float64
	Gamma               float64 // the ridge when a row is encoded
	Iterations          int     // at most
	// Spaces says which cosines are added up: any of v (visual), a (aligned codes) and s (semantic).
	Spaces string
}

var spaces = []string{"vas", "v", "a", "s", "va", "vs", "as"}

func declaration() setting.Method {
	weight := func(name, label, help string, start float64) setting.Setting {
		return setting.Setting{Name: name, Label: label, Help: help, Default: setting.Number(start), Min: 1e-6, Max: 1e6, Grid: setting.Numbers(0.001, 0.01, 0.1, 1, 10)}
	}
	return setting.Method{
		Name: "cdl", Title: "CDL", Family: "Dictionary",
		Summary: "Finds one code for each class that rebuilds both its look and its description.",
		Settings: []setting.Setting{
			{Name: "spaces", Label: "Spaces", Help: "Where rows and classes are compared: visual (v), aligned codes (a), semantic (s).", Default: setting.Word(spaces[0]), Choices: spaces, Grid: setting.Words(spaces...)},
			weight("gamma", "Encoding ridge, γ", "Higher values give shorter codes.", 0.1),
			weight("lambda", "Description weight, λ", "How much descriptions count beside prototypes.", 1),
			weight("alpha", "Unseen weight, α", "How much unseen classes shape the dictionaries.", 0.1),
			weight("beta", "Row weight, β", "How closely prototypes keep to the class means.", 1),
			{Name: "iterations", Label: "Iterations", Help: "At most so many.", Default: setting.Number(20), Min: 1, Max: 100, Whole: true},
		},
	}
}

// Definition is the method's entry in the catalog.
func Definition() method.Definition {
	return method.Definition{
		Method: declaration(), Restore: restore, Sweep: sweep, Costly: true, Refits: true,
		New: func(v setting.Values) method.Method { return fromValues(v) },
	}
}

func fromValues(v setting.Values) CDL {
	return CDL{Lambda: v.Number("lambda"), Alpha: v.Number("alpha"), Beta: v.Number("beta"), Gamma: v.Number("gamma"), Iterations: v.Int("iterations"), Spaces: v.Word("spaces")}
}

// model is the class means. The dictionaries depend on the candidates, so a scorer learns them.
type model struct {
	CDL
	scaler    method.Scaler
	basis     matrix.F32 // orthonormal rows that span the means, which is all of feature space that matters
	means     matrix.F32 // in that basis
	counts    []float32
	described matrix.F32
}

// Fit measures the class means.
func (c CDL) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	m := &model{CDL: c, counts: make([]float32, t.Descriptions.Rows), described: matrix.Convert[float32](t.Descriptions)}
	for _, class := range t.Labels {
		m.counts[class]++
	}
	classMeans := func(ctx context.Context) (matrix.F32, error) {
		means := matrix.New[float32](len(m.counts), t.Width())
		return means, t.EachBatch(ctx, m.scaler, func(first int, rows matrix.F32) {
			for i, class := range t.Labels[first : first+rows.Rows] {
				linalg.Axpy(1/m.counts[class], rows.Row(i), means.Row(class))
			}
		})
	}
	means, err := classMeans(progress.Part(ctx, 0, 2))
	if err != nil {
		return nil, err
	}
	m.scaler = method.NewScaler(linalg.CentreColumns(means), slices.Repeat([]float32{1}, t.Width()), true)
	if means, err = classMeans(progress.Part(ctx, 1, 2)); err != nil {
		return nil, err
	}
	_, basis, err := linalg.Spectrum(matrix.Convert[float64](means))
	if m.basis = matrix.Convert[float32](basis); m.basis.Rows == 0 {
		m.basis = matrix.New[float32](1, t.Width())
	}
	m.means = linalg.MulT(means, m.basis)
	return m, err
}

func (m *model) project(rows matrix.F32) matrix.F32 { return linalg.MulT(m.scaler.Rows(rows), m.basis) }

func (m *model) Scorer(ctx context.Context, candidates method.Candidates) (method.Scorer, error) {
	c, err := m.learn(ctx, m.CDL, candidates)
	if err != nil {
		return nil, err
	}
	score, err := c.scorer(m.Gamma, m.Spaces)
	return func(rows matrix.F32) matrix.F32 { return score(m.project(rows)) }, err
}

// scorer adds up cosines for rows in the means' basis.
func (c *coupling) scorer(gamma float64, spaces string) (method.Scorer, error) {
	encoder, err := linalg.SolveRidge(linalg.MulT(c.visual, c.visual), gamma, c.visual)
	if err != nil {
		return nil, err
	}
	narrow := func(m matrix.F64) matrix.F32 { return matrix.Convert[float32](m.Pick(c.order)) }
	encode, metric := matrix.Convert[float32](encoder), matrix.Convert[float32](linalg.MulT(c.semantic, c.semantic))
	prototypes, codes := linalg.UnitRows(narrow(c.prototypes)), linalg.UnitRows(narrow(c.codes))
	descriptions := narrow(linalg.MulT(c.descriptions, c.semantic))
	return func(rows matrix.F32) matrix.F32 {
		scores := matrix.New[float32](rows.Rows, len(c.order))
		add := func(left, right matrix.F32) {
			linalg.AddProduct(scores, 1, linalg.Plain(left), linalg.Transposed(right))
		}
		if strings.Contains(spaces, "v") {
			add(rows, prototypes)
		}
		z := linalg.UnitRows(linalg.MulT(rows, encode))
		if strings.Contains(spaces, "a") {
			add(z, codes)
		}
		if strings.Contains(spaces, "s") {
			linalg.UnitRowsIn(z, metric)
			add(z, descriptions)
		}
		return scores
	}, nil
}

// sweep searches one setting at a time, from the defaults.
func sweep(ctx context.Context, s method.Search) error {
	values := declaration().Defaults().With(s.Given)
	fitted, err := fromValues(values).Fit(progress.Span(ctx, 0, 0.1), s.Train)
	if err != nil {
		return err
	}
	m := fitted.(*model)
	rows, err := s.Rows.Map(progress.At(ctx, 1, 10), method.Scaler{}, m.project)
	if err != nil {
		return err
	}
	learnt := map[CDL]*coupling{}
	try := func(ctx context.Context, values setting.Values) (merit float64, err error) {
		c := fromValues(values)
		key := CDL{Lambda: c.Lambda, Alpha: c.Alpha, Beta: c.Beta}
		if learnt[key] == nil {
			if learnt[key], err = m.learn(ctx, c, s.Train.Candidates); err != nil {
				return 0, err
			}
		}
		score, err := learnt[key].scorer(c.Gamma, c.Spaces)
		if err != nil {
			return 0, err
		}
		return s.Offer(values, score(rows)), progress.Report(ctx, 1, 1)
	}
	best, err := try(progress.Span(ctx, 0.1, 0.15), values)
	open := slices.DeleteFunc(declaration().Settings, func(o setting.Setting) bool { return s.Given.Has(o.Name) || o.Grid == nil })
	for i, o := range open {
		start := values
		for j, option := range o.Grid {
			if err != nil || option == start[o.Name] {
				continue
			}
			var merit float64
			candidate := start.With(setting.Values{o.Name: option})
			if merit, err = try(progress.Part(progress.Part(progress.Span(ctx, 0.15, 1), i, len(open)), j, len(o.Grid)), candidate); merit > best {
				best, values = merit, candidate
			}
		}
	}
	return err
}

func (m *model) Weights() method.Weights {
	w := method.NewWeights()
	m.scaler.Save(w)
	w.SetVector("counts", m.counts)
	w.Tensors["basis"], w.Tensors["means"], w.Tensors["described"] = m.basis, m.means, m.described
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
	return m
}
