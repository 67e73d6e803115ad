package ui

import (
	"maps"
	"net/url"
	"strconv"
	"time"

	"gzsl/core/fault"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/result"
	"gzsl/ui/message"
)

const frameTime = 60 * time.Millisecond

// learnState is the first screen's slider, and the lesson on show.
type learnState struct {
	chance   int
	guesses  map[string]string // by lesson
	finished map[string]bool   // the goal was reached, or the answer asked for

	lesson  syllabus.Lesson
	number  int
	seed    uint64
	values  syllabus.Values
	scene   result.Scene
	problem *fault.Error
	playing string // the key of the timeline
	// At most one request is on its way, and changes made meanwhile follow as one.
	asking, changed bool
}

func lessonRoute(name string) string { return learnRoute + "/" + name }

// openLesson takes a lesson's controls and seed from an address. An unknown name gives the first screen.
func (a *App) openLesson(name string, query url.Values) {
	l := &a.learn
	if name != l.lesson.Name {
		l.scene, l.problem = result.Scene{}, nil
	}
	l.lesson, l.number = syllabus.Find(name)
	given := syllabus.Values{}
	for key := range query {
		if n, err := strconv.Atoi(query.Get(key)); err == nil {
			given[key] = n
		}
	}
	if l.values, l.seed, l.playing = l.lesson.Clamp(given), syllabus.UsualSeed, ""; given[seedKey] > 0 {
		l.seed = uint64(given[seedKey])
	}
	a.askLesson()
}

// describe puts in an address whatever differs from the lesson's start.
func (l *learnState) describe(query url.Values) {
	for _, c := range l.lesson.Controls {
		if l.values[c.Key] != c.Start {
			query.Set(c.Key, strconv.Itoa(l.values[c.Key]))
		}
	}
	if l.seed != syllabus.UsualSeed {
		query.Set(seedKey, strconv.FormatUint(l.seed, 10))
	}
}

func (a *App) askLesson() {
	l, name := &a.learn, a.learn.lesson.Name
	if l.changed = l.asking; l.asking || name == "" {
		return
	}
	l.asking = true
	a.send(&call{
		request: message.Request{Kind: message.Lesson, Lesson: &message.Position{Name: name, Seed: l.seed, Values: maps.Clone(l.values)}},
		each: func(reply message.Reply, _ []byte) {
			if name == l.lesson.Name {
				l.scene, a.status = *reply.Scene, reply.Scene.Says
				l.finished[name] = l.finished[name] || l.scene.Reached
			}
		},
		done: func(last message.Reply) {
			if l.asking, l.problem = false, last.Error; l.changed {
				a.askLesson()
			} else if l.playing != "" {
				a.host.After(frameTime, a.playOn)
			}
		},
	})
}

func (a *App) setControl(key string, value int) {
	l := &a.learn
	l.values[key] = value
	l.values = l.lesson.Clamp(l.values)
	a.askLesson()
}

func (a *App) playOn() {
	l := &a.learn
	if key := l.playing; key != "" && !l.asking {
		if l.values[key]+1 >= syllabus.Frames {
			l.playing = ""
		}
		a.setControl(key, l.values[key]+1)
		a.host.SetLocation(a.here(), false)
	}
}

var (
	makeGuess   = declare("guess", func(a *App, e Event) { a.learn.guesses[a.learn.lesson.Name] = e.Value })
	showAnswer  = declare("answer", func(a *App, _ Event) { a.learn.finished[a.learn.lesson.Name] = true; a.host.Focus("moral") })
	moveControl = declare("control", func(a *App, e Event) {
		value, _ := strconv.Atoi(e.Value)
		a.learn.playing = ""
		a.setControl(e.Arg, value)
	})
	flipControl = declare("switch", func(a *App, e Event) { a.setControl(e.Arg, either(e.Checked, 1, 0)) })
	flipTrait   = declare("trait", func(a *App, e Event) {
		bit, _ := strconv.ParseUint(e.Value, 10, 4)
		a.setControl(e.Arg, a.learn.values[e.Arg]&^(1<<bit)|either(e.Checked, 1<<bit, 0))
	})
	stepTimeline = declare("step", func(a *App, e Event) {
		a.learn.playing = ""
		a.setControl(e.Arg, a.learn.values[e.Arg]+1)
	})
	playTimeline = declare("play", func(a *App, e Event) {
		if l := &a.learn; l.playing != "" {
			l.playing = ""
		} else {
			l.playing = e.Arg
			a.setControl(e.Arg, (l.values[e.Arg]+1)%(syllabus.Frames+1))
		}
	})
	nextWorld = declare("world", func(a *App, _ Event) {
		a.learn.seed++
		a.askLesson()
	})
)
