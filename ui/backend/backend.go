// Package backend answers the page's requests. It is all that the worker does,
// in portable Go: the browser's part is only to move bytes and keep a [Store].
package backend

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"gzsl/core/catalog"
	"gzsl/core/embed"
	"gzsl/core/example"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/lesson"
	"gzsl/core/progress"
	"gzsl/core/version"
	"gzsl/ui/message"
)

// yieldInterval is how long the worker may go without hearing of a cancel.
const yieldInterval = 60 * time.Millisecond

// Host is what the backend needs of where it runs.
type Host struct {
	Store  Store
	Assets example.Assets
	// Send passes a reply to the page, with a file if there is one.
	Send func(reply message.Reply, file []byte)
	// Yield lets incoming messages be handled. A busy worker hears nothing otherwise.
	Yield func()
	// MemoryLimit is the most that a dataset may need, in bytes.
	MemoryLimit int64
}

// Backend keeps the loaded data and its statistics between requests.
type Backend struct {
	Host
	methods catalog.Catalog
	shelf   *shelf
	loaded  loaded // only jobs touch it

	teaching  sync.Mutex
	classroom lesson.Classroom

	mutex    sync.Mutex
	jobs     context.Context // ends at a cancel
	cancel   context.CancelFunc
	previous chan struct{} // closed when the last job accepted is over
}

// New returns a backend, and greets the page.
func New(host Host) *Backend {
	b := &Backend{Host: host, methods: catalog.Standard(), previous: make(chan struct{})}
	b.shelf = newShelf(host.Store, b.methods)
	b.jobs, b.cancel = context.WithCancel(context.Background())
	close(b.previous)
	b.Send(message.Reply{Hello: &message.Hello{Build: version.Build(), Methods: b.methods.Declarations(), Embedder: embed.Declaration()}}, nil)
	return b
}

// call is one request being answered.
type call struct {
	*Backend
	message.Request
	files []format.File
}

func (c call) reply(r message.Reply, file []byte) {
	r.ID = c.ID
	c.Send(r, file)
}

// Accept starts on a request, and returns at once. Jobs run in the order they came.
func (b *Backend) Accept(request message.Request, files []format.File) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	c := call{b, request, files}
	switch {
	case request.Kind == message.Cancel:
		b.cancel()
		b.jobs, b.cancel = context.WithCancel(context.Background())
	case request.Kind.IsJob():
		ctx, previous, over := b.jobs, b.previous, make(chan struct{})
		b.previous = over
		go func() {
			defer close(over)
			<-previous
			c.finish(progress.With(ctx, c.hook()))
		}()
	default:
		go c.finish(context.Background())
	}
}

func (c call) hook() progress.Hook {
	last := time.Now()
	return func(u progress.Update) {
		if time.Since(last) >= yieldInterval {
			u.Losses = slices.DeleteFunc(slices.Clone(u.Losses), func(l progress.Loss) bool { return !(math.Abs(l.Value) < 1e30) }) // JSON has no NaN
			c.reply(message.Reply{Progress: &u}, nil)
			c.Yield()
			last = time.Now()
		}
	}
}

func (c call) finish(ctx context.Context) {
	last := message.Reply{Done: true}
	if err := c.answer(ctx); err != nil && ctx.Err() != nil {
		last.Cancelled = true
	} else if refusal, ok := errors.AsType[*fault.Error](err); ok {
		last.Error = refusal
	} else if err != nil {
		last.Error = fault.New(err.Error()).Fix("Try again.")
	}
	c.reply(last, nil)
}

func (c call) answer(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	handlers := map[message.Kind]func(context.Context) error{
		message.Inspect: c.inspect, message.Run: c.resumable(c.run), message.Embed: c.resumable(c.embed), message.Explore: c.explore, message.Lesson: c.lesson,
		message.Predict: c.predict, message.Import: c.importModels, message.AddClass: c.addClass,
		message.List: c.list, message.Download: c.download, message.Delete: c.remove, message.Differences: c.differences, message.Export: c.export,
	}
	if handle := handlers[c.Kind]; handle != nil {
		return handle(ctx)
	}
	return fmt.Errorf("the worker does not know the request %q", c.Kind)
}
