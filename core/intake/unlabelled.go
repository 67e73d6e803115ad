package intake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/format/table"
	"gzsl/core/matrix"
	"gzsl/core/progress"
	"gzsl/core/survey"
)

const (
	batchValues = 1 << 20
	// An array whose rows are not contiguous is read through once for each batch, so those are larger.
	scatteredBatchValues = 1 << 25
)

// Columns are the features that a model takes.
type Columns struct {
	Count int
	Names []string // nil if it was trained without them
}

// Unlabelled is a stream of rows to predict. Its memory does not grow with their number.
type Unlabelled struct {
	// Notes say what was guessed or left out.
	Notes []string

	source  *item
	ids     *item
	columns []int // of a table, in the model's order
}

// Unlabelled finds the rows to predict, and matches their columns to the model's.
func (f *Files) Unlabelled(ctx context.Context, want Columns, options survey.Options) (*Unlabelled, error) {
	if len(f.unreadable) > 0 && len(f.arrays)+len(f.sheets) == 0 {
		return nil, f.unreadable[0].err
	}
	r := f.newReading(ctx, options)
	r.predicting, r.modelColumns = true, newIndex(want.Names)
	if err := r.assignRoles(); err != nil {
		return nil, err
	}
	it, err := r.rowsToPredict()
	if err != nil {
		return nil, err
	}
	u := &Unlabelled{source: it}
	for _, candidate := range r.withKind(ids) {
		if candidate.sheet == it.sheet && candidate.role.part == it.role.part && (u.ids == nil || candidate.rank > u.ids.rank) {
			u.ids = candidate
		}
	}
	if it.sheet != nil {
		err = u.matchTable(r, want)
	} else {
		err = u.orientArray(r, want)
	}
	u.Notes = r.survey.Notes
	return u, cmp.Or(err, r.checkAssumptions())
}

func (r *reading) rowsToPredict() (*item, error) {
	if it, err := r.pick(features, ""); it != nil || err != nil {
		return it, err
	}
	candidates := r.withKind(features)
	if len(candidates) == 0 { // then whatever numbers there are, under any name
		candidates = slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.isText() || it.isColumn() })
	}
	switch len(candidates) {
	case 0:
		return nil, r.missing(features, "there are no features to predict from", "Give a table or an array with a row of numbers for each sample.")
	case 1:
		return candidates[0], nil
	}
	return nil, r.ask(string(features), keysOf(candidates), "Several things could be the features. Which is meant?")
}

func wrongWidth(it *item, want Columns, have int) error {
	cause := fmt.Sprintf("the model takes %s, and this has %d", fault.Count(want.Count, "feature"), have)
	return it.blame(fault.New(cause).Fix("Extract features in the same way as for training."))
}

func (u *Unlabelled) orientArray(r *reading, want Columns) error {
	it := u.source
	rows, cols, err := it.grid(r.ctx)
	if err != nil {
		return err
	}
	guess := inRows
	if rows == want.Count && (cols != rows || it.fromMATLAB(r.Files)) || cols == 1 && want.Count > 1 {
		guess = inColumns
	}
	way, err := r.decide(it.key()+".samples", guess, []string{inRows, inColumns}, "")
	if rows == cols && rows > 1 {
		r.note("%s is square; its %s were taken for the samples.", it.key(), way)
	}
	if way == inColumns {
		it.array, cols = it.array.Transpose(), rows
	}
	if err == nil && cols != want.Count {
		return wrongWidth(it, want, cols)
	}
	return err
}

func (u *Unlabelled) matchTable(r *reading, want Columns) error {
	s := u.source.sheet
	have := s.blockNames()
	order, err := matchColumns(u.source, have, want.Names, "feature")
	switch {
	case err != nil:
		return err
	case order == nil && s.Width(s.block) != want.Count:
		return wrongWidth(u.source, want, s.Width(s.block))
	case order == nil:
		if order = numberedOrder(have); have != nil && want.Names != nil {
			r.note("The columns of %s have other names than in training, and were taken in order.", u.source.file)
		}
	case len(order) < len(have):
		r.note("%s has %s that the model does not take.", u.source.file, fault.Count(len(have)-len(order), "numeric column"))
	}
	if u.columns = slices.Clone(s.block); order != nil {
		u.columns = u.columns[:len(order)]
		for j, source := range order {
			u.columns[j] = s.block[source]
		}
	}
	return nil
}

// numberedOrder puts columns such as f2, f0, f1 in the order of their numbers. It returns nil for other names.
func numberedOrder(names []string) []int {
	position := map[int]int{}
	for j, name := range names {
		series := seriesOf(name)
		n, err := strconv.Atoi(strings.TrimPrefix(name, strings.TrimSuffix(series, "#")))
		if err != nil || series != seriesOf(names[0]) {
			return nil
		}
		position[n] = j
	}
	if len(names) == 0 || len(position) < len(names) {
		return nil
	}
	var order []int
	for _, n := range slices.Sorted(maps.Keys(position)) {
		order = append(order, position[n])
	}
	return order
}

// EachBatch passes on the rows a batch at a time, with their ids, or else their numbers from 1.
func (u *Unlabelled) EachBatch(ctx context.Context, use func(ids []string, rows matrix.F32) error) error {
	ctx = progress.Stage(ctx, "Predicting")
	it, done := u.source, 0
	var useErr error
	pass := func(ids []string, rows matrix.F32) error {
		if err := dataset.CheckFinite(rows, done, it.origin()); err != nil {
			return err
		}
		for i := len(ids); i < rows.Rows; i++ {
			ids = append(ids, strconv.Itoa(done+i+1))
		}
		done += rows.Rows
		useErr = use(ids, rows)
		return useErr
	}
	read := u.readArray
	if it.sheet != nil {
		read = u.readTable
	}
	err := read(ctx, pass)
	return cmp.Or(useErr, fault.InFile(it.file, err))
}

func (u *Unlabelled) readTable(ctx context.Context, pass func([]string, matrix.F32) error) error {
	selection := table.Selection{Numbers: u.columns}
	if u.ids != nil {
		selection.Text = []int{u.ids.column}
	}
	return u.source.sheet.EachBatch(ctx, selection, func(rows table.Rows) error {
		return pass(slices.Concat(rows.Text...), rows.Numbers)
	})
}

func (u *Unlabelled) readArray(ctx context.Context, pass func([]string, matrix.F32) error) error {
	array := u.source.array
	rows, cols, _ := array.Grid()
	var ids []string
	if u.ids != nil {
		if ids, _ = u.ids.entries(progress.With(ctx, nil)); len(ids) != rows {
			ids = nil
		}
	}
	step, held := max(1, batchValues/cols), max(1, batchValues/cols)
	if array.ColumnMajor {
		held = max(1, scatteredBatchValues/cols)
	}
	return format.EachBatch(ctx, array, matrix.New[float32](min(rows, held), cols), func(batch matrix.F32) error {
		for from := 0; from < batch.Rows; from += step {
			piece := batch.Span(from, min(from+step, batch.Rows))
			named := min(len(ids), piece.Rows)
			if err := pass(ids[:named:named], piece); err != nil {
				return err
			}
			ids = ids[named:]
		}
		return nil
	})
}
