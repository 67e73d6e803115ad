package intake

import (
	"fmt"
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/matrix"
	"gzsl/core/progress"
)

// Orientations, as the user names them.
const (
	inRows    = "rows"
	inColumns = "columns"
)

// batch is one block of features with its labels: all the rows, or those of one part of the split.
type batch struct {
	features, labels *item
	idColumn         *item
	transposed       bool
	first, rows      int
	entries          []string // the labels, as written
	lines            []int    // where each row's label is in its item
	ids              []string
}

// samples are the rows of a dataset, before their features are read.
type samples struct {
	batches    []*batch
	rows, cols int
	ids        []string
}

func (r *reading) findSamples() (*samples, error) {
	s := &samples{}
	for _, part := range append([]dataset.Part{""}, dataset.AllParts()...) {
		block, err := r.pick(features, part)
		if err != nil {
			return nil, err
		}
		if block == nil {
			continue
		}
		if err := r.refuseSiblings(block); err != nil {
			return nil, err
		}
		if err := r.addBatch(s, block); err != nil {
			return nil, err
		}
		if part == "" {
			break
		}
		if part == dataset.TrainVal { // train and val only repeat its rows
			for _, it := range r.withKind(features) {
				if it.role.part == dataset.Train || it.role.part == dataset.Val {
					it.role = roleIgnored
				}
			}
		}
	}
	if len(s.batches) == 0 {
		return nil, r.missing(features, "the features and labels are missing", "Add them: res101.mat for a benchmark, or a table with a row for each sample.")
	}
	if len(s.ids) != s.rows {
		s.ids = nil
	}
	return s, nil
}

// refuseSiblings asks about files such as features_1.csv and features_2.csv, which may be pieces of one table or two versions of it.
func (r *reading) refuseSiblings(block *item) error {
	series := seriesOf(stem(block.file))
	siblings := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool {
		return it.assumed || !it.isMatrix() || it.name != block.name || it.role != block.role && it.role.kind != "" || seriesOf(stem(it.file)) != series
	})
	if block.assumed || series == "" || len(siblings) < 2 {
		return nil
	}
	return r.ask(block.role.String(), keysOf(siblings), "Several files hold features. If they are pieces of one table, join them first. If not, which is meant?")
}

func (r *reading) addBatch(s *samples, block *item) error {
	b := &batch{features: block, first: s.rows}
	rows, cols, err := block.grid(r.ctx)
	if err != nil {
		return err
	}
	if block.sheet != nil { // a table's labels come with its numbers, so its size is checked first
		if err := r.checkSize(block, s.rows+rows, cols, 0); err != nil {
			return err
		}
	}
	if b.labels, err = r.pick(labels, block.role.part); err != nil {
		return err
	} else if b.labels == nil {
		return r.missing(labels, "there are no labels for "+block.key(), `Add a column "label" with each row's class, or an array "labels".`)
	}
	if b.entries, err = r.readLabels(b.labels, rows, cols); err != nil {
		return err
	}
	headed := len(b.entries) == rows+1 && rows+1 != cols && r.kinds[b.labels.file] == format.Text && !b.labels.isColumn() && startsWithHeading(b.entries)
	if headed {
		r.note("%s has one line more than the features, so its first, %s, was taken for a heading.", b.labels.file, fault.Quote(b.entries[0]))
		b.entries = b.entries[1:]
	}
	if b.transposed, err = r.orientSamples(block, rows, cols, len(b.entries)); err != nil {
		return err
	} else if b.transposed {
		rows, cols = cols, rows
	}
	if b.rows = rows; len(s.batches) > 0 && cols != s.cols {
		cause := fmt.Sprintf("%s has %s, but %s has %d", block.key(), fault.Count(cols, "feature"), s.batches[0].features.key(), s.cols)
		return fault.New(cause).Fix("Extract the features of every part with the same model.")
	}
	if err := r.readIDs(b); err != nil {
		return err
	}
	if b.entries, b.lines, err = r.align(b, b.labels, b.entries, "label"); err != nil {
		return err
	}
	for row := 0; headed && row < len(b.lines); row++ {
		b.lines[row]++
	}
	s.batches, s.rows, s.cols, s.ids = append(s.batches, b), s.rows+rows, cols, append(s.ids, b.ids...)
	return nil
}

// startsWithHeading is true of labels that start with the 0 that pandas writes, or with a word that never comes again.
func startsWithHeading(entries []string) bool {
	return entries[0] == "0" || !isWhole(entries[0]) && !slices.Contains(entries[1:], entries[0])
}

// readLabels reads a list of labels, or a one-hot matrix as positions from 0.
func (r *reading) readLabels(it *item, featureRows, featureCols int) ([]string, error) {
	if !it.isMatrix() {
		return it.entries(r.ctx)
	}
	rows, cols, err := it.grid(r.ctx)
	if err != nil {
		return nil, err
	}
	if err := r.checkSize(it, max(rows, cols), 0, min(rows, cols)); err != nil {
		return nil, err
	}
	m, err := it.numbers(r.ctx)
	if rows != featureRows && rows != featureCols {
		m = m.Transpose()
	}
	positions := make([]float32, m.Rows)
	for i := 0; i < m.Rows && err == nil; i++ {
		hot := slices.Index(m.Row(i), 1)
		cold := func(v float32) bool { return v == 0 || v == -1 }
		if hot < 0 || !every(m.Row(i)[:hot], cold) || !every(m.Row(i)[hot+1:], cold) {
			return nil, it.blameRow(i, fault.New("the labels are a matrix, but this row is not a single 1 among zeros").Fix("Give each row exactly one class."))
		}
		positions[i] = float32(hot)
	}
	return asText(positions), err
}

// orientSamples tells by the number of labels whether an array has a column for each sample.
func (r *reading) orientSamples(block *item, rows, cols, labelled int) (bool, error) {
	if block.sheet != nil && (cols != labelled || rows == labelled || block.sheet.HasHeader) {
		return false, nil
	}
	guess := inRows
	if distance := func(n int) int { return max(n-labelled, labelled-n) }; distance(cols) < distance(rows) || rows == cols && block.fromMATLAB(r.Files) {
		guess = inColumns
	}
	way, err := r.decide(block.key()+".samples", guess, []string{inRows, inColumns}, fmt.Sprintf("%s is %s, for %s. Samples are in its", block.key(), block.shapeText(), fault.Count(labelled, "sample")))
	return way == inColumns, err
}

// readIDs reads the rows' names, if there are any. They are a convenience, so a list that does not fit is left out.
func (r *reading) readIDs(b *batch) error {
	for _, it := range r.withKind(ids) {
		if it.isColumn() && it.sheet != b.features.sheet {
			it.rank = min(it.rank, -1) // it names the rows of another table
		}
	}
	it, err := r.pick(ids, b.features.role.part)
	if it == nil {
		return err
	}
	entries, err := it.entries(r.ctx)
	if it.used = err == nil && len(entries) == b.rows; it.used {
		b.ids, b.idColumn = entries, it
	}
	return r.ctx.Err()
}

// align puts a list's entries into the order of the features: by id where both have ids, else as they stand.
func (r *reading) align(b *batch, it *item, entries []string, noun string) (aligned []string, from []int, err error) {
	byID, err := r.joinByID(b, it)
	if err != nil {
		return nil, nil, err
	}
	if byID == nil && len(entries) != b.rows {
		return nil, nil, it.blame(dataset.CountMismatch(b.rows, len(entries), noun))
	}
	aligned, from = make([]string, b.rows), make([]int, b.rows)
	for row := range aligned {
		if from[row] = row; byID != nil {
			from[row] = byID[row]
		}
		aligned[row] = entries[from[row]]
	}
	return aligned, from, nil
}

// joinByID finds each of the batch's ids in the table that it belongs to. It returns nil to go by position.
func (r *reading) joinByID(b *batch, it *item) ([]int, error) {
	if it.sheet == nil || b.idColumn == nil || b.idColumn.sheet == it.sheet {
		return nil, nil
	}
	for _, column := range r.columnsOf(it.sheet) {
		if column.role.kind != ids {
			continue
		}
		theirs, err := column.entries(r.ctx)
		if err != nil || slices.Equal(theirs, b.ids) {
			return nil, err
		}
		rows := rowsByID(theirs).findAll(b.ids)
		if len(distinct(theirs)) < len(theirs) || every(rows, func(row int) bool { return row < 0 }) {
			continue
		}
		guess := "id"
		if column.isRowNumber() || b.idColumn.isRowNumber() {
			guess = "" // a row number that pandas wrote may or may not have followed its row
		}
		way, err := r.decide(it.file+".join", guess, []string{"id", "position"}, fmt.Sprintf("%s lists the ids differently from %s. Its rows are matched by", it.file, b.idColumn.file))
		if way != "id" {
			return nil, err
		}
		column.used = true
		if row := slices.Index(rows, -1); row >= 0 {
			return nil, b.idColumn.blameRow(row, fault.New(fmt.Sprintf("sample %s is not in %s", fault.Quote(b.ids[row]), it.file)).Fix("Add it there, or remove it here."))
		}
		return rows, nil
	}
	return nil, nil
}

func (it *item) isRowNumber() bool {
	return it.isColumn() && !it.isText() && (it.sheet.Columns[it.column].Name == "" || strings.HasPrefix(it.name, "Unnamed: "))
}

// checkSize refuses, before anything is allocated, a shape past the limits or the memory.
func (r *reading) checkSize(it *item, rows, cols, classes int) error {
	if e := dataset.CheckSize(cols, classes, 0); e != nil {
		return it.blame(e)
	}
	r.survey.Memory = dataset.Memory(rows, cols, classes)
	if r.MemoryLimit > 0 && r.survey.Memory > r.MemoryLimit {
		cause := fmt.Sprintf("%d rows of %d features need about %.1f GB of memory, and %.1f GB can be used here", rows, cols, float64(r.survey.Memory)/1e9, float64(r.MemoryLimit)/1e9)
		return it.blame(fault.New(cause).Of(fault.TooLarge).Fix("Use the gzsl command line on a machine with that much memory, or fewer rows or features."))
	}
	return nil
}

func (r *reading) readFeatures(s *samples, parts *dataset.Parts) error {
	first := s.batches[0].features
	if err := r.checkSize(first, s.rows, s.cols, len(parts.Classes.Names)); err != nil {
		return err
	}
	var err error
	if parts.FeatureNames, err = r.readFeatureNames(s); err != nil {
		return err
	}
	parts.FeaturesOrigin = first.origin()
	if len(s.batches) == 1 && first.sheet != nil && !s.batches[0].transposed {
		parts.Features, err = first.numbers(r.ctx)
		return err
	}
	key := ""
	for _, b := range s.batches {
		key += fmt.Sprintln(b.features.key(), b.transposed, b.features.shapeText())
	}
	if key != r.featuresKey {
		r.featuresKey, r.features = "", matrix.F32{}
		whole := matrix.New[float32](s.rows, s.cols)
		for i, b := range s.batches {
			if err := r.readBatch(b, i, len(s.batches), whole.Span(b.first, b.first+b.rows), parts.FeatureNames); err != nil {
				return err
			}
		}
		r.featuresKey, r.features = key, whole
	}
	parts.Features = r.features
	return nil
}

func (r *reading) readBatch(b *batch, i, n int, into matrix.F32, names []string) error {
	it := b.features
	if it.sheet == nil {
		array := it.array
		if b.transposed {
			array = array.Transpose()
		}
		check := func(m matrix.F32) error { return dataset.CheckFinite(m, 0, it.origin()) }
		return fault.InFile(it.file, format.EachBatch(progress.Part(r.ctx, i, n), array, into, check))
	}
	m, err := it.numbers(r.ctx)
	if err != nil {
		return err
	}
	if b.transposed {
		into.CopyTransposed(m)
		return nil
	}
	order, err := matchColumns(it, it.sheet.blockNames(), names, "feature")
	for row := range m.Rows {
		reorder(into.Row(row), m.Row(row), order)
	}
	return err
}

func (r *reading) readFeatureNames(s *samples) ([]string, error) {
	if b := s.batches[0]; b.features.sheet != nil && !b.transposed {
		return b.features.sheet.blockNames(), nil
	}
	return r.optionalNames(featureNames, s.cols)
}

// optionalNames reads a list of names if it has the right length.
func (r *reading) optionalNames(k kind, count int) ([]string, error) {
	it, err := r.pick(k, "")
	if it == nil {
		return nil, err
	}
	names, err := it.entries(r.ctx)
	if it.used = err == nil && len(names) == count; !it.used {
		return nil, r.ctx.Err()
	}
	return cleanAll(names), nil
}
