package main

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/intake"
)

var layouts = map[string]func(*dataset.Dataset) []intake.Output{"xlsa17": intake.ToXLSA17, "npz": intake.ToNPZ, "csv": intake.ToCSV}

// exportFlags say where and how to write a dataset.
type exportFlags struct {
	out   *string
	to    choice
	force bool
}

func addExportFlags(cmd *cobra.Command) *exportFlags {
	f := &exportFlags{to: choice{allowed: slices.Sorted(maps.Keys(layouts))}}
	cmd.Flags().Var(&f.to, "to", "the layout: "+strings.Join(f.to.allowed, ", "))
	complete(cmd, "to", f.to.allowed...)
	f.out = outputFlag(cmd, "write to `OUT`")
	require(cmd, "output")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace files of the same names in the folder OUT")
	return f
}

// layout is the one asked for, or else what the name of OUT suggests.
func (f *exportFlags) layout() string {
	if strings.EqualFold(filepath.Ext(*f.out), ".npz") {
		return cmp.Or(f.to.value, "npz")
	}
	return cmp.Or(f.to.value, "xlsa17")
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
	export, data := addExportFlags(cmd), addDataFlags(cmd)
	require(cmd, "to")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := a.load(cmd.Context(), data, args)
		if err != nil {
			return err
		}
		return a.writeDataset(cmd.Context(), d, export, args)
	}
	return cmd
}

// writeDataset puts the files in a folder, unless there is one and the path names it.
func (a *app) writeDataset(ctx context.Context, d *dataset.Dataset, f *exportFlags, inputs []string) error {
	files, out := layouts[f.layout()](d), *f.out
	inFolder := len(files) > 1 || filepath.Ext(out) == ""
	if inFolder {
		if err := os.MkdirAll(out, 0o777); err != nil {
			return cannotWrite(out, err)
		}
	}
	var outputs []output
	for _, file := range files {
		path := out
		if inFolder {
			path = filepath.Join(out, file.Name)
		}
		if err := checkOutput(path, inputs); err != nil {
			return err
		}
		// The user did not type this name, so the file may be one that they want.
		if _, err := os.Stat(path); err == nil && inFolder && !f.force {
			return fault.New("this file is already there").In(path).Fix("Write to another folder, or add --force to replace it.")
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
