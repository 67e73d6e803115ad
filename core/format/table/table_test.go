package table_test

import (
	"testing"

	"gzsl/core/format"
	"gzsl/core/format/table"
	"gzsl/core/testkit"
)

// Any text is refused with a cure, or is a table with as many rows as were counted.
func FuzzTable(f *testing.F) {
	for _, seed := range []string{
		"id,label,f0\r\n1,\"bat, fruit\",0.5\r\n2,otter,1e-3\r\n", "sep=;\nTitle\n;a;b\nx;1,5;2\ny;1.234,5;3%\n", "# a b c\n1 2 3\n4 5 6\n",
		"label\tv\nx\t[1, 2]\ny\ttensor([np.float32(3), 4])\n", "\xff\xfea\x00\t\x001\x00\n\x00", "  1\tred fox\n  2\totter\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		file := format.Bytes("table.csv", contents)
		if _, err := table.List(t.Context(), file); err != nil {
			testkit.Refused(t, err)
		}
		if count, rows, err := readAll(t, file); err != nil {
			testkit.Refused(t, err)
		} else if len(rows.Lines) != count || rows.Numbers.Rows != count {
			t.Errorf("%d rows were counted, and %d read", count, len(rows.Lines))
		}
	})
}

func readAll(t *testing.T, file format.File) (count int, rows table.Rows, err error) {
	t.Helper()
	opened, err := table.Open(file, func(cell string) bool { return cell == "label" })
	if err != nil {
		return 0, rows, err
	}
	var selection table.Selection
	for j, column := range opened.Columns {
		if column.Kind == table.Text {
			selection.Text = append(selection.Text, j)
		} else if column.Kind != table.Unused {
			selection.Numbers = append(selection.Numbers, j)
		}
	}
	if count, err = opened.Count(t.Context()); err == nil {
		rows, err = opened.Read(t.Context(), selection, count)
	}
	return count, rows, err
}
