package backend

import (
	"context"
	"fmt"
	"reflect"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/explore"
	"gzsl/core/intake"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/survey"
	"gzsl/core/version"
	"gzsl/ui/message"
)

// loaded is the dataset in use.
type loaded struct {
	source message.Source
	files  *intake.Files
	data   *dataset.Dataset
	survey survey.Survey
	lab    *experiment.Lab

	captions string // their fingerprint, once the lab has them
	explored string // the explorer's model
	explorer *explore.Explorer
}

// load reads the request's source unless it is the one in use.
func (c call) load(ctx context.Context) (err error) {
	l := &c.loaded
	if l.data == nil || !reflect.DeepEqual(l.source, c.Source) {
		files := l.files
		if l.source.Files != c.Source.Files {
			files = nil
		}
		*l = loaded{source: c.Source, files: files} // the old rows go before the new are read
		if err = c.read(ctx); err == nil {
			l.lab = experiment.New(l.data, c.methods)
		}
	}
	return err
}

// inspect loads the source, and replies with its survey.
func (c call) inspect(ctx context.Context) error {
	err := c.load(ctx)
	if ctx.Err() == nil {
		c.reply(message.Reply{Survey: &c.loaded.survey}, nil)
	}
	return err
}

func (c call) read(ctx context.Context) (err error) {
	l := &c.loaded
	if c.Source.Example != "" {
		l.data, l.survey, err = example.Load(ctx, c.Source.Example, c.Assets, c.Source.Options)
		return err
	}
	if l.files == nil {
		files, err := c.open(ctx)
		if err != nil {
			return err
		}
		l.files = files
	}
	l.data, l.survey, err = l.files.Dataset(ctx, c.Source.Options)
	return err
}

func (c call) open(ctx context.Context) (*intake.Files, error) {
	files, err := intake.Open(ctx, c.files)
	files.MemoryLimit = c.MemoryLimit
	return files, err
}

// run replies with an entry for each recipe, as it is finished or found.
func (c call) run(ctx context.Context) error {
	for _, r := range c.Recipes {
		if err := experiment.Check(r, c.methods); err != nil {
			return err
		}
	}
	if err := c.inspect(ctx); err != nil {
		return err
	}
	for i, r := range c.Recipes {
		r, err := c.withEmbedding(ctx, r)
		if err != nil {
			return err
		}
		id := c.runID(r)
		e, cached := c.shelf.entry(ctx, id)
		if cached = cached && e.Result != nil; !cached {
			m, outcome, err := c.loaded.lab.Run(progress.Part(ctx, i, len(c.Recipes)), r)
			if err != nil {
				return err
			}
			file := m.Encode()
			e = newEntry(id, m, file)
			e.Result = &outcome
			e = c.shelf.keep(ctx, e, file)
		}
		c.reply(message.Reply{Entries: []message.Entry{e}, Cached: cached}, nil)
	}
	return nil
}

// runID covers all that goes into a model's file.
func (c call) runID(r result.Recipe) string {
	d, captions := c.loaded.data, ""
	if r.Embedding != "" {
		captions = c.loaded.captions
	}
	return hashOf(fmt.Appendf(nil, "%s%s %q %q %q %s", d.Summary.Whole, captions, d.FeatureNames, d.Classes.Attributes, experiment.Relevant(r, c.methods).Key(), version.String()))
}
