package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"gzsl/core/model"
	"gzsl/core/report"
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
		if file, err := oneFile(cmp.Or(args...)); err == nil && len(args) == 1 {
			switch {
			case model.Is(file):
				m, err := model.Open(cmd.Context(), file, a.methods)
				if err != nil {
					return err
				}
				return show(a, format, m.Card(), report.Card)
			case model.IsEmbedding(file):
				e, err := model.OpenEmbedding(cmd.Context(), file)
				if err != nil {
					return err
				}
				return show(a, format, e.EmbeddingCard, report.EmbeddingCard)
			}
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
