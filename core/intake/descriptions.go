package intake

import (
	"fmt"
	"math"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// readDescriptions reads the classes from a table, an array or word vectors. labelled helps to orient them.
func (r *reading) readDescriptions(labelled []string) (*classTable, error) {
	it, err := r.pick(descriptions, "")
	if err != nil {
		return nil, err
	}
	if it == nil {
		if tables := r.namedTables(); tables != nil {
			return r.stackTables(tables, labelled)
		}
		if it, err = r.pick(wordVectors, ""); it != nil {
			return r.describeByWords(it, labelled)
		} else if err != nil {
			return nil, err
		}
		return nil, r.missing(descriptions, `there are no class descriptions ("att" in att_splits.mat, or a table of attributes)`, "Add them, with a row of numbers for each class.")
	}
	return r.describe(it, labelled)
}

// namedTables returns the descriptions if each is a table that names its classes, such as one of the seen and one of the unseen.
func (r *reading) namedTables() []*item {
	tables := r.withKind(descriptions)
	named := func(it *item) bool {
		return it.sheet != nil && slices.ContainsFunc(r.columnsOf(it.sheet), (*item).isText)
	}
	if len(tables) == 0 || !every(tables, named) {
		return nil
	}
	return tables
}

func (r *reading) stackTables(tables []*item, labelled []string) (*classTable, error) {
	var all *classTable
	for _, it := range tables {
		it.used = true
		c, err := r.describe(it, labelled)
		if err != nil {
			return nil, err
		}
		if all == nil {
			all = c
		} else if err := all.extend(c); err != nil {
			return nil, err
		}
		if it.role.part == dataset.TestUnseen {
			all.unseen = append(all.unseen, c.Names...)
		}
	}
	return all, nil
}

func (c *classTable) extend(more *classTable) error {
	if err := more.alignWith(c.Classes, "the classes of "+c.source.key()); err != nil {
		return err
	}
	c.Names, c.byID = slices.Concat(c.Names, more.Names), nil
	c.Descriptions = matrix.Of(c.Descriptions.Rows+more.Descriptions.Rows, c.Descriptions.Cols, slices.Concat(c.Descriptions.Clone().Data, more.Descriptions.Data))
	return nil
}

// alignWith puts the attributes into the order of other classes', by name where both have names.
func (c *classTable) alignWith(others dataset.Classes, whose string) error {
	order, err := matchColumns(c.source, c.Attributes, others.Attributes, "attribute")
	if err != nil {
		return err
	}
	given, width := c.Descriptions, others.Descriptions.Cols
	if given.Cols != width {
		cause := fmt.Sprintf("%s have %s, and these have %d", whose, fault.Count(width, "attribute"), given.Cols)
		return c.source.blame(fault.New(cause).Fix("Describe every class by the same attributes."))
	}
	c.Attributes, c.Descriptions = others.Attributes, matrix.New[float32](given.Rows, width)
	for row := range given.Rows {
		reorder(c.Descriptions.Row(row), given.Row(row), order)
	}
	return nil
}

// describe reads the classes of one table or array.
func (r *reading) describe(it *item, labelled []string) (*classTable, error) {
	rows, cols, err := it.grid(r.ctx)
	if err != nil {
		return nil, err
	}
	if e := dataset.CheckSize(0, max(rows, cols), min(rows, cols)); e != nil {
		return nil, it.blame(e)
	}
	c := &classTable{source: it}
	c.Origin = it.origin()
	if c.Descriptions, err = it.numbers(r.ctx); err != nil {
		return nil, err
	}
	if it.sheet != nil {
		if named, err := r.nameFromTable(c, labelled); named || err != nil {
			return c, err
		}
	}
	return c, r.nameFromLists(c, labelled)
}

// nameFromTable takes the names from a column of the table, or from its header if that is where the labels are.
func (r *reading) nameFromTable(c *classTable, labelled []string) (named bool, err error) {
	it := c.source
	var down []string
	for _, column := range r.columnsOf(it.sheet) {
		entries, err := column.entries(r.ctx)
		if err != nil {
			return false, err
		}
		if column.role.kind == classNames && !(column.isRowNumber() && isRunning(entries)) {
			down, column.used = cleanAll(entries), true
		} else if column.role.kind == ids && !column.isRowNumber() {
			c.byID, column.used = newIndex(entries), true
		}
	}
	across, guess := it.sheet.blockNames(), inRows
	if newIndex(across).matches(labelled) > newIndex(down).matches(labelled) && !every(labelled, isWhole) {
		guess = inColumns
	}
	if c.Attributes = across; down == nil && guess == inRows {
		return false, nil
	}
	way, err := r.decide(it.key()+".classes", guess, []string{inRows, inColumns}, fmt.Sprintf("%s is %s. Classes are in its", it.key(), it.shapeText()))
	if way == inColumns {
		c.Names, c.Attributes, c.Descriptions, c.byID = across, down, c.Descriptions.Transpose(), nil
		return true, err
	}
	c.Names = down
	if last := len(down) - 1; last > 1 && isSummary(down[last], c.Descriptions) && !slices.Contains(labelled, down[last]) {
		c.Names, c.Descriptions = down[:last], c.Descriptions.Span(0, last)
		if c.byID != nil {
			c.byID = newIndex(c.byID.names[:last])
		}
		r.note("The last row of %s, %s, sums up the others and is not a class.", it.file, fault.Quote(down[last]))
	}
	lines, first := it.sheet.rows.Lines, map[string]int{}
	for row, name := range down {
		if name == "" {
			return true, it.blameRow(row, fault.New("the class has no name").Fix("Name it, or remove the row."))
		}
		if earlier, twice := first[name]; twice {
			cause := fmt.Sprintf("class %s is on lines %d and %d", fault.Quote(name), lines[earlier], lines[row])
			return true, fault.New(cause).In(it.file).Fix("Keep one row for each class, with a column for each attribute.")
		}
		first[name] = row
	}
	return true, err
}

// isSummary reports whether the last row, which has this name, is a spreadsheet's total or average of the others.
func isSummary(name string, m matrix.F32) bool {
	sums, last := make([]float32, m.Cols), m.Row(m.Rows-1)
	for i := range m.Rows - 1 {
		linalg.Axpy(1, m.Row(i), sums)
	}
	is := func(divisor float32) bool {
		return slices.EqualFunc(sums, last, func(sum, given float32) bool {
			return math.Abs(float64(sum/divisor-given)) <= 0.01*math.Abs(float64(given))+0.005
		})
	}
	return slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average", "all"}, loose(name)) && (is(1) || is(float32(m.Rows-1)))
}

// nameFromLists orients a bare matrix by the number of classes, and names it from other items.
func (r *reading) nameFromLists(c *classTable, labelled []string) error {
	it, rows, cols := c.source, c.Descriptions.Rows, c.Descriptions.Cols
	listed, err := r.listedClasses()
	if err != nil {
		return err
	}
	c.Names, c.byID, c.nameless, c.listed = listed.names, listed.byID, listed.names == nil, listed.names != nil
	count := len(c.Names)
	if c.nameless {
		count = len(labelled)
	}
	// The side nearest to the number of classes, among those long enough.
	distance := func(n int) int { return max(n-count, 3*(count-n)) }
	guess := inRows
	if c.Attributes == nil && (distance(cols) < distance(rows) || rows == cols && it.fromMATLAB(r.Files)) {
		guess = inColumns
	}
	if c.nameless && c.Attributes == nil && min(rows, cols) > count && rows != cols {
		guess = ""
	}
	way, err := r.decide(it.key()+".classes", guess, []string{inRows, inColumns}, fmt.Sprintf("%s is %s, for %s. Classes are in its", it.key(), it.shapeText(), fault.Count(count, "class")))
	if err != nil {
		return err
	}
	if way == inColumns {
		c.Descriptions, c.Attributes = c.Descriptions.Transpose(), nil
	}
	if !c.nameless && count != c.Descriptions.Rows {
		return it.blame(dataset.NameMismatch(count, c.Descriptions.Rows))
	}
	if c.Attributes == nil {
		c.Attributes, err = r.optionalNames(attributeNames, c.Descriptions.Cols)
	}
	return err
}
