# Go and make are all that a build needs: Go fetches the toolchain named here by itself.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export CGO_ENABLED := 0
# Builds and tests then share compiled packages.
export GOFLAGS += -trimpath

BIN ?= bin
DIST ?= dist
RELEASE ?= release
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
PORT ?= 8080
FUZZTIME ?= 30s

# A checksum of the sources. It keeps a page, its worker and cached runs of different builds apart.
BUILD := $(shell find go.mod core ui wasm public -type f ! -name '*_test.go' ! -path '*/testdata/*' | LC_ALL=C sort | xargs cat | cksum | cut -d' ' -f1)
FLAGS := -ldflags '-s -w -X gzsl/core/version.build=$(BUILD)'
WASM := GOOS=js GOARCH=wasm
GOROOT_WASM = $$(go env GOROOT)/lib/wasm
# What computes and what reads files. The rest is the same on any platform, and slow under wasm.
WASM_TESTS ?= $(addprefix ./core/,internal/... matrix metric method/... ensemble embed format/... intake model)

.PHONY: all cli site run install dist docs notices test test-native test-wasm race fuzz lint bench clean

all: cli site

cli:
	go build $(FLAGS) -o $(BIN)/ ./core/cmd/gzsl

site:
	$(WASM) go build $(FLAGS) -o $(DIST)/page.wasm ./wasm/page
	$(WASM) go build $(FLAGS) -o $(DIST)/worker.wasm ./wasm/worker
	cp THIRD_PARTY_NOTICES.txt $(DIST)/
	go run $(FLAGS) ./devserver/site -out $(DIST) -loader "$(GOROOT_WASM)/wasm_exec.js"

run: all
	go run ./devserver -dir $(DIST) -port $(PORT)

# Into GOBIN, or ~/go/bin without it.
install:
	go install $(FLAGS) ./core/cmd/gzsl

dist: all
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} go build $(FLAGS) -o $(BIN)/$$platform/ ./core/cmd/gzsl || exit; \
	done
	go run ./devserver/release -bin $(BIN) -site $(DIST) -out $(RELEASE) $(PLATFORMS)

# Two generated files, which tests hold to be current.
docs: cli
	$(BIN)/gzsl methods --format markdown > docs/settings.md

notices:
	go run ./devserver/notices > THIRD_PARTY_NOTICES.txt

test: test-native test-wasm

# The second run emulates vectors, as on a processor that has none.
test-native:
	go test -timeout 30m ./...
	GODEBUG=simd=0 go test ./core/internal/...

# A wasm program has room for only a few kilobytes of environment, so it is given little.
test-wasm:
ifeq ($(CI)$(shell command -v node),)
	@echo "Skipping the tests under wasm: they need Node.js, which was not found."
else
	$(WASM) go test -short -exec "env -i 'PATH=$$PATH' bash '$(GOROOT_WASM)/go_js_wasm_exec'" $(WASM_TESTS)
endif

# The detector cannot see into vector instructions, and needs a C compiler.
race:
	CGO_ENABLED=1 GODEBUG=simd=0 go test -race -short -timeout 60m ./core/... ./ui/...

# Go fuzzes one target at a time, and by default spends a minute shrinking each new input.
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' core ui | while IFS=': ' read -r file _ target; do \
		echo "$$target in $$(dirname $$file)"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x ./$$(dirname $$file) || exit; \
	done

lint:
	go vet ./...
	$(WASM) go vet ./core/... ./ui/... ./wasm/...
	golangci-lint run ./...
	$(WASM) golangci-lint run ./core/... ./ui/... ./wasm/...

bench: all
	go run ./core/bench $(ARGS)

clean:
	rm -rf $(BIN) $(DIST) $(RELEASE)
