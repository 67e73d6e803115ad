package ui

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/seed"
	"gzsl/core/survey"
	"gzsl/ui/message"
)

// dataState is the dataset in use, and what is known of it.
type dataState struct {
	source  message.Source
	files   []File
	asked   bool
	version int // rises with every change, so that an answer about an earlier one is dropped
	survey  survey.Survey
	problem *fault.Error
	changes int // of files, ever
}

// usable reports whether Run makes sense: the data is sound, or not yet known not to be.
func (d dataState) usable() bool { return d.problem == nil }

func (d dataState) needsUnseen() bool { return d.problem != nil && d.problem.Cause == survey.NoUnseen }

// isUnseen goes by the user's ticks, or else by the files.
func (d dataState) isUnseen(class survey.Class) bool {
	if d.source.Options.Unseen != nil {
		return slices.Contains(d.source.Options.Unseen, class.Name)
	}
	return d.survey.Dataset != nil && !class.Seen
}

// onData returns a call about the present data, which also takes in the survey that comes back.
func (a *App) onData(kind message.Kind, each func(message.Reply, []byte), done func(message.Reply)) *call {
	d := &a.data
	version, surveyed := d.version, false
	return &call{
		request: message.Request{Kind: kind, Source: d.source}, files: d.files,
		each: func(reply message.Reply, file []byte) {
			if reply.Survey == nil {
				each(reply, file)
			} else if version == d.version {
				d.survey, d.problem, surveyed = *reply.Survey, nil, true
			}
		},
		done: func(last message.Reply) {
			if version == d.version && surveyed && d.survey.Dataset == nil {
				d.problem = last.Error
			}
			done(last)
		},
	}
}

func (a *App) inspect() {
	d := &a.data
	d.version, d.asked, d.problem = d.version+1, true, nil
	a.send(a.onData(message.Inspect, nil, func(last message.Reply) {
		if last.Error == nil && !last.Cancelled && d.source.Example == "" {
			a.status = "The data is ready."
		}
		a.compareAgain()
		a.explore()
	}))
}

func (a *App) replaceData(source message.Source, files []File) {
	if a.job(message.Inspect) != nil && a.data.source.Example == "" && a.job(message.Run) == nil {
		a.cancel()
	}
	a.data = dataState{source: source, files: files, version: a.data.version, changes: a.data.changes + 1}
	if files != nil {
		a.data.source.Files = a.data.changes
	}
	a.lab, a.compare.dataset = labState{}, ""
	a.inspect()
}

func (a *App) useExample(name string) { a.replaceData(message.Source{Example: name}, nil) }

// useFiles adds to a set that is incomplete or has files of these names, and otherwise starts a new one.
func (a *App) useFiles(files []File) {
	if len(files) == 0 {
		return
	}
	kept := slices.DeleteFunc(slices.Clone(a.data.files), namedAsAny(files))
	if a.data.survey.Dataset != nil && len(a.data.files)-len(kept) < len(files) {
		kept = nil
	}
	a.replaceData(message.Source{}, append(kept, files...))
}

func namedAsAny(files []File) func(File) bool {
	return func(old File) bool {
		return slices.ContainsFunc(files, func(f File) bool { return f.Name == old.Name })
	}
}

// changeOptions works on a copy, as requests that are waiting share the old one.
func (a *App) changeOptions(change func(*survey.Options)) {
	o := &a.data.source.Options
	o.Assume, o.Unseen, o.Edits = maps.Clone(o.Assume), slices.Clone(o.Unseen), slices.Clone(o.Edits)
	change(o)
	a.lab = labState{}
	a.inspect()
}

var (
	chooseExample = declare("example", func(a *App, e Event) {
		if name := cmp.Or(e.Arg, e.Value); slices.Contains(examples, name) {
			a.useExample(name)
		}
	})
	chooseFiles = declare("files", func(a *App, e Event) { a.useFiles(e.Files) })
	_           = declare("drop", func(a *App, e Event) {
		if a.link.route == modelsRoute {
			a.dropOnModels(e.Files)
			return
		}
		a.useFiles(e.Files)
		a.goTo(dataRoute)
	})
	removeFile = declare("remove-file", func(a *App, e Event) {
		if rest := slices.DeleteFunc(slices.Clone(a.data.files), func(f File) bool { return f.Name == e.Arg || e.Arg == "" }); len(rest) > 0 {
			a.replaceData(message.Source{}, rest)
		} else {
			a.useExample(defaultExample)
		}
	})
	assume = declare("assume", func(a *App, e Event) {
		a.changeOptions(func(o *survey.Options) {
			if o.Assume == nil {
				o.Assume = map[string]string{}
			}
			// An answer about guesses may not outlive a change of roles, and an item has only one role.
			isItem := func(key string) bool {
				return slices.ContainsFunc(a.data.survey.Items, func(it survey.Item) bool { return it.Key == key })
			}
			maps.DeleteFunc(o.Assume, func(key, value string) bool {
				return isItem(e.Arg) && (value == e.Arg || key != "folder" && !isItem(key) && !isItem(value))
			})
			if o.Assume[e.Arg] = e.Value; e.Value == "" {
				delete(o.Assume, e.Arg)
			}
		})
	})
	resetOptions = declare("reset-data", func(a *App, _ Event) { a.changeOptions(func(o *survey.Options) { *o = survey.Options{} }) })
	tickUnseen   = declare("unseen", func(a *App, e Event) {
		var names []string
		for _, class := range a.data.survey.Classes {
			if class.Name == e.Arg && e.Checked || class.Name != e.Arg && a.data.isUnseen(class) {
				names = append(names, class.Name)
			}
		}
		a.changeOptions(func(o *survey.Options) { o.Unseen = names })
	})
	drawUnseen = declare("draw-unseen", func(a *App, _ Event) {
		var names []string
		for _, class := range a.data.survey.Classes {
			if class.Rows > 0 {
				names = append(names, class.Name)
			}
		}
		seed.Shuffle(seed.Stream(uint64(a.data.version), "unseen classes"), names)
		a.changeOptions(func(o *survey.Options) { o.Unseen = names[:min(len(names), max(1, (len(names)+3)/4))] })
	})
	setTestShare = declare("test-share", func(a *App, e Event) {
		share, _ := strconv.ParseFloat(e.Value, 64)
		a.changeOptions(func(o *survey.Options) { o.TestShare = share })
	})
	setSplitSeed = declare("split-seed", func(a *App, e Event) {
		if n, err := strconv.ParseUint(strings.TrimSpace(e.Value), 10, 53); err == nil {
			a.changeOptions(func(o *survey.Options) { o.SplitSeed = n })
		}
	})
	editAttribute = declare("edit", func(a *App, e Event) {
		column, class, _ := strings.Cut(e.Arg, " ")
		attribute, _ := strconv.Atoi(column)
		value, ok := parseAttribute(e.Value)
		if !ok {
			a.alert = notANumber(e.Value)
			return
		}
		a.alert = nil
		a.changeOptions(func(o *survey.Options) {
			o.Edits = append(o.Edits, survey.Edit{Class: class, Attribute: attribute, Value: value})
		})
	})
)

func parseAttribute(text string) (float32, bool) {
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 32)
	return float32(value), err == nil && math.Abs(value) <= math.MaxFloat32
}

func notANumber(text string) *fault.Error {
	return fault.New(fault.Quote(text) + " is not a number").Fix("Type a number such as 0, 0.5 or 1.")
}
