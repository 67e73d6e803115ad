package example

import (
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/seed"
)

// Captions generates two for each of the animals' rows. Like a witness, each
// mentions some of what is there, sometimes gets a thing wrong, and never names the animal.
func (w World) Captions() (c dataset.Captions) {
	const perRow, noticed, mistaken = 2, 0.7, 0.04
	phrases := []string{"has stripes", "has spots", "has hooves", "has horns", "has a long neck", "has a mane", "is large", "is shaggy", "has wings", "swims", "has a long tail", "hunts"}
	openings := []string{"this animal", "the creature in the picture", "an animal that", "here is one that"}
	classes, rng := animalClasses(), seed.Stream(w.Seed, "captions")
	for i := range perRow * len(classes.Names) * w.RowsPerClass {
		row := i / perRow
		var said []string
		for j, has := range classes.Descriptions.Row(row / w.RowsPerClass) {
			if rng.Float64() < mistaken+float64(has)*(noticed-mistaken) {
				said = append(said, phrases[j])
			}
		}
		if len(said) == 0 {
			said = []string{phrases[slices.Index(classes.Descriptions.Row(row/w.RowsPerClass), 1)]}
		}
		c.Rows, c.Texts = append(c.Rows, row), append(c.Texts, openings[rng.IntN(len(openings))]+" "+strings.Join(seed.Shuffle(rng, said), " and "))
	}
	return c
}

// Pairs are the world's rows with their captions. Only its training rows are trained on.
func (w World) Pairs() (dataset.Pairs, error) {
	d, err := dataset.New(w.Parts())
	if err != nil {
		return dataset.Pairs{}, err
	}
	return dataset.Pairs{Name: d.Name, Images: d.Features, Captions: w.Captions(), Labels: d.Labels, Train: d.Train, Test: d.Test()}, nil
}
