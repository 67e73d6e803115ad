package main

import (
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
