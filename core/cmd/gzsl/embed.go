package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/model"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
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

func (a *app) embedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "embed", Short: "Train, apply and study a joint image-text embedding", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.resumable(a.embedTrainCommand()), a.embedApplyCommand(), a.resumable(a.embedStudyCommand()))
	return cmd
}

func (a *app) embedTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train PAIRS... -o FILE",
		Short: "Learn an embedding from images with captions",
		Long: `Learn an embedding from images with captions, and report its recall on held-out images.

PAIRS are files or a folder, with "features" for the images and either a table with the columns
"image" and "caption", or the arrays "text_features" and "text_image". train_loc, val_loc and test_loc
are optional. If they are a zero-shot dataset, only its training rows are trained on. animals is built in.`,
		Example: `  gzsl embed train animals --set size=16 -o animals.embedding.gzsl
  gzsl embed train images.npz captions.tsv --exclude horse,sheep -o flickr.gzsl`,
		Args: needs("PAIRS"),
	}
	cmd.Flags().SortFlags = false
	path := cmd.Flags().StringP("output", "o", "", "write the embedding to `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	recipe, data := &recipeFlags{}, &dataFlags{}
	cmd.Flags().StringArrayVar(&recipe.set, "set", nil, "fix a setting, as `KEY=VALUE` (gzsl methods embedding lists them)")
	cmd.Flags().Uint64Var(&recipe.seed, "seed", 1, "seed `N`")
	captions := cmd.Flags().String("captions", "", "take the captions from `FILE`")
	exclude := cmd.Flags().StringSlice("exclude", nil, "leave out images whose captions name one of the `CLASSES`")
	unseenOf := cmd.Flags().StringArray("exclude-unseen", nil, "likewise, for the unseen classes of `DATA`")
	format := formatFlag(cmd, "table", "json")
	data.addAssume(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if *captions != "" {
			args = append([]string{*captions}, args...)
		}
		settings, err := recipe.settings([]string{embed.Name}, a.methods)
		if err = cmp.Or(err, checkOutput(*path, args)); err != nil {
			return err
		}
		if *unseenOf != nil {
			_, s, err := (&dataFlags{}).survey(ctx, *unseenOf)
			if err != nil {
				return err
			}
			*exclude = append(*exclude, s.UnseenNames()...)
		}
		pairs, err := a.loadPairs(ctx, data, args)
		if err != nil {
			return err
		}
		e, err := experiment.TrainEmbedding(ctx, pairs, settings[embed.Name], *exclude, recipe.seed)
		if err == nil {
			err = writeFiles(ctx, bytesTo(*path, e.Encode()))
		}
		if err != nil {
			return err
		}
		a.say("Saved " + *path + ".")
		return show(a, format, e.EmbeddingCard, report.EmbeddingCard)
	}
	return cmd
}

func (a *app) loadPairs(ctx context.Context, data *dataFlags, args []string) (dataset.Pairs, error) {
	if isExample(args) && args[0] == example.Animals {
		return example.DefaultWorld().Pairs()
	}
	options, err := data.options()
	if err != nil {
		return dataset.Pairs{}, err
	}
	files, err := openFiles(ctx, args...)
	if err != nil {
		return dataset.Pairs{}, err
	}
	pairs, s, err := files.Pairs(ctx, options)
	a.guesses(s.Guesses)
	a.notes(s.Notes)
	return pairs, err
}

func (a *app) embedApplyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "apply FILE DATA -o OUT",
		Short:   "Write a dataset with its features embedded",
		Long:    "Write a dataset with its features embedded: as npz if OUT is named so, and otherwise as a folder in the benchmarks' layout.\n\n" + dataHelp,
		Example: "  gzsl embed apply animals.embedding.gzsl animals -o embedded.npz",
		Args:    needs("FILE", "DATA"),
	}
	out, to, data := addLayoutFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		e, err := openEmbedding(ctx, args[0])
		if err != nil {
			return err
		}
		d, err := a.load(ctx, data, args[1:])
		if err != nil {
			return err
		}
		embedded, err := experiment.Embedded(ctx, e, d)
		if err != nil {
			return err
		}
		if _, learnt := e.Overlap(d); learnt > 0 {
			a.notes([]string{fmt.Sprintf("The embedding has seen %d of the training rows, so validation on the output will be too easy. compare and train, with --embedding, retrain it for that.", learnt)})
		}
		layout := cmp.Or(to.value, map[bool]string{true: "npz", false: "xlsa17"}[strings.EqualFold(filepath.Ext(*out), ".npz")])
		return a.writeDataset(ctx, layouts[layout](embedded), *out, args)
	}
	return cmd
}

func (a *app) embedStudyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study DATA --captions FILE",
		Short: "Measure what an embedding does for each learner, by size",
		Long: `Run JE-ZSL's experiment: each learner with and without the embedding, at each size, with the
difference and its spread over seeds. For an outside corpus, give --embedding once for each size.

` + dataHelp,
		Example: "  gzsl embed study animals --captions animals --sizes 16,64 --runs 2",
		Args:    needs("DATA"),
	}
	c := a.addComparisonFlags(cmd, []string{"cdl", "fclswgan", "tfvaegan"}, 3)
	sizes := cmd.Flags().IntSlice("sizes", []int{256, 512, 1024, 2048}, "`LIST` of the embedding's sizes")
	cmd.MarkFlagsOneRequired("captions", "embedding")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.compare(cmd.Context(), c, args, func(embeddings []string) []study.Front {
			if !slices.Equal(embeddings, []string{result.FromCaptions}) {
				return append([]study.Front{{}}, study.Fronts(embeddings)...)
			}
			return append([]study.Front{{}}, study.Sizes(*sizes)...)
		})
	}
	return cmd
}
