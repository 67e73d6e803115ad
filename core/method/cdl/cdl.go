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

// Fit measures the class means, and learns the dictionaries for the training set's candidates.
func (c CDL) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	m, err := c.measure(progress.Part(ctx, 0, 2), t)
	if err != nil {
		return nil, err
	}
	m.fitted, err = m.fit(progress.Part(ctx, 1, 2), t.Candidates)
	return m, err
}

func (c CDL) measure(ctx context.Context, t *method.Training) (*model, error) {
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

// sweep searches one setting at a time, from the defaults.
func sweep(ctx context.Context, s method.Search) error {
	values := declaration().Defaults().With(s.Given)
	m, err := fromValues(values).measure(progress.Span(ctx, 0, 0.1), s.Train)
	if err != nil {
		return err
	}
	rows, err := s.Rows.Map(progress.At(ctx, 1, 10), method.Scaler{}, m.project)
	if err != nil {
		return err
	}
	_, order := arrange(s.Train.Candidates, len(m.counts))
	learnt := map[CDL]*coupling{}
	try := func(ctx context.Context, values setting.Values) (merit float64, err error) {
		c := fromValues(values)
		key := CDL{Lambda: c.Lambda, Alpha: c.Alpha, Beta: c.Beta}
		if learnt[key] == nil {
			if learnt[key], err = m.learn(ctx, c, s.Train.Candidates); err != nil {
				return 0, err
			}
		}
		r, err := learnt[key].readout(c.Gamma)
		if err != nil {
			return 0, err
		}
		return s.Offer(values, r.scorer(order, c.Spaces)(rows)), progress.Report(ctx, 1, 1)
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
