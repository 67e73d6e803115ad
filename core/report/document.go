// Package report writes results as tables, files and SVG charts, for the page
// and the command line alike. It imports no trainer and no reader.
//
// Whatever the format, a user's text stays text: it is escaped where it is written.
package report

import (
	"fmt"
	"math"
	"strconv"

	g "maragu.dev/gomponents"

	"gzsl/core/study"
)

// Document is a report before it has a format.
type Document struct {
	Title  string
	Blocks []Block
}

// Block is one of its fields.
type Block struct {
	Heading string
	Text    string
	Table   *Table
	Charts  []g.Node // only HTML shows them
}

func (d *Document) heading(text string) { d.Blocks = append(d.Blocks, Block{Heading: text}) }

func (d *Document) text(texts ...string) {
	for _, text := range texts {
		d.Blocks = append(d.Blocks, Block{Text: text})
	}
}

func (d *Document) table(t Table) {
	if len(t.Rows) > 0 {
		d.Blocks = append(d.Blocks, Block{Table: &t})
	}
}

// Table is a caption over rows of cells.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]Cell
}

// Cell is text or a figure.
type Cell struct {
	Text   string
	Figure bool // set to the right
	Best   bool // the best of its column
}

func (t *Table) isFigure(column int) bool { return len(t.Rows) > 0 && t.Rows[0][column].Figure }

func texts(values ...string) (cells []Cell) {
	for _, v := range values {
		cells = append(cells, Cell{Text: v})
	}
	return cells
}

func figure(text string) Cell { return Cell{Text: text, Figure: true} }

func count(n int) Cell { return figure(strconv.Itoa(n)) }

// Percent writes a fraction as a percentage to one decimal, without the sign.
func Percent(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 1, 64) }

// StatText writes a mean, and its spread if there were several runs.
func StatText(s study.Stat, runs int, write func(float64) string) string {
	switch {
	case math.IsNaN(s.Mean):
		return "–"
	case runs > 1:
		return write(s.Mean) + " ± " + write(s.Deviation)
	}
	return write(s.Mean)
}

// Thousands writes a count with separators.
func Thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Thousands(n/1000), n%1000)
}

// Bytes writes a size.
func Bytes(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e7:
		return fmt.Sprintf("%.0f MB", float64(n)/1e6)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.0f kB", math.Ceil(float64(n)/1e3))
}

// Duration writes a rough length of time.
func Duration(seconds float64) string {
	switch {
	case seconds >= 5400:
		return fmt.Sprintf("%.1f h", seconds/3600)
	case seconds >= 90:
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.0f s", math.Ceil(seconds))
}
