package intake

import (
	"context"
	"errors"
	"strconv"

	"gzsl/core/format"
	"gzsl/core/matrix"
)

const previewRows, previewCols = 3, 5

// preview returns an item's first few values. It gives up on anything costly.
func (r *reading) preview(it *item) (rows [][]string) {
	if it.sheet != nil {
		columns := []int{it.column}
		if !it.isColumn() {
			columns = it.sheet.block[:min(previewCols, len(it.sheet.block))]
		}
		for _, sample := range it.sheet.Sample[:min(previewRows, len(it.sheet.Sample))] {
			var row []string
			for _, j := range columns {
				row = append(row, shorten(sample[j]))
			}
			rows = append(rows, row)
		}
		return rows
	}
	if count, _ := format.Count(it.array.Shape); it.isText() && it.used && count < 5000 {
		texts, _ := it.array.Strings()
		for _, text := range texts[:min(previewRows, len(texts))] {
			rows = append(rows, []string{shorten(text)})
		}
	} else if it.array.Element.Size() > 0 && count > 0 && it.used {
		return previewNumbers(r.ctx, it.array)
	}
	return rows
}

// previewNumbers shows the values that are stored first: a column-major array's columns.
func previewNumbers(ctx context.Context, a format.Array) (rows [][]string) {
	height, width, ok := a.Grid()
	if height == 1 || a.ColumnMajor && width > 1 {
		a, height, width = a.Transpose(), width, height
	}
	if !ok || width > 1<<16 {
		return nil
	}
	_ = format.EachBatch(ctx, a, matrix.New[float32](min(previewRows, height), width), func(batch matrix.F32) error {
		for i := range batch.Rows {
			var row []string
			for _, v := range batch.Row(i)[:min(previewCols, width)] {
				row = append(row, strconv.FormatFloat(float64(v), 'g', 5, 32))
			}
			rows = append(rows, row)
		}
		return errors.ErrUnsupported // any error stops the reading
	})
	return rows
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > 32 {
		return string(runes[:31]) + "…"
	}
	return text
}
