package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/dataset"
	"gzsl/core/intake"
	"gzsl/core/internal/linalg"
	"gzsl/core/model"
	"gzsl/core/report"
	"gzsl/core/setting"
	"gzsl/core/version"
)

func (a *app) inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inspect [DATA|MODEL]",
		Short:   "Describe a dataset, with every guess made in reading it, or a saved model",
		Long:    "Describe a dataset, with every guess made in reading it, or a saved model.\n\n" + dataHelp,
		Example: "  gzsl inspect xlsa17/data/CUB\n  gzsl inspect model.gzsl",
	}
	format, data := formatFlag(cmd, "table", "json"), addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if file, err := oneFile(cmp.Or(args...)); err == nil && len(args) == 1 && model.Is(file) {
			m, err := model.Open(cmd.Context(), file, a.methods)
			if err != nil {
				return err
			}
			return show(a, format, m.Card(), report.Card)
		}
		_, s, err := data.survey(cmd.Context(), args)
		if err != nil {
			if len(s.Items) > 0 && format.value == "table" { // what was found is the way to a cure
				return cmp.Or(show(a, format, s, report.Survey), err)
			}
			return err
		}
		for i := range s.Items {
			s.Items[i].Roles = nil
		}
		return show(a, format, s, report.Survey)
	}
	return cmd
}

// show prints a value as JSON, or laid out.
func show[T any](a *app, format *choice, value T, layOut func(T) report.Document) error {
	switch format.value {
	case "json":
		return a.print(report.JSON(value))
	case "markdown":
		return a.print([]byte(layOut(value).Markdown()), nil)
	}
	return a.print([]byte(layOut(value).Text()), nil)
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
	layouts := map[string]func(*dataset.Dataset) []intake.Output{"xlsa17": intake.ToXLSA17, "npz": intake.ToNPZ, "csv": intake.ToCSV}
	to := &choice{allowed: []string{"xlsa17", "npz", "csv"}}
	cmd.Flags().Var(to, "to", "the layout: xlsa17, npz or csv")
	complete(cmd, "to", to.allowed...)
	out := cmd.Flags().StringP("output", "o", "", "write to `OUT`")
	cobra.CheckErr(cmp.Or(cmd.MarkFlagRequired("to"), cmd.MarkFlagRequired("output")))
	data := addDataFlags(cmd)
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

func (a *app) methodsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "methods [NAME]...", Short: "List the methods, or the settings of some", ValidArgs: a.methods.Names(),
		Example: "  gzsl methods\n  gzsl methods eszsl sae",
	}
	format := formatFlag(cmd, "table", "json", "markdown")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && format.value == "table" {
			return show(a, format, a.methods.Declarations(), report.Methods)
		} else if len(args) == 0 {
			args = []string{"all"}
		}
		var list struct {
			Methods []setting.Method `json:"methods"`
		}
		for _, name := range a.expand(args) {
			m, err := a.methods.Declaration(name)
			if err != nil {
				return err
			}
			list.Methods = append(list.Methods, m)
		}
		if format.value == "json" {
			return a.print(report.JSON(list))
		}
		return show(a, format, list.Methods, report.Settings)
	}
	return cmd
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Show the version, and which kernels are in use", Args: cobra.NoArgs}
	format := formatFlag(cmd, "table", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		about := map[string]string{
			"version": version.String(), "go": runtime.Version(), "platform": runtime.GOOS + "/" + runtime.GOARCH,
			"kernels": linalg.Kernels(), "threads": fmt.Sprint(linalg.Threads()), "model_format": fmt.Sprint(model.FormatVersion),
		}
		if format.value == "json" {
			return a.print(report.JSON(about))
		}
		lines := []string{"gzsl " + about["version"], about["go"] + " " + about["platform"], "kernels: " + about["kernels"] + "; threads: " + about["threads"], "model format: " + about["model_format"]}
		return a.print([]byte(strings.Join(lines, "\n")+"\n"), nil)
	}
	return cmd
}
