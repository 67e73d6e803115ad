package example

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/seed"
)

// AnimalAttributes names the twelve things that an animal may have or do.
func AnimalAttributes() []string {
	return []string{"stripes", "spots", "hooves", "horns", "long neck", "mane", "large", "shaggy", "wings", "swims", "long tail", "hunts"}
}

// The table is model-labelled, and simplified so that an animal can be drawn from it. The last five are unseen.
const animalTable = `horse: hooves, mane, large, long tail
tiger: stripes, large, long tail, hunts
cow: spots, hooves, horns, large, long tail
giraffe: spots, hooves, horns, long neck, mane, large
lion: mane, large, long tail, hunts
sheep: hooves, shaggy
antelope: hooves, horns
kudu: stripes, hooves, horns, large
camel: hooves, long neck, large, shaggy
bear: large, shaggy, hunts
wolf: shaggy, long tail, hunts
hyena: spots, mane, hunts
skunk: stripes, shaggy, long tail
otter: swims, long tail, hunts
seal: spots, swims, hunts
whale: large, swims
eagle: wings, hunts
duck: wings, swims
ostrich: long neck, large, shaggy, wings
pheasant: spots, wings, long tail
zebra: stripes, hooves, mane, large, long tail
leopard: spots, long tail, hunts
swan: long neck, wings, swims
goat: hooves, horns, shaggy
orca: large, swims, hunts`

const unseenAnimals = 5

// World generates animals. A class's mean is a linear image of its attributes,
// plus a quirk of its own that no attribute explains. The quirks are what make
// familiar classes win: a model learns those of the seen classes only.
type World struct {
	Seed         uint64
	Features     int
	RowsPerClass int
	// Standard deviations in each feature: of the attributes' image, of the quirks, and within a class.
	Signal, Quirk, Noise float64
}

// DefaultWorld is the animals example.
func DefaultWorld() World {
	return World{Seed: 1, Features: 32, RowsPerClass: 100, Signal: 1.4, Quirk: 1, Noise: 2}
}

func animalClasses() dataset.Classes {
	lines := strings.Split(animalTable, "\n")
	c := dataset.Classes{Attributes: AnimalAttributes()}
	c.Descriptions = matrix.New[float32](len(lines), len(c.Attributes))
	for class, line := range lines {
		name, traits, _ := strings.Cut(line, ": ")
		c.Names = append(c.Names, name)
		for trait := range strings.SplitSeq(traits, ", ") {
			c.Descriptions.Set(class, slices.Index(c.Attributes, trait), 1)
		}
	}
	return c
}

// Parts generates the world's rows.
func (w World) Parts() dataset.Parts {
	p := dataset.Parts{
		Name: Animals, Classes: animalClasses(),
		About: "Generated data: the features are random numbers that follow each animal's attributes, not measurements or pictures.",
	}
	classes, rng := len(p.Classes.Names), seed.Stream(w.Seed, "animals")
	centred := matrix.Convert[float64](p.Classes.Descriptions)
	linalg.CentreColumns(centred)
	gain := w.Signal * math.Sqrt(float64(classes)) / linalg.Length(centred.Data)
	means := linalg.Mul(centred, nn.FillNormal(matrix.New[float64](centred.Cols, w.Features), rng, gain))
	nn.Add(means, 1, nn.FillNormal(matrix.New[float64](classes, w.Features), rng, w.Quirk))

	rows := nn.FillNormal(matrix.New[float64](classes*w.RowsPerClass, w.Features), rng, w.Noise)
	for row := range rows.Rows {
		class := row / w.RowsPerClass
		for j, mean := range means.Row(class) { // rounded, so that every platform generates the same numbers
			rows.Set(row, j, math.Round(1000*(rows.At(row, j)+mean))/1000)
		}
		p.Labels, p.IDs = append(p.Labels, class), append(p.IDs, fmt.Sprint(p.Classes.Names[class], "-", row%w.RowsPerClass+1))
	}
	p.Features = matrix.Convert[float32](rows)
	p.Plan = markedPlan(p.Labels, func(class int) bool { return class >= classes-unseenAnimals })
	return p
}

// markedPlan tests on every fifth row of the seen classes. The rows of a class come in random order.
func markedPlan(labels []int, unseen func(class int) bool) dataset.Plan {
	test := dataset.RowList{Part: dataset.Test}
	for row, class := range labels {
		if row%5 == 4 || unseen(class) {
			test.Rows = append(test.Rows, row)
		}
	}
	return dataset.Plan{Lists: []dataset.RowList{test}}
}
