package backend

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
	"gzsl/ui/message"
)

const shownPredictions = 20

func (c call) modelID() string { return cmp.Or(c.Models...) }

func (c call) list(ctx context.Context) error {
	entries, err := c.shelf.entries(ctx)
	c.reply(message.Reply{Entries: entries}, nil)
	return err
}

func (c call) download(ctx context.Context) error {
	file, err := c.shelf.file(ctx, c.modelID())
	if err == nil {
		c.reply(message.Reply{}, file)
	}
	return err
}

func (c call) remove(ctx context.Context) error { return c.shelf.remove(ctx, c.modelID()) }

// shelve stores a file that no run here made.
func (c call) shelve(ctx context.Context, e message.Entry, file []byte) {
	c.reply(message.Reply{Entries: []message.Entry{c.shelf.keep(ctx, e, file)}}, nil)
}

func (c call) importModels(ctx context.Context) error {
	for _, f := range c.files {
		if c.MemoryLimit > 0 && 4*f.Size > c.MemoryLimit {
			return fault.New("it is too large for a browser tab").Of(fault.TooLarge).In(f.Name).Fix("Use it with the gzsl command line.")
		}
		file, err := f.Head(int(f.Size))
		if err != nil {
			return err
		}
		e, err := c.shelf.entryOf(ctx, hashOf(file), f.Name, file)
		if err != nil {
			return err
		}
		c.shelve(ctx, e, file)
	}
	return nil
}

func (c call) addClass(ctx context.Context) error {
	m, err := c.shelf.open(ctx, c.modelID())
	if err != nil {
		return err
	}
	var added dataset.Classes
	if c.Class != nil {
		added = dataset.Classes{Names: []string{c.Class.Name}, Descriptions: matrix.Of(1, len(c.Class.Description), c.Class.Description)}
	} else if files, err := c.open(ctx); err != nil {
		return err
	} else if added, err = files.Classes(ctx, m.Classes); err != nil {
		return err
	}
	wider, err := m.WithClasses(added)
	if err != nil {
		return err
	}
	earlier, _ := c.shelf.entry(ctx, c.modelID())
	file := wider.Encode()
	e := newEntry(hashOf(file), wider, file)
	e.Added = slices.Concat(earlier.Added, wider.Classes.Names[len(m.Classes.Names):])
	c.shelve(ctx, e, file)
	return nil
}

func (c call) predict(ctx context.Context) error {
	m, err := c.shelf.open(ctx, c.modelID())
	if err != nil {
		return err
	}
	files, err := c.open(ctx)
	if err != nil {
		return err
	}
	var table bytes.Buffer
	out, p := report.NewPredictionWriter(&table, "csv", nil), &message.Predictions{}
	p.Notes, err = m.PredictFiles(ctx, files, c.Source.Options, c.Top, func(batch []result.Prediction) error {
		p.Rows, p.First = p.Rows+len(batch), append(p.First, batch[:min(len(batch), shownPredictions-len(p.First))]...)
		for _, row := range batch {
			if !row.Seen {
				p.Unseen++
			}
		}
		return out.Write(batch)
	})
	if err = cmp.Or(err, out.Close()); err == nil {
		c.reply(message.Reply{Predictions: p}, table.Bytes())
	}
	return err
}

// study gathers the results of the request's models.
func (c call) study(ctx context.Context) (study.Study, error) {
	var sets []result.Set
	for _, id := range c.Models {
		if e, found := c.shelf.entry(ctx, id); found && e.Tested() {
			sets = append(sets, result.Set{Version: e.Card.Version, Dataset: e.Card.Dataset, Results: []result.Result{*e.Result}})
		}
	}
	if sets == nil {
		return study.Study{}, fault.New("these runs are no longer stored").Fix("Run them again.")
	}
	return study.Merge(sets...), nil
}

func (c call) differences(ctx context.Context) error {
	s, err := c.study(ctx)
	if err == nil {
		c.reply(message.Reply{Differences: study.Differences(study.Rows(s.Sets[0].Results))}, nil)
	}
	return err
}

func (c call) export(ctx context.Context) error {
	s, err := c.study(ctx)
	if err != nil {
		return err
	}
	file, err := report.Write(s, c.Format, report.Options{Measures: study.Measures(), PerClass: c.Format != "csv"})
	if err == nil {
		c.reply(message.Reply{}, file)
	}
	return err
}
