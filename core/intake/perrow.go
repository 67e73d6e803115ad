package intake

import (
	"slices"
	"strconv"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/matrix"
)

// expandRowDescriptions handles descriptions that are given for each part of the
// split, as in SAE's demo file: S_tr repeats them for every training row, which
// has no other label, and S_te has a row for each test class. It replaces them
// with one table of numbered classes, and labels to match.
func (r *reading) expandRowDescriptions() error {
	if slices.ContainsFunc(r.items, func(it *item) bool { return it.role == role{kind: descriptions} }) || r.namedTables() != nil {
		return nil
	}
	if parted := r.withKind(descriptions); len(parted) > 0 && slices.ContainsFunc(r.withKind(features), func(it *item) bool { return it.role.part == "" }) {
		return parted[0].blame(fault.New("it describes some of the classes, and does not say which").Fix("Give one table that describes all the classes, or add a first column of class names."))
	}
	var all []float32
	var source *item
	classOf, width := map[string]int{}, 0
	for _, part := range dataset.AllParts() {
		it, err := r.pick(descriptions, part)
		if err != nil {
			return err
		}
		if it == nil {
			continue
		}
		rows, err := r.rowDescriptions(it)
		if err != nil {
			return err
		}
		if source != nil && rows.Cols != width {
			return it.blame(fault.New("it has another number of attributes than " + source.key()).Fix("Describe every class by the same attributes."))
		}
		source, width = it, rows.Cols
		entries := make([]string, rows.Rows)
		for i := range entries {
			key := string(format.LittleEndian(rows.Row(i)))
			if classOf[key] == 0 {
				classOf[key], all = len(classOf)+1, append(all, rows.Row(i)...)
			}
			entries[i] = strconv.Itoa(classOf[key])
		}
		r.items = append(r.items, &item{file: it.file, name: "classes of " + it.title(), array: textArray("", entries), role: role{labels, part}, rank: 50})
	}
	if source != nil {
		table := format.FromMatrix(matrix.Of(len(classOf), width, all))
		r.items = append(r.items, &item{file: source.file, name: "distinct descriptions", array: table, role: role{kind: descriptions}})
		r.note("The %d classes were recovered from the distinct rows of the descriptions, and are numbered as they first appear.", len(classOf))
	}
	return nil
}

// rowDescriptions returns a description for each row of the item's part of the split.
func (r *reading) rowDescriptions(it *item) (matrix.F32, error) {
	rows, cols, err := it.grid(r.ctx)
	if err == nil {
		err = r.checkSize(it, rows, cols, 0)
	}
	if err != nil {
		return matrix.F32{}, err
	}
	m, err := it.numbers(r.ctx)
	if err != nil {
		return m, err
	}
	labelled, err := r.pick(labels, it.role.part)
	if labelled == nil {
		return m, err
	}
	entries, err := labelled.entries(r.ctx)
	if err != nil || len(entries) == rows {
		return m, err
	}
	// A row for each class: in the order of the part's list of classes, or else of their numbers.
	order := inNumberOrder(distinct(entries))
	lists := r.withKind(seenClasses)
	if it.role.part.IsTest() {
		lists = r.withKind(unseenClasses)
	}
	for _, list := range lists {
		if order, err = list.entries(r.ctx); err != nil {
			return m, err
		}
		list.used = true
	}
	if len(order) != rows || len(lists) == 0 && !every(order, isWhole) {
		return m, it.blame(fault.New("its rows match neither the samples nor the numbered classes of " + labelled.key()).Fix("Give one table that describes all the classes, by name."))
	}
	x, picks := newIndex(order), make([]int, len(entries))
	for i, entry := range entries {
		if picks[i] = x.find(entry); picks[i] < 0 {
			return m, labelled.blameRow(i, fault.New("class "+fault.Quote(entry)+" has no row in "+it.key()).Fix("Add a description of it, or remove its rows."))
		}
	}
	return m.Pick(picks), nil
}
