// Package ui is the page: its state, what events do to it, and views that are
// pure functions of it. It is plain Go, and reaches the browser only through [Host].
//
// A control names its action in data-on, and the page's root listens for all of them.
package ui

import (
	"slices"
	"time"

	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/ui/message"
)

// Host is the browser, as the page needs it.
type Host interface {
	// Send passes a request to the worker, with files.
	Send(request message.Request, files []File)
	// RestartWorker ends the worker, whatever it is doing, and starts another.
	RestartWorker()
	Download(name string, contents []byte)
	// SetLocation changes the address's hash. A new history entry is made only if push is set.
	SetLocation(hash string, push bool)
	// After calls f later, and then draws the page again.
	After(delay time.Duration, f func())
	Now() time.Time
	// Remember and Recall keep a note for as long as the tab lives, across reloads.
	Remember(key, value string)
	Recall(key string) string
	// Focus moves the keyboard's focus to an element, once it is drawn.
	Focus(id string)
}

// File is one that the user chose. Its contents never enter the page.
type File struct {
	Handle int    `json:"handle"` // the browser's, for the host
	Name   string `json:"name"`
	Size   int64  `json:"size"`
}

// Event is something that the user did.
type Event struct {
	Action  string `json:"action"`
	Arg     string `json:"arg"`   // the control's data-arg
	Value   string `json:"value"` // or the key pressed, in a chart
	Checked bool   `json:"checked"`
	Files   []File `json:"files"`
	// In a chart: the pointer, in the chart's own units, and the class under it.
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Class string  `json:"class"`
}

// App is the whole state of the page. It is not safe for concurrent use.
type App struct {
	host     Host
	link     link
	worker   connection
	opening  result.Opening
	methods  []setting.Method
	embedder setting.Method  // the declaration of the embedding's settings
	entries  []message.Entry // newest first
	open     map[string]bool // which folds are open

	// alert is a fault that is not one screen's, and status is announced to screen readers.
	alert  *fault.Error
	status string

	learn     learnState
	embedding embeddingState
	data      dataState
	form      form
	lab       labState
	compare   compareState
	models    modelsState
}

// New returns the page at an address's hash.
func New(host Host, hash string, opening result.Opening) *App {
	a := &App{host: host, opening: opening, open: map[string]bool{}, form: newForm(), compare: newCompareState(), models: modelsState{top: 3}}
	a.worker.calls, a.learn.guesses, a.learn.finished = map[int]*call{}, map[string]string{}, map[string]bool{}
	a.embedding = embeddingState{sizes: "16, 64", studied: map[string]bool{}}
	a.data.source.Example = defaultExample
	if job := host.Recall(runningNote); job != "" {
		host.Remember(runningNote, "")
		a.alert = fault.New("the page was reloaded while it was " + job).Fix("The models that had finished are stored. Choose your files again if you used your own, and press Run: a network goes on from its last checkpoint.")
	}
	a.follow(hash)
	if a.link.route != modelsRoute && a.link.route != compareRoute {
		a.refresh()
	}
	return a
}

// action is what a control does.
type action func(a *App, e Event)

// actions is filled as the views' files declare theirs.
var actions = map[string]action{}

// declare names an action, so that a view cannot refer to one that does not exist.
func declare(name string, do action) actionName {
	actions[name] = do
	return actionName(name)
}

type actionName string

// Handle acts on an event.
func (a *App) Handle(e Event) {
	if do := actions[e.Action]; do != nil {
		do(a, e)
		if e.Action != string(hashChanged) {
			a.host.SetLocation(a.here(), false)
		}
	}
}

// The events that the page's script raises by itself, and those of the frame.
var (
	hashChanged = declare("hash", func(a *App, e Event) {
		route, lesson := a.link.route, a.learn.lesson.Name
		if a.follow(e.Value); a.link.route != route || a.learn.lesson.Name != lesson {
			a.host.Focus(headingID)
		}
	})
	_            = declare("visible", func(a *App, _ Event) { a.refresh() }) // another tab may have changed what is stored
	toggleFold   = declare("fold", func(a *App, e Event) { a.open[e.Arg] = e.Checked })
	dismissAlert = declare("dismiss", func(a *App, _ Event) { a.alert = nil })
	skipToMain   = declare("skip", func(a *App, _ Event) { a.host.Focus(headingID) })
)

func (a *App) method(name string) setting.Method {
	for _, m := range append(slices.Clip(a.methods), a.embedder) {
		if m.Name == name {
			return m
		}
	}
	return setting.Method{Name: name, Title: name}
}
