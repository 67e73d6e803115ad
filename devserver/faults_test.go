package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"gzsl/core/testkit"
)

// endless is a run that lasts until it is stopped.
const endless = "#/lab?data=fashion&method=sje&protocol=paper&sje.epochs=10000&sje.rate=0.1&sje.margin=1&sje.norm=l2&sje.keep=best"

// withStoredModel starts each fault from one good model, which it must not cost.
func withStoredModel(t *testing.T, alter func(http.Handler) http.Handler) *tab {
	t.Helper()
	b := newTab(t, alter)
	b.open("#/lab?method=eszsl")
	b.run()
	return b
}

func (b *tab) checkStoredModel() {
	b.Helper()
	b.open("#/models")
	b.waitForText("#models", "eszsl on animals")
	evaluate[bool](b, "[...document.querySelectorAll('#models button')].findLast((b) => b.textContent.includes('eszsl')).click() ?? true")
	b.settle()
	testkit.Mentions(b, cli(b, "inspect", b.download("#download")), "eszsl")
}

func (b *tab) startEndless() {
	b.Helper()
	b.click("#run")
	b.waitForText("#running", "training on all rows")
}

// prefixWorker runs a script in the worker before its own, while enabled.
func prefixWorker(t *testing.T, enabled *atomic.Bool, script string) func(http.Handler) http.Handler {
	return func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case strings.HasSuffix(r.URL.Path, "/offline.js"):
				http.NotFound(w, r) // or the offline cache would answer in our place
			case strings.HasSuffix(r.URL.Path, "/worker.js"):
				w.Header().Set("Content-Type", "text/javascript")
				w.Header().Set("Cache-Control", "no-store")
				_, _ = w.Write([]byte(map[bool]string{true: script + "\n"}[enabled.Load()] + readFile(filepath.Join(builtSite(t), "worker.js"))))
			default:
				site.ServeHTTP(w, r)
			}
		})
	}
}

func TestCancelKeepsThePageUsable(t *testing.T) {
	var deaf atomic.Bool
	b := withStoredModel(t, prefixWorker(t, &deaf, `addEventListener("message", (e) => e.data.request.includes('"cancel"') && e.stopImmediatePropagation());`))
	for _, ignoresCancel := range []bool{false, true} {
		deaf.Store(ignoresCancel)
		b.open(endless)
		b.startEndless()
		b.click("#run")
		b.waitFor("#cancelled")
		b.set("#method", "sae")
		b.run()
	}
	b.checkStoredModel()
}

func TestReloadMidRun(t *testing.T) {
	b := withStoredModel(t, nil)
	b.open(endless)
	b.startEndless()
	b.reload()
	b.waitForText("#alert", "reloaded while it was training sje")
	b.checkStoredModel()
}

func TestWorkerDies(t *testing.T) {
	var doomed atomic.Bool
	b := withStoredModel(t, prefixWorker(t, &doomed, `addEventListener("message", (e) => e.data.request.includes('"sje"') && setTimeout(() => { throw new RangeError("out of memory") }, 100));`))
	doomed.Store(true)
	b.open(endless)
	b.click("#run")
	b.waitForText("#alert", "It has been restarted")
	b.set("#method", "sae")
	b.run()
	b.checkStoredModel()
}

func TestStorageUnavailable(t *testing.T) {
	var blocked atomic.Bool
	b := withStoredModel(t, prefixWorker(t, &blocked, `Object.defineProperty(self, "indexedDB", {value: undefined});`))
	blocked.Store(true)
	b.open("#/lab?method=sae")
	b.run()
	testkit.Mentions(t, b.text("#result"), "could not be stored", "storage is not available")
	b.click("#to-predict")
	testkit.Mentions(t, cli(t, "inspect", b.download("#download")), "sae")
	blocked.Store(false)
	b.checkStoredModel()
}

func TestStorageFull(t *testing.T) {
	b := newTab(t, prefixWorker(t, &atomic.Bool{}, ""))
	// The browser caches how much room is left, so the limit comes first.
	call(b, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: b.server.URL, QuotaSize: new(150e3)})
	b.open("#/lab?method=eszsl")
	b.run()
	b.open("#/lab?data=fashion&method=prototypes")
	b.run()
	testkit.Mentions(t, b.text("#result"), "could not be stored", "storage is full")
	b.click("#to-predict")
	testkit.Mentions(t, cli(t, "inspect", b.download("#download")), "prototypes")
	b.checkStoredModel()
}

// inDatabase runs JavaScript on the stores entries and models, in one transaction.
func (b *tab) inDatabase(script string) {
	b.Helper()
	evaluate[bool](b, `new Promise((done, fail) => {
		const request = indexedDB.open("gzsl-lab", 1);
		request.onupgradeneeded = () => ["entries", "models", "checkpoints"].forEach((name) => request.result.createObjectStore(name));
		request.onsuccess = () => {
			const transaction = request.result.transaction(["entries", "models"], "readwrite");
			const entries = transaction.objectStore("entries"), models = transaction.objectStore("models");
			`+script+`
			transaction.oncomplete = () => { request.result.close(); done(true) };
			transaction.onabort = () => fail(transaction.error);
		};
	})`)
}

func TestDamagedRecords(t *testing.T) {
	b := withStoredModel(t, nil)
	b.inDatabase(`entries.getAllKeys().onsuccess = (e) => entries.put(new Uint8Array([123, 34]), e.target.result[0]);
		models.put(new Uint8Array([1, 2, 3]), "cut"); models.put({not: "bytes"}, "strange"); entries.put(7, "strange");`)
	b.open("#/models")
	b.click("#model-cut button")
	testkit.Mentions(t, b.text("#model"), "cannot be read", "other models are not affected")
	b.click("#delete")
	b.click("#delete")
	b.until("!" + element("#model-cut"))
	b.checkStoredModel()
}

func TestTwoTabs(t *testing.T) {
	first := withStoredModel(t, nil)
	second := first.another()
	second.open("#/lab?method=sae")
	second.run()
	call(first, page.BringToFront, cdp.Empty{})
	first.goTo("models")
	first.waitForText("#model h2", "sae on animals")
	first.click("#delete")
	first.click("#delete")
	first.waitForText("#model h2", "eszsl on animals")
	// The second tab still shows the deleted model's result, until it next hears what is stored.
	evaluate[bool](second, element(`[data-on="download"]`)+"?.click() ?? true")
	call(second, page.BringToFront, cdp.Empty{})
	second.waitForText("#alert", "deleted in another tab")
	second.checkStoredModel()
}

func TestStaleWorker(t *testing.T) {
	var stale atomic.Bool
	b := withStoredModel(t, func(site http.Handler) http.Handler {
		site = prefixWorker(t, &atomic.Bool{}, "")(site)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if w.Header().Set("Cache-Control", "no-store"); !stale.Load() || !strings.HasSuffix(r.URL.Path, "/worker.wasm") {
				site.ServeHTTP(w, r)
				return
			}
			ours := builtVersion(t)
			program := testkit.Must(os.ReadFile(filepath.Join(builtSite(t), "worker.wasm")))
			_, _ = w.Write(bytes.ReplaceAll(program, []byte(ours), bytes.Repeat([]byte("0"), len(ours))))
		})
	})
	stale.Store(true)
	b.open("#/models")
	b.waitForText("#alert", "different versions")
	stale.Store(false)
	b.checkStoredModel()
}
