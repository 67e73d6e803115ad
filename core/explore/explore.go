// Package explore takes a model's test results apart for linked views: by side,
// by class and down to one sample, at any seen-class penalty.
package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/experiment"
	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/core/seed"
)

const (
	mapSpots     = 300
	shownSamples = 24
	shownAnswers = 5
)

// Explorer has scored the test rows once, and answers for any focus without scoring them again.
type Explorer struct {
	model     *model.Model
	data      *dataset.Dataset
	predictor *model.Predictor
	rows      []int // the test rows, by class
	truth     metric.Truth
	contests  []metric.Contest
	layout    result.Panel
	mapped    []int // each spot's position in rows
}

// New scores the test rows of the dataset that the model was trained on.
func New(ctx context.Context, m *model.Model, d *dataset.Dataset) (*Explorer, error) {
	if m.Dataset.Whole != d.Summary.Whole || len(m.Classes.Names) != len(d.Classes.Names) || !d.Summary.Testable() {
		return nil, fault.New("the model's test rows are not loaded").Fix("Choose the data that it was trained on.")
	}
	e := &Explorer{model: m, data: d, rows: slices.Concat(d.ByClass(d.Test())...)}
	labels := make([]int, len(e.rows))
	for i, row := range e.rows {
		labels[i] = d.Labels[row]
	}
	e.truth = metric.NewTruth(labels, m.Candidates().Seen())
	var err, failure error
	if e.predictor, err = m.Predictor(ctx); err != nil {
		return nil, err
	}
	err = method.PickRows(d.Features, e.rows).EachBatch(ctx, method.Scaler{}, func(_ int, batch matrix.F32) {
		scores, err := e.predictor.Scores(batch)
		if failure = cmp.Or(failure, err); failure == nil {
			e.contests = append(e.contests, metric.Contests(scores, e.truth.Seen)...)
		}
	})
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	e.layOut()
	return e, nil
}

// layOut draws the same number of rows from each class, and marks each class at the mean of its own.
func (e *Explorer) layOut() {
	each, rng, first := max(1, mapSpots/len(e.truth.Counts)), seed.Stream(1, "map"), 0
	var rows []int
	for _, count := range e.truth.Counts {
		for _, i := range rng.Perm(count)[:min(each, count)] {
			e.mapped, rows = append(e.mapped, first+i), append(rows, e.rows[first+i])
		}
		first += count
	}
	points, m := matrix.Convert[float64](e.data.Features.Pick(rows)), &result.Map{}
	plane := NewPlane(points)
	for class, count := range e.truth.Counts {
		from, spot := len(m.Spots), result.Spot{Class: class, Seen: e.truth.Seen[class]}
		for i := from; i < from+min(each, count); i++ {
			spot.At, spot.Row = plane.Place(points.Row(i)), rows[i]
			m.Spots = append(m.Spots, spot)
		}
		if count > 0 {
			spot.At = plane.Place(Mean(points.Span(from, len(m.Spots))))
			m.Landmarks = append(m.Landmarks, result.Landmark{Spot: spot, Name: e.model.Classes.Names[class]})
		}
	}
	e.layout = result.Panel{Title: "Map", Map: m, Caption: fmt.Sprintf(
		"Up to %s a class, drawn at random, on two principal axes that keep %.0f%% of their variance. Names stand at class means, and crosses are mistakes.", fault.Count(each, "test row"), 100*plane.Kept)}
}

// At returns the views for a focus. A row in focus brings its class with it.
func (e *Explorer) At(focus result.Focus) (result.Exploration, error) {
	calibration := e.model.Calibration
	if focus.Penalty != nil {
		calibration.Penalty = *focus.Penalty
	}
	given, at := metric.Winners(e.contests, calibration.RawPenalty()), slices.Index(e.rows, focus.Row)
	if at >= 0 {
		focus.Class = e.truth.Labels[at]
	}
	x := result.Exploration{
		Focus: focus, Top1: experiment.Top1(e.truth.Top1(given)), Flow: Flow(e.truth, given), Confusions: confusions(e.truth, given),
		Classes: experiment.ByClass(e.truth, e.model.Classes.Names, given), Map: e.layout,
	}
	x.Map.Map = &result.Map{Spots: slices.Clone(e.layout.Map.Spots), Landmarks: e.layout.Map.Landmarks}
	for spot, i := range e.mapped {
		x.Map.Map.Spots[spot].Wrong = given[i] != e.truth.Labels[i]
	}
	if first := slices.Index(e.truth.Labels, focus.Class); first >= 0 {
		answers := GivenTo(focus.Class, e.truth, given)
		x.Answers = Answers(answers, focus.Class, shownAnswers, e.model.Classes.Names, e.truth.Seen)
		for _, i := range method.Thin(method.Sequence(len(answers)), shownSamples) {
			x.Samples = append(x.Samples, e.sample(first+i, given))
		}
	}
	var err error
	if at >= 0 {
		x.Verdict, err = e.explain(e.sample(at, given), calibration)
	}
	return x, err
}

func (e *Explorer) sample(i int, given []int) result.Sample {
	s := result.Sample{Row: e.rows[i], ID: fmt.Sprint("row ", e.rows[i]+1), Given: given[i]}
	if e.data.IDs != nil {
		s.ID = e.data.IDs[s.Row]
	}
	return s
}
