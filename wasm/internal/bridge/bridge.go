//go:build js && wasm

// Package bridge moves bytes and messages across the line between Go and JavaScript.
package bridge

import (
	"encoding/json"
	"syscall/js"
)

// ToJS copies bytes into a new Uint8Array.
func ToJS(contents []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(contents))
	js.CopyBytesToJS(array, contents)
	return array
}

// FromJS copies a Uint8Array. Anything else gives nil.
func FromJS(array js.Value) []byte {
	if !array.InstanceOf(js.Global().Get("Uint8Array")) {
		return nil
	}
	contents := make([]byte, array.Length())
	js.CopyBytesToGo(contents, array)
	return contents
}

// Encode writes a message. Ours hold only finite numbers, so a failure is a programmer's mistake.
func Encode[T any](message T) string {
	text, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Decode reads a message. One from another version may be understood only in part, which the greeting then reveals.
func Decode[T any](text js.Value) (message T) {
	_ = json.Unmarshal([]byte(text.String()), &message)
	return message
}

// Callback makes a Go function callable from JavaScript for as long as the program runs. It must not block.
func Callback(f func(args []js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args)
		return nil
	})
}

// Try turns an exception in a call to JavaScript into an error.
func Try(call func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			exception, ok := thrown.(js.Error)
			if !ok {
				panic(thrown)
			}
			err = exception
		}
	}()
	call()
	return nil
}
