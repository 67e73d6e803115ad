package intake

import (
	"context"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/progress"
	"gzsl/core/survey"
)

// HasCaptions reports whether anything in the files is named as captions are.
func (f *Files) HasCaptions(ctx context.Context) bool {
	r := f.newReading(ctx, survey.Options{})
	return r.assignRoles() == nil && len(r.captionItems()) > 0
}

// captionItems lists plain captions first, and then text vectors.
func (r *reading) captionItems() (items []*item) {
	for _, text := range []bool{true, false} {
		for _, it := range r.items {
			w := wordsOf(it.title())
			if w.has("caption") && !w.has("image", "ids", "rows") && it.isText() == text && (text || it.isMatrix()) {
				items = append(items, it)
			}
		}
	}
	return items
}

// Captions reads the captions in the files, and finds each one's row in a dataset.
func (f *Files) Captions(ctx context.Context, d *dataset.Dataset, options survey.Options) (dataset.Captions, []survey.Guess, error) {
	r := f.newReading(progress.Stage(ctx, "Reading the captions"), options)
	r.predicting = true
	if err := r.assignRoles(); err != nil {
		return dataset.Captions{}, nil, err
	}
	c, err := r.readCaptions(d.IDs, d.Features.Rows)
	return c, r.survey.Guesses, err
}

func (r *reading) readCaptions(rowIDs []string, rows int) (c dataset.Captions, err error) {
	candidates := r.captionItems()
	if len(candidates) == 0 {
		return c, r.missing(ignored, "there are no captions", `Add a table with the columns "image" and "caption", or the arrays "text_features" and "text_image".`)
	}
	it := candidates[0]
	if len(candidates) > 1 {
		key, err := r.decide("captions", it.key(), keysOf(candidates), "The captions are")
		if err != nil {
			return c, err
		}
		it = candidates[slices.Index(keysOf(candidates), key)]
	}
	if c.Rows, err = r.captionRows(it, rowIDs, rows); err != nil {
		return c, err
	}
	count := 0
	if it.isText() {
		c.Texts, err = it.entries(r.ctx)
		count = len(c.Texts)
	} else if c.Vectors, err = r.readOriented(it, len(c.Rows)); err == nil {
		count = c.Vectors.Rows
	}
	if err == nil && c.Rows == nil && count%rows == 0 {
		r.note("Nothing says which image a caption is of, so each was given %d in a row.", count/rows)
		for i := range count {
			c.Rows = append(c.Rows, i/(count/rows))
		}
	}
	if err == nil {
		err = c.Check(rows)
	}
	return c, fault.InFile(it.file, err)
}

// readOriented reads a matrix with a row for each sample. Without their number, MATLAB's are in columns.
func (r *reading) readOriented(it *item, samples int) (matrix.F32, error) {
	rows, cols, err := it.grid(r.ctx)
	if err != nil {
		return matrix.F32{}, err
	}
	if samples == 0 {
		samples = map[bool]int{false: rows, true: cols}[it.fromMATLAB(r.Files)]
	}
	transposed, err := r.orientSamples(it, rows, cols, samples)
	if transposed {
		rows, cols = cols, rows
	}
	if err == nil {
		err = r.checkSize(it, rows, cols, 0)
	}
	if err != nil {
		return matrix.F32{}, err
	}
	m := matrix.New[float32](rows, cols)
	return m, r.readBatch(&batch{features: it, transposed: transposed}, 0, 1, m, nil)
}

// captionRows finds each caption's image: by name if a list beside the captions has the rows' ids, or else by number.
func (r *reading) captionRows(captions *item, rowIDs []string, rows int) ([]int, error) {
	var numbered *item
	byID := rowsByID(rowIDs)
	for _, it := range r.items {
		w := wordsOf(it.title())
		beside := it.isColumn() && it.sheet == captions.sheet || !it.isColumn() && w.has("caption")
		if !beside || it == captions || it.isMatrix() || !w.has("image", "ids", "rows") || w.strange > 0 {
			continue
		}
		entries, err := it.entries(r.ctx)
		if err != nil {
			return nil, err
		}
		found := byID.findAll(entries)
		if unknown := slices.Index(found, -1); unknown < 0 && len(found) > 0 {
			return found, nil
		} else if unknown >= 0 && it.isText() && slices.Max(found) >= 0 {
			cause := "there is no image " + fault.Quote(entries[unknown]) + " among the features, or more than one"
			return nil, it.blameRow(unknown, fault.New(cause).Fix("Remove its captions, or check that the files belong together."))
		}
		if !it.isText() && (numbered == nil || w.has("image")) {
			numbered = it
		}
	}
	if numbered == nil {
		return nil, nil
	}
	return r.numberedRows(numbered, rows)
}

func (r *reading) numberedRows(it *item, rows int) ([]int, error) {
	entries, err := it.entries(r.ctx)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	found, err := it.wholeNumbers(entries)
	if err != nil {
		return nil, err
	}
	lowest, highest := slices.Min(found), slices.Max(found)
	base, err := r.decideBase("captions.base", guessBase(lowest, highest, rows, it.fromMATLAB(r.Files) || it.isColumn()), "The captions' image numbers", lowest, highest, fault.Count(rows, "row"))
	for i := range found {
		found[i] -= base
	}
	return found, err
}
