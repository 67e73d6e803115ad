package ui

import (
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/lesson/syllabus"
)

func (a *App) learnView() g.Node {
	l := a.learn.lesson
	if l.Name == "" {
		return a.openingView()
	}
	return h.Article(h.ID("lesson-"+l.Name), h.Class("lesson"),
		h.Div(h.Class("prose"),
			h.P(h.Class("kicker"), g.Textf("Lesson %d of %d", a.learn.number+1, len(syllabus.Lessons()))), title(l.Claim),
			g.Map(l.Setting, paragraph), g.If(!a.link.hides("guess"), a.guessField()),
		),
		a.bench(),
		h.Div(h.Class("prose"), a.moral(),
			g.If(!a.link.hides("formula"), a.fold("formula", "The formula and the paper", func() g.Node {
				return g.Group{h.P(h.Class("formula"), g.Text(l.Formula)), paragraph(l.Symbols), hint(l.Paper)}
			})),
			a.onwards(),
		),
	)
}

func (a *App) guessField() g.Node {
	l := a.learn.lesson
	return h.FieldSet(h.Class("guesses"), h.Legend(h.Span(h.Class("kicker"), g.Text("Guess first")), g.Text(l.Question)), g.Map(l.Guesses, func(guess string) g.Node {
		return h.Label(h.Class("check chip"), h.Input(h.Type("radio"), h.Name("guess"), h.Value(guess), on(makeGuess, ""), g.If(a.learn.guesses[l.Name] == guess, h.Checked())), g.Text(guess))
	}))
}

// bench is the experiment. The controls share a box with the first figure, which stays above them on a phone.
func (a *App) bench() g.Node {
	s := a.learn
	figures := g.Map(positions(s.scene.Panels), func(i int) g.Node { return a.panel(strconv.Itoa(i), s.scene.Panels[i]) })
	if len(figures) == 0 {
		figures = g.Group{h.Div(h.Class("chart waiting"), problem(s.problem), g.If(s.problem == nil && !a.worker.broken, hint("Loading the program that trains the model…")))}
	}
	return h.Section(h.Class(fmt.Sprint("bench of-", len(figures))), h.Aria("label", "The experiment"),
		h.P(h.ID("goal"), h.Class("goal"), g.If(s.scene.Reached, h.Data("reached", "")), h.Span(h.Class("kicker"), g.Text(either(s.scene.Reached, "Goal reached ✓", "Your goal"))), g.Text(s.lesson.Goal)),
		h.Div(h.Class("pinned"), figures[0], h.Div(h.ID("controls"), h.Class("controls"),
			g.Map(s.lesson.Controls, func(c syllabus.Control) g.Node { return g.If(!a.link.hides(c.Key), a.lessonControl(c)) }),
			h.P(h.ID("says"), h.Class("says"), g.Text(s.scene.Says)),
			g.Iff(s.scene.Top1 != nil, func() g.Node { return top1Bars(*s.scene.Top1) }),
		)),
		figures[1:],
		h.P(h.Class("hint origin"), g.Textf("Generated data, seed %d.", s.seed), g.If(!a.link.hides(seedKey), button(nextWorld, "", "Try another world", h.ID("world"), h.Class("quiet")))),
	)
}

func (a *App) lessonControl(c syllabus.Control) g.Node {
	value, id := a.learn.values[c.Key], h.ID("control-"+c.Key)
	switch c.Kind {
	case syllabus.Switch:
		return h.Label(h.Class("check"), h.Input(id, h.Type("checkbox"), h.Role("switch"), on(flipControl, c.Key), g.If(value == 1, h.Checked())), g.Text(c.Label))
	case syllabus.Traits:
		var traits []string
		chips := g.Map(positions(a.opening.Attributes), func(j int) g.Node {
			name, has := a.opening.Attributes[j], value>>j&1 == 1
			if has {
				traits = append(traits, name)
			}
			return h.Label(h.Class("check chip"), h.Input(h.Type("checkbox"), h.Value(strconv.Itoa(j)), on(flipTrait, c.Key), g.If(has, h.Checked())), g.Text(name))
		})
		return h.FieldSet(id, h.Class("traits"), h.Legend(g.Text(c.Label)), animal("Your zebra", traits), h.Div(chips))
	case syllabus.Timeline:
		return g.Group{
			slider(moveControl, c.Key, c.Label, value, c.Max, c.Low, c.High, id),
			row(button(playTimeline, c.Key, either(a.learn.playing == "", "Play", "Pause"), h.ID("play")), button(stepTimeline, c.Key, "Step")),
		}
	case syllabus.Slider:
	}
	return slider(moveControl, c.Key, c.Label, value, c.Max, c.Low, c.High, id)
}

func (a *App) moral() g.Node {
	l := a.learn.lesson
	if !a.learn.finished[l.Name] {
		return h.P(h.Class("hint"), g.Text("Reach the goal to see the answer."), g.If(!a.link.hides("answer"), button(showAnswer, "", "Show it now", h.Class("quiet"))))
	}
	verdict := "The answer"
	if guess := a.learn.guesses[l.Name]; guess == l.Guesses[l.Answer] {
		verdict = "You guessed right"
	} else if guess != "" {
		verdict = "You guessed “" + guess + "”"
	}
	return h.P(h.ID("moral"), h.Class("moral"), h.TabIndex("-1"), h.Span(h.Class("kicker"), g.Text(verdict)), g.Text(l.Moral))
}

// onwards leads to the Lab and the next lesson. An embedded lesson stays alone in its frame.
func (a *App) onwards() g.Node {
	lessons, number := syllabus.Lessons(), a.learn.number
	next, label := dataRoute, "Next: try your own data"
	if number+1 < len(lessons) {
		next, label = lessonRoute(lessons[number+1].Name), "Next: "+lessons[number+1].Claim
	}
	return h.Nav(h.Class("row between onwards"), h.Aria("label", "Where to go next"),
		g.If(!a.link.hides(labRoute), h.A(h.ID("to-lab"), h.Class("button"), h.Href(a.link.handDown(a.learn.lesson.Lab)), g.If(a.link.embedded, h.Target("_blank")), g.Text("Open this in the Lab"))),
		g.If(!a.link.embedded && !a.link.hides(next), h.A(h.ID("next"), h.Class("button primary"), h.Href(a.address(next)), g.Text(label))),
	)
}
