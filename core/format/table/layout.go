package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/format"
)

// usualWidth is the commonest number of cells, and the larger on a tie.
func usualWidth(records []record) (width, agreeing int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.cells)
		if counts[n]++; counts[n] > agreeing || counts[n] == agreeing && n > width {
			width, agreeing = n, counts[n]
		}
	}
	return width, agreeing
}

func numbersIn(cells []string) (count int) {
	for _, cell := range cells {
		if items := vectorItems(cell); items != nil {
			count += len(items)
		} else if LooksNumeric(cell) {
			count++
		}
	}
	return count
}

// chooseSeparator takes the separator that cuts the rows evenly, into the most numbers.
func chooseSeparator(f format.File, lines []record) Separator {
	best, bestScore := WholeLines, 0
	for _, separator := range []Separator{'\t', ';', ',', '|', Spaces} {
		if len(lines) == 0 || !slices.ContainsFunc(lines, func(r record) bool { return separator.index(r.text) >= 0 }) {
			continue
		}
		records, err := sample(f, separator) // the wrong separator may misread quotes
		if e, ok := errors.AsType[*fault.Error](err); ok && e.Kind == fault.TooLarge && len(records) == 0 {
			return separator
		}
		records = records[len(records)/2:] // titles are at the top
		width, agreeing := usualWidth(records)
		if width < 2 || 2*agreeing < len(records) {
			continue
		}
		numbers := numbersIn(records[slices.IndexFunc(records, func(r record) bool { return len(r.cells) == width })].cells)
		score := 1 + numbers
		if err != nil {
			score = 1 // it is taken, and its error shown, only if nothing else fits
		}
		switch {
		case separator == Spaces && (numbers == 0 || best != WholeLines && (numbers < width-1 || width < 3)):
		case numbers == 0 && 10*agreeing < 9*len(records):
		case score > bestScore:
			best, bestScore = separator, score
		}
	}
	return best
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		count += min(len(cell), 1)
	}
	return count
}

// dropTitles removes what stands above the header: titles, comments, Excel's
// "sep=" line and word2vec's counts.
func dropTitles(records []record) []record {
	width, _ := usualWidth(records[len(records)/2:])
	body := 0
	for _, r := range records[len(records)/2:] {
		body = max(body, min(filled(r.cells), width))
	}
	for ; len(records) > 1; records = records[1:] {
		first, next := records[0].cells, records[1].cells
		if first[0] == "#" && len(first) == width+1 && numbersIn(first) == 0 && numbersIn(next) == width && width > 2 {
			records[0].cells = first[1:] // numpy.savetxt writes its header as a comment
			break
		}
		comment := strings.HasPrefix(first[0], "#") && (len(first) != width || width == 1)
		overIndex := width == 2 && len(first) == 2 // pandas leaves its index without a heading
		short := 2*filled(first) <= body && !overIndex && (numbersIn(first) == 0 || len(first) <= 2 && width > 3)
		aboveHeader := len(first) != width && numbersIn(first) < 2 && len(next) >= width-1 && numbersIn(next) == 0 && numbersIn(records[len(records)-1].cells) > 0
		if !comment && !short && !aboveHeader {
			break
		}
	}
	return records
}

// isHeader reports whether the first record names the columns.
func isHeader(records []record, isHeading func(string) bool) bool {
	first := records[0].cells
	numbers := numbersIn(first)
	if len(records) == 1 {
		return numbers == 0 && slices.ContainsFunc(first, isHeading)
	}
	below := numbersIn(records[len(records)-1].cells)
	switch {
	case numbers == 0:
		return below > 0 && len(first) > 1 || slices.ContainsFunc(first, isHeading)
	case numbers == len(first):
		return numbers > 2 && counts(first, "0")
	}
	namesColumn := func(cell string) bool {
		return isHeading(cell) && !slices.ContainsFunc(records[1:], func(r record) bool { return slices.Contains(r.cells, cell) })
	}
	return 2*numbers < below || first[0] == "" || slices.ContainsFunc(first, namesColumn) ||
		numbers > 2 && (counts(first, "0") || counts(first, "1"))
}

// counts reports whether the numbers among cells count up from start, as pandas names columns.
func counts(cells []string, start string) bool {
	next := start
	for _, cell := range cells {
		if LooksNumeric(cell) {
			if cell != next {
				return false
			}
			n, _ := strconv.Atoi(cell)
			next = strconv.Itoa(n + 1)
		}
	}
	return true
}

// completeHeader gives a header that is one cell short its nameless column: the
// last if a separator follows it, or else the row names, as R and pandas print them.
func (t *Table) completeHeader(names []string, records []record, isHeading func(string) bool) []string {
	if width, _ := usualWidth(records); len(names) != width-1 {
		return names
	}
	if t.Separator != Spaces && t.header[len(t.header)-1] == byte(t.Separator) {
		return append(names, "")
	}
	first := records[0]
	_, err := strconv.Atoi(first.cells[0])
	canNameRow := err == nil || !LooksNumeric(first.cells[0])
	// Under a heading such as "class", a further cell is more likely part of a name.
	apart := !isHeading(names[0]) || t.Separator == Spaces && (err == nil || first.text[0] == '"')
	if names[0] != "" && canNameRow && apart {
		return append([]string{""}, names...)
	}
	return names
}
