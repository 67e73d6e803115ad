// Release packs what make has built: an archive of the CLI for each platform named
// (as linux-amd64), one of the site, and their checksums. It runs from the repository's root.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gzsl/core/version"
)

// completions are named as each shell looks for them.
var completions = map[string]string{"bash": "gzsl.bash", "zsh": "_gzsl", "fish": "gzsl.fish", "powershell": "gzsl.ps1"}

func main() {
	bin := flag.String("bin", "bin", "holds this machine's gzsl, and a folder for each platform's")
	site := flag.String("site", "dist", "the built site")
	out := flag.String("out", "release", "the folder for the archives")
	flag.Parse()
	if err := release(*bin, *site, *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func release(bin, site, out string, platforms []string) error {
	common, err := os.MkdirTemp("", "gzsl-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(common) //nolint:errcheck // a temporary folder
	if err := cmp.Or(gatherCommon(common, filepath.Join(bin, "gzsl")), os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range append(platforms, "site") {
		name, extension, write, folders := "gzsl-"+version.Release+"-"+platform, ".tar.gz", writeTar, []string{common, filepath.Join(bin, platform)}
		if platform == "site" {
			folders = []string{site}
		}
		if platform == "site" || strings.HasPrefix(platform, "windows") {
			extension, write = ".zip", writeZip
		}
		archive, err := pack(name, folders, write)
		if err != nil {
			return err
		}
		path := filepath.Join(out, name+extension)
		if err := os.WriteFile(path, archive, 0o644); err != nil {
			return err
		}
		fmt.Println(path)
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// gatherCommon fills a folder with what every archive of the CLI holds beside the program.
func gatherCommon(folder, gzsl string) error {
	failures := []error{os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")), os.Mkdir(filepath.Join(folder, "completions"), 0o755)}
	put := func(name string, contents []byte, err error) {
		failures = append(failures, err, os.WriteFile(filepath.Join(folder, name), contents, 0o644))
	}
	for _, name := range []string{"README.md", "CHANGELOG.md", "THIRD_PARTY_NOTICES.txt"} {
		contents, err := os.ReadFile(name)
		put(name, contents, err)
	}
	for shell, name := range completions {
		script, err := exec.Command(gzsl, "completion", shell).Output()
		put(filepath.Join("completions", name), script, err)
	}
	return errors.Join(failures...)
}

// pack returns an archive of one folder, called name, that holds the folders' contents.
func pack(name string, folders []string, write func(io.Writer, fs.FS) error) ([]byte, error) {
	stage, err := os.MkdirTemp("", "gzsl-archive")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage) //nolint:errcheck // a temporary folder
	for _, folder := range folders {
		if err := os.CopyFS(filepath.Join(stage, name), os.DirFS(folder)); err != nil {
			return nil, err
		}
	}
	var archive bytes.Buffer
	err = write(&archive, os.DirFS(stage))
	return archive.Bytes(), err
}

func writeTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return cmp.Or(archive.AddFS(files), archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return cmp.Or(archive.AddFS(files), archive.Close())
}
