// Package testkit is the little that the project's tests share.
package testkit

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gzsl/core/fault"
)

// Must returns a value that a test cannot go on without.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check stops the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Near stops the test unless every element is within the tolerance of the one wanted.
func Near[G, W float32 | float64](t testing.TB, what string, got []G, want []W, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i])-float64(want[i])) <= tolerance) {
			t.Fatalf("%s: element %d is %.7g, want %.7g", what, i, got[i], want[i])
		}
	}
}

// Mentions fails the test unless the text has every fact.
func Mentions(t testing.TB, text string, facts ...string) {
	t.Helper()
	for _, fact := range facts {
		if !strings.Contains(text, fact) {
			t.Errorf("%q is missing from: %.2000s", fact, text)
		}
	}
}

// Refused fails the test unless err is a refusal with a cure, and has every fact.
func Refused(t testing.TB, err error, facts ...string) {
	t.Helper()
	if e, ok := errors.AsType[*fault.Error](err); !ok || e.Cure == "" {
		t.Fatalf("got %v, want a refusal with a cure", err)
	}
	Mentions(t, err.Error(), facts...)
}

// RealData returns a path under $GZSL_DATA, a folder of research datasets that
// cannot be part of the project. Without it, the test is skipped.
func RealData(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("GZSL_DATA")
	if root == "" || testing.Short() {
		t.Skip("GZSL_DATA is not set, or the run is short")
	}
	return filepath.Join(root, name)
}

// BenchData returns the folder that make bench gives a benchmark. Without one, the benchmark is skipped.
func BenchData(b *testing.B) string {
	b.Helper()
	folder := os.Getenv("GZSL_BENCH_DATA")
	if folder == "" {
		b.Skip("make bench runs this")
	}
	return folder
}

// Instrumented reports whether this is a build in which allocations are not the
// product's: one with the race detector or coverage, or without our kernels.
func Instrumented() bool {
	info, _ := debug.ReadBuildInfo()
	return testing.CoverMode() != "" || !strings.Contains(runtime.Version(), "simd") ||
		info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Program finds a program through a variable, or on the PATH under one of its names.
func Program(t testing.TB, variable string, names ...string) string {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("programs cannot be run under wasm")
	}
	for _, name := range append([]string{os.Getenv(variable)}, names...) {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" was not found: install it, or set "+variable)
	return ""
}

// Missing skips a test for want of a tool, except in CI, where nothing may be missing.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}
