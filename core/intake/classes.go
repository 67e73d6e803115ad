package intake

import (
	"cmp"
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
	source *item
	byName *index
	byID   *index   // the classes' numbers, if they have any
	unseen []string // those described in a table of the unseen

	nameless   bool
	listed     bool // the names come from a list of their own
	positional bool // labels go by byID alone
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
		if len(r.unreadable) > 0 {
			return nil, r.unreadable[0].err
		}
		return nil, c.source.blame(fault.New("the labels are names, but the descriptions have none").
			Fix("Add a first column of class names, or a list classes.txt in the same order."))
	}
	c.byName = newIndex(c.Names)
	positional, err := r.arePositions(s.batches[0].labels, c, labelled)
	if err == nil && positional {
		err = r.numberClasses(s, c, labelled)
	}
	if err != nil {
		return nil, err
	}
	return c, c.edit(r.options.Edits)
}

// arePositions reports whether the labels are places in a list of the classes, whose names may be numbers too.
func (r *reading) arePositions(it *item, c *classTable, labelled []string) (bool, error) {
	if !slices.ContainsFunc(labelled, func(label string) bool { return c.find(label) >= 0 }) {
		return true, nil
	}
	if !c.listed || c.byID != nil || it.isText() || !every(labelled, isWhole) {
		return false, nil
	}
	values, _ := it.wholeNumbers(labelled)
	if lowest := slices.Min(values); lowest < 0 || slices.Max(values)-min(lowest, 1) >= len(c.Names) {
		return false, nil
	}
	way, err := r.decide("labels.meaning", "positions", []string{"positions", "names"}, "Some of the classes have numbers for names. The labels are their")
	return way == "positions", err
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

// listedClasses are the names in a list of their own, and the numbers beside them if it has any.
type listedClasses struct {
	source *item
	names  []string
	byID   *index
}

func (r *reading) listedClasses() (listed listedClasses, err error) {
	if listed.source, err = r.pick(classNames, ""); listed.source == nil {
		return listed, err
	}
	it := listed.source
	names, err := it.entries(r.ctx)
	if listed.names = cleanAll(names); err != nil || !it.isColumn() {
		return listed, err
	}
	for _, column := range r.columnsOf(it.sheet) {
		if entries, _ := column.entries(r.ctx); column.role.kind == ids && !column.isRowNumber() && every(entries, isWhole) {
			column.used = true
			return listed, r.number(&listed, entries)
		}
	}
	return listed, nil
}

// number gives listed classes their numbers. Arrays are usually in the order of those, however the list is sorted.
func (r *reading) number(listed *listedClasses, numbers []string) error {
	listed.byID = newIndex(numbers)
	sorted := inNumberOrder(numbers)
	if slices.Equal(sorted, numbers) || len(distinct(numbers)) < len(numbers) {
		return nil
	}
	file := listed.source.file
	way, err := r.decide(file+".order", "id", []string{"id", "position"}, file+" is not in the order of its numbers. Rows without names follow its classes by")
	if way == "id" {
		names := make([]string, len(sorted))
		for i, number := range sorted {
			names[i] = listed.names[listed.byID.find(number)]
		}
		listed.names, listed.byID = names, newIndex(sorted)
	}
	return err
}

func inNumberOrder(entries []string) []string {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b string) int {
		x, _ := wholeNumber(a)
		y, _ := wholeNumber(b)
		return cmp.Compare(x, y)
	})
}

// numberClasses finds the classes that numeric labels stand for: by a list of
// the classes if there is one, however the descriptions are sorted, or else by position.
func (r *reading) numberClasses(s *samples, c *classTable, labelled []string) error {
	if s.batches[0].labels.isText() && !every(labelled, isWhole) && !c.nameless {
		return nil // they are names, and joining will report them
	}
	for _, b := range s.batches {
		if _, err := b.labels.wholeNumbers(b.entries); err != nil {
			return err
		}
	}
	listed, err := r.listedClasses()
	if err != nil {
		return err
	}
	if listed.byID == nil || listed.byID.matches(labelled) == 0 {
		if listed.byID, err = r.positions(s.batches[0].labels, labelled, cmp.Or(len(listed.names), c.Descriptions.Rows)); err != nil {
			return err
		}
	}
	if c.byID, c.positional = listed.byID, true; c.nameless {
		c.Names, c.byName = c.byID.names, c.byID
	}
	if listed.names == nil || slices.Equal(listed.names, c.Names) {
		return nil
	}
	classes, err := c.findAll(listed.names, listed.source.blame)
	numbers := make([]string, len(c.Names))
	for i, class := range classes {
		numbers[class] = listed.byID.names[i]
	}
	c.byID = newIndex(numbers)
	r.note("The labels are the numbers of the classes in %s, which were matched by name to %s.", listed.source.key(), c.source.key())
	return err
}

// positions numbers so many classes from 0 or from 1, as the labels do.
func (r *reading) positions(it *item, labelled []string, count int) (*index, error) {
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
	return newIndex(numbers), err
}

// find returns the class that an entry refers to, or -1.
func (c *classTable) find(entry string) int {
	if class := c.byName.find(entry); class >= 0 || c.byID == nil {
		return class
	}
	return c.byID.find(entry)
}

// findLabel is find, but labels that were taken for positions are never names.
func (c *classTable) findLabel(entry string) int {
	if c.positional {
		return c.byID.find(entry)
	}
	return c.find(entry)
}

func (r *reading) joinLabels(s *samples, c *classTable) ([]int, error) {
	joined, found := make([]int, 0, s.rows), map[string]int{}
	var respelt []string
	for _, b := range s.batches {
		for row, entry := range b.entries {
			class, known := found[entry]
			if !known {
				if class = c.findLabel(entry); class < 0 {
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
