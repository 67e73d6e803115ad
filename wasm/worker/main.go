//go:build js && wasm

// Worker is the program that reads files, trains and predicts, off the page's thread.
package main

import (
	"runtime/debug"
	"syscall/js"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/ui/backend"
	"gzsl/ui/message"
	"gzsl/wasm/internal/bridge"
	"gzsl/wasm/internal/store"
)

const (
	// WebAssembly has 4 GiB, never gives any back, and dies beyond recovery when it runs out.
	heapLimit    = 3 << 30
	datasetLimit = 2_600_000_000
)

// script is what public/worker.js offers.
var script = js.Global().Get("gzslWorker")

func main() {
	debug.SetMemoryLimit(heapLimit)
	debug.SetGCPercent(40)
	b := backend.New(backend.Host{Store: &store.Store{}, Assets: fetchAsset, Send: send, Yield: yield, MemoryLimit: datasetLimit})
	script.Call("listen", bridge.Callback(func(args []js.Value) {
		files := make([]format.File, args[1].Length())
		for i := range files {
			files[i] = openFile(args[1].Index(i))
		}
		b.Accept(bridge.Decode[message.Request](args[0]), files)
	}))
	select {}
}

func send(reply message.Reply, file []byte) {
	bytes := js.Null()
	if file != nil {
		bytes = bridge.ToJS(file)
	}
	script.Call("send", bridge.Encode(reply), bytes)
}

// await calls a function of the script that answers through a callback.
func await(function, argument string) js.Value {
	answer := make(chan js.Value, 1)
	callback := bridge.Callback(func(args []js.Value) { answer <- args[0] })
	defer callback.Release()
	script.Call(function, callback, argument)
	return <-answer
}

func yield() { await("yield", "") }

func fetchAsset(name string) ([]byte, error) {
	if contents := bridge.FromJS(await("fetch", name)); contents != nil {
		return contents, nil
	}
	return nil, fault.New("it could not be downloaded").Fix("Check the connection, and try again.")
}
