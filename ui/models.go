package ui

import (
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
	"gzsl/ui/message"
)

type modelsState struct {
	listed   bool
	storage  *fault.Error // why the list may be incomplete
	selected string
	deleting string // the model whose deletion awaits a second press
	problem  *fault.Error
	notice   string

	top         int
	files       []File
	predictions *message.Predictions
	table       []byte // all the predictions, as CSV

	className string
	values    []string // of the class being described
}

// selectedModel is the user's choice, or else the newest.
func (a *App) selectedModel() (message.Entry, bool) {
	if e, ok := a.entry(a.models.selected); ok || len(a.entries) == 0 {
		return e, ok
	}
	return a.entries[0], true
}

func (a *App) selectModel(id string) {
	m := &a.models
	*m = modelsState{listed: m.listed, storage: m.storage, top: m.top, selected: id}
}

// modelJob sends a job whose new entries are selected as they come.
func (a *App) modelJob(request message.Request, files []File, notice string) {
	a.models.problem, a.models.notice = nil, ""
	a.send(&call{
		request: request, files: files,
		each: func(reply message.Reply, _ []byte) {
			a.remember(reply.Entries...)
			a.selectModel(reply.Entries[0].ID)
			a.models.notice, a.status = notice, notice
		},
		done: func(last message.Reply) { a.models.problem = last.Error },
	})
}

func (a *App) predict(files []File) {
	e, ok := a.selectedModel()
	if !ok || len(files) == 0 {
		return
	}
	m := &a.models
	m.selected, m.files, m.predictions, m.problem, m.notice = e.ID, files, nil, nil, ""
	a.send(&call{
		request: message.Request{Kind: message.Predict, Models: []string{e.ID}, Top: m.top}, files: files,
		each: func(reply message.Reply, table []byte) {
			if m.selected == e.ID {
				m.predictions, m.table = reply.Predictions, table
				a.status = "Predicted " + fault.Count(reply.Predictions.Rows, "row") + "."
			}
		},
		done: func(last message.Reply) { m.problem = last.Error },
	})
}

func (a *App) importModels(files []File) {
	if len(files) > 0 {
		a.modelJob(message.Request{Kind: message.Import}, files, "The model was imported.")
	}
}

func (a *App) dropOnModels(files []File) {
	if len(a.entries) == 0 || slices.ContainsFunc(files, func(f File) bool { return strings.HasSuffix(f.Name, ".gzsl") }) {
		a.importModels(files)
	} else {
		a.predict(files)
	}
}

func (a *App) describedClass(attributes int) (*message.Class, *fault.Error) {
	m := a.models
	class := &message.Class{Name: strings.TrimSpace(m.className), Description: make([]float32, attributes)}
	if class.Name == "" {
		return nil, fault.New("the class has no name").Fix("Type one above its attributes.")
	}
	for j, text := range m.values[:min(attributes, len(m.values))] {
		var ok bool
		if class.Description[j], ok = parseAttribute(text); !ok && text != "" {
			return nil, notANumber(text)
		}
	}
	return class, nil
}

const classAdded = "A copy of the model with the new class was stored, and is selected."

var (
	chooseModel = declare("select-model", func(a *App, e Event) { a.selectModel(e.Arg) })
	usePredict  = declare("use", func(a *App, e Event) {
		a.selectModel(e.Arg)
		a.goTo(modelsRoute)
	})
	importModel   = declare("import", func(a *App, e Event) { a.importModels(e.Files) })
	downloadModel = declare("download", func(a *App, e Event) {
		entry, _ := a.entry(e.Arg)
		a.fetch(message.Request{Kind: message.Download, Models: []string{e.Arg}}, fileName(entry.Card.Dataset.Name, entry.Card.Method, "model")+".gzsl")
	})
	deleteModel = declare("delete", func(a *App, e Event) {
		if a.models.deleting != e.Arg || e.Arg == "" {
			a.models.deleting = e.Arg
			return
		}
		a.send(&call{request: message.Request{Kind: message.Delete, Models: []string{e.Arg}}, done: func(last message.Reply) {
			if a.selectModel(""); last.Error == nil {
				a.entries, a.status = slices.DeleteFunc(a.entries, func(entry message.Entry) bool { return entry.ID == e.Arg }), "The model was deleted."
			}
			a.models.problem = last.Error
			a.host.Focus(headingID)
		}})
	})
	predictFiles = declare("predict", func(a *App, e Event) { a.predict(e.Files) })
	setTop       = declare("top", func(a *App, e Event) {
		a.models.top, _ = strconv.Atoi(e.Value)
		a.predict(a.models.files)
	})
	downloadPredictions = declare("download-predictions", func(a *App, _ Event) { a.host.Download("predictions.csv", a.models.table) })

	nameClass     = declare("class-name", func(a *App, e Event) { a.models.className = e.Value })
	describeClass = declare("class-value", func(a *App, e Event) {
		entry, _ := a.selectedModel()
		if j, err := strconv.Atoi(e.Arg); err == nil && j >= 0 && j < entry.Card.Dataset.Attributes {
			a.models.values = append(a.models.values, make([]string, max(0, j+1-len(a.models.values)))...)
			a.models.values[j] = e.Value
		}
	})
	copyClass = declare("class-like", func(a *App, e Event) {
		entry, _ := a.selectedModel()
		if class, err := strconv.Atoi(e.Value); err == nil && class >= 0 && class < len(entry.Descriptions) {
			a.models.values = nil
			for _, value := range entry.Descriptions[class] {
				a.models.values = append(a.models.values, attributeText(value))
			}
		}
	})
	addClass = declare("add-class", func(a *App, e Event) {
		entry, _ := a.selectedModel()
		request := message.Request{Kind: message.AddClass, Models: []string{entry.ID}}
		if e.Files == nil {
			if request.Class, a.models.problem = a.describedClass(entry.Card.Dataset.Attributes); request.Class == nil {
				return
			}
		}
		a.modelJob(request, e.Files, classAdded)
	})
)
