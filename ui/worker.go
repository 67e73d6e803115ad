package ui

import (
	"maps"
	"slices"
	"time"

	"gzsl/core/fault"
	"gzsl/core/progress"
	"gzsl/core/version"
	"gzsl/ui/message"
)

const (
	// cancelPatience is how long the worker has to stop by itself, keeping its data, before it is replaced.
	cancelPatience = 600 * time.Millisecond
	runningNote    = "running"
)

// connection is the page's side of the talk with the worker.
type connection struct {
	ready  bool
	broken bool // it cannot be used until the page is reloaded
	lastID int
	calls  map[int]*call
}

// call is a request that is not yet answered in full.
type call struct {
	request           message.Request
	files             []File
	started           time.Time
	progress          progress.Update
	losses            lossHistory
	stopping, resumed bool

	each func(reply message.Reply, file []byte) // for every reply but the last
	done func(last message.Reply)
}

// send passes a call to the worker, now or when it is ready.
func (a *App) send(c *call) {
	w := &a.worker
	w.lastID++
	c.request.ID, c.started = w.lastID, a.host.Now()
	w.calls[w.lastID] = c
	switch {
	case w.broken:
		a.finish(c, message.Reply{Error: a.alert, Cancelled: a.alert == nil})
	case w.ready:
		a.host.Send(c.request, c.files)
	}
	a.noteRunning()
}

func (a *App) pending() (calls []*call) {
	for _, id := range slices.Sorted(maps.Keys(a.worker.calls)) {
		calls = append(calls, a.worker.calls[id])
	}
	return calls
}

// job returns the oldest unfinished call of one of the kinds, or nil.
func (a *App) job(kinds ...message.Kind) *call {
	for _, c := range a.pending() {
		if slices.Contains(kinds, c.request.Kind) {
			return c
		}
	}
	return nil
}

func (a *App) noteRunning() {
	doing := ""
	if c := a.job(message.Run, message.Embed); c != nil {
		doing = "training " + c.request.Recipes[0].Method
	}
	a.host.Remember(runningNote, doing)
}

func (a *App) finish(c *call, last message.Reply) {
	delete(a.worker.calls, c.request.ID)
	if a.noteRunning(); c.done != nil {
		c.done(last)
	} else if last.Error != nil {
		a.alert = last.Error
	}
}

// Receive acts on a reply from the worker.
func (a *App) Receive(reply message.Reply, file []byte) {
	c := a.worker.calls[reply.ID]
	switch {
	case reply.Hello != nil:
		a.greet(*reply.Hello)
	case c == nil:
	case reply.Done:
		a.finish(c, reply)
	case reply.Progress != nil:
		c.progress = *reply.Progress
		c.losses.record(c.progress)
	case reply.Resumed:
		c.resumed = true
	case c.each != nil:
		c.each(reply, file)
	}
}

func (a *App) greet(hello message.Hello) {
	if hello.Build != version.Build() {
		a.breakDown(fault.New("this page and its worker are from different versions of GZSL Lab").Fix("Reload the page; if that does not help, reload it with Shift held. Your stored models are safe."))
		return
	}
	a.worker.ready, a.methods, a.embedder = true, hello.Methods, hello.Embedder
	for _, c := range a.pending() {
		a.host.Send(c.request, c.files)
	}
}

func (a *App) breakDown(why *fault.Error) {
	a.worker.broken, a.alert = true, why
	for _, c := range a.pending() {
		a.finish(c, message.Reply{Cancelled: true})
	}
}

// WorkerDied tells the page that the worker has stopped by itself.
func (a *App) WorkerDied() {
	if !a.worker.ready {
		a.breakDown(fault.New("the program that trains models could not be started").Fix("Check the connection and reload the page. It needs a browser with WebAssembly SIMD."))
		return
	}
	a.alert = fault.New("the program that trains models stopped, most likely for want of memory").
		Fix("It has been restarted, and your stored models are safe. Try again; for very large data, use the gzsl command line.")
	a.restartWorker()
}

// restartWorker ends the jobs. Other calls are sent again when the new worker is ready.
func (a *App) restartWorker() {
	a.worker.ready = false
	a.host.RestartWorker()
	for _, c := range a.pending() {
		if c.request.Kind.IsJob() {
			a.finish(c, message.Reply{Cancelled: true})
		}
	}
	a.refresh()
}

var cancelJobs = declare("cancel", func(a *App, _ Event) { a.cancel() })

func (a *App) cancel() {
	for _, c := range a.pending() {
		if c.stopping = c.request.Kind.IsJob(); c.stopping && !a.worker.ready {
			a.finish(c, message.Reply{Cancelled: true})
		}
	}
	if !a.worker.ready {
		return
	}
	a.host.Send(message.Request{Kind: message.Cancel}, nil)
	a.host.After(cancelPatience, func() {
		if slices.ContainsFunc(a.pending(), func(c *call) bool { return c.stopping }) {
			a.restartWorker()
		}
	})
}

// refresh asks what is stored.
func (a *App) refresh() {
	asked := a.host.Now()
	a.send(&call{
		request: message.Request{Kind: message.List},
		each: func(reply message.Reply, _ []byte) {
			// An entry that arrived while the list was being read is not in it.
			newer := slices.DeleteFunc(a.entries, func(e message.Entry) bool { return e.Created.Before(asked) })
			a.entries, a.models.listed = reply.Entries, true
			a.remember(newer...)
		},
		done: func(last message.Reply) { a.models.storage = last.Error },
	})
}

// remember adds entries to the list, or updates them.
func (a *App) remember(entries ...message.Entry) {
	for _, e := range entries {
		if i := slices.IndexFunc(a.entries, func(other message.Entry) bool { return other.ID == e.ID }); i >= 0 {
			a.entries[i] = e
		} else {
			a.entries = slices.Insert(a.entries, 0, e)
		}
	}
	a.compareAgain()
}

func (a *App) entry(id string) (message.Entry, bool) {
	for _, e := range a.entries {
		if e.ID == id {
			return e, true
		}
	}
	return message.Entry{}, false
}

// fetch asks the worker for a file, and hands it to the user.
func (a *App) fetch(request message.Request, name string) {
	a.send(&call{request: request, each: func(_ message.Reply, file []byte) { a.host.Download(name, file) }})
}
