package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/intake"
)

var layouts = map[string]func(*dataset.Dataset) []intake.Output{"xlsa17": intake.ToXLSA17, "npz": intake.ToNPZ, "csv": intake.ToCSV}

func addLayoutFlags(cmd *cobra.Command) (out *string, to *choice, data *dataFlags) {
	to = &choice{allowed: []string{"xlsa17", "npz", "csv"}}
	cmd.Flags().Var(to, "to", "the layout: xlsa17, npz or csv")
	complete(cmd, "to", to.allowed...)
	out = cmd.Flags().StringP("output", "o", "", "write to `OUT`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return out, to, addDataFlags(cmd)
}

func (a *app) convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert DATA --to xlsa17|npz|csv -o OUT",
		Short: "Write a dataset and its split in another layout",
		Long: `Write a dataset and its split in another layout. OUT is a file for npz, and otherwise a folder:
res101.mat and att_splits.mat for xlsa17, which most research code reads, or features.csv and attributes.csv.

` + dataHelp,
		Example: "  gzsl convert features.csv attributes.csv --unseen zebra,otter --to xlsa17 -o my-data",
		Args:    needs("DATA"),
	}
	out, to, data := addLayoutFlags(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := a.load(cmd.Context(), data, args)
		if err != nil {
			return err
		}
		return a.writeDataset(cmd.Context(), layouts[to.value](d), *out, args)
	}
	return cmd
}

// writeDataset puts the files in a folder, unless there is one and the path names it.
func (a *app) writeDataset(ctx context.Context, files []intake.Output, out string, inputs []string) error {
	var outputs []output
	for _, file := range files {
		path := filepath.Join(out, file.Name)
		if len(files) == 1 && filepath.Ext(out) != "" {
			path = out
		} else if err := os.MkdirAll(out, 0o777); err != nil {
			return cannotWrite(out, err)
		}
		if err := checkOutput(path, inputs); err != nil {
			return err
		}
		outputs = append(outputs, output{path, file.Write})
	}
	if err := writeFiles(ctx, outputs...); err != nil {
		return err
	}
	for _, o := range outputs {
		a.say("Wrote " + o.path + ".")
	}
	return nil
}
