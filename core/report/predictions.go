package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/inert"
	"gzsl/core/result"
)

// PredictionFormats lists the formats of predictions.
func PredictionFormats() []string { return []string{"table", "json", "csv"} }

// PredictionWriter streams predictions, so that its memory does not grow with them.
type PredictionWriter struct {
	out                 *bufio.Writer
	format              string
	classWidth, idWidth int
	rows                int
}

// NewPredictionWriter starts writing predictions among the named classes.
func NewPredictionWriter(w io.Writer, format string, classes []string) *PredictionWriter {
	p := &PredictionWriter{out: bufio.NewWriterSize(w, 1<<16), format: format, classWidth: len("class_10")}
	for _, name := range classes {
		p.classWidth = max(p.classWidth, width(inert.Line(name)))
	}
	return p
}

// Write adds a batch.
func (p *PredictionWriter) Write(batch []result.Prediction) error {
	if p.rows == 0 && len(batch) > 0 {
		p.begin(batch)
	}
	for _, row := range batch {
		if p.rows++; p.format == "json" {
			text, _ := json.Marshal(row) // finite numbers and text always encode
			p.print(map[bool]string{true: "\n  ", false: ",\n  "}[p.rows == 1] + string(text))
			continue
		}
		cells := []string{row.ID}
		for _, choice := range row.Top {
			cells = append(cells, choice.Class, Side(choice.Seen), strconv.FormatFloat(choice.Probability, 'f', 4, 64))
		}
		p.line(cells)
	}
	return p.out.Flush()
}

// print leaves errors to the buffer, which keeps the first for Flush.
func (p *PredictionWriter) print(text string) { _, _ = p.out.WriteString(text) }

func (p *PredictionWriter) begin(batch []result.Prediction) {
	if p.format == "json" {
		p.print(`{"predictions": [`)
		return
	}
	header := []string{"id", "class", "kind", "probability"}
	for k := 2; k <= len(batch[0].Top); k++ {
		header = append(header, fmt.Sprint("class_", k), fmt.Sprint("kind_", k), fmt.Sprint("probability_", k))
	}
	for _, row := range batch {
		p.idWidth = max(p.idWidth, width(inert.Line(row.ID)), 2)
	}
	p.line(header)
}

func (p *PredictionWriter) line(cells []string) {
	if p.format == "csv" {
		_ = csv.NewWriter(p.out).Write(inert.Cells(cells)) // it writes through our buffer
		return
	}
	widths := append([]int{p.idWidth}, slices.Repeat([]int{p.classWidth, len("kind_10"), len("probability_10")}, len(cells)/3)...)
	for j, cell := range cells {
		cells[j] = pad(inert.Line(cell), widths[j], false)
	}
	p.print(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
}

// Close finishes the output.
func (p *PredictionWriter) Close() error {
	if p.format == "json" {
		if p.rows == 0 {
			p.begin(nil)
		}
		p.print("\n]}\n")
	}
	return p.out.Flush()
}
