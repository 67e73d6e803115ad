package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/catalog"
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
	path := outputFlag(cmd, "write the model to `MODEL`")
	require(cmd, "output")
	name := cmd.Flags().String("method", catalog.Default, "the method's `NAME` (gzsl methods lists them)")
	complete(cmd, "method", a.methods.Names()...)
	recipe, front, output, data := addRecipeFlags(cmd, "fix a setting, as `KEY=VALUE`"), addFrontFlags(cmd), addReportFlags(cmd), addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		recipes, err := recipe.recipes([]string{strings.ToLower(*name)}, front.kind(), a.methods)
		if err != nil {
			return err
		}
		if len(front.embeddings) > 1 {
			return usage("a model takes at most one embedding", "Give --embedding once. gzsl compare takes several.")
		}
		if output.html != "" && samePlace(output.html, *path) {
			return usage("-o and --report name the same file", "Give the report another name.")
		}
		options, err := output.check(front.withFiles(args))
		if err = cmp.Or(err, checkOutput(*path, front.withFiles(args))); err != nil {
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
		}
		if output.html != "" {
			a.notes([]string{"No report was written, as the data has no test rows to report on."})
		}
		if output.format.value == "json" {
			return a.print(report.JSON(set))
		}
		return show(a, output.format, m.Card(), report.Card)
	}
	return cmd
}
