package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/model"
	"gzsl/core/report"
)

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
	path := outputFlag(cmd, "write to `FILE`, as CSV or JSON if it is named so")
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
