package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/embed"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/study"
)

func (a *app) embedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "embed", Short: "Train, apply and study a joint image-text embedding"}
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
	path := outputFlag(cmd, "write the embedding to `FILE`")
	require(cmd, "output")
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
			args = append(args, *captions)
		}
		settings, err := recipe.settings([]string{embed.Name}, a.methods)
		if err = cmp.Or(err, checkOutput(*path, slices.Concat(args, *unseenOf))); err != nil {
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
		e, err := experiment.TrainEmbedding(ctx, pairs, setting.Values{}.With(settings[embed.Name]), *exclude, recipe.seed)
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
	export, data := addExportFlags(cmd), addDataFlags(cmd)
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
		return a.writeDataset(ctx, embedded, export, args)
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
	cmd.MarkFlagsMutuallyExclusive("sizes", "embedding")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, size := range *sizes { // now, and not after the runs without an embedding
			if err := embed.Declaration().Check(setting.Values{"size": setting.Number(float64(size))}); err != nil {
				return err
			}
		}
		return a.compare(cmd.Context(), c, args, func(embeddings []string) []study.Front {
			if !slices.Equal(embeddings, []string{result.FromCaptions}) {
				return append([]study.Front{{}}, study.Fronts(embeddings)...)
			}
			return append([]study.Front{{}}, study.Sizes(*sizes)...)
		})
	}
	return cmd
}
