package experiment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/result"
	"gzsl/core/version"
)

// Evaluate tests a saved model on a dataset's test rows. Classes and named
// columns are matched by name, and classes that are new to the model are added
// from their descriptions.
func Evaluate(ctx context.Context, m *model.Model, d *dataset.Dataset) (result.Set, error) {
	start := time.Now()
	set := result.Set{Version: version.String(), Dataset: d.Summary}
	if m.Dataset.Data == d.Summary.Data && m.Dataset.Split != d.Summary.Split {
		return set, fault.New("the model was trained on another split of this data, so it has seen some of these test rows").
			Fix("Use the split that it was trained with (the same files, --unseen and --split-seed), or train again.")
	}
	columns, err := columnOrder(m, d)
	if err != nil {
		return set, err
	}
	if m.Dataset.Data != d.Summary.Data {
		set.Notes = append(set.Notes, "This is not the data that the model was trained on. Make sure that its test rows were not in training.")
	}
	m, notes, err := withClassesOf(m, d)
	if set.Notes = append(set.Notes, notes...); err != nil {
		return set, err
	}
	labels, position := make([]int, len(d.Labels)), m.Positions()
	for row, class := range d.Labels {
		labels[row] = position[d.Classes.Names[class]]
	}
	outcome := describe(m)
	if outcome.Figures, err = measure(ctx, m, d, labels, columns); err != nil {
		return set, err
	}
	outcome.Seconds = time.Since(start).Seconds()
	set.Results = []result.Result{outcome}
	return set, nil
}

// columnOrder finds each of the model's features in the dataset. It is nil if they are in order, or have no names.
func columnOrder(m *model.Model, d *dataset.Dataset) ([]int, error) {
	if d.Features.Cols != m.Dataset.Features {
		return nil, fault.New(fmt.Sprintf("the model takes %s, and this data has %d", fault.Count(m.Dataset.Features, "feature"), d.Features.Cols)).
			Fix("Extract features in the same way as for training.")
	}
	return reordering(m.FeatureNames, d.FeatureNames, "feature")
}

func reordering(want, have []string, noun string) ([]int, error) {
	position := map[string]int{}
	for j, name := range have {
		position[name] = j
	}
	var order []int
	var absent []string
	for _, name := range want {
		if j, ok := position[name]; ok {
			order = append(order, j)
		} else {
			absent = append(absent, name)
		}
	}
	if order != nil && absent != nil {
		return nil, fault.New("the data has no " + noun + " " + dataset.List(absent)).Fix("Give the columns the same names as in training.")
	}
	return order, nil
}

func withClassesOf(m *model.Model, d *dataset.Dataset) (*model.Model, []string, error) {
	var added []int
	var notes, names, trained []string
	position := m.Positions()
	for class, name := range d.Classes.Names {
		if at, known := position[name]; !known {
			added, names = append(added, class), append(names, name)
		} else if !d.Seen[class] && m.Trained[at] != method.Untrained {
			trained = append(trained, name)
		}
	}
	if trained != nil {
		notes = append(notes, "The model was trained on "+dataset.List(trained)+", so they count as seen here.")
	}
	if added == nil {
		if m.Dataset.Descriptions != d.Summary.Descriptions {
			notes = append(notes, "The data describes the classes differently. The model's own descriptions were used.")
		}
		return m, notes, nil
	}
	order, err := reordering(m.Classes.Attributes, d.Classes.Attributes, "attribute")
	if err != nil {
		return nil, notes, err
	}
	descriptions := d.Classes.Descriptions.Pick(added)
	if order != nil {
		descriptions = descriptions.Transpose().Pick(order).Transpose()
	}
	m, err = m.WithClasses(dataset.Classes{Names: names, Descriptions: descriptions, Origin: d.Classes.Origin})
	return m, slices.Concat(notes, []string{dataset.List(names) + " were added to the model from their descriptions."}), err
}
