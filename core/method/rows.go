package method

import (
	"context"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// BatchRows is how many rows to work on at a time: enough for the threads, and little memory.
const BatchRows = 768

// Rows are some rows of a matrix, without a copy and without a way to the others.
type Rows struct {
	features matrix.F32
	picks    []int
}

// PickRows returns the listed rows of features.
func PickRows(features matrix.F32, picks []int) Rows { return Rows{features, picks} }

// Len is the number of rows.
func (r Rows) Len() int { return len(r.picks) }

// Width is the number of features.
func (r Rows) Width() int { return r.features.Cols }

// Row returns one row's features, which must not be changed.
func (r Rows) Row(i int) []float32 { return r.features.Row(r.picks[i]) }

// Origins lists where the rows are in the matrix that they were picked from.
func (r Rows) Origins() []int { return slices.Clone(r.picks) }

// Thinned returns at most n of the rows, evenly spaced.
func (r Rows) Thinned(n int) Rows { return Rows{r.features, Thin(r.picks, n)} }

// EachBatch passes on all the rows, scaled, in order. first is the number of a
// batch's first row. A batch may be overwritten, and is valid only during the call.
func (r Rows) EachBatch(ctx context.Context, s Scaler, use func(first int, rows matrix.F32)) error {
	held := matrix.New[float32](min(BatchRows, r.Len()), r.Width())
	for first := 0; first < r.Len(); first += BatchRows {
		if err := progress.Report(ctx, first, r.Len()); err != nil {
			return err
		}
		batch := held.Span(0, min(BatchRows, r.Len()-first))
		linalg.Ranges(batch.Rows, max(1, 1<<18/r.Width()), func(from, to int) {
			for i := from; i < to; i++ {
				s.Apply(r.Row(first+i), batch.Row(i))
			}
		})
		use(first, batch)
	}
	return nil
}

// Map returns every row, scaled, as f maps it. f gives the same number of columns each time.
func (r Rows) Map(ctx context.Context, s Scaler, f func(rows matrix.F32) matrix.F32) (mapped matrix.F32, err error) {
	err = r.EachBatch(ctx, s, func(first int, rows matrix.F32) {
		if rows = f(rows); first == 0 {
			mapped = matrix.New[float32](r.Len(), rows.Cols)
		}
		mapped.Span(first, first+rows.Rows).CopyFrom(rows)
	})
	return mapped, err
}

// Score scores every row with a model.
func (r Rows) Score(ctx context.Context, m Model, candidates Candidates) (matrix.F32, error) {
	score, err := m.Scorer(progress.At(ctx, 0, 1), candidates)
	if err != nil {
		return matrix.F32{}, err
	}
	return r.Map(ctx, Scaler{}, score)
}

// Sequence returns 0 to n-1.
func Sequence(n int) []int {
	sequence := make([]int, n)
	for i := range sequence {
		sequence[i] = i
	}
	return sequence
}

// Thin returns at most n of the values, evenly spaced.
func Thin(values []int, n int) []int {
	thinned := make([]int, min(n, len(values)))
	for i := range thinned {
		thinned[i] = values[i*len(values)/len(thinned)]
	}
	return thinned
}
