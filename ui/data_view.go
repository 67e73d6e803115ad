package ui

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/survey"
	"gzsl/ui/message"
)

func (a *App) dataView() g.Node {
	d := a.data
	return g.Group{
		title("Data"),
		h.Div(h.Class("columns"),
			h.Div(h.Class("side"), a.dropZone(), a.exampleList()),
			h.Div(h.ID("survey"), h.Class("main"),
				a.dataSummary(), a.questions(),
				g.Iff(d.survey.Classes != nil, a.classPicker),
				g.Iff(d.survey.Items != nil, a.itemTable),
				g.Iff(d.survey.Descriptions != nil, a.attributeTable),
			),
		),
	}
}

func (a *App) dropZone() g.Node {
	const shown = 8
	files := a.data.files
	template := func(name string) g.Node { return h.A(h.Href("templates/"+name), h.Download(name), g.Text(name)) }
	return h.Section(h.Aria("label", "Your files"),
		h.Div(h.Class("drop"),
			h.P(h.Strong(g.Text("Drop files, a folder or a zip here"))),
			row(filePicker(chooseFiles, "Choose files", h.ID("files")), filePicker(chooseFiles, "Choose a folder", g.Attr("webkitdirectory"))),
			hint("Your files never leave this device."),
		),
		g.If(files != nil, h.Ul(h.Class("files"),
			g.Map(files[:min(shown, len(files))], func(f File) g.Node {
				return h.Li(h.Span(g.Text(f.Name)), h.Span(h.Class("hint"), g.Text(report.Bytes(f.Size))), button(removeFile, f.Name, "×", h.Class("quiet"), h.Aria("label", "Remove "+f.Name)))
			}),
			g.If(len(files) > shown, h.Li(h.Span(g.Textf("and %d more", len(files)-shown)), button(removeFile, "", "Remove all", h.Class("quiet")))),
		)),
		h.P(h.Class("hint"), g.Text("Two tables are enough: a row of features for each sample, and a row of attributes for each class. Start from "),
			template("features.csv"), g.Text(" and "), template("attributes.csv"),
			g.Text(". The benchmarks’ res101.mat and att_splits.mat, NumPy, Excel, safetensors and word vectors work too.")),
	)
}

func (a *App) exampleList() g.Node {
	about := map[string]string{"animals": "25 animals with 12 attributes. Generated data.", "fashion": "Real pictures of 10 kinds of clothing."}
	return h.Section(heading("Or use an example"), g.Map(examples, func(name string) g.Node {
		return h.Button(h.Type("button"), h.Class("example"), h.ID("example-"+name), on(chooseExample, name), h.Aria("pressed", strconv.FormatBool(name == a.data.source.Example)),
			h.Strong(g.Text(capitalise(name))), h.Span(g.Text(about[name])))
	}))
}

func (a *App) dataName() string {
	if s := a.data.survey.Dataset; s != nil {
		return s.Name
	}
	return cmp.Or(a.data.source.Example, "Your files")
}

func (a *App) dataSummary() g.Node {
	const large = 300e6
	d, reading, size := a.data, a.job(message.Inspect), int64(0)
	for _, f := range d.files {
		size += f.Size
	}
	s := d.survey.Dataset
	return h.Section(h.ID("summary"),
		h.Div(h.Class("row between"), h.H2(g.Text(a.dataName())), a.runOrCancel(runLab, d.usable())),
		g.Iff(reading != nil && (s == nil || reading.progress.Stage != ""), func() g.Node {
			return h.Div(a.progressBar(reading), button(cancelJobs, "", "Stop reading"),
				g.If(size > large, hint(fmt.Sprintf("These files are large (%s). A phone may not have the memory for them.", report.Bytes(size)))))
		}),
		g.If(d.needsUnseen(), h.P(h.Class("ask"), g.Text("One more step: tick the classes to treat as unseen. They are kept out of training, and recognised from their descriptions alone."))),
		g.If(d.problem != nil && !d.needsUnseen() && d.problem.Cause != survey.Ambiguous, problem(d.problem)),
		g.Iff(s != nil, func() g.Node {
			return g.Group{
				paragraph(strings.TrimPrefix(report.Dataset(*s), s.Name+": ") + " " + report.Split(*s)), hint(s.About),
			}
		}),
		g.If(d.survey.Passed != nil || d.survey.Memory > 0, h.Ul(h.Class("checks"),
			g.Map(d.survey.Passed, func(check string) g.Node { return h.Li(g.Text(check)) }),
			g.If(d.survey.Memory > 0 && (d.problem == nil || d.problem.Kind != fault.TooLarge), h.Li(g.Text("Training needs about "+report.Bytes(d.survey.Memory)+" of memory"))),
		)),
		notes(d.survey.Notes),
	)
}

func isQuestion(guess survey.Guess) bool { return guess.Value == "" }

func guessControl(guess survey.Guess) g.Node {
	options := plainOptions(guess.Choices...)
	if isQuestion(guess) {
		options = append([]option{{"", "Choose…"}}, options...)
	}
	return h.Label(h.Class("guess"), h.Span(g.Text(guess.Text)), choice(assume, guess.Key, guess.Value, options))
}

// questions are what the files leave open, and only the user can settle.
func (a *App) questions() g.Node {
	open := slices.DeleteFunc(slices.Clone(a.data.survey.Guesses), func(guess survey.Guess) bool { return !isQuestion(guess) })
	return g.If(len(open) > 0, h.Section(h.ID("questions"), h.Class("ask"), g.Map(open, guessControl)))
}

func (a *App) classPicker() g.Node {
	const shown = 60
	d := a.data
	shares := []option{{"0.1", "10%"}, {"0", "20%"}, {"0.3", "30%"}, {"0.5", "50%"}}
	list := func() g.Node {
		return h.FieldSet(h.Class("classes"), h.Legend(h.Class("spoken"), g.Text("Unseen classes")), g.Map(positions(d.survey.Classes), func(i int) g.Node {
			class := d.survey.Classes[i]
			return checkbox(tickUnseen, class.Name, d.isUnseen(class),
				g.Iff(d.source.Example == "fashion", func() g.Node { return thumbnail(i * class.Rows) }),
				className(class.Name, !d.isUnseen(class)), h.Span(h.Class("hint"), g.Text(report.Thousands(class.Rows))))
		}))
	}
	return h.Section(h.ID("classes"), heading("Unseen classes"), hint("A ticked class is kept out of training. The number is its rows."),
		g.Iff(len(d.survey.Classes) <= shown || d.needsUnseen(), list),
		g.Iff(len(d.survey.Classes) > shown && !d.needsUnseen(), func() g.Node { return a.fold("classes", fmt.Sprintf("All %d classes", len(d.survey.Classes)), list) }),
		h.Div(h.Class("row end"),
			button(drawUnseen, "", "Tick a quarter at random", h.ID("draw-unseen")),
			g.If(d.source.Example == "", field("Test share, if unmarked", choice(setTestShare, "", strconv.FormatFloat(d.source.Options.TestShare, 'g', -1, 64), shares))),
			field("Split seed", textInput(setSplitSeed, "", strconv.FormatUint(d.source.Options.SplitSeed, 10), whenLeft, numeric, h.Class("short"))),
			g.If(!reflect.ValueOf(d.source.Options).IsZero(), button(resetOptions, "", "Undo my changes")),
		),
	)
}

// positions returns 0 to len(values)-1, for a view that needs both.
func positions[T any](values []T) []int {
	indices := make([]int, len(values))
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// thumbnail cuts one picture of the fashion example out of its sheet.
func thumbnail(row int) g.Node {
	const side, perLine, lines = 28, 60, 40
	return g.El("svg", h.Class("thumbnail"), g.Attr("viewBox", fmt.Sprint(row%perLine*side, row/perLine*side, side, side)),
		h.Aria("hidden", "true"),
		g.El("image", h.Href("fashion.png"), report.Length("width", perLine*side), report.Length("height", lines*side)))
}

func (a *App) itemTable() g.Node {
	const shown = 60
	s := a.data.survey
	return h.Section(h.ID("items"), heading("What the files hold"),
		scroller("What the files hold", h.Table(columnHeads("Item", "Shape", "Role", "First values"),
			h.TBody(g.Map(s.Items[:min(shown, len(s.Items))], func(it survey.Item) g.Node {
				roles := it.Roles
				if !slices.Contains(roles, it.Role) {
					roles = append([]string{it.Role}, roles...)
				}
				return h.Tr(g.If(it.Role == "ignored", h.Class("faint")), h.Th(h.Scope("row"), g.Text(it.Key)), h.Td(g.Text(strings.ReplaceAll(it.Shape, "x", " × "))),
					h.Td(choice(assume, it.Key, it.Role, plainOptions(roles...), h.Aria("label", "Role of "+it.Key))), h.Td(h.Class("preview"), previewText(it.Preview)))
			})),
		)),
		g.If(len(s.Items) > shown, hint(fmt.Sprintf("And %d more.", len(s.Items)-shown))),
		g.Map(s.Guesses, func(guess survey.Guess) g.Node { return g.If(!isQuestion(guess), guessControl(guess)) }),
	)
}

func previewText(rows [][]string) g.Node {
	if len(rows) > 0 && len(rows[0]) == 1 {
		return g.Text(strings.Join(slices.Concat(rows...), " · ") + " …")
	}
	return g.Map(rows, func(cells []string) g.Node { return h.Div(g.Text(strings.Join(cells, "  ") + " …")) })
}

func attributeName(names []string, j int) string {
	if j < len(names) {
		return names[j]
	}
	return fmt.Sprint("attribute ", j+1)
}

func attributeText(value float32) string { return strconv.FormatFloat(float64(value), 'g', 4, 32) }

func (a *App) attributeTable() g.Node {
	s := a.data.survey
	return h.Section(h.ID("attributes"), heading("Class descriptions"), a.fold("attributes", "See and edit the attributes", func() g.Node {
		heads := []string{"Class"}
		for j := range s.Descriptions[0] {
			heads = append(heads, attributeName(s.AttributeNames, j))
		}
		return g.Group{
			hint("Edits apply to the next run. Your files are not changed."),
			scroller("Class descriptions", h.Table(h.Class("attributes"), columnHeads(heads...), h.TBody(g.Map(positions(s.Classes), func(i int) g.Node {
				class := s.Classes[i]
				return h.Tr(h.Th(h.Scope("row"), className(class.Name, !a.data.isUnseen(class))), g.Map(positions(s.Descriptions[i]), func(j int) g.Node {
					value := s.Descriptions[i][j]
					return h.Td(textInput(editAttribute, fmt.Sprint(j, " ", class.Name), attributeText(value), whenLeft, numeric,
						g.If(value == 0, h.Class("zero")), h.Aria("label", class.Name+": "+heads[j+1])))
				}))
			})))),
		}
	}))
}
