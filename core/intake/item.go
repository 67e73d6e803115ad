package intake

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/format/table"
	"gzsl/core/matrix"
)

// item is something in a file that can take a role: an array, a list of names,
// a column of a table, or the block of a table's remaining numbers.
type item struct {
	file, name string // name is empty if the item is the file
	array      format.Array
	sheet      *sheet
	column     int // in the sheet, or wholeBlock

	role    role
	rank    int  // among items of one role, the highest is used
	assumed bool // the user gave the role
	used    bool
}

const wholeBlock = -1

// key is how the user refers to the item.
func (it *item) key() string { return strings.TrimSuffix(it.file+":"+it.name, ":") }

// title is the name that a role is guessed from.
func (it *item) title() string {
	if it.name != "" {
		return it.name[strings.LastIndexByte(it.name, '.')+1:]
	}
	return stem(it.file)
}

// stem is a file's name without its folder and extensions, or the name of a sheet.
func stem(file string) string {
	base := path.Base(file[strings.LastIndexByte(file, ':')+1:])
	base = strings.TrimSuffix(base, ".gz")
	return strings.TrimSuffix(base, path.Ext(base))
}

func (it *item) origin() dataset.Origin { return dataset.Origin{File: it.file, Name: it.name} }

func (it *item) blame(e *fault.Error) *fault.Error {
	if it.name != "" && e.Place == "" {
		e.At(fault.Quote(it.name))
	}
	return e.In(it.file)
}

// blameRow points at one entry: by its line in a table, or else by its number.
func (it *item) blameRow(row int, e *fault.Error) *fault.Error {
	if it.sheet != nil && row < len(it.sheet.rows.Lines) {
		return e.AtLine(it.sheet.rows.Lines[row]).In(it.file)
	}
	place := fmt.Sprintf("row %d (counting from 1)", row+1)
	if it.name != "" {
		place = fault.Quote(it.name) + " " + place
	}
	return e.At(place).In(it.file)
}

func (it *item) isColumn() bool { return it.sheet != nil && it.column != wholeBlock }

func (it *item) isText() bool {
	if it.isColumn() {
		return it.sheet.Columns[it.column].Kind == table.Text
	}
	return it.array.Element == format.String
}

// isMatrix reports whether the item holds several numbers in a row.
func (it *item) isMatrix() bool {
	if it.sheet != nil {
		return !it.isColumn() && it.sheet.Width(it.sheet.block) > 1
	}
	rows, cols, _ := it.array.Grid()
	return it.array.Element != format.String && rows > 1 && cols > 1
}

// fromMATLAB reports whether MATLAB's conventions are to be expected: counting
// from 1, and a column for each sample.
func (it *item) fromMATLAB(f *Files) bool { return f.kinds[it.file] == format.MAT }

func (it *item) shapeText() string {
	switch {
	case it.sheet == nil:
		return format.ShapeText(it.array.Shape)
	case it.sheet.count == 0 && it.isColumn():
		return "column"
	case it.sheet.count == 0:
		return fault.Count(it.sheet.Width(it.sheet.block), "column")
	case it.isColumn():
		return strconv.Itoa(it.sheet.count)
	}
	return format.ShapeText([]int{it.sheet.count, it.sheet.Width(it.sheet.block)})
}

// grid returns the rows and columns of a numeric item, as stored.
func (it *item) grid(ctx context.Context) (rows, cols int, err error) {
	if it.sheet != nil {
		rows, err = it.sheet.countRows(ctx)
		return rows, it.sheet.Width(it.sheet.block), fault.InFile(it.file, err)
	}
	rows, cols, ok := it.array.Grid()
	switch {
	case it.array.Unreadable != nil:
		return 0, 0, it.unreadable()
	case it.isText():
		return 0, 0, it.blame(fault.New("it holds text where numbers are needed").Fix("Save it as numbers, or give it another role."))
	case !ok:
		return 0, 0, it.blame(fault.New("its shape is " + it.shapeText() + ", and one vector for each row is needed").
			Fix("Average over the last axes first, as in x.mean(axis=(2, 3))."))
	}
	return rows, cols, nil
}

func (it *item) unreadable() error {
	err := fault.InFile(it.file, it.array.Unreadable)
	if e, ok := err.(*fault.Error); ok { //nolint:errorlint // InFile returns a fault unwrapped
		return it.blame(e)
	}
	return err
}

// numbers reads a numeric item as stored. The caller has checked its size.
func (it *item) numbers(ctx context.Context) (matrix.F32, error) {
	if it.sheet != nil {
		err := it.sheet.load(ctx)
		return it.sheet.rows.Numbers, fault.InFile(it.file, err)
	}
	m, err := format.Read[float32](ctx, it.array)
	return m, fault.InFile(it.file, err)
}

// entries reads a vector of either text or numbers, as text.
func (it *item) entries(ctx context.Context) ([]string, error) {
	if it.isColumn() {
		if err := it.sheet.load(ctx); err != nil {
			return nil, fault.InFile(it.file, err)
		}
		return composed(it.sheet.rows.Text[slices.Index(it.sheet.aside, it.column)]), nil
	}
	if count, _ := format.Count(it.array.Shape); count > format.MaxRows && !it.isMatrix() {
		return nil, it.blame(format.TooManyRows())
	}
	if it.isText() {
		texts, err := it.array.Strings()
		return composed(texts), fault.InFile(it.file, err)
	}
	rows, cols, err := it.grid(ctx)
	switch {
	case err != nil:
		return nil, err
	case rows > 1 && cols > 1:
		return nil, it.blame(fault.New("its shape is " + it.shapeText() + " where a list is needed").Fix("Save one value for each row, or give it another role."))
	case it.sheet != nil:
		m, err := it.numbers(ctx)
		return asText(m.Data[:rows*cols]), err
	}
	m, err := format.Read[float64](ctx, it.array)
	return asText(m.Data), fault.InFile(it.file, err)
}

func asText[T matrix.Float](values []T) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = strconv.FormatFloat(float64(v), 'f', -1, 64)
	}
	return texts
}

// wholeNumber reads an entry such as 7 or 7.0.
func wholeNumber(entry string) (int, bool) {
	digits, fraction, _ := strings.Cut(strings.Replace(entry, ",", ".", 1), ".")
	n, err := strconv.Atoi(digits)
	if err != nil || strings.Trim(fraction, "0") != "" {
		value, err := strconv.ParseFloat(entry, 64)
		return int(value), err == nil && value > -1e15 && value < 1e15 && value == float64(int(value))
	}
	return n, true
}

func isWhole(entry string) bool { _, whole := wholeNumber(entry); return whole }

func every[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !holds(v) })
}

// wholeNumbers reads entries that have to be whole numbers.
func (it *item) wholeNumbers(entries []string) ([]int, error) {
	values := make([]int, len(entries))
	for row, entry := range entries {
		var whole bool
		if values[row], whole = wholeNumber(entry); entry == "" {
			return nil, it.blameRow(row, fault.New(it.title()+" is empty").Fix("Fill it in, or remove the row."))
		} else if !whole {
			return nil, it.blameRow(row, fault.New(fault.Quote(entry)+" is not a whole number").Fix("Correct it, or check that this is the right array."))
		}
	}
	return values, nil
}
