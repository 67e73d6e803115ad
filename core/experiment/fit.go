package experiment

import (
	"context"
	"slices"
	"time"

	"gzsl/core/ensemble"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// keptFits is enough for every method and a few changes of mind.
const keptFits = 12

// fit is a method fitted to all the training rows, and what validation said of it.
type fit struct {
	key, name   string
	values      setting.Values
	chosen      []string
	validation  float64
	model       method.Model
	calibration metric.Calibration
	notes       []string
	elapsed     time.Duration
	members     []*fit

	meta    choice // its scores on the meta set, once they are needed
	figures *result.Figures
}

// fitMethod returns a kept fit if there is one, and else trains and keeps it.
func (l *Lab) fitMethod(ctx context.Context, r result.Recipe) (*fit, error) {
	d, err := l.catalog.Method(r.Method)
	if err != nil {
		return nil, err
	}
	given := d.Given(r.Preset, r.Settings[r.Method])
	key := d.Name + " " + given.String()
	at := slices.IndexFunc(l.fits, func(f *fit) bool { return f.key == key })
	share := 1.0
	if !r.ScoresOnly && l.layout.protocol == result.Paper {
		share = 0.7
	}
	if at < 0 {
		f := &fit{key: key, name: d.Name, calibration: metric.Calibration{Scale: 1}}
		if err := l.layout.train(progress.Span(ctx, 0, share), d, given, f); err != nil {
			return nil, err
		}
		l.fits = append(l.fits[max(0, len(l.fits)+1-keptFits):], f)
		at = len(l.fits) - 1
	}
	f := l.fits[at]
	if !r.ScoresOnly && f.calibration.Sharpness == 0 {
		err = l.layout.fitProbabilities(progress.Span(ctx, share, 1), d, f)
	}
	return f, err
}

// train chooses what was not given, and then fits on all the training rows.
func (l *layout) train(ctx context.Context, d method.Definition, given setting.Values, f *fit) error {
	start := time.Now()
	folds, searchShare := l.folds, 0.88
	switch {
	case l.protocol == result.Paper && !d.Open(given):
		folds, searchShare = nil, 0
	case l.protocol == result.Paper:
		folds, searchShare = []*fold{l.published}, 0.7
	case d.Costly || !d.Open(given) || len(folds) == 1:
		folds, searchShare = folds[:1], 0.6
	}
	f.values = d.Defaults().With(given)
	if folds != nil {
		best, err := l.search(progress.Span(ctx, 0, searchShare), d, folds, d.Grid(given, l.protocol == result.Paper), given)
		if err != nil {
			return err
		}
		if f.values, f.validation = best.values, best.merit; l.protocol == result.Calibrated {
			f.meta, f.calibration.Penalty = best, best.penalty
		}
	}
	for _, s := range d.Settings {
		if s.Searched() && !given.Has(s.Name) {
			f.chosen = append(f.chosen, s.Name)
		}
	}
	ctx, err := l.prepare(progress.Span(ctx, searchShare, 1), l.final)
	if err != nil {
		return err
	}
	if f.model, err = d.New(f.values).Fit(progress.Stage(ctx, d.Title+": training on all rows"), l.final.train); err != nil {
		return err
	}
	if l.protocol == result.Calibrated {
		err = l.calibrate(progress.At(ctx, 1, 1), d, f)
	}
	f.elapsed = time.Since(start)
	return err
}

// calibrate gives the final model's scores the scale that the penalty was chosen at.
func (l *layout) calibrate(ctx context.Context, d method.Definition, f *fit) error {
	if !slices.ContainsFunc(l.folds, func(f *fold) bool { return f.truth.HasBothSides() }) {
		f.notes = append(f.notes, "No class has two training rows, so none could be held out to fit a seen-class penalty.")
	}
	if !d.Unscaled {
		return nil
	}
	whole := l.final.train
	scores, err := whole.Thinned(scaleRows).Score(ctx, f.model, whole.Candidates)
	if err == nil {
		f.calibration.Scale = metric.Spread(scores, whole.Candidates.Seen())
	}
	return err
}

// fitProbabilities finds the sharpness on the meta set, which the paper protocol has yet to score.
func (l *layout) fitProbabilities(ctx context.Context, d method.Definition, f *fit) (err error) {
	start := time.Now()
	if f.meta.values == nil {
		if f.meta, err = l.search(ctx, d, l.folds[:1], []setting.Values{f.values}, f.values); err != nil {
			return err
		}
	}
	f.calibration.Sharpness = l.folds[0].truth.FitSharpness(f.meta.scores, f.metaCalibration())
	f.figures, f.elapsed = nil, f.elapsed+time.Since(start)
	return nil
}

func (f *fit) metaCalibration() metric.Calibration {
	c := f.calibration
	c.Scale = f.meta.scale
	return c
}

// fitCombiner fits the members, and then the rule that joins their scores on the meta set.
func (l *Lab) fitCombiner(ctx context.Context, r result.Recipe) (*fit, error) {
	d, _ := l.catalog.Combiner(r.Method)
	names, err := Members(r, l.catalog)
	if err != nil {
		return nil, err
	}
	f := &fit{name: d.Name, values: d.Defaults().With(d.Presets[r.Preset]).With(r.Settings[d.Name]), calibration: metric.Calibration{Scale: 1}}
	meta := ensemble.MetaSet{Truth: l.layout.folds[0].truth, Seed: r.Seed}
	meta.Seen = meta.Truth.Seen
	combined := &ensemble.Model{}
	for i, name := range names {
		own := r
		own.Method, own.ScoresOnly = name, false
		member, err := l.fitMethod(progress.Part(ctx, i, len(names)+1), own)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(f.members, member) {
			f.members, f.elapsed = append(f.members, member), f.elapsed+member.elapsed
		}
		meta.Scores, meta.Calibrations = append(meta.Scores, member.meta.scores), append(meta.Calibrations, member.metaCalibration())
		combined.Members = append(combined.Members, ensemble.Member{Method: name, Model: member.model, Calibration: member.calibration})
	}
	start := time.Now()
	if combined.Rule, err = d.Fit(progress.Stage(progress.Part(ctx, len(names), len(names)+1), d.Title+": combining"), meta, f.values); err != nil {
		return nil, err
	}
	if l.layout.protocol == result.Calibrated {
		f.calibration.Penalty, f.validation = l.layout.combine([]verdict{l.layout.folds[0].judge(meta.Combine(combined.Rule))})
	}
	f.model, f.elapsed = combined, f.elapsed+time.Since(start)
	return f, nil
}
