package explore

import (
	"cmp"
	"maps"
	"slices"

	"gzsl/core/metric"
	"gzsl/core/result"
)

// Flow splits each side's rows into right, wrong on the same side, and wrong on the other.
func Flow(t metric.Truth, given []int) result.Flow {
	right := t.Top1(given)
	crossed := t.Share(func(row int) bool { return t.Seen[given[row]] != t.Seen[t.Labels[row]] })
	fate := func(right, crossed float64) result.Fate {
		return result.Fate{Right: right, SameSide: max(0, 1-right-crossed), OtherSide: crossed}
	}
	return result.Flow{Seen: fate(right.Seen, crossed.Seen), Unseen: fate(right.Unseen, crossed.Unseen)}
}

// Commonest lists the classes that are given, the most frequent first, and counts each.
func Commonest(given []int) (classes []int, counts map[int]int) {
	counts = map[int]int{}
	for _, class := range given {
		counts[class]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) }), counts
}

// GivenTo returns what the rows of one class are given.
func GivenTo(class int, t metric.Truth, given []int) (answers []int) {
	for row, label := range t.Labels {
		if label == class {
			answers = append(answers, given[row])
		}
	}
	return answers
}

// Answers is a bar for each of the n commonest answers. The right one is strong.
func Answers(given []int, right, n int, names []string, seen []bool) (bars []result.Bar) {
	classes, counts := Commonest(given)
	for _, class := range classes[:min(n, len(classes))] {
		bars = append(bars, result.Bar{Label: names[class], Share: float64(counts[class]) / float64(len(given)), Tone: result.SideTone(seen[class]), Strong: class == right})
	}
	return bars
}

func confusions(t metric.Truth, given []int) (cells []result.Confusion) {
	n, pairs := len(t.Seen), make([]int, len(given))
	for row, class := range given {
		pairs[row] = t.Labels[row]*n + class
	}
	distinct, counts := Commonest(pairs)
	for _, pair := range distinct {
		cells = append(cells, result.Confusion{True: pair / n, Given: pair % n, Share: float32(counts[pair]) / float32(t.Counts[pair/n])})
	}
	return cells
}
