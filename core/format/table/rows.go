package table

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

const (
	batchBytes = 4 << 20
	batchRows  = 8192
	taskRows   = 16
)

// Selection says which columns to read, and how.
type Selection struct {
	Numbers []int // in the order that they are wanted
	Text    []int
	// Keep, if set, chooses rows by their first cell.
	Keep func(first string) bool
}

// Rows are some of a table's rows.
type Rows struct {
	Numbers matrix.F32
	Text    [][]string // for each selected column, a cell for each row
	Lines   []int      // where each row is in the file, from 1
}

// Width is how many numbers the columns hold in a row.
func (t *Table) Width(columns []int) (width int) {
	for _, j := range columns {
		width += t.Columns[j].Width
	}
	return width
}

// eachRecord visits the data rows.
func (t *Table) eachRecord(ctx context.Context, visit func(text []byte, line int) error) error {
	s := newScanner(t.file, t.Separator, batchBytes)
	for unreported := 0; s.Scan(); {
		text := s.Bytes()
		if unreported += len(text) + 64; unreported > 1<<20 {
			done, total := s.consumed()
			if unreported = 0; progress.Report(ctx, done, total) != nil {
				return ctx.Err()
			}
		}
		if s.line < t.firstLine || t.Separator.blank(text) || bytes.Equal(text, t.header) || string(text) == "```" ||
			text[0] == '#' && len(t.Columns) > 1 && numbersIn(t.Separator.cells(text)) == 0 && len(t.Separator.cells(text)) != len(t.Columns) {
			continue
		}
		if err := visit(text, s.line); err != nil {
			return err
		}
	}
	return s.Err()
}

// Count counts the data rows, at the speed of finding line ends. It refuses more than can be read whole.
func (t *Table) Count(ctx context.Context) (int, error) {
	rows := 0
	err := t.eachRecord(ctx, func([]byte, int) error {
		if rows++; rows > format.MaxRows {
			return format.TooManyRows()
		}
		return nil
	})
	return rows, err
}

// Read reads the table into one matrix. rows is at least their number.
func (t *Table) Read(ctx context.Context, selection Selection, rows int) (Rows, error) {
	// Rows too short to hold their numbers must not size the matrix; reading will reach and name one.
	width := t.Width(selection.Numbers)
	rows = int(min(int64(rows), t.file.Size/int64(max(width, 1))+batchRows))
	all := Rows{Numbers: matrix.New[float32](rows, width), Text: make([][]string, len(selection.Text))}
	err := t.EachBatch(ctx, selection, func(batch Rows) error {
		done := len(all.Lines)
		if done+len(batch.Lines) > rows {
			return fault.New("the file changed while it was being read").Fix("Try again.")
		}
		all.Numbers.Span(done, done+len(batch.Lines)).CopyFrom(batch.Numbers)
		for j, cells := range batch.Text {
			all.Text[j] = append(all.Text[j], cells...)
		}
		all.Lines = append(all.Lines, batch.Lines...)
		return nil
	})
	all.Numbers = all.Numbers.Span(0, len(all.Lines))
	return all, err
}

// EachBatch streams the table. A batch is valid only during the call.
func (t *Table) EachBatch(ctx context.Context, selection Selection, use func(Rows) error) error {
	p := newParser(t, selection)
	var text []byte
	var ends, lines []int
	var numbers []float32
	flush := func() error {
		numbers = slices.Grow(numbers[:0], len(lines)*p.width)
		batch := Rows{Numbers: matrix.Of(len(lines), p.width, numbers), Lines: lines}
		for range selection.Text {
			batch.Text = append(batch.Text, make([]string, len(lines)))
		}
		errs := make([]error, len(lines))
		linalg.Ranges(len(lines), taskRows, func(from, to int) {
			for i := from; i < to; i++ {
				errs[i] = p.parse(text[ends[i]:ends[i+1]], batch, i)
			}
		})
		text, ends, lines = text[:0], ends[:1], lines[:0]
		if err := cmp.Or(errs...); err != nil || len(errs) == 0 {
			return err
		}
		return use(batch)
	}
	ends = append(ends, 0)
	size := 0
	err := t.eachRecord(ctx, func(record []byte, line int) error {
		if selection.Keep != nil {
			if first, _ := t.Separator.cut(record); !selection.Keep(string(first)) {
				return nil
			}
		}
		text = append(text, record...)
		ends, lines = append(ends, len(text)), append(lines, line)
		if size += max(len(record), p.width); size < batchBytes && len(lines) < batchRows {
			return nil
		}
		size = 0
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

// parser knows where each column's cells go.
type parser struct {
	*Table
	width    int
	numberAt []int // a position in the row of numbers, or -1
	textAt   []int // a position among the text columns, or -1
}

func newParser(t *Table, selection Selection) *parser {
	p := &parser{Table: t, numberAt: slices.Repeat([]int{-1}, len(t.Columns)), textAt: slices.Repeat([]int{-1}, len(t.Columns))}
	for _, j := range selection.Numbers {
		p.numberAt[j] = p.width
		p.width += t.Columns[j].Width
	}
	for at, j := range selection.Text {
		p.textAt[j] = at
	}
	return p
}

func (p *parser) parse(record []byte, batch Rows, i int) error {
	line, out, separator := batch.Lines[i], batch.Numbers.Row(i), byte(p.Separator)
	rest := record
	for j := range p.Columns {
		at := p.numberAt[j]
		if at >= 0 && p.Columns[j].Kind == Numbers {
			rest = p.Separator.trim(rest)
			value, n := scanDecimal(rest, p.Mark)
			if n > 0 && math.Abs(value) <= math.MaxFloat32 && p.Mark != separator {
				if out[at] = float32(value); n == len(rest) {
					rest = nil
					continue
				} else if rest[n] == separator {
					rest = rest[n+1:]
					continue
				}
			}
		}
		if rest == nil && at >= 0 && j+1 < len(p.Columns) {
			return p.ragged(record, line)
		}
		var cell []byte
		if j == 0 && p.Separator == Spaces && p.Columns[0].Kind == Text {
			cell, rest = p.cutSpacedName(rest)
		} else {
			cell, rest = p.Separator.cut(rest)
		}
		if at < 0 && p.textAt[j] < 0 {
			continue
		}
		if !utf8.Valid(cell) {
			return notUTF8(line)
		}
		text := strings.TrimSpace(string(cell))
		if at < 0 {
			batch.Text[p.textAt[j]][i] = text
		} else if err := p.parseCell(text, j, out[at:at+p.Columns[j].Width]); err != nil {
			if len(p.Separator.cells(record)) > len(p.Columns) {
				return p.ragged(record, line)
			}
			return err.AtLine(line)
		}
	}
	if !p.Separator.blank(rest) {
		return p.ragged(record, line)
	}
	return nil
}

// cutSpacedName takes a name that may itself hold spaces, by counting cells from the right.
func (p *parser) cutSpacedName(record []byte) (name, rest []byte) {
	name, rest = Spaces.cut(record)
	for range len(Spaces.cells(record)) - len(p.Columns) {
		_, rest = Spaces.cut(rest)
		name = record[:len(record)-len(rest)]
	}
	return name, rest
}

func (p *parser) ragged(record []byte, line int) error {
	cause := fmt.Sprintf("the row has %s where the table has %s", fault.Count(len(p.Separator.cells(record)), "cell"), fault.Count(len(p.Columns), "column"))
	return fault.New(cause).AtLine(line).
		Fix("Give every row the same columns, put quotes round text that holds the separator, and remove notes and totals. If this is the last line, check that the file is complete.")
}

func (p *parser) parseCell(cell string, column int, out []float32) *fault.Error {
	where := "column " + fault.Quote(p.Columns[column].Name)
	if p.Columns[column].Name == "" {
		where = p.Heading(column)
	}
	items, mark := []string{cell}, p.Mark
	if p.Columns[column].Kind == Vectors && cell != "" {
		if items, mark = vectorItems(cell), '.'; slices.Contains(items, "...") {
			return fault.New(where + ` holds "...": the numbers were lost when the vector was printed`).Fix("Save the table again with each vector as x.tolist().")
		} else if len(items) != len(out) {
			return fault.New(fmt.Sprintf("%s holds %s where the first row has %d", where, fault.Count(len(items), "number"), len(out))).Fix("Give every vector the same length.")
		}
	}
	for k, item := range items {
		value, err := parseNumber(item, mark)
		switch {
		case errors.Is(err, errEmpty):
			return fault.New(where + " is empty").Fix("Fill in the number, or remove the row.")
		case errors.Is(err, errAmbiguous):
			return fault.New(fmt.Sprintf("in %s, %s %v", where, fault.Quote(item), err)).Fix("Save the numbers without thousands separators, and with one decimal mark.")
		case err != nil:
			return fault.New(fmt.Sprintf("in %s, %s %v", where, fault.Quote(item), err)).Fix("Correct the cell, or remove the row.")
		case math.Abs(value) > math.MaxFloat32:
			return fault.New(fmt.Sprintf("in %s, %s is too large for float32", where, fault.Quote(item))).Fix("Rescale the column.")
		}
		out[k] = float32(value)
	}
	return nil
}
