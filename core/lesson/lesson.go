// Package lesson runs the experiments behind the lessons of package syllabus, on the generated animals.
package lesson

import (
	"context"
	"fmt"

	"gzsl/core/example"
	"gzsl/core/fault"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/result"
)

// experimentRun draws a lesson at a position of its controls. It keeps whatever does not depend on them.
type experimentRun func(v syllabus.Values) (result.Scene, error)

// Classroom keeps the present lesson trained. Its zero value is ready. It is not safe for concurrent use.
type Classroom struct {
	key string
	run experimentRun
}

// Show returns a lesson's scene in the world of a seed.
func (c *Classroom) Show(ctx context.Context, name string, seed uint64, given syllabus.Values) (result.Scene, error) {
	setUp := map[string]func(context.Context, example.World) (experimentRun, error){
		"description": description, "bias": bias, "penalty": penalty, "metrics": metrics,
		"hubs": hubs, "generation": generation, "embedding": embedding, "ensembles": ensembles,
	}[name]
	if setUp == nil {
		return result.Scene{}, fault.New("there is no lesson " + fault.Quote(name)).Of(fault.Usage).Fix("Choose one from the list.")
	}
	if key := fmt.Sprint(name, " ", seed); key != c.key {
		run, err := setUp(ctx, worldOf(seed))
		if err != nil {
			return result.Scene{}, err
		}
		c.key, c.run = key, run
	}
	l, _ := syllabus.Find(name)
	return c.run(l.Clamp(given))
}

func worldOf(seed uint64) example.World {
	world := example.DefaultWorld()
	world.Seed = seed
	return world
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func points(share float64) string { return fmt.Sprintf("%.1f", 100*share) }
