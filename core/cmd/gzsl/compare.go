package main

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
)

const maxRuns = 1000

// reportFlags say how to write results.
type reportFlags struct {
	format   *choice
	measures []string
	perClass bool
	html     string
}

func addReportFlags(cmd *cobra.Command) *reportFlags {
	f := &reportFlags{}
	cmd.Flags().StringSliceVar(&f.measures, "measures", []string{"top1"}, "`LIST` of top1, top5, logloss, f1, or all")
	cmd.Flags().BoolVar(&f.perClass, "per-class", false, "also give each class's accuracy")
	f.format = formatFlag(cmd, report.Formats()...)
	cmd.Flags().StringVar(&f.html, "report", "", "also write a self-contained HTML report with charts to `FILE`")
	complete(cmd, "measures", "top1", "top5", "logloss", "f1", "all")
	return f
}

func (f *reportFlags) check(inputs []string) (report.Options, error) {
	measures, err := study.ParseMeasures(f.measures)
	if err == nil {
		err = checkOutput(f.html, inputs)
	}
	return report.Options{Measures: measures, PerClass: f.perClass}, err
}

func (a *app) writeStudy(ctx context.Context, s study.Study, f *reportFlags, o report.Options) error {
	if err := a.print(report.Write(s, f.format.value, o)); err != nil || f.html == "" {
		return err
	}
	page, err := report.Write(s, "html", o)
	if err != nil {
		return err
	}
	return writeFiles(ctx, bytesTo(f.html, page))
}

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
		return usage("--runs is out of range", "Give a number from 1 to 1000.")
	}
	recipes, err := c.recipe.recipes(a.expand(c.methods), c.front.kind(), a.methods)
	if err != nil {
		return err
	}
	options, err := c.output.check(args)
	if err != nil {
		return err
	}
	lab, _, embeddings, err := a.lab(ctx, c.front, c.data, args)
	if err != nil {
		return err
	}
	for i := range recipes {
		recipes[i].ScoresOnly = !slices.ContainsFunc(options.Measures, func(m study.Measure) bool { return m.Loss })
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
		if groups[name] == nil {
			groups[name] = []string{name}
		}
		for _, one := range groups[name] {
			if !slices.Contains(expanded, one) {
				expanded = append(expanded, one)
			}
		}
	}
	if expanded == nil {
		return []string{""}
	}
	return expanded
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RESULTS.json...",
		Short: "Merge results from many runs into tables and points",
		Long: `Merge what gzsl compare --format json printed, from any number of runs and machines.
Results on one dataset are joined, and seeds averaged. Results whose data, split or class
descriptions differ are flagged and kept apart. Methods are then ranked by points.`,
		Example: "  gzsl report results/*.json --measures all --format latex > tables.tex",
		Args:    needs("RESULTS.json"),
	}
	output := addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := output.check(args)
		if err != nil {
			return err
		}
		var sets []result.Set
		for _, path := range args {
			more, err := readResults(path)
			if err != nil {
				return fault.InFile(path, err)
			}
			sets = append(sets, more...)
		}
		merged := study.Merge(sets...)
		if output.format.value != "table" {
			a.notes(merged.Flags)
		}
		return a.writeStudy(cmd.Context(), merged, output, options)
	}
	return cmd
}

func readResults(path string) ([]result.Set, error) {
	const largest = 128 << 20
	file, err := oneFile(path)
	if err != nil {
		return nil, err
	}
	if file.Size > largest {
		return nil, fault.New("a results file is at most 128 MiB").Of(fault.TooLarge).Fix("Check that this is the right file.")
	}
	// Windows PowerShell's > writes UTF-16.
	text, err := io.ReadAll(transform.NewReader(file.Buffered(0, file.Size), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	return study.Decode(text)
}
