// Package method is the contract that every zero-shot method keeps.
//
// A [Method] is a struct of settings. Its Fit takes a [Training] set, which
// holds no test row, and returns an immutable [Model]. A model has one duty: to
// score rows against candidate classes, which it may know by description alone.
// Searching, calibrating, combining and measuring are written once, over scores.
package method

import (
	"context"

	"gzsl/core/matrix"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

// Method is a method with all its settings fixed.
type Method interface {
	Fit(ctx context.Context, t *Training) (Model, error)
}

// Model is a fitted method.
type Model interface {
	// Scorer prepares to score rows against the candidates.
	Scorer(ctx context.Context, candidates Candidates) (Scorer, error)
	// Weights returns all that Definition.Restore needs. They must not be changed.
	Weights() Weights
}

// Scorer returns a score for each row and candidate. Higher is better. It leaves the rows unchanged.
type Scorer func(rows matrix.F32) matrix.F32

// Untrained marks a candidate that had no training rows.
const Untrained = -1

// Candidates are the classes that a row may be given.
type Candidates struct {
	Descriptions matrix.F64 // a row of length 1 for each class
	Trained      []int      // each one's position among the training classes, or Untrained
}

// Seen reports for each candidate whether it was trained on.
func (c Candidates) Seen() []bool {
	seen := make([]bool, len(c.Trained))
	for i, trained := range c.Trained {
		seen[i] = trained != Untrained
	}
	return seen
}

// Unseen lists the candidates that were not trained on.
func (c Candidates) Unseen() (positions []int) {
	for i, trained := range c.Trained {
		if trained == Untrained {
			positions = append(positions, i)
		}
	}
	return positions
}

// Pick returns some of the candidates, in the given order.
func (c Candidates) Pick(positions []int) Candidates {
	picked := Candidates{Descriptions: c.Descriptions.Pick(positions), Trained: make([]int, len(positions))}
	for i, position := range positions {
		picked.Trained[i] = c.Trained[position]
	}
	return picked
}

// Definition is a method's entry in the catalog.
type Definition struct {
	setting.Method
	// New builds the settings struct from a value for every setting.
	New func(values setting.Values) Method
	// Restore rebuilds a model from its weights.
	Restore func(weights *Stored) Model
	// Sweep, if set, is a cheaper way to try a whole grid than fitting each point.
	Sweep func(ctx context.Context, s Search) error
	// Adjust, if set, returns further values that follow from the preset and the user's own.
	Adjust func(preset string, given setting.Values) setting.Values
	// Costly methods validate on one class fold instead of several.
	Costly bool
	// Unscaled methods give scores whose scale changes with the amount of data, unlike cosines or log-likelihoods.
	Unscaled bool
	// Refits marks a method that learns from the unseen candidates' descriptions too, so
	// that adding a class moves the others' scores. For the rest, adding one is exact.
	Refits bool
}

// Given returns all that is fixed: the preset's values, and over them the user's.
func (d Definition) Given(preset string, user setting.Values) setting.Values {
	given := d.Presets[preset]
	if d.Adjust != nil {
		given = given.With(d.Adjust(preset, user))
	}
	return given.With(user)
}

// Search is one class fold of a search for settings. The method never sees the validation labels.
type Search struct {
	Train *Training
	Rows  Rows // to be scored against Train.Candidates
	Grid  []setting.Values
	Given setting.Values // what the user fixed
	// Merit rates scores, for early stopping. Higher is better.
	Merit func(scores matrix.F32) float64
	// Offer rates scores, and enters their settings for the choice. It does not keep the scores.
	Offer func(values setting.Values, scores matrix.F32) float64
}

// Try offers every point of the search's grid that is worth finishing.
func (d Definition) Try(ctx context.Context, s Search) error {
	if d.Sweep != nil {
		return d.Sweep(ctx, s)
	}
	for i, values := range s.Grid {
		model, err := d.New(values).Fit(progress.Part(ctx, i, len(s.Grid)), s.Train)
		if err != nil {
			return err
		}
		scores, err := s.Rows.Score(progress.At(ctx, i+1, len(s.Grid)), model, s.Train.Candidates)
		if err != nil {
			return err
		}
		s.Offer(values, scores)
	}
	return nil
}

// Score scores rows in one go.
func Score(ctx context.Context, m Model, candidates Candidates, rows matrix.F32) (matrix.F32, error) {
	score, err := m.Scorer(ctx, candidates)
	if err != nil {
		return matrix.F32{}, err
	}
	return score(rows), nil
}

// Runs cuts a grid into stretches that agree on the named settings, so that each can share its costly step.
func Runs(grid []setting.Values, names ...string) (runs [][]setting.Values) {
	for i, values := range grid {
		same := i > 0
		for _, name := range names {
			same = same && values[name] == grid[i-1][name]
		}
		if !same {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], values)
	}
	return runs
}
