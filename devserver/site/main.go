// Site finishes the static site in a folder that already holds the two programs:
// it copies the public files and the examples, writes the templates, and draws the first screen.
// It runs from the repository's root.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/intake"
	"gzsl/core/lesson"
	"gzsl/core/report"
	"gzsl/core/version"
	"gzsl/ui"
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

func build(ctx context.Context, out, loader string) error {
	s := site{}
	public, _ := filepath.Glob("public/*.*")
	pictures, _ := filepath.Glob("core/example/assets/fashion*")
	for _, path := range append(append(public, pictures...), loader) {
		var err error
		if s[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	if err := errors.Join(s.addTemplates(), s.drawFirstScreen(ctx)); err != nil {
		return err
	}
	s.fill("offline.js", "/*FILES*/", s.keptOffline())
	s.fill("offline.js", "BUILD", version.Build())
	s.fill("index.html", "BUILD", version.Build())
	var failures []error
	for name, contents := range s {
		path := filepath.Join(out, name)
		failures = append(failures, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, contents, 0o644))
	}
	return errors.Join(failures...)
}

func (s site) fill(name, placeholder, text string) {
	s[name] = bytes.ReplaceAll(s[name], []byte(placeholder), []byte(text))
}

func (s site) keptOffline() string {
	list := `"./", "page.wasm", "worker.wasm", "THIRD_PARTY_NOTICES.txt"`
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if name != "index.html" && name != "offline.js" {
			list += ", " + strconv.Quote(name)
		}
	}
	return list
}

// drawFirstScreen trains the opening model, and puts it in the page twice: drawn, and as data for the slider.
func (s site) drawFirstScreen(ctx context.Context) error {
	opening, err := lesson.Opening(ctx)
	if err != nil {
		return err
	}
	run, err := json.Marshal(opening)
	s.fill("index.html", "<!--OPENING RUN-->", string(run))
	s.fill("index.html", "<!--FIRST SCREEN-->", report.Render(ui.FirstScreen(opening)))
	return err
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
