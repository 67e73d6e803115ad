// Package xlsx turns the sheets of an Excel workbook into text tables, so that
// one reader serves both.
package xlsx

import (
	"bytes"
	"encoding/csv"

	"github.com/xuri/excelize/v2"

	"gzsl/core/fault"
	"gzsl/core/format"
)

// MaxUnpacked limits a workbook's unpacked size, about six million cells,
// because all of it is held in memory.
const MaxUnpacked = 256 << 20

// Sheets returns each visible sheet that has cells as tab-separated text, under
// the sheet's name. Line numbers in the text are the sheet's row numbers.
// unpacked is the total size of the files in the workbook's archive.
func Sheets(f format.File, unpacked int64) ([]format.File, error) {
	if unpacked > MaxUnpacked {
		return nil, fault.New("the workbook unpacks to more than 256 MiB").Of(fault.TooLarge).Fix("Save each sheet as CSV UTF-8.")
	}
	// With equal limits excelize never spills to temporary files, which a browser lacks.
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxUnpacked, UnzipXMLSizeLimit: MaxUnpacked}
	book, err := excelize.OpenReader(f.Section(0, f.Size), options)
	if err != nil {
		return nil, fault.Damaged(err.Error())
	}
	var sheets []format.File
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		text, err := sheetText(book, name, options)
		if err != nil {
			return nil, fault.Damaged("sheet " + fault.Quote(name) + ": " + err.Error())
		}
		if len(bytes.TrimSpace(text)) > 0 {
			sheets = append(sheets, format.Bytes(name, text))
		}
	}
	return sheets, book.Close()
}

func sheetText(book *excelize.File, name string, options excelize.Options) ([]byte, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	out.Comma = '\t'
	for rows.Next() && text.Len() <= MaxUnpacked {
		cells, err := rows.Columns(options)
		if err != nil {
			return nil, err
		}
		_ = out.Write(cells) // a buffer takes everything
	}
	if text.Len() > MaxUnpacked {
		return nil, excelize.ErrMaxRows
	}
	out.Flush()
	return text.Bytes(), rows.Close()
}
