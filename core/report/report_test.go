package report_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/dataset"
	"gzsl/core/example"
	"gzsl/core/experiment"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
	"gzsl/core/testkit"
)

var hostile = []string{"<b>x</b>", "=1+1", "a_b & 50%", `\input{x} #$^~|"`, "[1] *a* `b`", "\x1b[2Jline\nbreak", "斑马 🦓 émeu γ"}

var hostileStudy = sync.OnceValue(func() study.Study {
	parts := example.DefaultWorld().Parts()
	copy(parts.Classes.Names, hostile)
	parts.Name = "=<i>a_b</i>"
	recipes := study.Plan([]result.Recipe{{Method: "eszsl"}, {Method: "sae"}, {Method: "mean"}}, []study.Front{{}}, 2)
	return study.Merge(testkit.Must(experiment.New(testkit.Must(dataset.New(parts)), catalog.Standard()).Compare(context.Background(), recipes)))
})

func write(format string) string {
	return string(testkit.Must(report.Write(hostileStudy(), format, report.Options{Measures: study.Measures(), PerClass: true})))
}

// textOf parses markup, and returns its text and the names of its elements.
func textOf(t *testing.T, markup string, strict bool) (text string, elements []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(markup))
	decoder.Strict, decoder.AutoClose = strict, xml.HTMLAutoClose
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, elements
		}
		testkit.Check(t, err)
		if start, ok := token.(xml.StartElement); ok {
			elements = append(elements, start.Name.Local)
		} else if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
}

func TestNamesStayTextInMarkup(t *testing.T) {
	chart := report.Render(report.ClassChart("m", hostileStudy().Sets[0].Results[0].Classes, 0))
	for markup, strict := range map[string]bool{chart: true, write("html"): false} {
		text, elements := textOf(t, markup, strict)
		if testkit.Mentions(t, text, hostile[:5]...); slices.Contains(elements, "b") || slices.Contains(elements, "i") || slices.Contains(elements, "script") {
			t.Errorf("a name became an element: %v", slices.Compact(slices.Sorted(slices.Values(elements))))
		}
	}
}

func TestNamesStayTextInTables(t *testing.T) {
	var cells []string
	for _, line := range testkit.Must(csv.NewReader(strings.NewReader(write("csv"))).ReadAll()) {
		cells = append(cells, line...)
	}
	if !slices.Contains(cells, "'=1+1") || !slices.Contains(cells, "a_b & 50%") || slices.ContainsFunc(cells, func(c string) bool { return strings.HasPrefix(c, "=") }) {
		t.Error("the CSV has a formula, or lost a name")
	}
	testkit.Mentions(t, write("markdown"), `\<b\>x\</b\>`, `a\_b \& 50%`, `\~\|"`, "\\[1\\] \\*a\\* \\`b\\`")
	if strings.Contains(write("table"), "\x1b") {
		t.Error("an escape sequence reached the terminal")
	}
}

func TestEveryFormatRecordsHowItWasMade(t *testing.T) {
	set := hostileStudy().Sets[0]
	for _, format := range report.Formats() {
		testkit.Mentions(t, write(format), set.Dataset.Whole, set.Version, "calibrated", "seed", "gamma")
	}
}

func TestJSONReadsBack(t *testing.T) {
	sets := testkit.Must(study.Decode([]byte(write("json"))))
	if !bytes.Equal(testkit.Must(json.Marshal(sets)), testkit.Must(json.Marshal(hostileStudy().Sets))) {
		t.Error("the results changed on their way through JSON")
	}
}

func TestLaTeXCompiles(t *testing.T) {
	testkit.Mentions(t, write("latex"), `\textless{}b\textgreater{}x`, `a\_b \& 50\%`, `\textbackslash{}input\{x\}`)
	folder := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "report.tex"), []byte(write("latex")), 0o600))
	command := exec.Command(testkit.Program(t, "PDFLATEX", "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "report.tex")
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
