# Go and make are all that a build needs: Go fetches the toolchain named here by itself.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export CGO_ENABLED := 0

BIN ?= bin
DIST ?= dist
PORT ?= 8080

# A checksum of the sources. It keeps a page, its worker and cached runs of different builds apart.
BUILD := $(shell find go.mod core ui wasm public -type f ! -name '*_test.go' ! -path '*/testdata/*' | LC_ALL=C sort | xargs cat | cksum | cut -d' ' -f1)
FLAGS := -trimpath -ldflags '-s -w -X gzsl/core/version.build=$(BUILD)'
WASM := GOOS=js GOARCH=wasm
GOROOT_WASM = $$(go env GOROOT)/lib/wasm

.PHONY: all cli site run test test-native test-wasm clean

all: cli site

cli:
	go build $(FLAGS) -o $(BIN)/ ./core/cmd/gzsl

site:
	$(WASM) go build $(FLAGS) -o $(DIST)/page.wasm ./wasm/page
	$(WASM) go build $(FLAGS) -o $(DIST)/worker.wasm ./wasm/worker
	go run $(FLAGS) ./devserver/site -out $(DIST) -loader "$(GOROOT_WASM)/wasm_exec.js"

run: all
	go run ./devserver -dir $(DIST) -port $(PORT)

test: test-native test-wasm

test-native:
	go test ./...

test-wasm:
	@echo later

clean:
	rm -rf $(BIN) $(DIST)
