// Site finishes the static site in a folder that already holds the two programs:
// it copies the public files and the examples, and writes the templates.
// It runs from the repository's root.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/intake"
	"gzsl/core/version"
)

func main() {
	out := flag.String("out", "dist", "the site's folder")
	loader := flag.String("loader", "", "the toolchain's wasm_exec.js")
	flag.Parse()
	if err := build(context.Background(), *out, *loader); err != nil {
		log.Fatal(err)
	}
}

// site is files by their path.
type site map[string][]byte

func build(_ context.Context, out, loader string) error {
	s := site{}
	public, _ := filepath.Glob("public/*.*")
	pictures, _ := filepath.Glob("core/example/assets/fashion*")
	for _, path := range append(append(public, pictures...), loader) {
		var err error
		if s[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	if err := s.addTemplates(); err != nil {
		return err
	}
	s["index.html"] = bytes.ReplaceAll(s["index.html"], []byte("BUILD"), []byte(version.Build()))
	var failures []error
	for name, contents := range s {
		path := filepath.Join(out, name)
		failures = append(failures, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, contents, 0o644))
	}
	return errors.Join(failures...)
}

// addTemplates writes a small generated world in the simplest layout, so that the templates run as they are.
func (s site) addTemplates() error {
	world := example.DefaultWorld()
	world.Features, world.RowsPerClass, world.Noise = 12, 10, 1
	d, err := dataset.New(world.Parts())
	if err != nil {
		return err
	}
	for _, table := range intake.ToCSV(d) {
		var contents bytes.Buffer
		if err := table.Write(&contents); err != nil {
			return err
		}
		s["templates/"+table.Name] = contents.Bytes()
	}
	return nil
}
