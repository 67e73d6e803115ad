package intake

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"gzsl/core/dataset"
	"gzsl/core/format/mat"
	"gzsl/core/format/npy"
	"gzsl/core/inert"
	"gzsl/core/matrix"
)

// Output is one file of an exported dataset.
type Output struct {
	Name  string
	Write func(io.Writer) error
}

// namedLists returns the split as the benchmark's five lists.
func namedLists(d *dataset.Dataset) []dataset.RowList {
	var train, val []int
	for _, row := range d.Train {
		if _, found := slices.BinarySearch(d.Validation, d.Labels[row]); found {
			val = append(val, row)
		} else {
			train = append(train, row)
		}
	}
	return []dataset.RowList{
		{Part: dataset.TrainVal, Rows: d.Train}, {Part: dataset.Train, Rows: train}, {Part: dataset.Val, Rows: val},
		{Part: dataset.TestSeen, Rows: d.TestSeen}, {Part: dataset.TestUnseen, Rows: d.TestUnseen},
	}
}

// ToXLSA17 lays a dataset out as the benchmark does: a column for each sample, counting from 1.
func ToXLSA17(d *dataset.Dataset) []Output {
	fromOne := func(name string, values []int) mat.Variable {
		column := matrix.New[float64](1, len(values))
		for i, v := range values {
			column.Data[i] = float64(v + 1)
		}
		return mat.Columns(name, column)
	}
	optional := func(variables []mat.Variable, name string, texts []string) []mat.Variable {
		if texts == nil {
			return variables
		}
		return append(variables, mat.Strings(name, texts))
	}
	samples := []mat.Variable{mat.Columns("features", d.Features), fromOne("labels", d.Labels)}
	samples = optional(optional(samples, "image_files", d.IDs), "feature_names", d.FeatureNames)
	splits := optional([]mat.Variable{
		mat.Columns("att", d.Classes.Unit()), mat.Columns("original_att", matrix.Convert[float64](d.Classes.Descriptions)),
		mat.Strings("allclasses_names", d.Classes.Names),
	}, "attribute_names", d.Classes.Attributes)
	for _, list := range namedLists(d) {
		splits = append(splits, fromOne(string(list.Part)+"_loc", list.Rows))
	}
	return []Output{
		{"res101.mat", func(w io.Writer) error { return mat.Write(w, samples...) }},
		{"att_splits.mat", func(w io.Writer) error { return mat.Write(w, splits...) }},
	}
}

// ToNPZ lays a dataset out as one NumPy archive: a row for each sample, counting from 0.
func ToNPZ(d *dataset.Dataset) []Output {
	entries := []npy.Entry{
		npy.Matrix("features", d.Features), npy.Integers("labels", d.Labels),
		npy.Matrix("attributes", d.Classes.Descriptions), npy.Strings("class_names", d.Classes.Names),
	}
	for i, texts := range [][]string{d.IDs, d.FeatureNames, d.Classes.Attributes} {
		if texts != nil {
			entries = append(entries, npy.Strings([]string{"ids", "feature_names", "attribute_names"}[i], texts))
		}
	}
	for _, list := range namedLists(d) {
		entries = append(entries, npy.Integers(string(list.Part)+"_loc", list.Rows))
	}
	return []Output{{"dataset.npz", func(w io.Writer) error { return npy.WriteArchive(w, entries...) }}}
}

// ToCSV lays a dataset out as two tables. Rows that are in no part of the split are left out.
func ToCSV(d *dataset.Dataset) []Output {
	marks := make([]dataset.Part, len(d.Labels))
	for _, list := range namedLists(d) {
		for _, row := range list.Rows {
			marks[row] = list.Part
		}
	}
	sample := func(row int) []string {
		id := strconv.Itoa(row + 1)
		if marks[row] == "" {
			return nil
		} else if d.IDs != nil {
			id = d.IDs[row]
		}
		return []string{id, d.Classes.Names[d.Labels[row]], string(marks[row])}
	}
	class := func(row int) []string { return []string{d.Classes.Names[row]} }
	return []Output{
		{"features.csv", csvWriter(append([]string{"id", "label", "split"}, headings(d.FeatureNames, "f", d.Features.Cols)...), sample, d.Features)},
		{"attributes.csv", csvWriter(append([]string{"class"}, headings(d.Classes.Attributes, "a", d.Classes.Descriptions.Cols)...), class, d.Classes.Descriptions)},
	}
}

func headings(names []string, prefix string, count int) []string {
	for j := len(names); j < count; j++ {
		names = append(names, fmt.Sprint(prefix, j))
	}
	return names
}

// csvWriter writes each row's text and then its numbers. A row without text is skipped.
func csvWriter(header []string, text func(row int) []string, numbers matrix.F32) func(io.Writer) error {
	return func(w io.Writer) error {
		out := csv.NewWriter(bufio.NewWriterSize(w, 1<<20))
		if err := out.Write(inert.Cells(header)); err != nil {
			return err
		}
		for row := range numbers.Rows {
			cells := inert.Cells(text(row))
			if len(cells) == 0 {
				continue
			}
			for _, v := range numbers.Row(row) {
				cells = append(cells, strconv.FormatFloat(float64(v), 'g', -1, 32))
			}
			if err := out.Write(cells); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}
}
