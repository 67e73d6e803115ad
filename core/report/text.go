package report

import (
	"strings"
	"unicode"

	"gzsl/core/inert"
)

const textWidth = 80

// width is how many cells of a terminal text takes: none for a combining mark, two for most of East Asia's.
func width(text string) (cells int) {
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r >= 0x1f300 && r <= 0x1faff:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

func pad(text string, cells int, right bool) string {
	gap := strings.Repeat(" ", max(0, cells-width(text)))
	if right {
		return gap + text
	}
	return text + gap
}

// Wrap breaks a paragraph into lines for a terminal.
func Wrap(text string) string {
	var out strings.Builder
	column := 0
	for word := range strings.FieldsSeq(inert.Line(text)) {
		if column > 0 && column+1+width(word) > textWidth {
			out.WriteByte('\n')
			column = 0
		} else if column > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += width(word)
	}
	return out.String()
}

// Text writes the document for a terminal.
func (d Document) Text() string {
	var parts []string
	for i, b := range d.Blocks {
		switch {
		case b.Table != nil:
			parts = append(parts, strings.TrimPrefix(Wrap(b.Table.Caption)+"\n", "\n")+strings.Join(b.Table.lines(inert.Line, "", "  ", ""), "\n"))
		case b.Heading != "":
			parts = append(parts, "== "+inert.Line(b.Heading)+" ==")
		case b.Text != "" && i > 0 && d.Blocks[i-1].Text != "":
			parts[len(parts)-1] += "\n" + Wrap(b.Text)
		case b.Text != "":
			parts = append(parts, Wrap(b.Text))
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// lines aligns the header, a rule and the rows.
func (t *Table) lines(escape func(string) string, before, between, after string) []string {
	grid, widths := [][]string{nil, nil}, make([]int, len(t.Header))
	for _, title := range t.Header {
		grid[0] = append(grid[0], escape(title))
	}
	for _, row := range t.Rows {
		var cells []string
		for _, cell := range row {
			text := escape(cell.Text)
			if cell.Best && before != "" {
				text = "**" + text + "**"
			}
			cells = append(cells, text)
		}
		grid = append(grid, cells)
	}
	for _, row := range grid {
		for j, text := range row {
			widths[j] = max(widths[j], width(text), 3)
		}
	}
	for j, w := range widths {
		if grid[1] = append(grid[1], strings.Repeat("-", min(w, 48))); before != "" && t.isFigure(j) {
			grid[1][j] = grid[1][j][1:] + ":"
		}
	}
	lines := make([]string, len(grid))
	for i, row := range grid {
		for j := range row {
			row[j] = pad(row[j], widths[j], t.isFigure(j))
		}
		lines[i] = strings.TrimRight(before+strings.Join(row, between)+after, " ")
	}
	return lines
}

// escapeMarkdown guards every character that could start markup, a link, mathematics or a cell.
func escapeMarkdown(text string) string {
	var out strings.Builder
	for i, r := range inert.Line(text) {
		if strings.ContainsRune("\\`*_[]<>|&#~$!@", r) || i == 0 && strings.ContainsRune("+=", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return strings.ReplaceAll(out.String(), "://", `\://`)
}

// Markdown writes the document with GitHub's tables.
func (d Document) Markdown() string {
	parts := []string{"# " + escapeMarkdown(d.Title)}
	for _, b := range d.Blocks {
		switch {
		case b.Table != nil:
			if b.Table.Caption != "" {
				parts = append(parts, escapeMarkdown(b.Table.Caption))
			}
			parts = append(parts, strings.Join(b.Table.lines(escapeMarkdown, "| ", " | ", " |"), "\n"))
		case b.Heading != "":
			parts = append(parts, "## "+escapeMarkdown(b.Heading))
		case b.Text != "":
			parts = append(parts, escapeMarkdown(b.Text))
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}
