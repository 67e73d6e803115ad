package ensemble

import (
	"context"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

const classFolds = 3

// examples is the meta set as a learning rule sees it.
type examples struct {
	inputs  matrix.F32
	right   matrix.F32 // rows by members: 1 where the member's choice is right
	weights []float64  // they sum to 1
	folds   []int      // each row's class fold
}

func (m MetaSet) examples(width int, describe func(o *Opinions, inputs []float32)) examples {
	rows := len(m.Truth.Labels)
	e := examples{matrix.New[float32](rows, width), matrix.New[float32](rows, len(m.Scores)), slices.Clone(m.Truth.Weights), make([]int, rows)}
	total := 0.0
	for _, weight := range e.weights {
		total += weight
	}
	linalg.Scale(1/total, e.weights, e.weights)
	foldOf, dealt := make([]int, len(m.Seen)), map[bool]int{}
	for class, seen := range m.Seen {
		if m.Truth.Counts[class] > 0 {
			foldOf[class] = dealt[seen] % classFolds
			dealt[seen]++
		}
	}
	m.each(func(row int, o *Opinions, _ []float64) {
		describe(o, e.inputs.Row(row))
		e.folds[row] = foldOf[m.Truth.Labels[row]]
		for k, choice := range o.Choices {
			if choice == m.Truth.Labels[row] {
				e.right.Set(row, k, 1)
			}
		}
	})
	return e
}

// chooseSize returns the smallest size that does about as well as any on
// classes that it was not fitted to. Without that, a rule memorises the few
// validation classes. try adds to each size's total the weight of the held rows that it gets right.
func (e examples) chooseSize(ctx context.Context, largest int, try func(ctx context.Context, fitted, held []int, totals []float64) error) (int, error) {
	const tolerance = 0.005
	totals := make([]float64, largest+1)
	for fold := range classFolds {
		var fitted, held []int
		for row, own := range e.folds {
			if own == fold {
				held = append(held, row)
			} else {
				fitted = append(fitted, row)
			}
		}
		if len(fitted) == 0 || len(held) == 0 {
			continue
		}
		if err := try(progress.Part(ctx, fold, classFolds), fitted, held, totals); err != nil {
			return 0, err
		}
	}
	best := slices.Max(totals)
	return slices.IndexFunc(totals, func(total float64) bool { return total >= best-tolerance }), nil
}
