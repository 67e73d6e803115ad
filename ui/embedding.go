package ui

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/study"
	"gzsl/ui/message"
)

// embeddingState is the forms that train an embedding on pairs, and that study one.
type embeddingState struct {
	exclude string // class names, with commas
	sizes   string
	studied map[string]bool // stored embeddings, and result.FromCaptions
}

func (a *App) embeddingOptions() []option {
	options := []option{{result.FromCaptions, "From this data’s captions"}}
	for _, e := range a.entries {
		if e.Embedding != nil {
			options = append(options, option{e.ID, a.modelTitle(e)})
		}
	}
	return options
}

// fronts are what Compare puts before each method: nothing, and each embedding that is ticked.
func (a *App) fronts() ([]study.Front, *fault.Error) {
	fronts := []study.Front{{}}
	for _, o := range a.embeddingOptions()[1:] {
		if a.embedding.studied[o.value] {
			fronts = append(fronts, study.Front{Embedding: o.value})
		}
	}
	if !a.embedding.studied[result.FromCaptions] {
		return fronts, nil
	}
	var sizes []int
	for text := range strings.FieldsSeq(strings.ReplaceAll(a.embedding.sizes, ",", " ")) {
		size, err := strconv.Atoi(text)
		if err != nil {
			return nil, fault.New(fault.Quote(text) + " is not a size").Fix("Give whole numbers, such as 16, 64.")
		}
		sizes = append(sizes, size)
	}
	if sizes == nil {
		sizes = []int{0}
	}
	return append(fronts, study.Sizes(sizes)...), nil
}

var (
	setSizes       = declare("sizes", func(a *App, e Event) { a.embedding.sizes = e.Value })
	studyEmbedding = declare("study", func(a *App, e Event) { a.embedding.studied[e.Arg] = e.Checked })
	setExcluded    = declare("exclude", func(a *App, e Event) { a.embedding.exclude = e.Value })
	excludeUnseen  = declare("exclude-unseen", func(a *App, _ Event) { a.embedding.exclude = strings.Join(a.data.survey.UnseenNames(), ", ") })
	addCaptions    = declare("captions", func(a *App, e Event) {
		a.replaceData(message.Source{Options: a.data.source.Options}, append(slices.DeleteFunc(slices.Clone(a.data.files), namedAsAny(e.Files)), e.Files...))
	})
	useEmbedding = declare("use-embedding", func(a *App, e Event) {
		a.form[embeddingKey], a.open[embeddingKey], a.lab = e.Arg, true, labState{}
		a.goTo(labRoute)
	})
	trainEmbedding = declare("embed", func(a *App, e Event) {
		recipe, wrong := a.recipe(embeddingKey)
		if a.models.problem = wrong; wrong != nil {
			return
		}
		request := message.Request{Kind: message.Embed, Recipes: []result.Recipe{recipe}}
		for name := range strings.SplitSeq(a.embedding.exclude, ",") {
			if name = strings.TrimSpace(name); name != "" {
				request.Exclude = append(request.Exclude, name)
			}
		}
		a.modelJob(request, e.Files, "The embedding is trained and stored.")
	})
)

func (a *App) captionsField() g.Node {
	switch a.data.source.Example {
	case defaultExample:
		return hint("The animals come with generated captions. Only those of training rows are used.")
	case "":
		return g.Group{hint("Captions are a table with the columns “image” and “caption”, among the data’s files. Only those of training rows are used."), row(filePicker(addCaptions, "Add a captions file", h.ID("captions")))}
	}
	return hint("This example has no captions.")
}

// embeddingFields put an embedding in front of the Lab's method.
func (a *App) embeddingFields() g.Node {
	chosen := a.form[embeddingKey]
	return g.Group{
		field("In front of the method", choice(setField, embeddingKey, chosen, append([]option{{"", "Nothing"}}, a.embeddingOptions()...), h.ID(embeddingKey))),
		g.If(chosen == result.FromCaptions, g.Group{a.captionsField(), a.settingFields(a.embedder)}),
		g.If(chosen == "", h.P(h.Class("hint"), g.Text(a.embedder.Summary+" "), h.A(h.Href(a.address(modelsRoute)), g.Text("Train one on other pairs")))),
	}
}

// studyFields run each method with and without embeddings.
func (a *App) studyFields() g.Node {
	return g.Group{
		hint("Run each method as it is, and again behind these."),
		g.Map(a.embeddingOptions(), func(o option) g.Node {
			return checkbox(studyEmbedding, o.value, a.embedding.studied[o.value], g.Text(o.label))
		}),
		g.If(a.embedding.studied[result.FromCaptions], g.Group{field("Sizes", textInput(setSizes, "", a.embedding.sizes, h.ID("sizes"))), a.captionsField()}),
	}
}

// pairsForm trains an embedding on an outside corpus.
func (a *App) pairsForm() g.Node {
	return g.Group{
		hint("Give a row of features for each image, and either a table with the columns “image” and “caption” or ready text vectors."),
		field("Leave out images whose captions name", textInput(setExcluded, "", a.embedding.exclude, h.ID("exclude"), h.Placeholder("zebra, swan"))),
		g.If(a.data.survey.Dataset != nil, row(button(excludeUnseen, "", "The unseen classes of "+a.dataName()))),
		a.fold("embedding-settings", "Settings", func() g.Node {
			return g.Group{field("Seed", textInput(setField, seedKey, a.form[seedKey], numeric)), a.settingFields(a.embedder)}
		}),
		row(filePicker(trainEmbedding, "Choose the pairs", h.ID("pairs")), button(trainEmbedding, "", "Try it on animals", h.ID("embed-animals"))),
	}
}

func embeddingDetail(e message.Entry) g.Node {
	return g.Group{report.RecallTable(e.Embedding.Recall).Node(), row(button(useEmbedding, e.ID, "Use it in the Lab", h.ID("use-embedding"), primary))}
}
