package experiment

import (
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/result"
	"gzsl/core/seed"
)

const (
	heldShare = 0.2 // of each class's rows stand in for seen test rows
	// Validation needs only so many rows: this many a class, or this many in all if that is more.
	rowsPerClass = 50
	rowsInAll    = 2500
	// So many training rows give the scale of a model's scores.
	scaleRows = 512
)

// layout is how the training rows are divided, for one protocol and seed.
type layout struct {
	data     *dataset.Dataset
	protocol result.Protocol
	key      string
	front    front
	final    *fold // all the training rows, and nothing to validate on
	// In each fold some classes play unseen, and held-out rows of the others play
	// seen. The first has the dataset's validation classes, and is every method's meta set.
	folds []*fold
	// published is the paper protocol's one split: it has no seen rows.
	published *fold
}

type fold struct {
	train *method.Training
	truth metric.Truth
	// The rows to validate on, and the same with some training rows below them.
	rows, withSample method.Rows
	branch           *embed.Branch // once the rows have been embedded
}

func newLayout(d *dataset.Dataset, protocol result.Protocol, from uint64, front front) *layout {
	l := &layout{data: d, protocol: protocol, front: front}
	unseenByFold := l.unseenByFold(from)
	groups := classGroups(d.SeenClasses(), unseenByFold)
	cells, held, capped := divideRows(d, protocol, groups, from)
	pool := method.NewPool(d.Features, d.Labels, d.Classes.Unit(), cells, from)
	pool.Identity = d.Summary.Whole + string(protocol)
	l.final = &fold{train: pool.Training(method.Sequence(len(cells)), method.Sequence(len(d.Seen)))}

	candidates := slices.Sorted(slices.Values(d.SeenClasses()))
	newFold := func(trainCells, rows []int) *fold {
		slices.Sort(rows)
		f := &fold{train: pool.Training(trainCells, candidates), rows: method.PickRows(d.Features, rows)}
		labels := make([]int, len(rows))
		for i, row := range rows {
			labels[i], _ = slices.BinarySearch(candidates, d.Labels[row])
		}
		f.truth = metric.NewTruth(labels, f.train.Candidates.Seen())
		f.withSample = method.PickRows(d.Features, slices.Concat(rows, f.train.Thinned(scaleRows).Origins()))
		return f
	}
	for _, unseen := range unseenByFold {
		var trainCells, rows []int
		for g, group := range groups {
			if slices.Contains(unseen, group[0]) {
				rows = append(rows, capped[g]...)
			} else {
				trainCells, rows = append(trainCells, g), append(rows, held[g]...)
			}
		}
		l.folds = append(l.folds, newFold(trainCells, rows))
	}
	if protocol == result.Paper {
		l.published = newFold([]int{1, len(cells) - 1}, slices.Clone(cells[0]))
	}
	return l
}

// divideRows returns a cell of each group's kept rows, and a last of all the held-out rows.
// A group is validated on its held rows where it plays seen, and on its capped rows where it plays unseen.
func divideRows(d *dataset.Dataset, protocol result.Protocol, groups [][]int, from uint64) (cells, held, capped [][]int) {
	rng, byClass := seed.Stream(from, "validation rows"), d.ByClass(d.Train)
	seen := d.SeenClasses()
	most := max(rowsPerClass, rowsInAll/len(seen))
	heldCell := len(groups)
	cells, held, capped = make([][]int, heldCell+1), make([][]int, len(groups)), make([][]int, len(groups))
	for _, class := range seen {
		g := slices.IndexFunc(groups, func(group []int) bool { return slices.Contains(group, class) })
		out := dataset.HoldOut(rng, byClass[class], heldShare)
		all := seed.Shuffle(rng, slices.Clone(byClass[class]))
		held[g], capped[g] = append(held[g], out[:min(most, len(out))]...), append(capped[g], all[:min(most, len(all))]...)
		slices.Sort(out)
		for _, row := range byClass[class] {
			cell := g
			if _, isHeld := slices.BinarySearch(out, row); isHeld && (protocol == result.Calibrated || g > 0) {
				cell = heldCell
			}
			cells[cell] = append(cells[cell], row)
		}
	}
	return cells, held, capped
}

// unseenByFold returns the classes that play unseen in each fold.
func (l *layout) unseenByFold(from uint64) [][]int {
	switch {
	case l.protocol == result.Paper || l.front.retrains: // an embedding for each fold is costly
		return [][]int{l.data.Validation}
	case !l.hasFewClasses():
		return disjointFolds(l.data, from)
	case l.front.branch != nil: // each fold keeps its own embedded rows
		return overlappingFolds(l.data, from, classFolds)
	}
	return overlappingFolds(l.data, from, min(max(foldsTimesFeatures/l.data.Features.Cols, classFolds), mostFolds))
}

func (l *layout) hasFewClasses() bool { return l.data.Summary.SeenClasses <= fewClasses }
