package metric

import (
	"cmp"
	"math"
	"slices"

	"gzsl/core/matrix"
)

// Contest is all that a seen-class penalty can choose between for one row.
type Contest struct {
	Seen, Unseen int     // the best class on each side
	Margin       float64 // the best seen score less the best unseen
}

// Contests finds each row's contest. Both sides must have a class.
func Contests(scores matrix.F32, seen []bool) []Contest {
	var seenClasses, unseenClasses []int
	for class, isSeen := range seen {
		if isSeen {
			seenClasses = append(seenClasses, class)
		} else {
			unseenClasses = append(unseenClasses, class)
		}
	}
	contests := make([]Contest, scores.Rows)
	for i := range contests {
		row := scores.Row(i)
		s, u := bestOf(row, seenClasses), bestOf(row, unseenClasses)
		contests[i] = Contest{Seen: s, Unseen: u, Margin: float64(row[s]) - float64(row[u])}
	}
	return contests
}

func bestOf(scores []float32, classes []int) int {
	best, top := classes[0], scores[classes[0]]
	for _, class := range classes {
		if score := scores[class]; score > top {
			best, top = class, score
		}
	}
	return best
}

// Winner is the prediction when penalty is taken off every seen class's score.
func (c Contest) Winner(penalty float64) int {
	if penalty > c.Margin || penalty == c.Margin && c.Unseen < c.Seen {
		return c.Unseen
	}
	return c.Seen
}

// Winners predicts every row. An infinite penalty leaves only the unseen classes, which is plain ZSL.
func Winners(contests []Contest, penalty float64) []int {
	winners := make([]int, len(contests))
	for i, c := range contests {
		winners[i] = c.Winner(penalty)
	}
	return winners
}

// Step is the accuracy at penalties from just above its own to the next step's.
type Step struct {
	Penalty float64
	Pair
}

// Curve is the seen-unseen curve. It starts at a penalty of −∞, where nothing
// unseen is predicted, and ends at plain ZSL's accuracy with nothing seen.
type Curve []Step

// Curve traces the accuracies as the penalty rises.
func (t Truth) Curve(contests []Contest) Curve {
	type change struct{ margin, unseen, seen float64 }
	var changes []change
	at := Step{Penalty: math.Inf(-1)}
	for row, c := range contests {
		switch t.Labels[row] {
		case c.Unseen:
			changes = append(changes, change{margin: c.Margin, unseen: t.Weights[row]})
		case c.Seen:
			changes = append(changes, change{margin: c.Margin, seen: t.Weights[row]})
			at.Seen += t.Weights[row]
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.margin, b.margin) })
	curve := append(make(Curve, 0, len(changes)+1), at)
	for i, c := range changes {
		at = Step{c.margin, Pair{at.Unseen + c.unseen, max(0, at.Seen-c.seen)}}
		if i+1 == len(changes) {
			at.Seen = 0 // but for rounding, it is already
		}
		if i+1 == len(changes) || changes[i+1].margin != c.margin {
			curve = append(curve, at)
		}
	}
	return curve
}

// Area is AUSUC, the area under seen accuracy against unseen.
func (c Curve) Area() (area float64) {
	for i := 1; i < len(c); i++ {
		area += (c[i].Unseen - c[i-1].Unseen) * (c[i].Seen + c[i-1].Seen) / 2
	}
	return area
}

// BestPenalty averages H over the curves, and returns the middle of the interval
// where it peaks. If H is zero everywhere, the penalty is zero.
func BestPenalty(curves ...Curve) (penalty, h float64) {
	at := make([]int, len(curves))
	for from := math.Inf(-1); ; {
		mean, to := 0.0, math.Inf(1)
		for k, c := range curves {
			for at[k]+1 < len(c) && c[at[k]+1].Penalty <= from {
				at[k]++
			}
			if mean += c[at[k]].H() / float64(len(curves)); at[k]+1 < len(c) {
				to = min(to, c[at[k]+1].Penalty)
			}
		}
		if math.IsInf(to, 1) {
			return penalty, h
		}
		if mean > h+1e-12 {
			penalty, h = (from+to)/2, mean
		}
		from = to
	}
}
