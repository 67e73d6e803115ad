package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/model"
	"gzsl/core/result"
)

// frontFlags put a joint embedding in front of the methods.
type frontFlags struct {
	embeddings []string
	captions   string
}

func addFrontFlags(cmd *cobra.Command) *frontFlags {
	f := &frontFlags{}
	cmd.Flags().StringArrayVar(&f.embeddings, "embedding", nil, "put the trained embedding in `FILE` in front")
	cmd.Flags().StringVar(&f.captions, "captions", "", "put an embedding in front, trained on the training rows' captions in `FILE` (or animals)")
	return f
}

// withFiles returns DATA's paths and those of these flags, which no output may replace.
func (f *frontFlags) withFiles(args []string) []string {
	return slices.Concat(args, f.embeddings, []string{f.captions})
}

// kind is what a recipe says before any file is read.
func (f *frontFlags) kind() string {
	if f.embeddings == nil && f.captions != "" {
		return result.FromCaptions
	}
	return ""
}

// lab returns a lab for DATA, and what recipes are to call its embeddings: one empty name if there are none.
func (a *app) lab(ctx context.Context, f *frontFlags, data *dataFlags, args []string) (*experiment.Lab, *dataset.Dataset, []string, error) {
	d, err := a.load(ctx, data, args)
	if err != nil {
		return nil, nil, nil, err
	}
	lab, names, needsCaptions := experiment.New(d, a.methods), []string{f.kind()}, f.captions != ""
	for i, path := range f.embeddings {
		e, err := openEmbedding(ctx, path)
		if err != nil {
			return nil, nil, nil, err
		}
		_, learnt := e.Overlap(d)
		names, needsCaptions = append(names[:i], lab.UseEmbedding(e)), needsCaptions || learnt > 0 && data.files != nil && data.files.HasCaptions(ctx)
	}
	if needsCaptions {
		err = a.useCaptions(ctx, lab, d, f.captions, data)
	}
	return lab, d, names, err
}

// useCaptions reads a file of captions, or with no name those among the data's files.
func (a *app) useCaptions(ctx context.Context, lab *experiment.Lab, d *dataset.Dataset, path string, data *dataFlags) (err error) {
	if path == example.Animals && data.files == nil && d.Name == example.Animals {
		return lab.UseCaptions(example.DefaultWorld().Captions())
	}
	files := data.files
	if path != "" {
		if files, err = openFiles(ctx, path); err != nil {
			return err
		}
	}
	options, _ := data.options() // they were checked with the data
	captions, guesses, err := files.Captions(ctx, d, options)
	if a.guesses(guesses); err != nil {
		return err
	}
	return lab.UseCaptions(captions)
}

func openEmbedding(ctx context.Context, path string) (*model.Embedding, error) {
	file, err := oneFile(path)
	if err != nil {
		return nil, err
	}
	return model.OpenEmbedding(ctx, file)
}
