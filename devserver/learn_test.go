package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gzsl/core/lesson/syllabus"
	"gzsl/core/testkit"
)

// tabTo presses Tab until an element has the focus.
func (b *tab) tabTo(selector string) {
	b.Helper()
	b.waitFor(selector)
	for range 200 {
		if evaluate[bool](b, "document.activeElement.matches("+quote(selector)+")") {
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.Fatalf("Tab never reaches %s", selector)
}

// press gives an element keys, having reached it by keyboard.
func (b *tab) press(selector, keys string) {
	b.Helper()
	b.tabTo(selector)
	b.do(chromedp.KeyEvent(keys))
	b.settle()
}

func TestEveryGoalByKeyboardAlone(t *testing.T) {
	trait := func(bit string) [2]string { return [2]string{`#control-traits [value="` + bit + `"]`, " "} }
	moves := map[string][][2]string{
		"description": {trait("0"), trait("2"), trait("5"), trait("10")},
		"bias":        {{"#control-admitted", kb.End}},
		"penalty":     {{"#control-penalty", strings.Repeat(kb.ArrowRight, 15)}, {"#control-reveal", " "}},
		"metrics":     {{"#control-seen", kb.Home}},
		"hubs":        {{"#control-ridge", kb.End}, {"#control-reversed", " "}},
		"generation":  {{"#control-invented", strings.Repeat(kb.PageUp, 6)}},
		"embedding":   {{"#play", kb.Enter}},
		"ensembles":   {{"#control-blend", strings.Repeat(kb.ArrowRight, 5)}},
	}
	b := newTab(t, nil)
	b.open("")
	b.press("#opening .primary", kb.Enter)
	for _, l := range syllabus.Lessons() {
		b.waitFor("#lesson-" + l.Name + " figure")
		if b.count("#moral") > 0 || evaluate[string](b, "document.activeElement.id") != "heading" {
			t.Errorf("%s opens with its answer, or without the focus on its heading", l.Name)
		}
		b.press(".guesses input", " "+strings.Repeat(kb.ArrowRight, l.Answer))
		for _, move := range moves[l.Name] {
			b.press(move[0], move[1])
		}
		b.waitFor("#goal[data-reached]")
		b.waitForText("#moral", "You guessed right")
		b.press("#next", kb.Enter)
	}
	b.press("#screen-data #example-fashion", kb.Enter)
	b.press("#run", kb.Enter)
	b.waitFor("#plot-map")
	b.press("#plot-curve", kb.ArrowRight)
	b.waitFor("#oracle")
	b.press("#plot-classes", kb.ArrowDown)
	b.press("#samples button", kb.Enter)
	b.waitFor("#verdict image")
	testkit.Mentions(t, b.text("#verdict"), "top five", "Why")
	b.press("#to-predict", kb.Enter)
	b.press("#delete", kb.Enter)
	b.press("#delete", kb.Enter)
	b.waitFor("#no-models")
}

func gzipped(contents []byte) int {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testkit.Must(w.Write(contents))
	_ = w.Close()
	return packed.Len()
}

func TestFirstScreenNeedsNoProgram(t *testing.T) {
	var transferred atomic.Int64
	release, end := make(chan struct{}), make(chan struct{})
	b := newTab(t, func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch name := path.Base(strings.Replace(r.URL.Path+".", "/.", "/index.html.", 1)); name {
			case "page.wasm.":
				<-release
			case "worker.wasm.":
				<-end
			default:
				contents, _ := os.ReadFile(filepath.Join(builtSite(t), strings.TrimSuffix(name, ".")))
				transferred.Add(int64(len(contents)))
			}
			site.ServeHTTP(w, r)
		})
	})
	defer close(end)
	b.do(chromedp.Navigate(b.base))
	testkit.Mentions(t, b.text("#opening"), "never seen a zebra", "horse ✗", "Unseen", "Generated data")
	if size := transferred.Load(); size > 100e3 || size < 20e3 {
		t.Errorf("the first screen takes %d bytes, even if the server compresses nothing", size)
	}
	b.set("#chance", "13")
	close(release)
	b.waitForText(".parade", "zebra ✓")
	b.set("#chance", "0")
	b.waitForText(".parade", "horse ✗")
	if size := gzipped([]byte(readFile(filepath.Join(builtSite(t), "page.wasm")))); size > 1.8e6 {
		t.Errorf("the page's program is %d bytes gzipped", size)
	}
}

func TestOfflineAndUpdated(t *testing.T) {
	var updated atomic.Bool
	ours := builtVersion(t)
	next := strings.Repeat("7", len(ours))
	b := newTab(t, func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name, own := strings.CutPrefix(r.URL.Path, subPath)
			contents, err := os.ReadFile(filepath.Join(builtSite(t), name+map[bool]string{true: "index.html"}[name == ""]))
			if !own || err != nil {
				t.Errorf("the site asked for %s", r.URL)
			}
			if !updated.Load() {
				site.ServeHTTP(w, r)
				return
			}
			r.Header.Del("If-Modified-Since")
			w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(cmp.Or(name, ".html"))))
			_, _ = w.Write(bytes.ReplaceAll(contents, []byte(ours), []byte(next)))
		})
	})
	keeps := func(build string) {
		b.until(`navigator.serviceWorker.controller && (await caches.keys()).map((name) => name.split("=").pop()).join() === ` + quote(build) +
			` && (await navigator.serviceWorker.ready).active.state === "activated"`)
	}
	b.open("#/lab?method=eszsl")
	b.run()
	keeps(ours)
	updated.Store(true)
	b.reload()
	keeps(next)
	b.server.CloseClientConnections()
	b.server.Close()
	b.open("#/lab?data=fashion&method=prototypes")
	b.run()
	b.reload()
	testkit.Mentions(t, evaluate[string](b, "document.scripts[0].src"), next)
	if foreign := evaluate[[]string](b, "performance.getEntriesByType('resource').map((e) => e.name).filter((name) => !name.startsWith("+quote(b.base)+"))"); len(foreign) > 0 {
		t.Errorf("the site asked for %v", foreign)
	}
	b.checkStoredModel()
}
