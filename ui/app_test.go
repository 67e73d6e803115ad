package ui

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gzsl/core/format"
	"gzsl/core/lesson"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/testkit"
	"gzsl/ui/backend"
	"gzsl/ui/message"
)

var opening = sync.OnceValue(func() result.Opening { return testkit.Must(lesson.Opening(context.Background())) })

// memory is a backend.Store.
type memory struct {
	sync.Mutex
	values map[[2]string][]byte
}

func (m *memory) Keys(_ context.Context, table string) (keys []string, _ error) {
	m.Lock()
	defer m.Unlock()
	for key := range m.values {
		if key[0] == table {
			keys = append(keys, key[1])
		}
	}
	return keys, nil
}

func (m *memory) Get(_ context.Context, table, key string) ([]byte, error) {
	m.Lock()
	defer m.Unlock()
	return m.values[[2]string{table, key}], nil
}

func (m *memory) Write(_ context.Context, changes ...backend.Change) error {
	m.Lock()
	defer m.Unlock()
	for _, c := range changes {
		m.values[[2]string{c.Table, c.Key}] = c.Value
	}
	maps.DeleteFunc(m.values, func(_ [2]string, value []byte) bool { return value == nil })
	return nil
}

// idleHost is a browser whose worker never starts.
type idleHost struct{ location string }

func (*idleHost) Send(message.Request, []File)      {}
func (*idleHost) RestartWorker()                    {}
func (*idleHost) Download(string, []byte)           {}
func (h *idleHost) SetLocation(hash string, _ bool) { h.location = hash }
func (*idleHost) After(time.Duration, func())       {}
func (*idleHost) Now() time.Time                    { return time.Now() }
func (*idleHost) Remember(string, string)           {}
func (*idleHost) Recall(string) string              { return "" }
func (*idleHost) Focus(string)                      {}

// rig is a page joined to a real backend.
type rig struct {
	idleHost
	*App
	backend    *backend.Backend
	store      *memory
	replies    chan func()
	files      []format.File // by handle
	downloaded []byte
}

func overTheWire[T any](sent T) (received T) {
	if err := json.Unmarshal(testkit.Must(json.Marshal(sent)), &received); err != nil {
		panic(err)
	}
	return received
}

func newRig(hash string) *rig {
	r := &rig{store: &memory{values: map[[2]string][]byte{}}, replies: make(chan func(), 1000)}
	r.backend = backend.New(backend.Host{Store: r.store, Yield: r.yield, Send: func(reply message.Reply, file []byte) {
		reply = overTheWire(reply)
		r.replies <- func() { r.Receive(reply, file) }
	}})
	r.App = New(r, hash, opening())
	r.settle()
	return r
}

// yield holds the backend until the page has caught up, as a worker's single thread does.
func (r *rig) yield() {
	resumed := make(chan struct{})
	r.replies <- func() { close(resumed) }
	<-resumed
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it trains networks")
	}
}

func (r *rig) Send(request message.Request, chosen []File) {
	var files []format.File
	for _, f := range chosen {
		files = append(files, r.files[f.Handle])
	}
	r.backend.Accept(overTheWire(request), files)
}

func (r *rig) Download(_ string, contents []byte) { r.downloaded = contents }

func (r *rig) choose(name string, contents []byte) File {
	r.files = append(r.files, format.Bytes(name, contents))
	return File{Handle: len(r.files) - 1, Name: name}
}

func (r *rig) settle() {
	for len(r.worker.calls) > 0 {
		(<-r.replies)()
	}
}

// do acts, and returns the page once the worker has answered.
func (r *rig) do(action actionName, e Event) string {
	e.Action = string(action)
	r.Handle(e)
	r.settle()
	return r.page()
}

func (r *rig) page() string { return report.Render(r.View()) }

func TestALinkRestoresALesson(t *testing.T) {
	first := newRig("#/learn/generation?hide=errors,formula&embed=1")
	first.do(nextWorld, Event{})
	page := first.do(moveControl, Event{Arg: "invented", Value: "120"})
	if want := "#/learn/generation?embed=1&hide=errors,formula&invented=120&seed=3"; first.location != want {
		t.Fatalf("the address is %s, want %s", first.location, want)
	}
	if newRig(first.location).page() != page {
		t.Error("the address leads to another page")
	}
	for _, hidden := range []string{"control-errors", "fold-formula", "<header", `id="next"`} {
		if strings.Contains(page, hidden) {
			t.Errorf("%s is shown", hidden)
		}
	}
}

func TestEveryLessonOpensInTheLab(t *testing.T) {
	skipIfShort(t)
	for _, l := range syllabus.Lessons() {
		r := newRig(l.Lab)
		if r.link.route == compareRoute {
			testkit.Mentions(t, r.do(runCompare, Event{}), "Do they really differ?")
		} else {
			testkit.Mentions(t, r.do(runLab, Event{}), "never seen", "Confusions")
		}
	}
}

func TestTheAddressHoldsNoUserData(t *testing.T) {
	r := newRig("#/data")
	var files []File
	for _, name := range []string{"features.csv", "attributes.csv"} {
		files = append(files, r.choose("secret-"+name, testkit.Must(os.ReadFile("../core/intake/testdata/csv-plain/"+name))))
	}
	r.do(chooseFiles, Event{Files: files})
	r.do(runLab, Event{})
	testkit.Mentions(t, r.do(pickClass, Event{Value: "Home"}), "Choose a sample")
	if want := "#/lab?method=prototypes"; r.location != want {
		t.Errorf("the address is %s, want %s", r.location, want)
	}
}

func TestAMovedPenaltyIsAnOracle(t *testing.T) {
	r := newRig("#/lab?method=eszsl")
	before := r.do(runLab, Event{})
	testkit.Mentions(t, r.do(movePenalty, Event{Value: "End"}), "Oracle view")
	if r.lab.views.Top1.Seen > 0.01 {
		t.Errorf("under the heaviest penalty, the views show %+v", r.lab.views.Top1)
	}
	if r.do(resetPenalty, Event{}) != before {
		t.Error("going back does not restore the model's views")
	}
}

func TestAnEmbeddingIsTrainedStoredAndUsed(t *testing.T) {
	r := newRig("#/models?method=eszsl&embedding.size=8&embedding.epochs=1&embedding.hidden=8")
	testkit.Mentions(t, r.do(trainEmbedding, Event{}), "embedding 8 of animals", "image to text")
	id := r.entries[0].ID
	r.do(downloadModel, Event{Arg: id})

	other := newRig("#/models?method=eszsl")
	other.do(importModel, Event{Files: []File{other.choose("e.gzsl", r.downloaded)}})
	other.do(useEmbedding, Event{Arg: id})
	testkit.Mentions(t, other.do(runLab, Event{}), "with embedding 8 of animals", "validation retrained it")
	if strings.Contains(other.location, id) {
		t.Errorf("the address %s names a stored file", other.location)
	}
}

func TestTheEmbeddingStudy(t *testing.T) {
	skipIfShort(t)
	r := newRig("#/compare?method=eszsl&embedding.epochs=1")
	r.compare.methods, r.compare.runs = []string{"eszsl"}, 2
	r.do(studyEmbedding, Event{Arg: result.FromCaptions, Checked: true})
	r.do(setSizes, Event{Value: "4, 8"})
	testkit.Mentions(t, r.do(runCompare, Event{}), "Does the embedding help?", "embedding 4", "embedding 8")
	if len(r.entries) != 6 {
		t.Errorf("%d runs were stored, want 6", len(r.entries))
	}
}

func TestACancelledNetworkResumes(t *testing.T) {
	skipIfShort(t)
	const link = "#/lab?method=fclswgan&fclswgan.epochs=60&protocol=paper"
	whole, r := newRig(link), newRig(link)
	whole.do(runLab, Event{})
	r.Handle(Event{Action: string(runLab)})
	for r.job(message.Run) != nil && r.job(message.Run).losses.traces == nil {
		(<-r.replies)()
	}
	testkit.Mentions(t, r.page(), "Loss: ")
	testkit.Mentions(t, r.do(cancelJobs, Event{}), "Cancelled")
	r.Handle(Event{Action: string(runLab)})
	resumed := r.job(message.Run)
	r.settle()
	if left := testkit.Must(r.store.Keys(t.Context(), backend.CheckpointTable)); !resumed.resumed || left != nil {
		t.Errorf("resumed: %v; checkpoints left: %v", resumed.resumed, left)
	}
	if !slices.Equal(r.entries[0].Result.Hits, whole.entries[0].Result.Hits) {
		t.Error("the resumed run predicts differently")
	}
}

// FuzzAddress holds that any address draws a page, and that the address then written restores it.
func FuzzAddress(f *testing.F) {
	for _, hash := range []string{"", "#/learn/penalty?penalty=999&seed=-1", "#/learn/<script>", "#/lab?method=mean&mean.members=ale,sje&hide=seed,%22", "#/compare?data=fashion&embed=1&method=x", "#/data/bias?%zz"} {
		f.Add(hash)
	}
	f.Fuzz(func(t *testing.T, hash string) {
		a := New(&idleHost{}, hash, opening())
		page, address := report.Render(a.View()), a.here()
		if again := New(&idleHost{}, address, opening()).here(); again != address {
			t.Errorf("%s leads to %s", address, again)
		}
		if strings.Contains(page, "<script") {
			t.Error("the address became markup")
		}
	})
}
