package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gzsl/core/inert"
)

var latexSpecials = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\textquotedbl{}`, '`': `\textasciigrave{}`, '[': `{[}`, ']': `{]}`, '*': `{*}`, '±': `$\pm$`, '–': `--`, '-': `{-}`,
}

// latex escapes text, and remembers the characters that pdfLaTeX's fonts may lack.
type latex struct {
	strings.Builder
	foreign map[rune]bool
}

func (l *latex) escape(text string) string {
	var out strings.Builder
	for _, r := range inert.Line(text) {
		if special, ok := latexSpecials[r]; ok {
			out.WriteString(special)
			continue
		}
		if out.WriteRune(r); r > 0x17e && !strings.ContainsRune("…‘’“”", r) || strings.ContainsRune("ĦħĸĿŀŉŦŧ", r) {
			l.foreign[r] = true
		}
	}
	return out.String()
}

func (l *latex) table(t *Table) {
	columns := ""
	for j := range t.Header {
		switch {
		case t.isFigure(j):
			columns += "r"
		case slices.ContainsFunc(t.Rows, func(row []Cell) bool { return len(row[j].Text) > 40 }):
			columns += `p{0.38\linewidth}`
		default:
			columns += "l"
		}
	}
	line := func(cells []Cell) string {
		escaped := make([]string, len(cells))
		for j, cell := range cells {
			if escaped[j] = l.escape(cell.Text); cell.Best {
				escaped[j] = `\textbf{` + escaped[j] + `}`
			}
		}
		return strings.Join(escaped, " & ") + ` \\` + "\n"
	}
	header := "\\toprule\n" + line(texts(t.Header...)) + "\\midrule\n"
	fmt.Fprintf(&l.Builder, "\\begin{longtable}{%s}\n\\caption{%s} \\\\\n%s\\endfirsthead\n%s\\endhead\n", columns, l.escape(t.Caption), header, header)
	for _, row := range t.Rows {
		l.WriteString(line(row))
	}
	l.WriteString("\\bottomrule\n\\end{longtable}\n\n")
}

// LaTeX writes a whole document, whose tables can be pasted into another with booktabs and longtable.
func (d Document) LaTeX() string {
	l := &latex{foreign: map[rune]bool{}}
	fmt.Fprintf(&l.Builder, "\\section*{%s}\n\\small\n\n", l.escape(d.Title))
	for _, b := range d.Blocks {
		switch {
		case b.Table != nil:
			l.table(b.Table)
		case b.Heading != "":
			fmt.Fprintf(&l.Builder, "\\subsection*{%s}\n\n", l.escape(b.Heading))
		case b.Text != "":
			l.WriteString("\\noindent " + l.escape(b.Text) + "\n\n")
		}
	}
	preamble := "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,longtable}\n\\setlength{\\LTcapwidth}{\\linewidth}\n" +
		"\\ifdefined\\Umathcode\\else\n\\usepackage[T1]{fontenc}\n"
	for _, r := range slices.Sorted(maps.Keys(l.foreign)) {
		preamble += fmt.Sprintf("\\DeclareUnicodeCharacter{%04X}{{[}U+%04X{]}}\n", r, r)
	}
	return preamble + "\\fi\n\\begin{document}\n" + l.String() + "\\end{document}\n"
}
