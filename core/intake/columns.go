package intake

import (
	"cmp"
	"slices"
	"strings"

	"gzsl/core/format/table"
)

// listSheet makes an item of each column that is not part of the numbers, and one of the numbers.
func (r *reading) listSheet(s *sheet) {
	name := s.file.Name
	named, rank := roleByName(stem(name), false, true)
	if assumed, ok := r.assumedRole(name); ok && assumed == string(descriptions) {
		named.kind = descriptions
	}
	nearEnd, series := s.ends(), s.series()
	s.divide(func(j int) bool {
		if assumed, ok := r.assumedRole(name + ":" + s.Heading(j)); ok {
			return assumed != string(features) && assumed != string(descriptions)
		}
		heading := s.Columns[j].Name
		switch guess := roleOfHeading(heading); {
		case len(s.Columns) == 1 && heading == "" || r.modelColumns.find(heading) >= 0:
			return false
		case s.Columns[j].Kind == table.Vectors:
			return series != "" || guess.kind == labels
		case s.isIndex(j):
			return true
		case guess.kind == rowList:
			return named.kind != descriptions || wordsOf(heading).has("seen", "unseen")
		case named.kind == descriptions:
			return (guess.kind == labels || guess.kind == ids) && s.canName(j) && (j < 2 || nearEnd(j) && s.isDistinct(j))
		case guess.kind != "":
			return nearEnd(j) && (s.isWhole(j) || len(heading) > 1)
		case !s.HasHeader:
			return r.looksLikeLabels(s, j)
		}
		// A class's number or a fold among the features would give the answer away.
		return nearEnd(j) && s.isWhole(j) && (isLabelCode(heading) || series != "" && seriesOf(heading) != series)
	})
	if len(s.block) > 0 {
		r.items = append(r.items, blockItem(s, named, rank))
	}
	for _, j := range s.aside {
		r.items = append(r.items, columnItem(s, j))
	}
}

// looksLikeLabels spots whole numbers at one end of a table that has no header
// and otherwise fractions, where there are no other labels.
func (r *reading) looksLikeLabels(s *sheet, j int) bool {
	last := len(s.Columns) - 1
	if r.predicting || last < 2 || j != 0 && j != last || len(s.Sample) < 8 || !s.isWhole(j) || len(r.arrays)+len(r.sheets) > 3 {
		return false
	}
	if slices.ContainsFunc(r.withKind(labels), func(it *item) bool { return it.sheet == nil }) ||
		slices.ContainsFunc(r.sheets, func(other *sheet) bool { return other != s && other.named(false).kind == labels }) {
		return false
	}
	for other, column := range s.Columns {
		if other != j && (column.Kind == table.Text || s.isWhole(other)) {
			return false
		}
	}
	return len(slices.Compact(s.Cells(j))) > 1 || j == last
}

func blockItem(s *sheet, named role, rank int) *item {
	block := &item{file: s.file.Name, sheet: s, column: wholeBlock, role: named, rank: rank}
	switch {
	case !block.isMatrix() && slices.ContainsFunc(s.aside, func(j int) bool { return wordsOf(s.Columns[j].Name).has("caption") }):
		block.role = roleIgnored
	case !block.isMatrix() && len(s.aside) < 2:
		block.role = s.named(false)
	case s.looksLikeWordVectors() && (named.kind == "" || named.kind == features):
		block.role = role{kind: wordVectors}
	case named.kind == labels && len(s.aside) > 0 && !s.isWhole(s.block[0]):
		block.role.kind = ""
	}
	return block
}

func columnItem(s *sheet, j int) *item {
	it := &item{file: s.file.Name, name: s.Heading(j), sheet: s, column: j, role: roleOfHeading(s.Columns[j].Name)}
	file := s.named(it.isText())
	switch {
	case s.isIndex(j) && !it.isText():
		it.role, it.rank = role{kind: ids}, -2
	case strings.HasPrefix(it.name, "Unnamed: "):
		it.rank = -2
	case len(s.block) == 0 && file.kind.isNameList() && file.kind != ids && (it.isText() || len(s.Columns) == 1) && it.role.kind != splitWords && (it.role.kind != rowList || len(s.aside) == 1):
		it.role = file
	case len(s.block) == 0 && s.named(true).kind == classNames && it.role.kind == labels && s.isDistinct(j):
		it.role = role{kind: ids} // the numbers that labels give the classes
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
