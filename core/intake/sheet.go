package intake

import (
	"context"
	"slices"
	"strconv"
	"strings"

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

// named is the role that the file's name gives a list of text or of numbers.
func (s *sheet) named(text bool) role {
	named, _ := roleByName(stem(s.file.Name), text, false)
	return named
}

// isDistinct reports whether no cell of a column's sample is repeated.
func (s *sheet) isDistinct(column int) bool { return len(distinct(s.Cells(column))) == len(s.Sample) }

// isIndex is true of the row numbers that pandas and R write: under no heading, or else running down the first column.
func (s *sheet) isIndex(column int) bool {
	if s.Columns[column].Name != "" {
		return false
	}
	if !s.HasHeader {
		return column == 0 && s.countsRows(0)
	}
	first := slices.IndexFunc(s.Columns, func(c table.Column) bool { return c.Kind != table.Unused })
	return column == first || s.isWhole(column) && s.isDistinct(column)
}

// ends returns the test for where ids and labels stand: with hardly a measurement between them and an end of the table.
func (s *sheet) ends() func(column int) bool {
	const edge = 3
	var plain []int
	for j, column := range s.Columns {
		if column.Kind == table.Numbers && !s.isIndex(j) && roleOfHeading(column.Name).kind == "" {
			plain = append(plain, j)
		}
	}
	return func(column int) bool {
		return len(plain) < edge || column <= plain[edge-1] || column >= plain[len(plain)-edge]
	}
}

// seriesOf returns the same text for headings such as f0 and f1, and none for one without a number.
func seriesOf(heading string) string {
	if prefix := strings.TrimRight(heading, "0123456789"); prefix != heading {
		return prefix + "#"
	}
	return ""
}

// series returns the series that nearly all of the table's numbers belong to, if there is one.
func (s *sheet) series() string {
	const fewest = 8
	counts, all := map[string]int{}, 0
	for _, column := range s.Columns {
		if column.Kind == table.Numbers && roleOfHeading(column.Name).kind == "" {
			counts[seriesOf(column.Name)]++
			all++
		}
	}
	for series, count := range counts {
		if count >= fewest && 4*count >= 3*all {
			return series
		}
	}
	return ""
}

// isOneLineList is true of labels, rows or classes that are numbers along a single line.
func (s *sheet) isOneLineList() bool {
	k := s.named(false).kind
	return len(s.Sample) == 1 && !s.HasHeader && len(s.aside) == 0 && (k == labels || k == rowList || k.isNameList())
}

// canName reports whether a column of mostly numbers could be names or ids: they are whole, or have words among them.
func (s *sheet) canName(column int) bool {
	return s.isWhole(column) || slices.ContainsFunc(s.Cells(column), func(cell string) bool { return !table.LooksNumeric(cell) })
}
