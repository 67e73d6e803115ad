// Package table reads CSV, TSV and spaced text as people save them.
//
// [Open] works out the separator, the decimal mark, the header and the kind of
// each column from the first rows. It passes over titles, comments and empty
// rows. Text is UTF-8, or UTF-16 with a byte-order mark. A missing or unsound
// number is an error with its line and column, never a zero.
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gzsl/core/fault"
	"gzsl/core/format"
)

const (
	maxCells    = 1 << 16
	sampleRows  = 48
	sampleBytes = 256 << 10 // but at least a few rows, however long
)

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Numbers Kind = iota
	Text
	Vectors // each cell is a list of numbers
	Unused  // no name and no values, as trailing separators leave
)

// Column describes a column, judging by the first rows.
type Column struct {
	Name  string // empty without a header
	Kind  Kind
	Width int // numbers in each cell
}

// Table is a text file whose layout is known.
type Table struct {
	Separator Separator
	Mark      byte // the decimal mark
	HasHeader bool
	Columns   []Column
	Sample    [][]string // the first rows, each with a cell for every column

	file      format.File
	firstLine int    // of the data
	header    []byte // skipped where joined files repeat it
}

type record struct {
	line  int
	text  []byte
	cells []string
}

// Open inspects the start of a file. isHeading knows the usual names of columns,
// which is all that tells a header from data in a table without numbers.
func Open(f format.File, isHeading func(cell string) bool) (*Table, error) {
	lines, err := sample(f, WholeLines)
	if err != nil {
		return nil, err
	}
	t := &Table{file: f, Separator: chooseSeparator(f, lines)}
	records, err := sample(f, t.Separator)
	if err != nil {
		return nil, err
	}
	if records = dropTitles(records); len(records) == 0 {
		return nil, noRows()
	}
	var names []string
	if t.HasHeader = isHeader(records, isHeading); t.HasHeader {
		if !utf8.Valid(records[0].text) {
			return nil, notUTF8(records[0].line)
		}
		t.header, names, records = records[0].text, records[0].cells, records[1:]
		if len(records) == 0 {
			return nil, noRows()
		}
		names = t.completeHeader(names, records, isHeading)
	}
	t.firstLine = records[0].line
	t.describe(names, records)
	return t, nil
}

func noRows() error {
	return fault.New("the table has no rows").Fix("Check that the file was saved in full.")
}

// sample reads the first records that are not blank.
func sample(f format.File, separator Separator) ([]record, error) {
	var records []record
	s := newScanner(f, separator, 64<<10)
	for size := 0; len(records) < sampleRows && (size < sampleBytes || len(records) < 8) && s.Scan(); {
		if cells := separator.cells(s.Bytes()); len(cells) > maxCells {
			return nil, fault.New("the row has more than 65,536 cells").Of(fault.TooLarge).AtLine(s.line).Fix("Put each sample on a line of its own, and pool or reduce the features.")
		} else if len(cells) > 0 {
			records = append(records, record{s.line, slices.Clone(s.Bytes()), cells})
			size += len(s.Bytes())
		}
	}
	return records, s.Err()
}

func (t *Table) describe(names []string, records []record) {
	width, _ := usualWidth(records)
	if t.HasHeader {
		names[0] = strings.TrimSpace(strings.TrimPrefix(names[0], "# "))
		width = len(names)
	}
	for _, r := range records {
		cells := r.cells
		if extra := len(cells) - width; t.Separator == Spaces && extra > 0 {
			cells = append([]string{strings.Join(cells[:extra+1], " ")}, cells[extra+1:]...)
		}
		t.Sample = append(t.Sample, append(cells, make([]string, max(0, width-len(cells)))...)[:width])
	}
	t.Mark = decimalMark(t.Sample, t.Separator)
	t.Columns = make([]Column, width)
	for j := range t.Columns {
		if t.HasHeader {
			t.Columns[j].Name = names[j]
		}
		t.Columns[j].classify(t.Cells(j))
	}
}

// classify goes by the majority, so that one bad cell is reported and not taken for text.
func (c *Column) classify(cells []string) {
	numbers, vectors := 0, 0
	for _, cell := range cells {
		if items := vectorItems(cell); len(items) > 0 && LooksNumeric(items[0]) {
			if vectors++; vectors == 1 {
				c.Width = len(items)
			}
		} else if LooksNumeric(cell) {
			numbers++
		}
	}
	switch all := filled(cells); {
	case all == 0 && c.Name == "":
		c.Kind, c.Width = Unused, 0
	case 2*vectors > all:
		c.Kind = Vectors
	case 2*numbers >= all:
		c.Kind, c.Width = Numbers, 1
	default:
		c.Kind, c.Width = Text, 1
	}
}

// Cells returns the sample's cells in one column.
func (t *Table) Cells(column int) []string {
	cells := make([]string, len(t.Sample))
	for i, row := range t.Sample {
		cells[i] = row[column]
	}
	return cells
}

// Heading names a column: by its header, or else by its position from 1.
func (t *Table) Heading(column int) string {
	if name := t.Columns[column].Name; name != "" {
		return name
	}
	return fmt.Sprint("column ", column+1)
}
