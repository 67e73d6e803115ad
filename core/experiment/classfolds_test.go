package experiment

import (
	"fmt"
	"slices"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/result"
	"gzsl/core/testkit"
)

// animalsOfShape has so many seen classes, and its features padded to a width.
func animalsOfShape(seen, width int) *dataset.Dataset {
	parts := example.DefaultWorld().Parts()
	parts.Plan = dataset.Plan{Unseen: method.Sequence(len(parts.Classes.Names))[seen:]}
	wide := matrix.New[float32](parts.Features.Rows, width)
	for i := range wide.Rows {
		copy(wide.Row(i), parts.Features.Row(i))
	}
	parts.Features, parts.FeatureNames = wide, nil
	return testkit.Must(dataset.New(parts))
}

func TestClassFoldsDifferTakeTurnsAndHideTheirRows(t *testing.T) {
	for _, c := range []struct{ seen, width, folds int }{
		{2, 32, 2}, {3, 32, 3}, {4, 32, 6}, {5, 32, 10}, {7, 32, 12}, {12, 32, 12}, {13, 32, 4}, {20, 32, 4}, {7, 2048, 8}, {7, 5000, 4},
	} {
		d := animalsOfShape(c.seen, c.width)
		for from := range uint64(5) {
			l := newLayout(d, result.Calibrated, from, front{})
			different, turns := map[string]bool{}, make([]int, c.seen)
			for i, f := range l.folds {
				unseen, trained := f.train.Candidates.Unseen(), f.train.Origins()
				if len(unseen) != dataset.FoldSize(c.seen) || i == 0 && !slices.Equal(unseen, d.Validation) {
					t.Errorf("%+v: in fold %d the unseen classes are %v", c, i, unseen)
				}
				different[fmt.Sprint(unseen)] = true
				for _, class := range unseen {
					turns[class]++
				}
				for _, row := range f.rows.Origins() {
					if slices.Contains(trained, row) || !slices.Contains(d.Train, row) {
						t.Fatalf("%+v: fold %d validates on row %d, which is trained or tested on", c, i, row)
					}
				}
			}
			if len(l.folds) != c.folds || len(different) != c.folds || slices.Max(turns)-slices.Min(turns) > 2 {
				t.Errorf("%+v: %d folds, %d different, and the classes play unseen %v times", c, len(l.folds), len(different), turns)
			}
			if !slices.Equal(l.final.train.Origins(), d.Train) {
				t.Errorf("%+v: the final fit does not have the training rows", c)
			}
		}
	}
}
