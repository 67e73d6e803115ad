// Package inert keeps a user's text from being taken for anything but text.
package inert

import (
	"strings"
	"unicode"
)

const formulaStarts = "=+-@\t\r"

// Cell keeps a spreadsheet from running text as a formula, by the usual leading apostrophe.
func Cell(text string) string {
	if bare := strings.TrimLeft(text, "'"); bare != "" && strings.IndexByte(formulaStarts, bare[0]) >= 0 {
		return "'" + text
	}
	return text
}

// Cells applies Cell to each text.
func Cells(texts []string) []string {
	cells := make([]string, len(texts))
	for i, text := range texts {
		cells[i] = Cell(text)
	}
	return cells
}

// FromCell undoes Cell.
func FromCell(cell string) string {
	if bare, marked := strings.CutPrefix(cell, "'"); marked && Cell(bare) == cell {
		return bare
	}
	return cell
}

// Line makes text one line, without the characters that command a terminal or reverse the text after them.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
