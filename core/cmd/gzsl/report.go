package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
)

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
	cmd.Flags().Var((*fileName)(&f.html), "report", "also write a self-contained HTML report with charts to `FILE`")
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
