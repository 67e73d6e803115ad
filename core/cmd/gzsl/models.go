package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/catalog"
	"gzsl/core/experiment"
	"gzsl/core/model"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
	"gzsl/core/version"
)

func (a *app) trainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train [DATA] -o MODEL",
		Short: "Train one method, test it and save the model",
		Long:  "Train one method, test it and save the model. With no DATA it uses the example animals.\n\n" + dataHelp,
		Example: `  gzsl train features.csv attributes.csv -o model.gzsl
  gzsl train fashion --method eszsl --set gamma=1 -o fashion.gzsl`,
	}
	path := cmd.Flags().StringP("output", "o", "", "write the model to `MODEL`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	name := cmd.Flags().String("method", catalog.Default, "the method's `NAME` (gzsl methods lists them)")
	complete(cmd, "method", a.methods.Names()...)
	recipe, front, output, data := addRecipeFlags(cmd, "fix a setting, as `KEY=VALUE`"), addFrontFlags(cmd), addReportFlags(cmd), addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		recipes, err := recipe.recipes([]string{strings.ToLower(*name)}, front.kind(), a.methods)
		if err != nil {
			return err
		}
		options, err := output.check(args)
		if *path == "" || len(front.embeddings) > 1 {
			return usage("a model needs one file, and takes at most one embedding", "Check -o and --embedding.")
		}
		if err = cmp.Or(err, checkOutput(*path, slices.Concat(args, front.embeddings, []string{front.captions}))); err != nil {
			return err
		}
		lab, d, embeddings, err := a.lab(ctx, front, data, args)
		if err != nil {
			return err
		}
		recipes[0].Embedding = embeddings[0]
		m, outcome, err := lab.Run(ctx, recipes[0])
		if err != nil {
			return err
		}
		file := m.Encode()
		if err := writeFiles(ctx, bytesTo(*path, file)); err != nil {
			return err
		}
		a.say(fmt.Sprintf("Saved %s (%s).", *path, report.Bytes(int64(len(file)))))
		set := result.Set{Version: version.String(), Dataset: d.Summary, Results: []result.Result{outcome}}
		if outcome.Figures != nil {
			return a.writeStudy(ctx, study.Merge(set), output, options)
		} else if output.format.value == "json" {
			return a.print(report.JSON(set))
		}
		return a.print([]byte(report.Card(m.Card()).Text()), nil)
	}
	return cmd
}

func (a *app) evaluateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "evaluate MODEL [DATA]",
		Short:   "Test a saved model on a dataset's test rows",
		Long:    "Test a saved model on a dataset's test rows. Classes are matched by name, and new ones are added.\n\n" + dataHelp,
		Example: "  gzsl evaluate model.gzsl features.csv attributes.csv --measures all",
		Args:    needs("MODEL"),
	}
	output, data := addReportFlags(cmd), addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		options, err := output.check(args)
		if err != nil {
			return err
		}
		m, err := a.openModel(ctx, args[0])
		if err != nil {
			return err
		}
		d, err := a.load(ctx, data, args[1:])
		if err != nil {
			return err
		}
		set, err := experiment.Evaluate(ctx, m, d)
		if err != nil {
			return err
		}
		return a.writeStudy(ctx, study.Merge(set), output, options)
	}
	return cmd
}

func (a *app) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL FEATURES",
		Short: "Name the class of each row in a file",
		Long: `Name the class of each row in a file of features, in any format that training reads.
Columns are matched by name where both sides have names. Rows are streamed.

--classes adds classes from their descriptions alone: a table like attributes.csv.`,
		Example: `  gzsl predict model.gzsl new.csv --top 3
  gzsl predict model.gzsl new.npy --classes more-classes.csv -o predictions.csv`,
		Args: needs("MODEL", "FEATURES"),
	}
	cmd.Flags().SortFlags = false
	top := cmd.Flags().Int("top", 1, "give the `K` likeliest classes")
	classes := cmd.Flags().StringArray("classes", nil, "add the classes described in `FILE`")
	path := cmd.Flags().StringP("output", "o", "", "write to `FILE`, as CSV or JSON if it is named so")
	format, data := formatFlag(cmd, report.PredictionFormats()...), &dataFlags{}
	data.addAssume(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if *top < 1 {
			return usage("--top is less than 1", "Give the number of classes to show for each row.")
		}
		if extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(*path)), "."); !cmd.Flags().Changed("format") && slices.Contains(format.allowed, extension) {
			format.value = extension
		}
		options, err := data.options()
		if err = cmp.Or(err, checkOutput(*path, slices.Concat(args, *classes))); err != nil {
			return err
		}
		m, err := a.modelWithClasses(ctx, args[0], *classes)
		if err != nil {
			return err
		}
		files, err := openFiles(ctx, args[1:]...)
		if err != nil {
			return err
		}
		write := func(w io.Writer) error {
			out := report.NewPredictionWriter(w, format.value, m.Classes.Names)
			notes, err := m.PredictFiles(ctx, files, options, *top, out.Write)
			if a.notes(notes); err != nil {
				return err
			}
			return out.Close()
		}
		if *path == "" {
			return write(a)
		}
		return writeFiles(ctx, output{*path, write})
	}
	return cmd
}

func (a *app) modelWithClasses(ctx context.Context, path string, classFiles []string) (*model.Model, error) {
	m, err := a.openModel(ctx, path)
	if err != nil || classFiles == nil {
		return m, err
	}
	files, err := openFiles(ctx, classFiles...)
	if err != nil {
		return nil, err
	}
	added, err := files.Classes(ctx, m.Classes)
	if err != nil {
		return nil, err
	}
	return m.WithClasses(added)
}
