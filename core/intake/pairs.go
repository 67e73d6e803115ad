package intake

import (
	"cmp"
	"context"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/progress"
	"gzsl/core/survey"
)

// Pairs reads images with captions. If the files are a zero-shot dataset, only its training rows are trained on.
func (f *Files) Pairs(ctx context.Context, options survey.Options) (dataset.Pairs, survey.Survey, error) {
	r := f.newReading(progress.Stage(ctx, "Reading the pairs"), options)
	r.predicting = true
	p, err := r.readPairs()
	if err == nil {
		err = r.checkAssumptions()
	}
	return p, r.survey, err
}

func (r *reading) readPairs() (p dataset.Pairs, err error) {
	if err := r.assignRoles(); err != nil {
		return p, err
	}
	p.Name = r.Name
	var rowIDs []string
	if len(r.withKind(labels)) > 0 && len(r.withKind(descriptions, wordVectors)) > 0 {
		r.predicting = false
		d, err := r.assembleRoles()
		if err != nil {
			return p, err
		}
		p.Images, p.Labels, p.Train, p.Test, rowIDs = d.Features, d.Labels, d.Train, d.Test(), d.IDs
		r.note("These files are a zero-shot dataset, so only the captions of its %d training rows are trained on.", len(d.Train))
	} else if rowIDs, err = r.readImages(&p); err != nil {
		return p, err
	}
	p.Captions, err = r.readCaptions(rowIDs, p.Images.Rows)
	return p, err
}

func (r *reading) readImages(p *dataset.Pairs) (rowIDs []string, err error) {
	it, err := r.pick(features, "")
	if it == nil {
		return nil, cmp.Or(err, r.missing(features, "there are no image features", `Add an array "features", or a table with a row of numbers for each image.`))
	}
	for _, list := range r.withKind(ids) { // a list of names tells which way round the features are
		if list.sheet == it.sheet && (it.sheet != nil || list.isText() && !wordsOf(list.title()).has("caption")) {
			if rowIDs, err = list.entries(r.ctx); err != nil {
				return nil, err
			}
		}
	}
	if p.Images, err = r.readOriented(it, len(rowIDs)); err != nil {
		return nil, err
	}
	if len(rowIDs) != p.Images.Rows {
		rowIDs = nil
	}
	lists, err := r.rowLists(&samples{batches: []*batch{{features: it, rows: p.Images.Rows}}, rows: p.Images.Rows, ids: rowIDs})
	if err != nil {
		return nil, err
	}
	part := make([]dataset.Part, p.Images.Rows)
	for _, list := range lists { // test lists come last, and so win
		for _, row := range list.Rows {
			part[row] = list.Part
		}
	}
	marksTraining := slices.Contains(part, dataset.Train) || slices.Contains(part, dataset.TrainVal)
	for row, mark := range part {
		switch {
		case mark.IsTest():
			p.Test = append(p.Test, row)
		case mark == dataset.Val:
			p.Validation = append(p.Validation, row)
		case mark != "" || !marksTraining:
			p.Train = append(p.Train, row)
		}
	}
	return rowIDs, nil
}
