package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzsl/core/report"
	"gzsl/core/study"
)

const maxRuns = 1000

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [DATA]",
		Short: "Train and test several methods on one dataset",
		Long:  "Train and test several methods on one dataset. With no DATA it uses the example animals.\n\n" + dataHelp,
		Example: `  gzsl compare fashion --methods prototypes,eszsl,mean --runs 3
  gzsl compare xlsa17/data/CUB --preset cub --methods study --measures all --report cub.html
  gzsl compare features.csv attributes.csv --unseen zebra,otter --set eszsl.gamma=2`,
	}
	c := a.addComparisonFlags(cmd, []string{"prototypes", "devise", "ale", "sje", "eszsl", "sae"}, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.compare(cmd.Context(), c, args, study.Fronts) }
	return cmd
}

// comparisonFlags are all that a comparison takes.
type comparisonFlags struct {
	methods []string
	runs    int
	recipe  *recipeFlags
	front   *frontFlags
	output  *reportFlags
	data    *dataFlags
}

func (a *app) addComparisonFlags(cmd *cobra.Command, methods []string, runs int) *comparisonFlags {
	c := &comparisonFlags{}
	cmd.Flags().StringSliceVar(&c.methods, "methods", methods, "`LIST` of methods; study is the first paper's eleven, and all is every one")
	complete(cmd, "methods", append(a.methods.Names(), "study", "all")...)
	c.recipe = addRecipeFlags(cmd, "fix a setting, as `METHOD.KEY=VALUE`")
	cmd.Flags().IntVar(&c.runs, "runs", runs, "repeat with `K` seeds in a row, for the mean and spread")
	c.front, c.output, c.data = addFrontFlags(cmd), addReportFlags(cmd), addDataFlags(cmd)
	return c
}

// compare runs every method behind each of the fronts that arrange makes of the embeddings given.
func (a *app) compare(ctx context.Context, c *comparisonFlags, args []string, arrange func(embeddings []string) []study.Front) error {
	if c.runs < 1 || c.runs > maxRuns {
		return usage("--runs is out of range", fmt.Sprintf("Give a number from 1 to %d.", maxRuns))
	}
	if len(c.methods) == 0 {
		return usage("--methods is empty", "gzsl methods lists them.")
	}
	recipes, err := c.recipe.recipes(a.expand(c.methods), c.front.kind(), a.methods)
	if err != nil {
		return err
	}
	options, err := c.output.check(c.front.withFiles(args))
	if err != nil {
		return err
	}
	lab, _, embeddings, err := a.lab(ctx, c.front, c.data, args)
	if err != nil {
		return err
	}
	needsProbabilities := slices.ContainsFunc(options.Measures, func(m study.Measure) bool { return m.Loss })
	for i := range recipes {
		recipes[i].ScoresOnly = !needsProbabilities
	}
	set, err := lab.Compare(ctx, study.Plan(recipes, arrange(embeddings), c.runs))
	if err != nil && len(set.Results) > 0 {
		a.notes([]string{"These are the runs that had finished."})
		return cmp.Or(err, a.print(report.Write(study.Merge(set), c.output.format.value, options)))
	} else if err != nil {
		return err
	}
	return a.writeStudy(ctx, study.Merge(set), c.output, options)
}

// expand resolves the names that stand for several methods, and drops repeats.
func (a *app) expand(names []string) (expanded []string) {
	groups := map[string][]string{"all": a.methods.Names(), "study": {"devise", "ale", "sje", "eszsl", "sae", "mv", "mdt", "dnn", "gt", "auc", "con"}}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		group := groups[name]
		if group == nil {
			group = []string{name}
		}
		for _, one := range group {
			if !slices.Contains(expanded, one) {
				expanded = append(expanded, one)
			}
		}
	}
	return expanded
}
