package intake

import (
	"fmt"
	"slices"
	"strconv"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/survey"
)

// classTable is the classes, and the ways that files may refer to them.
type classTable struct {
	dataset.Classes
	source   *item
	nameless bool
	byName   *index
	byID     *index // a numeric column beside the names, if there is one
}

func (s *samples) distinctLabels() []string {
	var all []string
	for _, b := range s.batches {
		all = append(all, distinct(b.entries)...)
	}
	return distinct(all)
}

func (r *reading) readClasses(s *samples) (*classTable, error) {
	labelled := s.distinctLabels()
	c, err := r.readDescriptions(labelled)
	if err != nil {
		return nil, err
	}
	if c.nameless && !every(labelled, isWhole) && !slices.ContainsFunc(labelled, func(label string) bool { _, err := strconv.ParseFloat(label, 64); return err == nil }) {
		return nil, c.source.blame(fault.New("the labels are names, but the descriptions have none").
			Fix("Add a first column of class names, or a list classes.txt in the same order."))
	}
	if c.byName = newIndex(c.Names); c.nameless || c.byName.matches(labelled) == 0 && (c.byID == nil || c.byID.matches(labelled) == 0) {
		if err := r.settleBase(s, c, labelled); err != nil {
			return nil, err
		}
	}
	return c, c.edit(r.options.Edits)
}

func (c *classTable) edit(edits []survey.Edit) error {
	c.Descriptions = c.Descriptions.Clone() // the edits must not reach what Files keeps
	for _, edit := range edits {
		if class := c.byName.find(edit.Class); class >= 0 && edit.Attribute >= 0 && edit.Attribute < c.Descriptions.Cols {
			c.Descriptions.Set(class, edit.Attribute, edit.Value)
		}
	}
	return dataset.CheckFinite(c.Descriptions, 0, c.Origin)
}

// readDescriptions reads the classes from a table, an array or word vectors. labelled helps to orient them.
func (r *reading) readDescriptions(labelled []string) (*classTable, error) {
	it, err := r.pick(descriptions, "")
	if err != nil {
		return nil, err
	}
	if it == nil {
		if it, err = r.pick(wordVectors, ""); it != nil {
			return r.describeByWords(it, labelled)
		} else if err != nil {
			return nil, err
		}
		return nil, r.missing(descriptions, `there are no class descriptions ("att" in att_splits.mat, or a table of attributes)`, "Add them, with a row of numbers for each class.")
	}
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
	lines, first := it.sheet.rows.Lines, map[string]int{}
	for row, name := range down {
		if name == "" {
			return true, it.blameRow(row, fault.New("the class has no name").Fix("Name it, or remove the row."))
		}
		if earlier, twice := first[name]; twice {
			cause := fmt.Sprintf("class %s is on lines %d and %d", fault.Quote(name), lines[earlier], lines[row])
			return true, fault.New(cause).In(it.file).Fix("Keep one row for each class.")
		}
		first[name] = row
	}
	return true, err
}

// nameFromLists orients a bare matrix by the number of classes, and names it from other items.
func (r *reading) nameFromLists(c *classTable, labelled []string) error {
	it, rows, cols := c.source, c.Descriptions.Rows, c.Descriptions.Cols
	names, err := r.listedClassNames()
	if err != nil {
		return err
	}
	c.Names, c.nameless = names, names == nil
	count := len(names)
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

func (r *reading) listedClassNames() ([]string, error) {
	it, err := r.pick(classNames, "")
	if it == nil {
		return nil, err
	}
	names, err := it.entries(r.ctx)
	return cleanAll(names), err
}

// settleBase works out whether numbers that stand for positions count from 0 or from 1.
func (r *reading) settleBase(s *samples, c *classTable, labelled []string) error {
	it, count := s.batches[0].labels, c.Descriptions.Rows
	if it.isText() && !every(labelled, isWhole) && !c.nameless {
		return nil // they are names, and joining will report them
	}
	for _, b := range s.batches {
		if _, err := b.labels.wholeNumbers(b.entries); err != nil {
			return err
		}
	}
	values, _ := it.wholeNumbers(labelled)
	lowest, highest := slices.Min(values), slices.Max(values)
	guess := guessBase(lowest, highest, count, it.fromMATLAB(r.Files))
	if it.isMatrix() {
		guess = "0"
	}
	base, err := r.decideBase("labels.base", guess, "The labels", lowest, highest, fault.Count(count, "class"))
	numbers := make([]string, count)
	for i := range numbers {
		numbers[i] = strconv.Itoa(base + i)
	}
	if c.byID = newIndex(numbers); c.nameless {
		c.Names, c.byName = numbers, c.byID
	}
	return err
}

// find returns the class that an entry refers to, or -1.
func (c *classTable) find(entry string) int {
	if class := c.byName.find(entry); class >= 0 || c.byID == nil {
		return class
	}
	return c.byID.find(entry)
}

func (r *reading) joinLabels(s *samples, c *classTable) ([]int, error) {
	joined, found := make([]int, 0, s.rows), map[string]int{}
	var respelt []string
	for _, b := range s.batches {
		for row, entry := range b.entries {
			class, known := found[entry]
			if !known {
				if class = c.find(entry); class < 0 {
					return nil, b.labels.blameRow(b.lines[row], c.undescribed(entry, b.entries))
				}
				if found[entry] = class; !isWhole(entry) && clean(entry) != c.Names[class] {
					respelt = append(respelt, entry)
				}
			}
			joined = append(joined, class)
		}
	}
	if respelt != nil {
		r.note("Labels were matched to classes ignoring case and spacing: %s (the first is taken for %s).", dataset.List(respelt), fault.Quote(c.Names[found[respelt[0]]]))
	}
	return joined, nil
}

func (c *classTable) undescribed(label string, entries []string) *fault.Error {
	if label == "" {
		return fault.New("the label is empty").Fix("Give the row a class, or remove it.")
	}
	rows := 0
	for _, entry := range entries {
		if entry == label {
			rows++
		}
	}
	cause := fmt.Sprintf("class %s (%s) has no attributes in %s, which describes %s", fault.Quote(label), fault.Count(rows, "row"), c.source.key(), fault.Count(len(c.Names), "class"))
	return fault.New(cause).Fix(c.byName.suggestion(label) + "Add a description of it, or remove its rows.")
}

// findAll resolves a list of classes.
func (c *classTable) findAll(entries []string, blame func(*fault.Error) *fault.Error) ([]int, error) {
	classes := []int{}
	for _, entry := range entries {
		class := c.find(entry)
		if class < 0 {
			return nil, blame(fault.New(fault.Quote(entry) + " is not one of the classes").Fix(c.byName.suggestion(entry) + "The classes are " + dataset.List(c.Names) + "."))
		}
		classes = append(classes, class)
	}
	return classes, nil
}
