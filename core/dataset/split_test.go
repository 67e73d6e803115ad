package dataset_test

import (
	"fmt"
	"slices"
	"testing"

	"gzsl/core/dataset"
	"gzsl/core/matrix"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

// randomParts has classes of 1 to 12 rows, of which some are chosen as unseen, and perhaps marks of its own.
func randomParts(from uint64) (p dataset.Parts) {
	rng := seed.Stream(from, "dataset")
	classes := 4 + rng.IntN(20)
	p.Classes.Descriptions = matrix.Identity[float32](classes)
	for class := range classes {
		p.Classes.Names, p.Labels = append(p.Classes.Names, fmt.Sprint(class)), append(p.Labels, slices.Repeat([]int{class}, 1+rng.IntN(12))...)
	}
	p.Features = matrix.New[float32](len(seed.Shuffle(rng, p.Labels)), 1)
	for row := range p.Labels {
		p.Features.Data[row] = float32(row)
	}
	p.Plan = dataset.Plan{Unseen: rng.Perm(classes)[:1+rng.IntN(classes-2)], Seed: from, TestShare: 0.9 * rng.Float64()}
	if from%2 == 0 {
		p.Plan.Lists = []dataset.RowList{{Part: dataset.Test, Rows: rng.Perm(len(p.Labels))[:len(p.Labels)/3]}}
	}
	return p
}

func TestSplitsKeepTheirInvariants(t *testing.T) {
	for from := range uint64(300) {
		d := testkit.Must(dataset.New(randomParts(from)))
		rows := slices.Sorted(slices.Values(slices.Concat(d.Train, d.Test())))
		isUnseen := func(row int) bool { return slices.Contains(d.Plan.Unseen, d.Labels[row]) }
		for rule, holds := range map[string]bool{
			"every row is in exactly one part":       len(rows) == len(d.Labels) && len(slices.Compact(rows)) == len(d.Labels),
			"no unseen row is trained on":            !slices.ContainsFunc(slices.Concat(d.Train, d.TestSeen), isUnseen),
			"every other class is trained on":        d.Summary.UnseenClasses == len(d.Plan.Unseen),
			"validation classes are some seen ones":  len(d.Validation) > 0 && len(d.Validation) < d.Summary.SeenClasses && !slices.ContainsFunc(d.Validation, func(c int) bool { return !d.Seen[c] }),
			"the same seed gives the same split too": testkit.Must(dataset.New(randomParts(from))).Summary.Whole == d.Summary.Whole,
		} {
			if !holds {
				t.Fatalf("seed %d breaks the rule that %s", from, rule)
			}
		}
	}
}

func TestFingerprintsSayWhatChanged(t *testing.T) {
	before := testkit.Must(dataset.New(randomParts(1))).Summary
	for want, change := range map[[2]bool]func(*dataset.Parts){
		{true, false}:  func(p *dataset.Parts) { p.Features.Data[0] = -1 },
		{false, true}:  func(p *dataset.Parts) { p.Classes.Descriptions.Data[1] = 1 },
		{false, false}: func(p *dataset.Parts) { p.Plan.Seed++ },
	} {
		parts := randomParts(1)
		change(&parts)
		after := testkit.Must(dataset.New(parts)).Summary
		if got := [2]bool{after.Data != before.Data, after.Descriptions != before.Descriptions}; got != want || after.Whole == before.Whole {
			t.Errorf("data and descriptions changed: %v, want %v", got, want)
		}
	}
}
