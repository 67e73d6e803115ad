package experiment

import (
	"cmp"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/seed"
)

const (
	classFolds = 4
	// Up to this many seen classes, a fold's penalty hangs on which two of them play unseen.
	fewClasses = 12
	// They get more folds, as far as the cost of a fold, which grows with the features, allows.
	mostFolds          = 12
	foldsTimesFeatures = 8 * 2048
)

// disjointFolds returns each fold's unseen classes: the validation classes, and then shares of the rest.
func disjointFolds(d *dataset.Dataset, from uint64) [][]int {
	seen := d.SeenClasses()
	size := dataset.FoldSize(len(seen))
	rest := slices.DeleteFunc(seen, func(class int) bool { return slices.Contains(d.Validation, class) })
	seed.Shuffle(seed.Stream(from, "class folds"), rest)
	folds := [][]int{d.Validation}
	for len(folds) < classFolds && len(rest) >= size {
		folds, rest = append(folds, rest[:size]), rest[size:]
	}
	return folds
}

// overlappingFolds returns up to count different sets of unseen classes: the
// validation classes, and then always those that have played unseen the least.
func overlappingFolds(d *dataset.Dataset, from uint64, count int) [][]int {
	seen := d.SeenClasses()
	left := seed.Shuffle(seed.Stream(from, "class folds"), subsets(seen, dataset.FoldSize(len(seen))))
	folds := [][]int{d.Validation}
	turns := func(classes []int) (n int) {
		for _, class := range slices.Concat(folds...) {
			if slices.Contains(classes, class) {
				n++
			}
		}
		return n
	}
	for len(folds) < count {
		if left = slices.DeleteFunc(left, func(set []int) bool { return slices.Equal(set, folds[len(folds)-1]) }); len(left) == 0 {
			break
		}
		folds = append(folds, slices.MinFunc(left, func(a, b []int) int { return cmp.Compare(turns(a), turns(b)) }))
	}
	return folds
}

// subsets lists every choice of size classes, each in ascending order.
func subsets(classes []int, size int) (sets [][]int) {
	if size == 0 {
		return [][]int{nil}
	}
	for i, class := range classes {
		for _, others := range subsets(classes[i+1:], size-1) {
			sets = append(sets, slices.Sorted(slices.Values(append(others, class))))
		}
	}
	return sets
}

// classGroups cuts the classes into the fewest groups of which every fold is a union. The first fold's come first.
func classGroups(classes []int, folds [][]int) [][]int {
	groups := [][]int{classes}
	for _, unseen := range folds {
		var finer [][]int
		for _, group := range groups {
			var in, out []int
			for _, class := range group {
				if slices.Contains(unseen, class) {
					in = append(in, class)
				} else {
					out = append(out, class)
				}
			}
			finer = append(finer, in, out)
		}
		groups = slices.DeleteFunc(finer, func(group []int) bool { return group == nil })
	}
	return groups
}
