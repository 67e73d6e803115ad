package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/embed"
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
		} else if err == nil && len(args) == 1 && model.IsEmbedding(file) {
			e, err := model.OpenEmbedding(cmd.Context(), file)
			if err != nil {
				return err
			}
			return show(a, format, e.EmbeddingCard, report.EmbeddingCard)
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
			args = []string{"all", embed.Name}
		}
		var list struct {
			Methods []setting.Method `json:"methods"`
		}
		for _, name := range a.expand(args) {
			m, err := a.methods.Settings(name)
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
