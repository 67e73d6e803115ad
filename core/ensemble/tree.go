package ensemble

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/progress"
	"gzsl/core/setting"
)

const (
	maxDepth     = 4
	minLeafRows  = 20
	minGainShare = 0.002
)

// MetaDecisionTree (Todorovski and Džeroski, 2003) splits on the members'
// confidence and entropy, and its leaves name the member to follow. The
// published code learns no tree, and takes its thresholds from the test set.
func MetaDecisionTree() Definition {
	return Definition{
		Method: declare("mdt", "Meta decision tree", "Learns which member to follow from how sure each is."),
		Fit:    fitTree, Restore: restoreTree,
	}
}

// tree is in heap order: node i has the children 2i+1, for inputs up to its threshold, and 2i+2.
type tree [2<<maxDepth - 1]node

type node struct {
	input     int // or leaf
	threshold float32
	member    int // the best on the rows that reach the node
}

const leaf = -1

func treeInputs(o *Opinions, inputs []float32) {
	for k, confidence := range o.Confidence {
		inputs[k], inputs[len(o.Choices)+k] = float32(confidence), float32(o.entropy(k, k))
	}
}

// member follows the tree down to a depth. A greedy tree cut there is the tree grown with that limit.
func (t *tree) member(inputs []float32, depth int) int {
	at := 0
	for ; depth > 0 && t[at].input != leaf; depth-- {
		if n := t[at]; inputs[n.input] <= n.threshold {
			at = 2*at + 1
		} else {
			at = 2*at + 2
		}
	}
	return t[at].member
}

func (t *tree) Combine(o *Opinions, out []float64) {
	var inputs [2 * MaxMembers]float32
	treeInputs(o, inputs[:])
	copy(out, o.P.Row(t.member(inputs[:], maxDepth)))
}

func fitTree(ctx context.Context, meta MetaSet, _ setting.Values) (Rule, error) {
	e := meta.examples(2*len(meta.Scores), treeInputs)
	depth, err := e.chooseSize(ctx, maxDepth, func(ctx context.Context, fitted, held []int, totals []float64) error {
		t := e.growTree(fitted, maxDepth)
		for depth := range totals {
			for _, row := range held {
				totals[depth] += e.weights[row] * float64(e.right.At(row, t.member(e.inputs.Row(row), depth)))
			}
		}
		return progress.Report(ctx, 1, 1)
	})
	return e.growTree(method.Sequence(len(e.weights)), depth), err
}

func (e examples) growTree(rows []int, depth int) *tree {
	total := 0.0
	for _, row := range rows {
		total += e.weights[row]
	}
	t := &tree{}
	for i := range t {
		t[i].input = leaf
	}
	e.grow(t, 0, slices.Clone(rows), depth, minGainShare*total)
	return t
}

// credit adds a row's weight, times sign, to each member that is right about it.
func (e examples) credit(sums []float64, row int, sign float64) {
	for k, right := range e.right.Row(row) {
		sums[k] += sign * e.weights[row] * float64(right)
	}
}

func (e examples) grow(t *tree, at int, rows []int, depth int, minGain float64) {
	sums := make([]float64, e.right.Cols)
	for _, row := range rows {
		e.credit(sums, row, 1)
	}
	n := &t[at]
	n.member = metric.ArgMax(sums)
	best := sums[n.member] + minGain
	for input := 0; input < e.inputs.Cols && depth > 0; input++ {
		e.sortBy(rows, input)
		left, right := make([]float64, len(sums)), slices.Clone(sums)
		for i, row := range rows[:max(0, len(rows)-minLeafRows)] {
			e.credit(left, row, 1)
			e.credit(right, row, -1)
			low, high := e.inputs.At(row, input), e.inputs.At(rows[i+1], input)
			if score := slices.Max(left) + slices.Max(right); i+1 >= minLeafRows && low < high && score > best+1e-12 {
				best, n.input, n.threshold = score, input, min((low+high)/2, math.Nextafter32(high, low))
			}
		}
	}
	if n.input == leaf {
		return
	}
	e.sortBy(rows, n.input)
	split := slices.IndexFunc(rows, func(row int) bool { return e.inputs.At(row, n.input) > n.threshold })
	e.grow(t, 2*at+1, rows[:split], depth-1, minGain)
	e.grow(t, 2*at+2, rows[split:], depth-1, minGain)
}

func (e examples) sortBy(rows []int, input int) {
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(e.inputs.At(a, input), e.inputs.At(b, input)), a-b) })
}

func (t *tree) Weights() method.Weights {
	nodes := matrix.New[float32](len(t), 3)
	for i, n := range t {
		copy(nodes.Row(i), []float32{float32(n.input), n.threshold, float32(n.member)})
	}
	return method.Weights{Tensors: map[string]matrix.F32{"nodes": nodes}}
}

func restoreTree(s *method.Stored, members int) Rule {
	t := &tree{}
	nodes := s.Matrix("nodes", len(t), 3)
	for i := range nodes.Rows {
		t[i] = node{input: int(nodes.At(i, 0)), threshold: nodes.At(i, 1), member: int(nodes.At(i, 2))}
		if n := t[i]; n.input < leaf || n.input >= 2*members || n.member < 0 || n.member >= members {
			s.Reject("nodes")
		}
	}
	return t
}
