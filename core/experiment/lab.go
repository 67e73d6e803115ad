// Package experiment runs methods honestly: it chooses settings and the
// seen-class penalty on validation classes, refits on all the training rows,
// and only then looks at the test rows, once.
package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/fault"
	"gzsl/core/internal/linalg"
	"gzsl/core/model"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/version"
)

// Lab runs recipes on one dataset. While the protocol and seed stay the same it
// keeps the statistics of the rows and its recent fits, so that another method,
// or a combiner of those already run, costs only its own part. What it has kept
// never changes a result. It is not safe for concurrent use.
type Lab struct {
	data    *dataset.Dataset
	catalog catalog.Catalog
	layout  *layout
	fits    []*fit // the most recent last

	captions   *dataset.Captions
	embeddings map[string]*model.Embedding
}

// New returns a lab for a dataset.
func New(data *dataset.Dataset, methods catalog.Catalog) *Lab {
	return &Lab{data: data, catalog: methods, embeddings: map[string]*model.Embedding{}}
}

// Run trains a model and, if the dataset has test rows, tests it.
func (l *Lab) Run(ctx context.Context, r result.Recipe) (*model.Model, result.Result, error) {
	if err := Check(r, l.catalog); err != nil {
		return nil, result.Result{}, err
	}
	r = Relevant(r, l.catalog)
	if key := fmt.Sprint(r.EffectiveProtocol(), r.Seed, r.Embedding, r.Settings[embed.Name]); l.layout == nil || l.layout.key != key {
		front, err := l.newFront(r)
		if err != nil {
			return nil, result.Result{}, err
		}
		l.layout, l.fits = newLayout(l.data, r.EffectiveProtocol(), r.Seed, front), nil
		l.layout.key = key
	}
	train := l.fitMethod
	if _, ok := l.catalog.Combiner(r.Method); ok {
		train = l.fitCombiner
	}
	f, err := train(progress.Span(ctx, 0, 0.93), r)
	if errors.Is(err, linalg.ErrRange) {
		err = model.Overflow()
	}
	if err != nil {
		return nil, result.Result{}, fmt.Errorf("%s: %w", r.Method, err)
	}
	m := l.asModel(f, r)
	outcome := describe(m)
	outcome.Given, outcome.Chosen, outcome.Validation, outcome.Notes = r.Settings, f.chosen, f.validation, slices.Concat(l.layout.front.notes, f.notes)
	start := time.Now()
	if l.data.Summary.Testable() {
		if outcome.Figures, err = l.test(progress.Span(ctx, 0.93, 1), f, r); err != nil {
			return nil, outcome, err
		}
		for _, member := range f.members {
			figures, err := l.test(progress.At(ctx, 1, 1), member, r)
			if err != nil {
				return nil, outcome, err
			}
			outcome.Members = append(outcome.Members, result.Member{Method: member.name, Settings: member.values, Top1: figures.Top1})
		}
	}
	outcome.Seconds = (f.elapsed + time.Since(start)).Seconds()
	return m, outcome, nil
}

func (l *Lab) test(ctx context.Context, f *fit, r result.Recipe) (*result.Figures, error) {
	if f.figures == nil {
		figures, err := measure(ctx, l.asModel(f, r), l.data, l.data.Labels, nil)
		if err != nil {
			return nil, err
		}
		f.figures = figures
	}
	figures := *f.figures
	if r.ScoresOnly {
		figures.LogLoss = nil
	}
	return &figures, nil
}

func (l *Lab) asModel(f *fit, r result.Recipe) *model.Model {
	fitted := f.model
	if branch := l.layout.final.branch; branch != nil {
		fitted = embed.Front{Branch: branch, Inner: fitted}
	}
	return &model.Model{
		Method: f.name, Settings: f.values, Protocol: string(r.EffectiveProtocol()), Preset: r.Preset, Seed: r.Seed, Version: version.String(),
		Dataset: l.data.Summary, FeatureNames: l.data.FeatureNames, Classes: l.data.Classes,
		Trained: l.layout.final.train.Candidates.Trained, Calibration: f.calibration, Fitted: fitted, Embedding: l.layout.front.label,
	}
}

func describe(m *model.Model) result.Result {
	return result.Result{Method: m.Method, Seed: m.Seed, Protocol: result.Protocol(m.Protocol), Preset: m.Preset, Settings: m.Settings, Penalty: m.Calibration.Penalty, Embedding: m.Embedding}
}

// Compare runs every recipe, in order, and keeps only the results.
func (l *Lab) Compare(ctx context.Context, recipes []result.Recipe) (result.Set, error) {
	set := result.Set{Version: version.String(), Dataset: l.data.Summary}
	if !l.data.Summary.Testable() {
		return set, untestable()
	}
	for i, r := range recipes {
		_, outcome, err := l.Run(progress.Part(ctx, i, len(recipes)), r)
		if err != nil {
			return set, err
		}
		set.Results = append(set.Results, outcome)
	}
	return set, nil
}

func untestable() error {
	return fault.New("there are not test rows of both seen and unseen classes").Fix("Add labelled rows of the unseen classes, or choose some of the other classes as unseen.")
}
