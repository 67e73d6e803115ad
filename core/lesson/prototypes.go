package lesson

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/explore"
	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/result"
	"gzsl/core/seed"
)

const slightRidge = 0.01

// description is the first lesson. Its animals have hardly any quirks, so that the attributes tell the whole story.
func description(_ context.Context, world example.World) (experimentRun, error) {
	world.Quirk, world.Noise = 0.1, 0.9
	z, err := newZoo(world)
	if err != nil {
		return nil, err
	}
	stripes, zebra := slices.Index(z.Classes.Attributes, "stripes"), z.class("zebra")
	all, err1 := z.imagine(z.Train, slightRidge)
	plain, err2 := z.imagine(where(z.Train, func(row int) bool { return z.described.At(z.Labels[row], stripes) == 0 }), slightRidge)
	e := z.exhibit(20, "horse", "tiger", "zebra")
	plane := e.plane()
	return func(v syllabus.Values) (result.Scene, error) {
		described := z.described.Clone()
		for j := range described.Cols {
			described.Set(zebra, j, float64(v["traits"]>>j&1))
		}
		prototypes := []explore.Ridge{all, plain}[v["plain"]].Apply(described)
		given := nearest(z.tested, prototypes)
		m, right := e.draw(plane, z.tested, prototypes, given), shareOf(zebra, explore.GivenTo(zebra, z.truth, given))
		yours := &m.Landmarks[len(m.Landmarks)-1]
		yours.Name, yours.Hollow = "your zebra", true
		answers := z.zebraAnswers(given)
		answers.Animals, answers.Caption = z.animals(e.classes[:2]...), "Two of the twenty seen animals."
		return result.Scene{
			Says: percent(right) + " of the zebras are recognised.", Reached: right >= 0.7,
			Panels: []result.Panel{{Title: "Where the model expects each animal", Map: m, Caption: "The small orange marks are the zebras; a cross is a mistake. " + e.caption(plane)}, answers},
		}, nil
	}, cmp.Or(err1, err2)
}

func hubs(_ context.Context, world example.World) (experimentRun, error) {
	z, err := newZoo(world)
	if err != nil {
		return nil, err
	}
	e, x, a := z.exhibit(8, "horse", "tiger", "giraffe", "antelope", "bear", "whale", "eagle", "swan", "leopard"), z.features(z.Train), z.described.Pick(z.labels(z.Train))
	planes := []explore.Plane{explore.NewPlane(z.described), e.plane()}
	even := where(method.Sequence(len(z.test)), func(i int) bool { return z.test[i]%5 == 4 }) // as many of each class
	return func(v syllabus.Values) (result.Scene, error) {
		ridge, reversed := slightRidge*math.Pow(10, float64(v["ridge"])/3.5), v["reversed"] == 1
		from, to := x, a
		if reversed {
			from, to = a, x
		}
		mapping, err := explore.NewRidge(from, to, ridge)
		if err != nil {
			return result.Scene{}, err
		}
		samples, prototypes, title := z.tested, z.described, "Among descriptions"
		if reversed {
			prototypes, title = mapping.Apply(prototypes), "Among pictures"
		} else {
			samples = mapping.Apply(samples)
		}
		bars := explore.Answers(nearest(samples.Pick(even), prototypes), result.None, 6, z.Classes.Names, z.Seen)
		return result.Scene{
			Says: fmt.Sprintf("The commonest answer, %s, gets %s of all samples.", bars[0].Label, percent(bars[0].Share)), Reached: v["ridge"] == syllabus.RidgeSteps && bars[0].Share < 0.25,
			Panels: []result.Panel{
				{Title: title, Map: e.draw(planes[v["reversed"]], samples, prototypes, nil), Caption: "Named marks are prototypes. " + e.caption(planes[v["reversed"]])},
				{Title: "Share of all answers", Bars: bars},
			},
		}, nil
	}, nil
}

func generation(_ context.Context, world example.World) (experimentRun, error) {
	const most, drawn = 200, 4 // invented samples a class, and how many of them stand for one on the map
	world.Quirk = 0.6
	z, err := newZoo(world)
	if err != nil {
		return nil, err
	}
	generator, err := z.imagine(z.Train, slightRidge)
	if err != nil {
		return nil, err
	}
	actual, labels := z.features(z.Train), z.labels(z.Train)
	misses := generator.Apply(z.described.Pick(labels))
	nn.Add(misses, -1, actual)
	rng, unseen := seed.Stream(world.Seed, "invented"), where(method.Sequence(len(z.Seen)), func(class int) bool { return !z.Seen[class] })
	noise := nn.FillNormal(matrix.New[float64](most*len(unseen), actual.Cols), rng, linalg.Length(misses.Data)/math.Sqrt(float64(len(misses.Data))))
	spoilt := map[int][]int{}
	for _, class := range unseen {
		spoilt[class] = rng.Perm(z.described.Cols)
	}
	e := z.exhibit(20, "horse", "tiger", "zebra")
	plane, means := e.plane(), z.means()
	return func(v syllabus.Values) (result.Scene, error) {
		described := z.described.Clone()
		for class, attributes := range spoilt {
			for _, j := range attributes[:v["errors"]] {
				described.Set(class, j, 1-described.At(class, j))
			}
		}
		centres, invented := generator.Apply(described), noise.Span(0, v["invented"]*len(unseen)).Clone()
		rows := matrix.Of(actual.Rows+invented.Rows, actual.Cols, slices.Concat(actual.Data, invented.Data))
		targets, cloud := matrix.New[float64](rows.Rows, len(z.Seen)), []result.Spot{}
		for i, class := range labels {
			targets.Set(i, class, 1)
		}
		for i := range invented.Rows {
			class, row := unseen[i%len(unseen)], rows.Row(actual.Rows+i)
			linalg.Axpy(1, centres.Row(class), row)
			if targets.Set(actual.Rows+i, class, 1); i/len(unseen)%drawn == 0 && slices.Contains(e.classes, class) {
				cloud = append(cloud, result.Spot{At: plane.Place(row), Class: class, Hollow: true})
			}
		}
		classifier, err := explore.NewRidge(rows, targets, slightRidge)
		if err != nil {
			return result.Scene{}, err
		}
		given := highest(classifier.Apply(z.tested))
		m, top1 := e.draw(plane, z.tested, means, given), experiment.Top1(z.truth.Top1(given))
		m.Spots = append(cloud, m.Spots...)
		for cell, class := range highest(classifier.Apply(plane.Cells())) {
			if !z.Seen[class] && v["invented"] > 0 {
				m.Regions = append(m.Regions, cell)
			}
		}
		return result.Scene{
			Says: fmt.Sprintf("With %d invented samples a class, H is %s.", v["invented"], points(top1.H)), Reached: top1.H >= 0.6, Top1: &top1,
			Panels: []result.Panel{{Title: "Real and invented samples", Map: m, Caption: "Hollow marks are a quarter of the invented zebras, and unseen classes win the shaded ground. " + e.caption(plane)}},
		}, nil
	}, nil
}

func highest(scores matrix.F64) (given []int) {
	for i := range scores.Rows {
		given = append(given, metric.ArgMax(scores.Row(i)))
	}
	return given
}
