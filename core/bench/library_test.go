package main

import (
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/experiment"
	"gzsl/core/intake"
	"gzsl/core/result"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// BenchmarkLibrary reads a dataset and runs every method in one lab, so that each costs only what the others have not done.
func BenchmarkLibrary(b *testing.B) {
	folder := testkit.BenchData(b)
	var data *dataset.Dataset
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			var err error
			data, _, err = testkit.Must(intake.Open(b.Context(), testkit.Must(intake.FromDisk(folder)))).Dataset(b.Context(), survey.Options{})
			testkit.Check(b, err)
		}
	})
	lab := experiment.New(data, catalog.Standard())
	for _, name := range catalog.Standard().Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, outcome, err := lab.Run(b.Context(), result.Recipe{Method: name, Seed: 1})
				testkit.Check(b, err)
				b.ReportMetric(100*outcome.H, "H")
			}
		})
	}
}
