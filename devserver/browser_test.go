package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"gzsl/core/testkit"
	"gzsl/core/version"
)

// patience bounds a wait, so that a broken page fails a test instead of hanging it. It is not a timing.
const patience = 2 * time.Minute

var buildFolder string

func TestMain(m *testing.M) {
	buildFolder = testkit.Must(os.MkdirTemp("", "gzsl-site"))
	code := m.Run()
	_ = os.RemoveAll(buildFolder)
	os.Exit(code)
}

// build makes the site and the CLI as a user would, once.
var build = sync.OnceValue(func() error {
	output, err := exec.Command("make", "-C", "..", "all", "BIN="+buildFolder, "DIST="+filepath.Join(buildFolder, "site")).CombinedOutput()
	if err != nil {
		return fmt.Errorf("make: %w\n%s", err, output)
	}
	return nil
})

func builtSite(t testing.TB) string {
	t.Helper()
	testkit.Check(t, build())
	return filepath.Join(buildFolder, "site")
}

func cli(t testing.TB, args ...string) string {
	t.Helper()
	testkit.Check(t, build())
	command := exec.Command(filepath.Join(buildFolder, "gzsl"), args...)
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("gzsl %v: %v\n%s", args, err, &stderr)
	}
	return string(output)
}

func builtVersion(t testing.TB) string {
	t.Helper()
	return strings.TrimPrefix(strings.Fields(cli(t, "version"))[1], version.Release+"+")
}

func fixture(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, testkit.Must(filepath.Glob(testkit.Must(filepath.Abs(filepath.Join("../core/intake/testdata", name)))))...)
	}
	return paths
}

// tab is a page in a browser of its own.
type tab struct {
	testing.TB
	ctx       context.Context
	server    *httptest.Server
	base      string
	downloads string
}

// The site is served from a sub-path, as it has to work from one.
const subPath = "/courses/lab/"

// newTab serves the site, through alter if that is given, and starts Chromium.
func newTab(t testing.TB, alter func(http.Handler) http.Handler) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.ExecPath(testkit.Program(t, "CHROMIUM", "chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	site := http.StripPrefix(subPath[:len(subPath)-1], http.FileServer(http.Dir(builtSite(t))))
	if alter != nil {
		site = alter(site)
	}
	b := &tab{TB: t, server: httptest.NewServer(site), downloads: t.TempDir()}
	b.base = b.server.URL + subPath
	t.Cleanup(b.server.Close)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	b.ctx = allocator
	b = b.another()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	return b
}

// another opens a further tab in the same browser. An exception or a breach of the content policy fails the test.
func (b *tab) another() *tab {
	next := *b
	ctx, cancel := chromedp.NewContext(b.ctx)
	next.ctx = ctx
	var watcher sync.WaitGroup
	messages := chromedp.Console(ctx)
	watcher.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" || strings.Contains(m.Text, "panic") {
				b.Errorf("console: %v", m)
			}
		}
	})
	b.Cleanup(func() { cancel(); watcher.Wait() })
	return &next
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) R {
	b.Helper()
	answer, err := chromedp.Call(b.ctx, command, params)
	testkit.Check(b, err)
	return answer
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	testkit.Check(b, chromedp.Do(ctx, steps...))
}

func evaluate[T any](b *tab, expression string) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	testkit.Check(b, err)
	return value
}

func quote(text string) string { return string(testkit.Must(json.Marshal(text))) }

func element(selector string) string { return "document.querySelector(" + quote(selector) + ")" }

// until waits for a condition in JavaScript.
func (b *tab) until(condition string) {
	b.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		// A page that is reloading fails to answer, which is one more "not yet".
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("(async () => Boolean("+condition+"))()", chromedp.EvalAwaitPromise)); met {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s\nThe page says: %s", condition, b.text("body"))
		}
	}
}

func (b *tab) waitFor(selector string) { b.Helper(); b.until(element(selector)) }

func (b *tab) waitForText(selector, text string) {
	b.Helper()
	b.until(element(selector) + "?.textContent.includes(" + quote(text) + ")")
}

// settle waits until what has happened is drawn.
func (b *tab) settle() {
	b.Helper()
	evaluate[bool](b, "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
}

func (b *tab) open(hash string) {
	b.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.base+hash))
	b.waitFor("[data-ready]")
}

func (b *tab) reload() {
	b.Helper()
	b.do(chromedp.Reload())
	b.waitFor("[data-ready]")
}

func (b *tab) text(selector string) string {
	b.Helper()
	return evaluate[string](b, element(selector)+"?.innerText ?? ''")
}

func (b *tab) count(selector string) int {
	b.Helper()
	return evaluate[int](b, "document.querySelectorAll("+quote(selector)+").length")
}

func (b *tab) click(selector string) {
	b.Helper()
	b.until(element(selector) + " && !" + element(selector) + ".disabled")
	b.do(chromedp.Click(chromedp.CSS(selector)))
	b.settle()
}

func (b *tab) goTo(route string) {
	b.Helper()
	b.click(`nav a[href^="#/` + route + `"]`)
	b.waitFor("#screen-" + route)
}

// set gives a field or a menu a value, as typing or choosing does.
func (b *tab) set(selector, value string) {
	b.Helper()
	b.until("(" + element(selector) + ".value = " + quote(value) + ") === " + element(selector) + ".value")
	evaluate[bool](b, "((e) => { e.value = "+quote(value)+"; return ['input', 'change'].every((type) => e.dispatchEvent(new Event(type, {bubbles: true}))) })("+element(selector)+")")
	b.settle()
}

func (b *tab) upload(selector string, paths ...string) {
	b.Helper()
	b.waitFor(selector)
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
	b.settle()
}

// download presses a button, and returns the path of the file that arrives.
func (b *tab) download(selector string) string {
	b.Helper()
	b.click(selector)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		files := testkit.Must(os.ReadDir(b.downloads))
		if len(files) == 1 && !strings.HasSuffix(files[0].Name(), ".crdownload") && !strings.HasPrefix(files[0].Name(), ".") {
			path := filepath.Join(b.TempDir(), files[0].Name())
			testkit.Check(b, os.Rename(filepath.Join(b.downloads, files[0].Name()), path))
			return path
		}
	}
	b.Fatalf("%s downloaded nothing", selector)
	return ""
}

func (b *tab) run() []float64 {
	b.Helper()
	b.click("#run")
	return b.figures()
}

// figures waits for a result, and returns its ZSL, unseen, seen and H.
func (b *tab) figures() (figures []float64) {
	b.Helper()
	b.waitFor("#result, .main .problem")
	for _, name := range []string{"zsl", "unseen", "seen", "h"} {
		value, err := strconv.ParseFloat(b.text("#figure-"+name), 64)
		if err != nil {
			b.Fatalf("no result: %s", b.text("main"))
		}
		figures = append(figures, value)
	}
	return figures
}

func (b *tab) chooseData(paths ...string) {
	b.Helper()
	b.upload("input[type=file]", paths...)
	b.until("!" + element("#summary .progress") + " && " + element("#items, #summary .problem"))
}

func readFile(path string) string { return string(testkit.Must(os.ReadFile(path))) }

func writeFile(t testing.TB, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testkit.Check(t, os.WriteFile(path, []byte(contents), 0o600))
	return path
}
