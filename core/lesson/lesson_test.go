package lesson_test

import (
	"fmt"
	"slices"
	"testing"

	"gzsl/core/lesson"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/result"
	"gzsl/core/testkit"
)

type at = syllabus.Values

// zebra is stripes, hooves, mane, large and long tail.
const zebra = 1 | 1<<2 | 1<<5 | 1<<6 | 1<<10

// inSixWorlds checks a lesson's claim under several seeds, the usual one among them.
func inSixWorlds(t *testing.T, name string, check func(t *testing.T, show func(at) result.Scene)) {
	t.Helper()
	var classroom lesson.Classroom
	for seed := uint64(1); seed <= 6; seed++ {
		if testing.Short() && seed != syllabus.UsualSeed {
			continue
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			show := func(v at) result.Scene { return testkit.Must(classroom.Show(t.Context(), name, seed, v)) }
			if show(nil).Reached {
				t.Error("the goal is reached before the reader has done anything")
			}
			check(t, show)
		})
	}
}

func atLeast(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(got >= want) {
		t.Errorf("%s is %.3f, want at least %.3f", what, got, want)
	}
}

func reaches(t *testing.T, s result.Scene) result.Scene {
	t.Helper()
	if !s.Reached {
		t.Errorf("the goal is not reached: %s", s.Says)
	}
	return s
}

func TestADescriptionCanReplaceExamples(t *testing.T) {
	inSixWorlds(t, "description", func(t *testing.T, show func(at) result.Scene) {
		best := reaches(t, show(at{"traits": zebra})).Panels[1].Bars[0]
		if best.Label != "zebra" || best.Share < 0.9 {
			t.Errorf("described rightly, zebras are called %+v", best)
		}
		if best = show(at{"traits": zebra, "plain": 1}).Panels[1].Bars[0]; best.Label == "zebra" {
			t.Errorf("with no stripes in training, zebras are still called %+v", best)
		}
	})
}

func TestFamiliarClassesWin(t *testing.T) {
	inSixWorlds(t, "bias", func(t *testing.T, show func(at) result.Scene) {
		before, after := show(nil), reaches(t, show(at{"admitted": 20}))
		flow := after.Panels[0].Flow
		atLeast(t, "the fall in unseen accuracy", before.Top1.Unseen-after.Top1.Unseen, 0.3)
		atLeast(t, "unseen taken for seen, against the reverse", flow.Unseen.OtherSide, 4*flow.Seen.OtherSide)
	})
}

func TestOneNumberBuysMuchOfItBack(t *testing.T) {
	inSixWorlds(t, "penalty", func(t *testing.T, show func(at) result.Scene) {
		hidden := show(nil).Panels[1].Lines.Traces
		if len(hidden) != 1 {
			t.Fatal("the test is drawn before it is revealed")
		}
		peak := slices.Index(hidden[0].Values, slices.Max(hidden[0].Values))
		test := reaches(t, show(at{"penalty": peak, "reveal": 1})).Panels[1].Lines.Traces[1].Values
		atLeast(t, "the gain in H", test[peak]-test[0], 7)
		atLeast(t, "the share of the oracle's gain", (test[peak]-test[0])/(slices.Max(test)-test[0]), 0.6)
	})
}

func TestMetricsDisagree(t *testing.T) {
	inSixWorlds(t, "metrics", func(t *testing.T, show func(at) result.Scene) {
		testkit.Mentions(t, show(nil).Says, "Cautious, Cautious, Balanced and Cautious")
		testkit.Mentions(t, show(at{"seen": 50}).Says, "Balanced, Cautious, Balanced and Cautious")
		testkit.Mentions(t, reaches(t, show(at{"seen": 0})).Says, "Bold, Cautious, Balanced and Cautious")
		even, herd := show(at{"seen": 50}).Panels[0].Bars, show(at{"seen": 50, "herd": 1}).Panels[0].Bars
		if slices.Equal(even[:4], herd[:4]) || !slices.Equal(even[4:], herd[4:]) {
			t.Error("class sizes must move accuracy per sample, and nothing else")
		}
	})
}

func TestAFewClassesAttractEverything(t *testing.T) {
	inSixWorlds(t, "hubs", func(t *testing.T, show func(at) result.Scene) {
		hub := func(s result.Scene) float64 { return s.Panels[1].Bars[0].Share }
		heavy := hub(show(at{"ridge": syllabus.RidgeSteps}))
		atLeast(t, "the hub's share", heavy, max(0.4, 4*hub(show(nil))))
		atLeast(t, "the hub's share, against reversed", heavy, 2.5*hub(reaches(t, show(at{"ridge": syllabus.RidgeSteps, "reversed": 1}))))
	})
}

func TestYouCanInventTheMissingExamples(t *testing.T) {
	inSixWorlds(t, "generation", func(t *testing.T, show func(at) result.Scene) {
		none, many := show(nil), reaches(t, show(at{"invented": 120}))
		atLeast(t, "the gain in H", many.Top1.H-none.Top1.H, 0.6)
		atLeast(t, "the unseen classes' cells", float64(len(many.Panels[0].Map.Regions)), float64(1+len(show(at{"invented": 40}).Panels[0].Map.Regions)))
		for _, invented := range []int{120, 200} {
			atLeast(t, "the cost of wrong descriptions", many.Top1.H-show(at{"invented": invented, "errors": 4}).Top1.H, 0.3)
		}
	})
}

func TestPicturesAndWordsCanMeetHalfway(t *testing.T) {
	inSixWorlds(t, "embedding", func(t *testing.T, show func(at) result.Scene) {
		for _, angles := range reaches(t, show(at{"time": syllabus.Frames})).Panels[1].Lines.Traces {
			atLeast(t, "the fall of the "+angles.Label+" angle", angles.Values[0]-angles.Values[syllabus.Frames], 30)
		}
	})
}

func TestEnsemblesNeedDifferentMistakes(t *testing.T) {
	inSixWorlds(t, "ensembles", func(t *testing.T, show func(at) result.Scene) {
		gain := func(s result.Scene) float64 {
			traces := s.Panels[0].Lines.Traces
			return traces[0].Values[syllabus.BlendSteps/2] - traces[1].Values[0]
		}
		atLeast(t, "the gain of different models", gain(reaches(t, show(at{"blend": syllabus.BlendSteps / 2}))), 10)
		testkit.Near(t, "the gain of a near copy", []float64{gain(show(at{"copy": 1}))}, []float64{0}, 2)
		atLeast(t, "minus the gain of unscaled scores", -gain(show(at{"loud": 1})), -3)
	})
}

func TestOpeningTellsItsStory(t *testing.T) {
	o := testkit.Must(lesson.Opening(t.Context()))
	first, last := o.Frames[0], o.Frames[len(o.Frames)-1]
	peak := slices.MaxFunc(o.Frames, func(a, b result.Frame) int { return int(1e4 * (a.H - b.H)) })
	if before, after := o.Names[first.Called[0]], o.Names[peak.Called[0]]; before != "horse" || after != "zebra" {
		t.Errorf("zebras are called %s, and at the peak %s", before, after)
	}
	atLeast(t, "seen over unseen accuracy", first.Seen-first.Unseen, 0.4)
	atLeast(t, "the peak over both ends", peak.H-max(first.H, last.H), 0.15)
}

func TestUnknownLesson(t *testing.T) {
	_, err := new(lesson.Classroom).Show(t.Context(), "unicorns", 1, nil)
	testkit.Refused(t, err, "no lesson")
}
