//go:build js && wasm

package main

import (
	"io"
	"runtime"
	"syscall/js"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/wasm/internal/bridge"
)

// A slice of a file lives until Go collects its handle, so collect after this many bytes.
const collectEvery = 64 << 20

var uncollected int

// browserFile reads a File that the page passed on.
type browserFile struct{ file js.Value }

func openFile(chosen js.Value) format.File {
	file := chosen.Get("file")
	return format.Windowed(chosen.Get("name").String(), int64(file.Get("size").Float()), browserFile{file})
}

func (f browserFile) ReadAt(p []byte, offset int64) (n int, err error) {
	if bridge.Try(func() { n = js.CopyBytesToGo(p, script.Call("read", f.file, float64(offset), len(p))) }) != nil {
		return 0, fault.New("the browser can no longer read this file").Fix("It may have been changed or moved. Choose it again.")
	}
	if uncollected += n; uncollected > collectEvery {
		uncollected = 0
		runtime.GC()
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
