//go:build js && wasm

// Page is the program that draws. It never blocks, and never holds a feature matrix.
package main

import (
	"syscall/js"
	"time"

	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/ui"
	"gzsl/ui/message"
	"gzsl/wasm/internal/bridge"
)

// browser is a ui.Host over what public/page.js offers.
type browser struct{ script js.Value }

func main() {
	b := browser{js.Global().Get("gzslPage")}
	app := ui.New(b, js.Global().Get("location").Get("hash").String(), bridge.Decode[result.Opening](b.script.Get("opening")))
	b.script.Call("connect",
		bridge.Callback(func(args []js.Value) { app.Handle(bridge.Decode[ui.Event](args[0])) }),
		bridge.Callback(func(args []js.Value) { app.Receive(bridge.Decode[message.Reply](args[0]), bridge.FromJS(args[1])) }),
		bridge.Callback(func([]js.Value) { app.WorkerDied() }),
		bridge.Callback(func([]js.Value) { b.script.Call("draw", report.Render(app.View()), app.Title()) }),
	)
	select {}
}

func (b browser) Send(request message.Request, files []ui.File) {
	b.script.Call("send", bridge.Encode(request), bridge.Encode(files))
}

func (b browser) RestartWorker() { b.script.Call("startWorker") }

func (b browser) Download(name string, contents []byte) {
	b.script.Call("download", name, bridge.ToJS(contents))
}

func (b browser) SetLocation(hash string, push bool) { b.script.Call("setLocation", hash, push) }

func (b browser) After(delay time.Duration, f func()) {
	var callback js.Func
	callback = bridge.Callback(func([]js.Value) {
		callback.Release()
		f()
	})
	b.script.Call("after", delay.Milliseconds(), callback)
}

func (browser) Now() time.Time { return time.Now() }

func (b browser) Remember(key, value string) { b.script.Call("remember", key, value) }

func (b browser) Recall(key string) string { return b.script.Call("recall", key).String() }

func (b browser) Focus(id string) { b.script.Call("focus", id) }
