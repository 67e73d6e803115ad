package intake

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/inert"
)

// clean is a name as we keep it: composed, trimmed, and without a spreadsheet's guard.
func clean(name string) string { return inert.FromCell(norm.NFC.String(strings.TrimSpace(name))) }

// composed gives accents one spelling, in place, as macOS writes them apart from their letters.
func composed(texts []string) []string {
	for i, text := range texts {
		texts[i] = norm.NFC.String(text)
	}
	return texts
}

func cleanAll(names []string) []string {
	cleaned := make([]string, len(names))
	for i, name := range names {
		cleaned[i] = clean(name)
	}
	return cleaned
}

// nameWords splits a name as the benchmarks join it, in lower case and without a number such as "001." in front.
func nameWords(name string) []string {
	if number, rest, dotted := strings.Cut(name, "."); dotted && isWhole(number) && strings.ContainsFunc(rest, unicode.IsLetter) {
		name = rest
	}
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(width.Fold.String(name), "’", "'")), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("+_-,", r)
	})
}

// loose is the same for names that differ only in case, spacing or the way a number is written.
func loose(name string) string {
	if n, whole := wholeNumber(name); whole {
		return fmt.Sprint(n)
	}
	return strings.Join(nameWords(name), " ")
}

// index finds names: exactly, or loosely where only one fits.
type index struct {
	names        []string
	exact, loose map[string]int
}

func newIndex(names []string) *index {
	x := &index{names: names, exact: map[string]int{}, loose: map[string]int{}}
	for i, name := range names {
		x.exact[name] = i
		if _, taken := x.loose[loose(name)]; taken || loose(name) == "" {
			x.loose[loose(name)] = -1
		} else {
			x.loose[loose(name)] = i
		}
	}
	return x
}

// find returns the position of a name, or -1.
func (x *index) find(name string) int {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.exact[clean(name)]; ok {
		return i
	}
	if i, ok := x.loose[loose(clean(name))]; ok {
		return i
	}
	return -1
}

// matches counts the names that can be found.
func (x *index) matches(names []string) (count int) {
	for _, name := range names {
		if x.find(name) >= 0 {
			count++
		}
	}
	return count
}

// suggestion offers the nearest name, if it is near.
func (x *index) suggestion(name string) string {
	best, least := "", min(3, 1+len(name)/3)
	for _, candidate := range x.names {
		if d := editDistance([]rune(loose(name)), []rune(loose(candidate))); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return "Did you mean " + fault.Quote(best) + "? "
}

func editDistance(a, b []rune) int {
	const longest = 100
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
	costs := make([]int, len(b)+1)
	for j := range costs {
		costs[j] = j
	}
	for i, x := range a {
		diagonal := costs[0]
		costs[0] = i + 1
		for j, y := range b {
			if x != y {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(b)]
}

// matchColumns finds each wanted name among a table's. It returns nil, for the
// order as it stands, if either side has no names or they share none.
func matchColumns(it *item, have, want []string, noun string) ([]int, error) {
	x := newIndex(have)
	if x.matches(want) == 0 {
		return nil, nil
	}
	order := make([]int, len(want))
	var absent []string
	for i, name := range want {
		if order[i] = x.find(name); order[i] < 0 {
			absent = append(absent, name)
		}
	}
	if absent != nil {
		cause := fmt.Sprintf("%s are needed and this has %d, with no column for %s", fault.Count(len(want), noun), len(have), dataset.List(absent))
		return nil, it.blame(fault.New(cause).Fix("Give the columns the same names as in training."))
	}
	return order, nil
}

// reorder copies a row by the order that matchColumns gave.
func reorder(to, from []float32, order []int) {
	if order == nil {
		copy(to, from)
	}
	for j, source := range order {
		to[j] = from[source]
	}
}

// distinct returns the different entries, as they first appear.
func distinct(entries []string) []string {
	met := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		repeat := met[entry]
		met[entry] = true
		return repeat
	})
}

// rowIndex finds rows by their ids.
type rowIndex map[string]int

// rowsByID also knows an id that is a path by its last part, where only one row has that.
func rowsByID(ids []string) rowIndex {
	x := make(rowIndex, len(ids))
	for row, id := range ids {
		if _, taken := x[path.Base(id)]; taken {
			row = -1
		}
		x[path.Base(id)] = row
	}
	for row, id := range ids {
		x[id] = row
	}
	return x
}

// findAll returns each id's row, or -1.
func (x rowIndex) findAll(ids []string) []int {
	rows := make([]int, len(ids))
	for i, id := range ids {
		row, known := x[id]
		if rows[i] = row; !known {
			rows[i] = -1
		}
	}
	return rows
}
