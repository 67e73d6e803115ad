package intake

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/format/table"
)

// assignRoles lists the items and gives each a role: the user's, or by its name, or by its size.
func (r *reading) assignRoles() error {
	for _, stored := range r.arrays {
		it := *stored
		it.role, it.rank = roleByName(it.title(), it.isText() || it.array.Element == format.Opaque && !it.isMatrix(), it.isMatrix())
		r.items = append(r.items, &it)
	}
	for _, s := range r.sheets {
		r.listSheet(s)
	}
	for _, it := range r.items {
		if name := stem(it.file); name == "att_splits" || name == "res101" {
			it.rank++
		}
		if err := r.applyAssumption(it); err != nil {
			return err
		}
	}
	if err := r.chooseFolder(); err != nil {
		return err
	}
	r.guessBySize()
	for _, it := range r.items {
		if it.sheet != nil && !it.isColumn() {
			r.settleColumns(it)
		}
	}
	r.guessLabels()
	return nil
}

// assumedRole finds the user's role for an item, given as ITEM=ROLE or as ROLE=ITEM.
func (r *reading) assumedRole(key string) (string, bool) {
	if value, ok := r.assumed(key); ok {
		return value, true
	}
	for _, name := range r.assumedKeys {
		if r.options.Assume[name] == key {
			r.consulted[name] = true
			return name, true
		}
	}
	return "", false
}

func (r *reading) applyAssumption(it *item) error {
	name, ok := r.assumedRole(it.key())
	if !ok {
		return nil
	}
	roles := roleNames(it)
	i := slices.Index(roles, name)
	if i < 0 {
		return fault.New(fmt.Sprintf("%s cannot be %s", it.key(), fault.Quote(name))).Of(fault.Usage).Fix("Its possible roles are: " + strings.Join(roles, ", ") + ".")
	}
	it.role, it.assumed, it.rank = rolesFor(it.isText(), it.isMatrix())[i], true, 100
	return nil
}

func roleNames(it *item) (names []string) {
	for _, role := range rolesFor(it.isText(), it.isMatrix()) {
		names = append(names, role.String())
	}
	return names
}

// listSheet makes an item of each column that is not part of the numbers, and one of the numbers.
func (r *reading) listSheet(s *sheet) {
	name := s.file.Name
	named, rank := roleByName(stem(name), false, true)
	if assumed, ok := r.assumedRole(name); ok && assumed == string(descriptions) {
		named.kind = descriptions
	}
	const edge = 3 // ids and labels stand this near an end
	s.divide(func(j int) bool {
		if assumed, ok := r.assumedRole(name + ":" + s.Heading(j)); ok {
			return assumed != string(features) && assumed != string(descriptions)
		}
		heading := s.Columns[j].Name
		switch guess := roleOfHeading(heading); {
		case len(s.Columns) == 1 && heading == "" || s.Columns[j].Kind == table.Vectors:
			return false
		case j == 0 && heading == "":
			return s.HasHeader || s.countsRows(0)
		case guess.kind == rowList:
			return named.kind != descriptions || wordsOf(heading).has("seen", "unseen")
		case named.kind == descriptions:
			return j < 2 && (guess.kind == labels || guess.kind == ids) && s.isWhole(j)
		default:
			nearEnd := j < edge || j >= len(s.Columns)-edge
			return guess.kind != "" && nearEnd && (s.isWhole(j) || len(heading) > 1) || r.looksLikeLabels(s, j)
		}
	})
	if len(s.block) > 0 {
		block := &item{file: name, sheet: s, column: wholeBlock, role: named, rank: rank}
		if slices.ContainsFunc(s.aside, func(j int) bool { return wordsOf(s.Columns[j].Name).has("caption") }) && !block.isMatrix() {
			block.role = roleIgnored
		} else if !block.isMatrix() && len(s.aside) < 2 {
			block.role, _ = roleByName(stem(name), false, false)
		} else if s.looksLikeWordVectors() && (named.kind == "" || named.kind == features) {
			block.role = role{kind: wordVectors}
		} else if named.kind == labels && len(s.aside) > 0 && !s.isWhole(s.block[0]) {
			block.role.kind = ""
		}
		r.items = append(r.items, block)
	}
	for _, j := range s.aside {
		r.items = append(r.items, r.columnItem(s, j))
	}
}

// looksLikeLabels spots whole numbers at one end of a table that has no other
// labels, no header, and otherwise fractions.
func (r *reading) looksLikeLabels(s *sheet, j int) bool {
	last := len(s.Columns) - 1
	if s.HasHeader || r.predicting || last < 2 || j != 0 && j != last || len(s.Sample) < 8 || !s.isWhole(j) || len(r.arrays)+len(r.sheets) > 3 {
		return false
	}
	for other, column := range s.Columns {
		if other != j && (column.Kind == table.Text || s.isWhole(other)) {
			return false
		}
	}
	return len(slices.Compact(s.Cells(j))) > 1 || j == last
}

func (r *reading) columnItem(s *sheet, j int) *item {
	it := &item{file: s.file.Name, name: s.Heading(j), sheet: s, column: j, role: roleOfHeading(s.Columns[j].Name)}
	file, _ := roleByName(stem(it.file), it.isText(), false)
	switch {
	case s.Columns[j].Name == "" && !it.isText() && j == 0 && (s.HasHeader || s.countsRows(0)):
		it.role, it.rank = role{kind: ids}, -2
	case strings.HasPrefix(it.name, "Unnamed: "):
		it.rank = -2
	case len(s.block) == 0 && file.kind.isNameList() && file.kind != ids && (it.isText() || len(s.Columns) == 1) && it.role.kind != splitWords:
		it.role = file
	case it.role.kind == "" && every(s.Cells(j), func(cell string) bool { return partOfWord(cell) != "" }):
		it.role = role{kind: splitWords}
	case it.role.kind == labels && it.isText():
		it.rank++ // a name is surer than a number beside it
	}
	if it.role.kind == labels || it.role.kind == ids {
		it.role.part = wordsOf(stem(it.file)).part()
	}
	return it
}

// chooseFolder keeps one dataset where a folder or an archive holds several, as xlsa17.zip does.
func (r *reading) chooseFolder() error {
	var folders []string
	for _, it := range r.items {
		if folder := path.Dir(it.file); it.role == (role{kind: features}) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	if len(folders) < 2 {
		return nil
	}
	chosen, err := r.decide("folder", "", folders, "Several folders hold features. Which is the dataset?")
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		return err == nil && slices.ContainsFunc(folders, func(folder string) bool {
			return folder != chosen && strings.HasPrefix(it.file, folder+"/") && !strings.HasPrefix(chosen, folder+"/")
		})
	})
	return err
}

func (r *reading) withKind(kinds ...kind) []*item {
	return slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return !slices.Contains(kinds, it.role.kind) })
}

// guessBySize takes the largest nameless matrix for the features, and a last one for the descriptions.
func (r *reading) guessBySize() {
	nameless := slices.DeleteFunc(r.withKind(""), func(it *item) bool { return !it.isMatrix() })
	size := func(it *item) int64 {
		if it.sheet != nil {
			return it.sheet.file.Size / 6
		}
		count, _ := format.Count(it.array.Shape)
		return count
	}
	slices.SortStableFunc(nameless, func(a, b *item) int { return cmp.Compare(size(b), size(a)) })
	if len(r.withKind(features)) == 0 && len(nameless) > 0 {
		for _, it := range nameless {
			if it == nameless[0] || it.role.part != "" && nameless[0].role.part != "" {
				it.role.kind = features
			}
		}
		nameless = slices.DeleteFunc(nameless, func(it *item) bool { return it.role.kind != "" })
	}
	// The benchmark's layout has a name for the descriptions, so there a stranger is not taken for them.
	inBenchmark := func(it *item) bool { return it.fromMATLAB(r.Files) && len(r.withKind(rowList)) > 0 }
	if len(r.withKind(descriptions, wordVectors)) == 0 && len(nameless) == 1 && !inBenchmark(nameless[0]) {
		nameless[0].role = role{kind: descriptions}
	}
}

// settleColumns gives a table's other columns their roles, now that its numbers have one.
func (r *reading) settleColumns(block *item) {
	columns := r.columnsOf(block.sheet)
	switch block.role.kind {
	case descriptions, wordVectors:
		named := slices.ContainsFunc(columns, func(it *item) bool { return it.assumed && it.role.kind == classNames })
		slices.SortStableFunc(columns, func(a, b *item) int { return cmp.Compare(nameScore(b), nameScore(a)) })
		for _, it := range columns {
			switch {
			case it.assumed:
			case it.role.kind == rowList || it.role.kind == splitWords:
				it.role = role{kind: unseenClasses}
			case !named:
				it.role, named = role{kind: classNames}, true
			case it.isText():
				it.role = role{kind: ignored}
			default:
				it.role = role{kind: ids}
			}
		}
	case features:
		for _, it := range columns {
			if it.rank += 3; !it.assumed && (it.role.kind == labels || it.role.kind == ids) {
				it.role.part = block.role.part
			}
		}
	case ignored, "":
		for _, it := range columns {
			it.rank -= 3
		}
	default:
	}
}

// nameScore ranks the columns of a table of classes as the one that names them.
func nameScore(it *item) (score int) {
	if it.isText() {
		score += 2
	}
	if it.role.kind == labels || wordsOf(it.name).has("names") {
		score++
	}
	return score
}

func (r *reading) columnsOf(s *sheet) []*item {
	return slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.sheet != s || !it.isColumn() })
}

// describesClasses reports whether the item is a column in a table of class descriptions.
func (r *reading) describesClasses(it *item) bool {
	return it.isColumn() && slices.ContainsFunc(r.withKind(descriptions, wordVectors), func(block *item) bool { return block.sheet == it.sheet })
}

// guessLabels falls back on what has no role yet: lists whose entries repeat,
// and a list of "classes" that turns out to be one for each row.
func (r *reading) guessLabels() {
	if len(r.withKind(labels)) > 0 || r.predicting {
		return
	}
	for _, it := range r.withKind("", classNames) {
		if it.isMatrix() || r.describesClasses(it) || it.assumed {
			continue
		}
		var sample []string
		if it.sheet != nil {
			sample = it.sheet.Cells(max(it.column, 0))
		} else if sample, _ = it.entries(r.ctx); !it.isText() && !every(sample, isWhole) {
			continue
		}
		if len(slices.Compact(slices.Sorted(slices.Values(sample)))) < len(sample) {
			it.role = role{labels, wordsOf(stem(it.file)).part()}
		}
	}
}

// pick returns the item to use for a role, or nil. It asks when several are as good.
func (r *reading) pick(k kind, part dataset.Part) (*item, error) {
	want := role{k, part}
	var best []*item
	top := 0
	for _, it := range r.items {
		if it.role != want || r.describesClasses(it) {
			continue
		}
		rank := 2 * it.rank
		if slices.ContainsFunc(r.items, func(other *item) bool { return other.used && other.file == it.file }) {
			rank += 3 // a file's own lists go with its arrays
		}
		if len(best) == 0 || rank > top {
			best, top = nil, rank
		}
		if rank == top {
			best = append(best, it)
		}
	}
	if len(best) == 0 {
		return nil, nil
	}
	if len(best) > 1 && k != ids && k != seenClasses {
		return nil, r.ask(want.String(), keysOf(best), fmt.Sprintf("Several things could be the %s. Which is meant?", want))
	}
	best[0].used = true
	return best[0], nil
}

func keysOf(items []*item) (keys []string) {
	for _, it := range items {
		keys = append(keys, it.key())
	}
	return keys
}
