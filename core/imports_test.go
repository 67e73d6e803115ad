package core_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gzsl/core/testkit"
)

// order lists the core from the bottom up. A package imports only those on the
// lines before its own. A name that ends in a slash stands for every package below it.
var order = []string{
	"core core/fault core/inert core/matrix core/progress core/seed core/version",
	"core/setting core/survey core/testkit",
	"core/internal/linalg",
	"core/internal/nn",
	"core/internal/",
	"core/format",
	"core/format/ core/checkpoint",
	"core/dataset",
	"core/intake",
	"core/example",
	"core/example/",
	"core/metric core/result",
	"core/method",
	"core/method/",
	"core/ensemble core/embed",
	"core/catalog",
	"core/model",
	"core/experiment",
	"core/study core/conformance",
	"core/explore",
	"core/report",
	"core/lesson/",
	"core/lesson",
	"core/cmd/ core/bench core/bench/",
}

// level returns a package's line in order, or -1. Its own name counts before a folder's.
func level(pkg string) int {
	find := func(matches func(name string) bool) int {
		return slices.IndexFunc(order, func(line string) bool { return slices.ContainsFunc(strings.Fields(line), matches) })
	}
	if line := find(func(name string) bool { return name == pkg }); line >= 0 {
		return line
	}
	return find(func(name string) bool { return strings.HasSuffix(name, "/") && strings.HasPrefix(pkg, name) })
}

// imports reads what each package imports outside its tests, under any build tags. Ours are named by their folder.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	graph, module := map[string][]string{}, os.DirFS("..")
	for _, root := range []string{"core", "ui"} {
		testkit.Check(t, fs.WalkDir(module, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
				return err
			}
			file := testkit.Must(parser.ParseFile(token.NewFileSet(), name, testkit.Must(fs.ReadFile(module, name)), parser.ImportsOnly))
			imported := graph[path.Dir(name)]
			for _, spec := range file.Imports {
				imported = append(imported, strings.TrimPrefix(testkit.Must(strconv.Unquote(spec.Path.Value)), "gzsl/"))
			}
			graph[path.Dir(name)] = slices.Compact(slices.Sorted(slices.Values(imported)))
			return nil
		}))
	}
	return graph
}

func within(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

func TestImportsGoOneWay(t *testing.T) {
	for pkg, imported := range imports(t) {
		if !within(pkg, "core") {
			continue
		}
		if level(pkg) < 0 {
			t.Errorf("%s has no place in the order", pkg)
		}
		for _, other := range imported {
			if within(other, "core") && level(other) >= level(pkg) || within(other, "ui", "wasm", "devserver", "net", "syscall/js") {
				t.Errorf("%s may not import %s", pkg, other)
			}
		}
	}
}

// The page's program is kept small, and quick to start, by leaving training and reading to the worker.
func TestViewsReachNoTrainerOrReader(t *testing.T) {
	graph := imports(t)
	for _, view := range []string{"core/report", "ui"} {
		through := map[string]string{view: view}
		for queue := []string{view}; len(queue) > 0; queue = queue[1:] {
			for _, other := range graph[queue[0]] {
				if through[other] == "" {
					through[other], queue = through[queue[0]]+" → "+other, append(queue, other)
				}
			}
		}
		if through["core/result"] == "" {
			t.Errorf("%s reaches only %v", view, slices.Sorted(maps.Keys(through)))
		}
		for pkg, route := range through {
			if within(pkg, "core/format", "core/intake", "core/method", "core/ensemble", "core/embed", "core/internal/nn") {
				t.Error(route)
			}
		}
	}
}
