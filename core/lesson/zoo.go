package lesson

import (
	"fmt"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/explore"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/result"
)

// zoo is a generated world, split. The seen classes come first.
type zoo struct {
	*dataset.Dataset
	described matrix.F64
	test      []int      // rows
	tested    matrix.F64 // their features
	truth     metric.Truth
}

func newZoo(world example.World) (*zoo, error) {
	d, err := dataset.New(world.Parts())
	if err != nil {
		return nil, err
	}
	z := &zoo{Dataset: d, described: matrix.Convert[float64](d.Classes.Descriptions), test: d.Test()}
	z.tested, z.truth = z.features(z.test), metric.NewTruth(z.labels(z.test), d.Seen)
	return z, nil
}

func (z *zoo) class(name string) int { return slices.Index(z.Classes.Names, name) }

func (z *zoo) features(rows []int) matrix.F64 { return matrix.Convert[float64](z.Features.Pick(rows)) }

func (z *zoo) labels(rows []int) (labels []int) {
	for _, row := range rows {
		labels = append(labels, z.Labels[row])
	}
	return labels
}

func where(rows []int, keep func(row int) bool) []int {
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !keep(row) })
}

// imagine learns from some rows what a description looks like.
func (z *zoo) imagine(rows []int, penalty float64) (explore.Ridge, error) {
	return explore.NewRidge(z.described.Pick(z.labels(rows)), z.features(rows), penalty)
}

// nearest gives each point to a prototype, the first of them in a tie.
func nearest(points, prototypes matrix.F64) (given []int) {
	closeness := linalg.MulT(points, prototypes)
	halves := make([]float64, prototypes.Rows)
	for class := range halves {
		halves[class] = linalg.Dot(prototypes.Row(class), prototypes.Row(class))/2 + 1e-6*float64(class)
	}
	for i := range points.Rows {
		linalg.Axpy(-1, halves, closeness.Row(i))
		given = append(given, metric.ArgMax(closeness.Row(i)))
	}
	return given
}

// exhibit is a few test rows of a few classes, to be drawn on a map.
type exhibit struct {
	*zoo
	classes []int
	shown   []int // positions among the test rows
}

func (z *zoo) exhibit(each int, names ...string) exhibit {
	e := exhibit{zoo: z}
	for _, name := range names {
		own := where(method.Sequence(len(z.test)), func(i int) bool { return z.truth.Labels[i] == z.class(name) })
		e.classes, e.shown = append(e.classes, z.class(name)), append(e.shown, own[:each]...)
	}
	return e
}

// draw places the shown rows among points, which has one for each test row, and the classes at their prototypes.
func (e exhibit) draw(plane explore.Plane, points, prototypes matrix.F64, given []int) *result.Map {
	m := &result.Map{}
	for _, i := range e.shown {
		class := e.truth.Labels[i]
		m.Spots = append(m.Spots, result.Spot{At: plane.Place(points.Row(i)), Class: class, Seen: e.Seen[class], Wrong: given != nil && given[i] != class})
	}
	for _, class := range e.classes {
		m.Landmarks = append(m.Landmarks, result.Landmark{Spot: result.Spot{At: plane.Place(prototypes.Row(class)), Class: class, Seen: e.Seen[class]}, Name: e.Classes.Names[class]})
	}
	return m
}

func (e exhibit) plane() explore.Plane { return explore.NewPlane(e.tested.Pick(e.shown)) }

func (e exhibit) caption(plane explore.Plane) string {
	return fmt.Sprintf("%d test samples a class, on two axes that keep %.0f%% of the variance.", len(e.shown)/len(e.classes), 100*plane.Kept)
}

// means are those of each class's test rows.
func (z *zoo) means() matrix.F64 {
	means := matrix.New[float64](len(z.Seen), z.tested.Cols)
	for i, class := range z.truth.Labels {
		linalg.Axpy(1/float64(z.truth.Counts[class]), z.tested.Row(i), means.Row(class))
	}
	return means
}

func (z *zoo) zebraAnswers(given []int) result.Panel {
	zebra := z.class("zebra")
	return result.Panel{Title: "What the zebras are called", Bars: explore.Answers(explore.GivenTo(zebra, z.truth, given), zebra, 4, z.Classes.Names, z.Seen)}
}

func shareOf(class int, given []int) float64 {
	_, counts := explore.Commonest(given)
	return float64(counts[class]) / float64(len(given))
}

func (z *zoo) animals(classes ...int) (animals []result.Animal) {
	for _, class := range classes {
		animal := result.Animal{Name: z.Classes.Names[class]}
		for j, has := range z.described.Row(class) {
			if has > 0 {
				animal.Traits = append(animal.Traits, z.Classes.Attributes[j])
			}
		}
		animals = append(animals, animal)
	}
	return animals
}
