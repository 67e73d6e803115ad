package main

import (
	"github.com/spf13/cobra"

	"gzsl/core/experiment"
	"gzsl/core/study"
)

func (a *app) evaluateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "evaluate MODEL [DATA]",
		Short:   "Test a saved model on a dataset's test rows",
		Long:    "Test a saved model on a dataset's test rows. Classes are matched by name, and new ones are added.\n\n" + dataHelp,
		Example: "  gzsl evaluate model.gzsl features.csv attributes.csv --measures all",
		Args:    needs("MODEL"),
	}
	output, data := addReportFlags(cmd), addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		options, err := output.check(args)
		if err != nil {
			return err
		}
		m, err := a.openModel(ctx, args[0])
		if err != nil {
			return err
		}
		d, err := a.load(ctx, data, args[1:])
		if err != nil {
			return err
		}
		set, err := experiment.Evaluate(ctx, m, d)
		if err != nil {
			return err
		}
		return a.writeStudy(ctx, study.Merge(set), output, options)
	}
	return cmd
}
