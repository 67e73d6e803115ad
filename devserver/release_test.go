package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"gzsl/core/testkit"
	"gzsl/core/version"
)

func runIn(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// TestRelease packs for this machine alone, as the other platforms take minutes to compile.
func TestRelease(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the archive for Windows is not a tar file")
	}
	out, platform, name := t.TempDir(), runtime.GOOS+"-"+runtime.GOARCH, "gzsl-"+version.Release+"-"
	runIn(t, "..", "make", "dist", "install", "PLATFORMS="+platform, "RELEASE="+out, "GOBIN="+out, "BIN="+t.TempDir(), "DIST="+t.TempDir())
	for _, archive := range []string{name + platform + ".tar.gz", name + "site.zip"} {
		testkit.Mentions(t, readFile(filepath.Join(out, "SHA256SUMS")), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(readFile(filepath.Join(out, archive)))), archive))
	}

	t.Run("CLI", func(t *testing.T) {
		runIn(t, out, "tar", "-xzf", name+platform+".tar.gz")
		unpacked := filepath.Join(out, name+platform)
		for file, fact := range map[string]string{"README.md": "gzsl", "docs/cli.md": "predict", "THIRD_PARTY_NOTICES.txt": "Zalando", "completions/_gzsl": "#compdef gzsl"} {
			testkit.Mentions(t, readFile(filepath.Join(unpacked, file)), fact)
		}
		for _, gzsl := range []string{filepath.Join(unpacked, "gzsl"), filepath.Join(out, "gzsl")} {
			folder := t.TempDir()
			testkit.Mentions(t, runIn(t, folder, gzsl, "version"), "X:simd")
			testkit.Mentions(t, runIn(t, folder, gzsl, "inspect", "fashion"), "Fashion-MNIST")
			runIn(t, folder, gzsl, "train", fixture("csv-plain")[0], "-o", "model.gzsl")
			testkit.Mentions(t, runIn(t, folder, gzsl, "predict", "model.gzsl", fixture("predict/unlabelled.csv")[0]), "snow leopard")
		}
	})

	t.Run("site", func(t *testing.T) {
		archive := testkit.Must(zip.OpenReader(filepath.Join(out, name+"site.zip")))
		testkit.Check(t, os.CopyFS(filepath.Join(out, subPath), testkit.Must(fs.Sub(archive, name+"site"))))
		testkit.Check(t, archive.Close())
		testkit.Mentions(t, readFile(filepath.Join(out, subPath, "THIRD_PARTY_NOTICES.txt")), "go-indexeddb")
		b := newTab(t, func(http.Handler) http.Handler { return http.FileServer(http.Dir(out)) })
		b.open("#/data")
		b.chooseData(fixture("csv-plain/*")...)
		if h := b.run()[3]; h < 70 {
			t.Errorf("H is %g", h)
		}
	})
}
