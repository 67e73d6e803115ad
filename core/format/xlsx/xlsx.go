// Package xlsx turns the sheets of an Excel workbook into text tables, so that
// one reader serves both.
package xlsx

import (
	"bytes"
	"cmp"
	"encoding/csv"

	"github.com/xuri/excelize/v2"

	"gzsl/core/fault"
	"gzsl/core/format"
)

// Limits on a workbook, because all of it is held in memory.
const (
	maxUnpacked = 256 << 20  // about six million cells
	maxCells    = 10_000_000 // counting the empty ones to the left of others
)

// Sheets returns each visible sheet that has cells as tab-separated text, under
// the sheet's name. Line numbers in the text are the sheet's row numbers.
// unpacked is the total size of the files in the workbook's archive.
func Sheets(f format.File, unpacked int64) ([]format.File, error) {
	if unpacked > maxUnpacked {
		return nil, fault.New("the workbook unpacks to more than 256 MiB").Of(fault.TooLarge).Fix("Save each sheet as CSV UTF-8.")
	}
	// With equal limits excelize never spills to temporary files, which a browser lacks.
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked}
	book, err := excelize.OpenReader(f.Section(0, f.Size), options)
	if err != nil {
		return nil, fault.Damaged(err.Error())
	}
	var sheets []format.File
	left := &allowance{cells: maxCells, bytes: min(maxUnpacked, format.MaxUnpacked(f.Size))}
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		text, err := sheetText(book, name, options, left)
		if err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(text)) > 0 {
			sheets = append(sheets, format.Bytes(name, text))
		}
	}
	return sheets, book.Close()
}

// allowance is what the sheets may still come to. Shared strings and far-off cells make them larger than their XML.
type allowance struct {
	cells int
	bytes int64
}

func (a *allowance) take(row []string) error {
	for _, cell := range row {
		a.bytes -= int64(len(cell))
	}
	if a.cells -= len(row); a.cells < 0 {
		return fault.New("the workbook spans more than 10 million cells").Of(fault.TooLarge).Fix("Delete stray cells far from the table, or save each sheet as CSV UTF-8.")
	} else if a.bytes < 0 {
		return format.TooExpansive()
	}
	return nil
}

func sheetText(book *excelize.File, name string, options excelize.Options, left *allowance) ([]byte, error) {
	damaged := func(err error) error { return fault.Damaged("sheet " + fault.Quote(name) + ": " + err.Error()) }
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	out.Comma = '\t'
	for rows.Next() {
		cells, err := rows.Columns(options)
		if err != nil {
			return nil, damaged(err)
		}
		// The last separator says that a short row lacks its last cells, and not its first.
		cells = append(cells, "")
		if err := left.take(cells); err != nil {
			return nil, err
		}
		_ = out.Write(cells) // a buffer takes everything
	}
	if err := cmp.Or(rows.Error(), rows.Close()); err != nil {
		return nil, damaged(err)
	}
	out.Flush()
	return text.Bytes(), nil
}
