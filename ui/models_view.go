package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/ui/message"
)

func (a *App) modelsView() g.Node {
	selected, found := a.selectedModel()
	total, job := int64(0), a.job(message.Predict, message.Import, message.AddClass, message.Embed)
	for _, e := range a.entries {
		total += e.Size
	}
	return g.Group{
		h.Div(h.Class("row between"), title("Models"), filePicker(importModel, "Import a model", h.ID("import"))),
		problem(a.models.storage),
		h.Div(h.Class("columns wide-side"),
			h.Div(h.Class("side"),
				g.If(found, g.Group{
					h.Ul(h.ID("models"), h.Class("models"), g.Map(a.entries, func(e message.Entry) g.Node { return a.modelItem(e, e.ID == selected.ID) })),
					hint(fmt.Sprintf("%s, %s. A browser may clear its storage, so download any that matters.", fault.Count(len(a.entries), "model"), report.Bytes(total))),
				}),
				g.If(!a.link.hides(embeddingKey), a.fold("pairs", "Train a joint embedding on images with captions", a.pairsForm)),
			),
			h.Div(h.Class("main"),
				h.Div(h.ID("outcome"), g.If(a.models.notice != "", h.P(h.Class("ask"), g.Text(a.models.notice))), problem(a.models.problem),
					g.If(job != nil, h.Div(a.progressBar(job), row(button(cancelJobs, "", "Cancel"))))),
				g.If(!found && a.models.listed, h.Section(h.ID("no-models"), h.Class("empty"), heading("No models yet"),
					h.P(g.Text("Every model that you train is kept here, in this browser. "), h.A(h.Href(a.address(labRoute)), g.Text("Train one in the Lab")), g.Text(", or import a file.")))),
				g.If(!found && !a.models.listed && !a.worker.broken, hint("Looking for stored models…")),
				g.Iff(found, func() g.Node { return a.modelDetail(selected) }),
			),
		),
	}
}

func (a *App) modelTitle(e message.Entry) string {
	if e.Damaged {
		return "A damaged model"
	}
	if e.Embedding != nil {
		return fmt.Sprintf("embedding %d of %s", e.Embedding.Size, e.Embedding.Name)
	}
	return e.Card.Method + " on " + e.Card.Dataset.Name
}

func (a *App) modelItem(e message.Entry, selected bool) g.Node {
	facts := report.Bytes(e.Size)
	switch {
	case e.Tested():
		facts = "H " + report.Percent(e.Result.H) + " · " + report.ProtocolText(*e.Result) + " · seed " + strconv.FormatUint(e.Card.Seed, 10) + " · " + facts
	case e.Embedding != nil:
		facts = "recall at 10: " + report.Percent(e.Embedding.ImageToText.R10) + " · " + facts
	case e.Added != nil:
		facts = fault.Count(len(e.Added), "class") + " added · " + facts
	case e.Result == nil && !e.Damaged:
		facts = "imported · " + facts
	}
	if e.Unsaved != "" {
		facts += " · not stored"
	}
	return h.Li(h.ID("model-"+e.ID), h.Button(h.Type("button"), h.Class("example"), on(chooseModel, e.ID), h.Aria("pressed", strconv.FormatBool(selected)),
		h.Strong(g.Text(a.modelTitle(e))), h.Span(g.Text(facts))))
}

func unsavedWarning(e message.Entry) g.Node {
	return g.If(e.Unsaved != "", problem(fault.New("this model could not be stored, and will be gone when the tab closes").Fix("Download it now. "+capitalise(e.Unsaved))))
}

func (a *App) modelDetail(e message.Entry) g.Node {
	c := e.Card
	remove := button(deleteModel, e.ID, "Delete", h.ID("delete"))
	if a.models.deleting == e.ID {
		remove = g.Group{button(deleteModel, e.ID, "Delete it for good", h.ID("delete"), h.Class("danger")), button(deleteModel, "", "Keep it")}
	}
	about := fmt.Sprintf("It takes %s, and chooses among %d seen and %d unseen classes.", fault.Count(c.Dataset.Features, "feature"), len(c.SeenClasses), len(c.UnseenClasses))
	if e.Embedding != nil {
		about = report.EmbeddingText(*e.Embedding)
	} else if e.Damaged {
		about = "Its stored record cannot be read. Delete it, and train it again or import a download. The other models are not affected."
	}
	return h.Section(h.ID("model"), heading(a.modelTitle(e)), paragraph(about),
		g.If(!e.Damaged, hint(strings.TrimPrefix(fmt.Sprintf("%s. Stored %s.", c.Settings, e.Created.Local().Format("2 Jan 2006, 15:04")), ". "))),
		g.If(e.Added != nil, paragraph("Added from descriptions: "+strings.Join(e.Added, ", ")+".")),
		unsavedWarning(e),
		row(button(downloadModel, e.ID, "Download", h.ID("download")), g.If(e.Tested(), button(showResults, e.ID, "See its results")), remove),
		g.Iff(e.Embedding != nil, func() g.Node { return embeddingDetail(e) }),
		g.If(!e.Damaged && e.Embedding == nil, g.Group{a.predictPanel(), h.H3(g.Text("Add a class")), a.fold("add-class", "Describe a class that the model has never seen", func() g.Node { return a.classForm(e) })}),
	)
}

func (a *App) predictPanel() g.Node {
	p := a.models.predictions
	return h.Div(h.ID("predict-panel"), h.H3(g.Text("Predict")), hint("Choose or drop a file with a row of features for each sample, made in the same way as for training."),
		h.Div(h.Class("row end"),
			h.Label(h.Class("button picker"+either(p == nil, " primary", "")), g.Text("Choose a file to predict"), h.Input(h.Type("file"), h.ID("predict"), on(predictFiles, ""))),
			field("Classes for each row", choice(setTop, "", strconv.Itoa(a.models.top), plainOptions("1", "3", "5", "10"))),
			g.If(p != nil, button(downloadPredictions, "", "Download the predictions", h.ID("download-predictions"), primary)),
		),
		g.Iff(p != nil, func() g.Node {
			summary := fmt.Sprintf("%s: %s rows, %s of them given to an unseen class.", a.models.files[0].Name, report.Thousands(p.Rows), report.Thousands(p.Unseen))
			if p.Rows > len(p.First) {
				summary += fmt.Sprintf(" These are the first %d.", len(p.First))
			}
			return g.Group{paragraph(summary), notes(p.Notes), predictionTable(p.First)}
		}),
	)
}

func predictionTable(rows []result.Prediction) g.Node {
	return scroller("Predictions", h.Table(h.ID("predictions"), columnHeads("Row", "Class", "Probability", "Then"), h.TBody(g.Map(rows, func(p result.Prediction) g.Node {
		var others []string
		for _, other := range p.Top[1:min(3, len(p.Top))] {
			others = append(others, other.Class+" "+report.Percent(other.Probability)+"%")
		}
		return h.Tr(h.Th(h.Scope("row"), h.Title(p.ID), g.Text(report.Shorten(p.ID, 40))), h.Td(className(p.Class, p.Seen)), h.Td(g.Text(report.Percent(p.Probability)+"%")), h.Td(h.Class("hint"), g.Text(strings.Join(others, ", "))))
	}))))
}

func (a *App) classForm(e message.Entry) g.Node {
	const typable = 400
	attributes, like := e.Card.Dataset.Attributes, []option{{"", "Nothing"}}
	for class, name := range slices.Concat(e.Card.SeenClasses, e.Card.UnseenClasses)[:len(e.Descriptions)] {
		like = append(like, option{strconv.Itoa(class), name})
	}
	fromFile := filePicker(addClass, "Add from a table of classes", h.ID("class-file"))
	if attributes > typable {
		return g.Group{hint(fmt.Sprintf("A description has %d numbers, so give a table with a name and those numbers on each row.", attributes)), fromFile}
	}
	values := append(slices.Clone(a.models.values), make([]string, attributes)...)[:attributes]
	return g.Group{
		hint("No training data is needed. An empty attribute is 0."),
		h.Div(h.Class("row end"), field("Name", textInput(nameClass, "", a.models.className, h.ID("class-name"))), g.If(len(like) > 1, field("Start from", choice(copyClass, "", "", like, h.ID("class-like"), h.Data("keep", ""))))),
		h.Div(h.Class("grid"), g.Map(positions(values), func(j int) g.Node {
			return field(attributeName(e.Card.Attributes, j), textInput(describeClass, strconv.Itoa(j), values[j], numeric, h.Placeholder("0")))
		})),
		row(button(addClass, "", "Add the class", h.ID("add-class")), fromFile),
	}
}
