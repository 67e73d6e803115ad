package intake

import (
	"context"
	"slices"
	"strconv"

	"gzsl/core/format"
	"gzsl/core/format/table"
	"gzsl/core/progress"
)

// sheet is a table whose columns are divided into those set aside, which are
// read as text, and the block of numbers.
type sheet struct {
	*table.Table
	file         format.File
	aside, block []int
	count        int
	rows         table.Rows
	loaded       bool
}

// divide sets the given columns aside, with all that hold text.
func (s *sheet) divide(aside func(column int) bool) {
	var texts, numbers []int
	for j, column := range s.Columns {
		switch {
		case column.Kind == table.Unused:
		case column.Kind == table.Text || aside(j):
			texts = append(texts, j)
		default:
			numbers = append(numbers, j)
		}
	}
	if !slices.Equal(texts, s.aside) {
		s.rows, s.loaded = table.Rows{}, false
	}
	s.aside, s.block = texts, numbers
}

func (s *sheet) countRows(ctx context.Context) (count int, err error) {
	if s.count == 0 {
		if count, err = s.Count(progress.Span(ctx, 0, 0.1)); err != nil {
			return 0, err
		}
		s.count = count
	}
	return s.count, nil
}

func (s *sheet) load(ctx context.Context) error {
	if s.loaded {
		return nil
	}
	count, err := s.countRows(ctx)
	if err == nil {
		s.rows, err = s.Read(progress.Span(ctx, 0.1, 1), table.Selection{Numbers: s.block, Text: s.aside}, count)
	}
	s.loaded = err == nil
	return err
}

// blockNames returns the headings of the block, or nil unless each number has one of its own.
func (s *sheet) blockNames() []string {
	names, met := make([]string, len(s.block)), map[string]bool{"": true}
	for i, j := range s.block {
		if names[i] = clean(s.Columns[j].Name); met[names[i]] || s.Columns[j].Kind == table.Vectors {
			return nil
		}
		met[names[i]] = true
	}
	return names
}

// countsRows reports whether a column runs 0, 1, 2 or 1, 2, 3 down the sample.
func (s *sheet) countsRows(column int) bool {
	return len(s.Sample) > 2 && isRunning(s.Cells(column))
}

func isRunning(cells []string) bool {
	first, _ := wholeNumber(cells[0])
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return first == 0 || first == 1
}

// isWhole reports whether a column's sample holds only whole numbers.
func (s *sheet) isWhole(column int) bool { return every(s.Cells(column), isWhole) }

// looksLikeWordVectors is true of GloVe and word2vec files: a word, then spaced numbers.
func (s *sheet) looksLikeWordVectors() bool {
	return s.Separator == table.Spaces && !s.HasHeader && len(s.Columns) > 2 && s.Columns[0].Kind == table.Text &&
		every(s.Columns[1:], func(c table.Column) bool { return c.Kind == table.Numbers })
}

// isList is true of a file of one name a line, numbered or not.
func (s *sheet) isList() bool {
	if s.HasHeader {
		return false
	}
	rest := s.Columns
	if len(rest) > 1 && isRunning(s.Cells(0)) {
		rest = rest[1:]
	}
	return rest[0].Kind == table.Text && (len(rest) == 1 || s.Separator == table.Spaces && len(rest) < len(s.Columns))
}
