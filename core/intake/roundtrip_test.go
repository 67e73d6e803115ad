package intake_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/seed"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

// randomDataset has few rows, features, classes and attributes, so that sides of 1 and equal sides are common, and names that look like other things.
func randomDataset(from uint64) *dataset.Dataset {
	rng := seed.Stream(from, "round trip")
	names := seed.Shuffle(rng, []string{"otter", "bat, fruit", `12" disc`, "=1+1", "NA", "🦁", "a;b", "two\nlines", "# one", "7", "1e3", "true", "test", "label", "[1, 2]", "Total", "a|b\tc"})
	var p dataset.Parts
	p.Classes.Names = names[:3+rng.IntN(5)]
	if from%5 == 0 {
		for class, number := range rng.Perm(len(p.Classes.Names)) {
			p.Classes.Names[class] = fmt.Sprint(number + int(from%2))
		}
	}
	for class := range p.Classes.Names {
		p.Labels = append(p.Labels, slices.Repeat([]int{class}, 1+rng.IntN(4))...)
	}
	random := func(rows, cols int) matrix.F32 {
		m, whole := matrix.New[float32](rows, cols), rng.IntN(3) == 0
		for i := range m.Data {
			if m.Data[i] = float32(rng.NormFloat64() * math.Pow10(rng.IntN(9)-4)); whole {
				m.Data[i] = float32(1 + rng.IntN(9))
			}
		}
		return m
	}
	p.Features, p.Classes.Descriptions = random(len(seed.Shuffle(rng, p.Labels)), 1+rng.IntN(12)), random(len(p.Classes.Names), 2+rng.IntN(7))
	for row := 0; from%2 == 0 && row < len(p.Labels); row++ {
		p.IDs = append(p.IDs, fmt.Sprintf("pictures/%d, é.jpg", row))
	}
	p.Plan = dataset.Plan{Unseen: []int{rng.IntN(len(p.Classes.Names))}, Seed: from}
	return testkit.Must(dataset.New(p))
}

func TestRandomDatasetsSurviveEveryExport(t *testing.T) {
	for from := range uint64(300) {
		d := randomDataset(from)
		for _, export := range []func(*dataset.Dataset) []intake.Output{intake.ToXLSA17, intake.ToNPZ, intake.ToCSV} {
			files := exported(t, export(d))
			what := fmt.Sprintf("seed %d, %s", from, files[0].Name)
			back, _, err := read(t, survey.Options{}, files...)
			if err != nil {
				t.Errorf("%s: %v", what, err)
				continue
			}
			if !slices.Equal(back.Features.Data, d.Features.Data) || fmt.Sprint(back.Classes.Names, back.Labels, back.Split) != fmt.Sprint(d.Classes.Names, d.Labels, d.Split) {
				t.Errorf("%s: got %q %v, want %q %v", what, back.Classes.Names, back.Labels, d.Classes.Names, d.Labels)
				continue
			}
			testkit.Near(t, what, back.Classes.Unit().Data, d.Classes.Unit().Data, 1e-6) // the benchmark's layout has them at length 1
		}
	}
}
