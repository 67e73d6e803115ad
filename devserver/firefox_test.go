package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"gzsl/core/testkit"
)

// firefox is a page in Firefox, driven through WebDriver BiDi.
type firefox struct {
	*testing.T
	socket             *websocket.Conn
	lastID             int
	context, downloads string
}

// object is a command's parameters, as JSON.
type object = map[string]any

// firefoxProfile saves downloads without asking, and keeps Firefox's own requests on this machine.
func firefoxProfile(t *testing.T, downloads string) string {
	t.Helper()
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(deadEnd.Close)
	proxy := testkit.Must(url.Parse(deadEnd.URL))
	port := testkit.Must(strconv.Atoi(proxy.Port()))
	var preferences strings.Builder
	for name, value := range (object{
		"browser.download.folderList": 2, "browser.download.dir": downloads, "browser.download.alwaysOpenPanel": false,
		"network.proxy.type": 1, "network.proxy.http": proxy.Hostname(), "network.proxy.http_port": port, "network.proxy.ssl": proxy.Hostname(), "network.proxy.ssl_port": port,
		"network.proxy.failover_direct": false, "network.proxy.allow_bypass": false, "network.dns.disabled": true, "network.trr.mode": 5,
		"network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
	}) {
		fmt.Fprintf(&preferences, "user_pref(%q, %#v);\n", name, value)
	}
	return filepath.Dir(writeFile(t, "user.js", preferences.String()))
}

func newFirefox(t *testing.T) *firefox {
	t.Helper()
	const origin = "http://127.0.0.1"
	program := testkit.Program(t, "FIREFOX", "firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
	f := &firefox{T: t, downloads: t.TempDir()}
	command := exec.Command(program, "--headless", "--no-remote", "--profile", firefoxProfile(t, f.downloads), "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	command.Env = append(os.Environ(), "HOME="+t.TempDir())
	log := bufio.NewScanner(testkit.Must(command.StderrPipe()))
	testkit.Check(t, command.Start())
	stuck := time.AfterFunc(patience, func() { _ = command.Process.Kill() })
	ended := make(chan struct{})
	address := make(chan string, 1)
	go func() {
		for log.Scan() {
			if rest, found := strings.CutPrefix(log.Text(), "WebDriver BiDi listening on "); found {
				address <- rest
			}
		}
		_ = command.Wait() // it may have been killed
		close(ended)
	}()
	// Its helper processes go on writing to the profile, unless it is closed in good order.
	t.Cleanup(func() { stuck.Reset(patience); <-ended; stuck.Stop() })
	select {
	case <-ended:
		t.Fatalf("Firefox did not start: %v", command.ProcessState)
	case listening := <-address:
		stuck.Stop()
		f.socket = testkit.Must(websocket.Dial(listening+"/session", "", origin))
	}
	send[struct{}](f, "session.new", object{"capabilities": object{}})
	t.Cleanup(func() { send[struct{}](f, "browser.close", object{}) })
	send[struct{}](f, "session.subscribe", object{"events": []string{"log.entryAdded"}})
	f.context = send[struct{ Context string }](f, "browsingContext.create", object{"type": "tab"}).Context
	return f
}

// send returns a command's result. An exception in the page meanwhile fails the test.
func send[R any](f *firefox, method string, params object) (result R) {
	f.Helper()
	f.lastID++
	testkit.Check(f, f.socket.SetDeadline(time.Now().Add(patience)))
	testkit.Check(f, websocket.JSON.Send(f.socket, object{"id": f.lastID, "method": method, "params": params}))
	for {
		var reply struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		testkit.Check(f, websocket.JSON.Receive(f.socket, &reply))
		switch {
		case reply.Error != "":
			f.Fatalf("%s: %s: %s", method, reply.Error, reply.Message)
		case reply.ID == f.lastID:
			testkit.Check(f, json.Unmarshal(reply.Result, &result))
			return result
		case reply.Params.Level == "error":
			f.Errorf("console: %s", reply.Params.Text)
		}
	}
}

// remote is a value in the page: an element has an id, and a string a value.
type remote struct {
	SharedID string          `json:"sharedId"`
	Value    json.RawMessage `json:"value,omitempty"`
}

func (f *firefox) evaluate(expression string) remote {
	f.Helper()
	return send[struct{ Result remote }](f, "script.evaluate", object{"expression": expression, "target": object{"context": f.context}, "awaitPromise": true}).Result
}

func (f *firefox) text(selector string) (text string) {
	f.Helper()
	testkit.Check(f, json.Unmarshal(f.evaluate(element(selector)+"?.innerText ?? ''").Value, &text))
	return text
}

func (f *firefox) until(what string, met func() bool) {
	f.Helper()
	for deadline := time.Now().Add(patience); !met(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("never came: %s\nThe page says: %s", what, f.text("body"))
		}
	}
}

// find waits for an element, and brings it into view.
func (f *firefox) find(selector string) (found remote) {
	f.Helper()
	f.until(selector, func() bool {
		found.SharedID = f.evaluate("((e) => (e?.scrollIntoView({block: 'center', behavior: 'instant'}), e))(" + element(selector) + ")").SharedID
		return found.SharedID != ""
	})
	return found
}

func (f *firefox) waitForText(selector, text string) {
	f.Helper()
	f.until(text, func() bool { return strings.Contains(f.text(selector), text) })
}

func (f *firefox) click(selector string) {
	f.Helper()
	move := object{"type": "pointerMove", "x": 0, "y": 0, "origin": object{"type": "element", "element": f.find(selector + ":not(:disabled)")}}
	press := []object{move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}}
	send[struct{}](f, "input.performActions", object{"context": f.context, "actions": []object{{"type": "pointer", "id": "mouse", "actions": press}}})
	f.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
}

func (f *firefox) upload(selector string, paths ...string) {
	f.Helper()
	send[struct{}](f, "input.setFiles", object{"context": f.context, "element": f.find(selector), "files": paths})
}

// download presses a button, and returns the path of the file with this extension that arrives.
func (f *firefox) download(selector, extension string) (path string) {
	f.Helper()
	f.click(selector)
	f.until("a download", func() bool { // the name is taken by an empty file until the contents are whole
		files := testkit.Must(filepath.Glob(filepath.Join(f.downloads, "*"+extension)))
		path = strings.Join(files, "")
		return len(files) == 1 && testkit.Must(os.Stat(path)).Size() > 0
	})
	return path
}

func (f *firefox) open(address string) {
	f.Helper()
	for _, next := range []string{"about:blank", address} {
		send[struct{}](f, "browsingContext.navigate", object{"context": f.context, "url": next, "wait": "complete"})
	}
	f.find("[data-ready]")
}

func TestMainJourneyInFirefox(t *testing.T) {
	f, files, rows := newFirefox(t), fixture("mat-xlsa17/*"), fixture("predict/unlabelled.csv")[0]
	server := httptest.NewServer(handler(builtSite(t)))
	defer server.Close()

	f.open(server.URL + "/#/data")
	f.upload("input[type=file]", files...)
	f.waitForText("#summary", "120 rows of 16 features")
	f.click("#run")
	f.find("#result .chart svg")
	var figures []float64
	for _, name := range []string{"zsl", "unseen", "seen", "h"} {
		figures = append(figures, testkit.Must(strconv.ParseFloat(f.text("#figure-"+name), 64)))
	}
	testkit.Near(t, "figures against the CLI's", figures, nativeFigures(t, append([]string{"compare", "--methods", "prototypes"}, files...)...), 0.051)

	f.open(server.URL + "/#/models")
	f.waitForText("#models", "prototypes")
	f.upload("#predict", rows)
	f.waitForText("#predictions", "img_003.jpg")
	predictions, model := readFile(f.download("#download-predictions", ".csv")), f.download("#download", ".gzsl")
	samePredictions(t, predictions, cli(t, "predict", model, rows, "--top", "3", "--format", "csv"))

	f.click("#delete")
	f.click("#delete")
	f.find("#no-models")
	f.upload("#import", model)
	f.waitForText("#models", "imported")
}
