package intake

import (
	"fmt"
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
)

// readPlan gathers what the files and the user say about the split.
func (r *reading) readPlan(s *samples, c *classTable) (plan dataset.Plan, err error) {
	plan.TestShare, plan.Seed = r.options.TestShare, r.options.SplitSeed
	marked, err := r.markedUnseen(s, c)
	if err != nil {
		return plan, err
	}
	if plan.Lists, err = r.rowLists(s); err != nil {
		return plan, err
	}
	if !slices.ContainsFunc(plan.Lists, func(l dataset.RowList) bool { return l.Part == dataset.Val }) {
		if plan.Validation, err = r.classList(validationClasses, c); err != nil {
			return plan, err
		}
	}
	switch {
	case len(r.options.Unseen) > 0:
		plan.Unseen, err = c.findTyped(r.options.Unseen)
	case slices.ContainsFunc(plan.Lists, func(l dataset.RowList) bool { return l.Part == dataset.TestUnseen }):
	case marked != nil:
		plan.Unseen = marked
	case c.source.sheet != nil || !slices.ContainsFunc(r.withKind(descriptions), hasPart):
		plan.Unseen, err = r.listedUnseen(c, plan)
	}
	return plan, err
}

func hasPart(it *item) bool { return it.used && it.role.part != "" }

// markedUnseen reads the unseen classes from a table of their descriptions, or from a list of classes with a mark beside each.
func (r *reading) markedUnseen(s *samples, c *classTable) ([]int, error) {
	if c.unseen != nil {
		return c.findAll(c.unseen, c.source.blame)
	}
	for _, marks := range r.withKind(splitWords, rowList) {
		if !marks.isColumn() || len(marks.sheet.block) > 0 {
			continue
		}
		for _, column := range r.columnsOf(marks.sheet) {
			names, err := column.entries(r.ctx)
			if err != nil {
				return nil, err
			}
			if !column.isText() || len(names) >= s.rows || len(distinct(names)) < len(names) || c.byName.matches(names) < len(names) {
				continue
			}
			marks.role, column.used = role{kind: unseenClasses}, true
			unseen, err := r.unseenColumn(marks)
			for i, row := range unseen {
				unseen[i] = c.find(names[row])
			}
			return unseen, err
		}
	}
	return nil, nil
}

// findTyped resolves the user's entries.
func (c *classTable) findTyped(entries []string) ([]int, error) {
	return c.findAll(c.splitAtCommas(entries), func(e *fault.Error) *fault.Error { return e })
}

// splitAtCommas takes apart entries that name several classes, unless a class has the comma in its name.
func (c *classTable) splitAtCommas(entries []string) (names []string) {
	const mostPieces = 16 // of one name
	for _, entry := range entries {
		for pieces := strings.Split(entry, ","); len(pieces) > 0; {
			n := min(len(pieces), mostPieces)
			for n > 1 && c.byName.find(strings.Join(pieces[:n], ",")) < 0 {
				n--
			}
			names, pieces = append(names, strings.Join(pieces[:n], ",")), pieces[n:]
		}
	}
	return names
}

// listedUnseen reads the unseen classes from a list of them, a column beside their descriptions, or a list of the seen.
func (r *reading) listedUnseen(c *classTable, plan dataset.Plan) ([]int, error) {
	if unseen, err := r.classList(unseenClasses, c); unseen != nil || err != nil {
		return unseen, err
	}
	for _, column := range r.withKind(unseenClasses) {
		if column.sheet == c.source.sheet && column.sheet.count == len(c.Names) {
			return r.unseenColumn(column)
		}
	}
	if len(plan.Lists) > 0 {
		return nil, nil
	}
	seen, err := r.classList(seenClasses, c)
	var unseen []int
	for class := range c.Names {
		if seen != nil && !slices.Contains(seen, class) && !slices.Contains(plan.Validation, class) {
			unseen = append(unseen, class)
		}
	}
	return unseen, err
}

func (r *reading) classList(k kind, c *classTable) ([]int, error) {
	it, err := r.pick(k, "")
	if it == nil {
		return nil, err
	}
	entries, err := it.entries(r.ctx)
	if err != nil {
		return nil, err
	}
	if len(entries) == len(c.Names) && len(entries) > 2 && every(entries, isFlag) {
		return flagged(entries, true), nil
	}
	if len(entries) > 1 && c.find(entries[0]) < 0 && wordsOf(entries[0]).strange == 0 && it.isText() {
		entries = entries[1:] // a heading, such as "unseen"
	}
	if it.isText() {
		entries = c.splitAtCommas(entries)
	}
	return c.findAll(entries, it.blame)
}

// unseenColumn reads a column such as "unseen" (yes or no) or "split" (seen or unseen) in the table of classes.
func (r *reading) unseenColumn(it *item) ([]int, error) {
	it.used = true
	entries, err := it.entries(r.ctx)
	if err != nil {
		return nil, err
	}
	if every(entries, isFlag) {
		return flagged(entries, wordsOf(it.name).part().IsTest()), nil
	}
	var unseen []int
	for class, entry := range entries {
		if part := partOfWord(entry); part == "" {
			return nil, it.blameRow(class, unknownSplit(entry))
		} else if part.IsTest() {
			unseen = append(unseen, class)
		}
	}
	return unseen, nil
}

var flagWords = map[string]bool{"1": true, "true": true, "yes": true, "0": false, "false": false, "no": false}

func isFlag(entry string) bool { _, ok := flagWords[loose(entry)]; return ok }

// flagged returns the positions whose flag has the given value.
func flagged(entries []string, value bool) []int {
	positions := []int{}
	for i, entry := range entries {
		if flagWords[loose(entry)] == value {
			positions = append(positions, i)
		}
	}
	return positions
}

func unknownSplit(word string) *fault.Error {
	return fault.New("the split is " + fault.Quote(word)).Fix("Use one of: train, val, trainval, test, test_seen, test_unseen.")
}

// rowLists reads the split from a file for each part, a column of words, or lists and masks of rows.
func (r *reading) rowLists(s *samples) ([]dataset.RowList, error) {
	var lists []dataset.RowList
	if s.batches[0].features.role.part != "" {
		for _, b := range s.batches {
			list := dataset.RowList{Part: b.features.role.part, Origin: b.features.origin(), Rows: make([]int, b.rows)}
			for i := range list.Rows {
				list.Rows[i] = b.first + i
			}
			lists = append(lists, list)
		}
		return lists, nil
	}
	if it, err := r.pick(splitWords, ""); err != nil {
		return nil, err
	} else if it != nil {
		return r.splitColumn(s.batches[0], it)
	}
	return r.indexLists(s)
}

func (r *reading) splitColumn(b *batch, it *item) ([]dataset.RowList, error) {
	entries, err := it.entries(r.ctx)
	if err != nil {
		return nil, err
	}
	entries, from, err := r.align(b, it, entries, "split mark")
	if err != nil {
		return nil, err
	}
	parts, rows := map[string]dataset.Part{}, map[dataset.Part][]int{}
	for row, word := range entries {
		if parts[word] == "" {
			if parts[word] = partOfWord(word); parts[word] == "" {
				return nil, it.blameRow(from[row], unknownSplit(word))
			}
		}
		rows[parts[word]] = append(rows[parts[word]], row)
	}
	var lists []dataset.RowList
	for _, part := range dataset.AllParts() {
		if rows[part] != nil {
			lists = append(lists, dataset.RowList{Part: part, Rows: rows[part], Origin: dataset.Origin{File: it.file}})
		}
	}
	return lists, nil
}

func (r *reading) indexLists(s *samples) ([]dataset.RowList, error) {
	var lists []dataset.RowList
	indexed := map[int]*item{} // the lists that hold indices, not masks
	for _, part := range dataset.AllParts() {
		it, err := r.pick(rowList, part)
		if err != nil {
			return nil, err
		}
		if it == nil {
			lists = append(lists, r.listedByID(s, part)...)
			continue
		}
		entries, err := it.entries(r.ctx)
		if err != nil {
			return nil, err
		}
		list := dataset.RowList{Part: part, Origin: it.origin()}
		if len(entries) > 2 && every(entries, isFlag) {
			entries, _, err = r.align(s.batches[0], it, entries, "mask value")
			list.Rows = flagged(entries, true)
		} else if list.Rows, err = it.wholeNumbers(entries); len(entries) > 0 {
			indexed[len(lists)] = it
		}
		if err != nil {
			return nil, err
		}
		lists = append(lists, list)
	}
	if len(indexed) == 0 {
		return lists, nil
	}
	return lists, r.rebase(s, lists, indexed)
}

// listedByID finds lists such as train.txt, which name the rows of a part by their ids.
func (r *reading) listedByID(s *samples, part dataset.Part) (lists []dataset.RowList) {
	for _, it := range r.withKind(ignored, ids) {
		if s.ids == nil || it.used || it.assumed || !it.isText() || wordsOf(it.title()).part() != part {
			continue
		}
		entries, _ := it.entries(r.ctx) // a list that cannot be read names no rows
		rows := rowsByID(s.ids).findAll(entries)
		if unknown := slices.Index(rows, -1); unknown < 0 && len(rows) > 0 {
			it.role, it.used = role{rowList, part}, true
			lists = append(lists, dataset.RowList{Part: part, Rows: rows, Origin: it.origin()})
		} else if unknown >= 0 {
			r.note("%s was not used: %s is not the id of a row.", it.key(), fault.Quote(entries[unknown]))
		}
	}
	return lists
}

// rebase makes lists of indices count from 0.
func (r *reading) rebase(s *samples, lists []dataset.RowList, indexed map[int]*item) error {
	var low, high *item
	lowest, highest := 0, 0
	for i, list := range lists {
		if it := indexed[i]; it != nil {
			if n := slices.Min(list.Rows); low == nil || n < lowest {
				low, lowest = it, n
			}
			if n := slices.Max(list.Rows); high == nil || n > highest {
				high, highest = it, n
			}
		}
	}
	guess := guessBase(lowest, highest, s.rows, false)
	if low.fromMATLAB(r.Files) { // there a 0 is a mistake, and not a convention
		guess = "1"
	}
	base, err := r.decideBase("rows.base", guess, "The split's indices", lowest, highest, fault.Count(s.rows, "row"))
	switch {
	case err != nil:
		return err
	case lowest < base:
		return low.blame(fault.New(fmt.Sprintf("an index is %d, though this layout counts from %d", lowest, base)).
			Fix("If the indices count from 0, add 1 to each, or say so in the app or with --assume rows.base=0."))
	case highest >= s.rows+base:
		cause := fmt.Sprintf("it reaches %d, but %s has %s", highest, s.batches[0].features.key(), fault.Count(s.rows, "row"))
		return high.blame(fault.New(cause).Fix("The files may not belong together: use the split that came with these features."))
	}
	for i := range indexed {
		for j := range lists[i].Rows {
			lists[i].Rows[j] -= base
		}
	}
	return nil
}
