// Package metric computes everything that follows from scores and labels.
//
// Scores have a row for each sample and a column for each candidate class, and
// higher is better. Ties go to the lowest class. A class mean runs over the
// classes that have rows, so that each counts the same whatever its size.
package metric

import "slices"

// HarmonicMean is H, the usual summary of unseen and seen accuracy.
func HarmonicMean(unseen, seen float64) float64 {
	if unseen+seen == 0 {
		return 0
	}
	return 2 * unseen * seen / (unseen + seen)
}

// ArgMax returns the position of the highest score.
func ArgMax[T float32 | float64](scores []T) int {
	best := 0
	for class, score := range scores {
		if score > scores[best] {
			best = class
		}
	}
	return best
}

// Rank is 1 for the best class, 2 for the next, and so on.
func Rank(scores []float64, class int) int {
	rank := 1
	for other, score := range scores {
		if score > scores[class] || score == scores[class] && other < class {
			rank++
		}
	}
	return rank
}

// Truth is the labels of some rows, and which classes are seen.
type Truth struct {
	Labels []int
	Seen   []bool
	Counts []int // rows in each class
	// Weights make a sum over the seen rows, or over the unseen, a class mean.
	Weights []float64
}

// NewTruth counts the labels.
func NewTruth(labels []int, seen []bool) Truth {
	t := Truth{Labels: labels, Seen: seen, Counts: make([]int, len(seen)), Weights: make([]float64, len(labels))}
	present := map[bool]int{}
	for _, label := range labels {
		if t.Counts[label]++; t.Counts[label] == 1 {
			present[seen[label]]++
		}
	}
	for row, label := range labels {
		t.Weights[row] = 1 / float64(t.Counts[label]*present[seen[label]])
	}
	return t
}

// HasBothSides reports whether there are rows of both seen and unseen classes.
func (t Truth) HasBothSides() bool {
	has := func(seen bool) bool {
		return slices.ContainsFunc(t.Labels, func(label int) bool { return t.Seen[label] == seen })
	}
	return has(true) && has(false)
}

// Pair is a measure on the rows of unseen classes, and on those of seen classes.
type Pair struct{ Unseen, Seen float64 }

// H is the pair's harmonic mean.
func (p Pair) H() float64 { return HarmonicMean(p.Unseen, p.Seen) }

func (p *Pair) add(seen bool, value float64) {
	if seen {
		p.Seen += value
	} else {
		p.Unseen += value
	}
}

// meanOverClasses averages a value over the classes that have rows, on each side.
func (t Truth) meanOverClasses(value func(class int) float64) Pair {
	var sum, classes Pair
	for class, count := range t.Counts {
		if count > 0 {
			sum.add(t.Seen[class], value(class))
			classes.add(t.Seen[class], 1)
		}
	}
	return Pair{sum.Unseen / max(classes.Unseen, 1), sum.Seen / max(classes.Seen, 1)}
}

// ClassMean averages a value of each row within each class, and then over classes.
func (t Truth) ClassMean(value func(row int) float64) Pair {
	sums := make([]float64, len(t.Counts))
	for row, label := range t.Labels {
		sums[label] += value(row)
	}
	return t.meanOverClasses(func(class int) float64 { return sums[class] / float64(t.Counts[class]) })
}

// Share is the class mean of how often something holds.
func (t Truth) Share(holds func(row int) bool) Pair {
	return t.ClassMean(func(row int) float64 {
		if holds(row) {
			return 1
		}
		return 0
	})
}

// Top1 is the class mean of the share predicted rightly.
func (t Truth) Top1(predictions []int) Pair {
	return t.Share(func(row int) bool { return predictions[row] == t.Labels[row] })
}

// Accuracy is the share of rows predicted rightly, so large classes count for more.
func (t Truth) Accuracy(predictions []int) Pair {
	var right, rows Pair
	for row, label := range t.Labels {
		if rows.add(t.Seen[label], 1); predictions[row] == label {
			right.add(t.Seen[label], 1)
		}
	}
	return Pair{right.Unseen / max(rows.Unseen, 1), right.Seen / max(rows.Seen, 1)}
}

// MacroF1 averages each class's F1, counted over the seen and unseen rows together.
func (t Truth) MacroF1(predictions []int) Pair {
	right, predicted := make([]int, len(t.Counts)), make([]int, len(t.Counts))
	for row, class := range predictions {
		if predicted[class]++; class == t.Labels[row] {
			right[class]++
		}
	}
	return t.meanOverClasses(func(class int) float64 {
		return 2 * float64(right[class]) / float64(t.Counts[class]+predicted[class])
	})
}
