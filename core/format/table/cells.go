package table

import (
	"bytes"
	"strings"
)

// Separator is what stands between cells.
type Separator byte

// The separators that are not themselves.
const (
	WholeLines Separator = 0   // one cell a line
	Spaces     Separator = ' ' // any run of spaces and tabs
)

// closingQuote finds the quotation mark that ends a cell, passing doubled ones.
func closingQuote(text []byte) int {
	for at := 0; ; at += 2 {
		i := bytes.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i; at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// endsInQuotes reports whether a quoted cell is still open at the end of a line.
func (s Separator) endsInQuotes(line []byte, open bool) bool {
	if s == WholeLines || s == Spaces {
		return false
	}
	for at := 0; ; open = !open {
		i := closingQuote(line[at:])
		if !open {
			i = bytes.IndexByte(line[at:], '"')
		}
		if i < 0 {
			return open
		}
		before := bytes.TrimRight(line[:at+i], " ")
		if at += i + 1; !open && len(before) > 0 && before[len(before)-1] != byte(s) {
			open = true // a mark inside a cell, as in 12" disc, opens nothing
		}
	}
}

// cut takes the first cell off a record. rest is nil after the last.
func (s Separator) cut(record []byte) (cell, rest []byte) {
	record = s.trim(record)
	end := 0
	if len(record) > 0 && record[0] == '"' {
		closing := closingQuote(record[1:]) + 1
		if after := record[closing+1:]; closing > 0 && (len(s.trim(after)) == 0 || s.index(s.trimBefore(after)) == 0) {
			cell, end = bytes.ReplaceAll(record[1:closing], []byte(`""`), []byte(`"`)), closing+1
		}
	}
	length := s.index(record[end:])
	if length < 0 {
		length = len(record) - end
	} else {
		rest = record[end+length+1:]
	}
	if end == 0 {
		cell = record[:length]
	}
	if s == Spaces && len(s.trim(rest)) == 0 {
		rest = nil
	}
	return cell, rest
}

func (s Separator) trim(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && s != '\t') {
		text = text[1:]
	}
	return text
}

// trimBefore drops the padding ahead of a separator.
func (s Separator) trimBefore(text []byte) []byte {
	if s == Spaces {
		return text
	}
	return s.trim(text)
}

func (s Separator) index(text []byte) int {
	switch s {
	case WholeLines:
		return -1
	case Spaces:
		return bytes.IndexAny(text, " \t")
	}
	return bytes.IndexByte(text, byte(s))
}

// cells splits a record, trims each cell, and drops the empty ones at the end.
func (s Separator) cells(record []byte) []string {
	var cells []string
	for filled := 0; ; {
		cell, rest := s.cut(record)
		if text := strings.TrimSpace(string(cell)); text != "" {
			cells = append(cells, text)
			filled = len(cells)
		} else if len(cells) <= maxCells {
			cells = append(cells, text)
		}
		if record = rest; rest == nil || filled > maxCells {
			return cells[:filled]
		}
	}
}

// blank reports whether text holds nothing but separators and padding.
func (s Separator) blank(text []byte) bool {
	for _, b := range text {
		if b != byte(s) && b != ' ' && b != '\t' && b != '"' {
			return false
		}
	}
	return true
}
