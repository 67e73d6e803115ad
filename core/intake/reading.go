package intake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/progress"
	"gzsl/core/survey"
)

// reading is one attempt to make sense of the files, under one set of options.
type reading struct {
	*Files
	ctx        context.Context
	options    survey.Options
	predicting bool // the rows have no labels
	// modelColumns are a model's features or attributes, which stay among the numbers whatever their names suggest.
	modelColumns *index
	assumedKeys  []string
	consulted    map[string]bool
	items        []*item
	survey       survey.Survey
}

func (f *Files) newReading(ctx context.Context, options survey.Options) *reading {
	return &reading{Files: f, ctx: ctx, options: options, modelColumns: newIndex(nil), assumedKeys: slices.Sorted(maps.Keys(options.Assume)), consulted: map[string]bool{}}
}

// Dataset reads and checks the dataset. The survey is filled in as far as
// reading got, so that a refusal can be shown with what was found.
func (f *Files) Dataset(ctx context.Context, options survey.Options) (*dataset.Dataset, survey.Survey, error) {
	r := f.newReading(progress.Stage(ctx, "Reading the data"), options)
	d, err := r.assemble()
	if err == nil {
		err = r.checkAssumptions()
	}
	r.listItems(err == nil)
	if err != nil {
		return nil, r.survey, err
	}
	for _, u := range f.unreadable {
		r.note("%s was not used: %v", u.file, strings.TrimPrefix(u.err.Error(), u.file+": "))
	}
	r.survey.Describe(d.Summary, d.Census(), d.Notes)
	return d, r.survey, nil
}

// Prepared applies the options' unseen classes, split and edits to parts that need no reading.
func Prepared(parts dataset.Parts, options survey.Options) (d *dataset.Dataset, s survey.Survey, err error) {
	r, c := (&Files{}).newReading(context.Background(), options), &classTable{Classes: parts.Classes, byName: newIndex(parts.Classes.Names)}
	if err := cmp.Or(r.checkAssumptions(), c.edit(options.Edits)); err != nil {
		return nil, s, err
	}
	s.Classes = dataset.Census(c.Names, parts.Labels)
	s.ShowDescriptions(c.Attributes, c.Descriptions)
	s.Memory = dataset.Memory(parts.Features.Rows, parts.Features.Cols, len(c.Names))
	parts.Classes, parts.Plan.TestShare, parts.Plan.Seed = c.Classes, options.TestShare, options.SplitSeed
	if len(options.Unseen) > 0 {
		if parts.Plan.Unseen, err = c.findTyped(options.Unseen); err != nil {
			return nil, s, err
		}
	}
	if d, err = dataset.New(parts); err == nil {
		s.Describe(d.Summary, d.Census(), d.Notes)
	}
	return d, s, err
}

func (r *reading) assemble() (*dataset.Dataset, error) {
	if err := r.assignRoles(); err != nil {
		return nil, err
	}
	return r.assembleRoles()
}

func (r *reading) assembleRoles() (*dataset.Dataset, error) {
	if err := r.neededButUnreadable(); err != nil {
		return nil, err
	}
	if err := r.expandRowDescriptions(); err != nil {
		return nil, err
	}
	s, err := r.findSamples()
	if err != nil {
		return nil, err
	}
	classes, err := r.readClasses(s)
	if err != nil {
		return nil, err
	}
	parts := dataset.Parts{Name: r.Name, Classes: classes.Classes, IDs: s.ids}
	if parts.Labels, err = r.joinLabels(s, classes); err != nil {
		return nil, err
	}
	r.pass("Every row has a label, and every label a description")
	r.survey.Classes = dataset.Census(classes.Names, parts.Labels)
	r.survey.ShowDescriptions(classes.Attributes, classes.Descriptions)
	if parts.Plan, err = r.readPlan(s, classes); err != nil {
		return nil, err
	}
	if err := r.readFeatures(s, &parts); err != nil {
		return nil, err
	}
	r.pass("Every feature is a finite number")
	d, err := dataset.New(parts)
	if err == nil {
		r.pass("No test row and no unseen class is in training")
	}
	return d, err
}

func (r *reading) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.survey.Notes, text) {
		r.survey.Notes = append(r.survey.Notes, text)
	}
}

func (r *reading) pass(check string) { r.survey.Passed = append(r.survey.Passed, check) }

func (r *reading) assumed(key string) (string, bool) {
	r.consulted[key] = true
	value, ok := r.options.Assume[key]
	return value, ok
}

// decide records a guess and returns its value, or the user's instead. With neither, it asks.
func (r *reading) decide(key, guess string, choices []string, text string) (string, error) {
	value, assumed := r.assumed(key)
	if !assumed {
		value = guess
	} else if !slices.Contains(choices, value) {
		return "", fault.New(fmt.Sprintf("%s cannot be %s", key, fault.Quote(value))).Of(fault.Usage).Fix("Choose from: " + strings.Join(choices, ", ") + ".")
	}
	if value == "" {
		return "", r.ask(key, choices, text)
	}
	if !slices.ContainsFunc(r.survey.Guesses, func(g survey.Guess) bool { return g.Key == key }) {
		r.survey.Guesses = append(r.survey.Guesses, survey.Guess{Key: key, Value: value, Choices: choices, Text: text})
	}
	return value, nil
}

// ask leaves a question open in the survey, and returns it as the refusal.
func (r *reading) ask(key string, choices []string, text string) *fault.Error {
	r.survey.Guesses = append(r.survey.Guesses, survey.Guess{Key: key, Choices: choices, Text: text})
	return fault.New(survey.Ambiguous).
		Fix(fmt.Sprintf("%s Answer in the app, or with --assume %s=CHOICE, where CHOICE is one of: %s.", text, key, strings.Join(choices[:min(len(choices), 12)], ", ")))
}

// missing refuses a set that lacks something, and lists what it has.
func (r *reading) missing(k kind, cause, cure string) error {
	if len(r.unreadable) > 0 {
		return r.unreadable[0].err
	}
	var found, candidates []string
	for _, it := range r.items {
		found = append(found, fmt.Sprintf("%s (%s)", it.key(), it.shapeText()))
		if (it.role.kind == "" || it.role.kind == ignored) && it.isMatrix() == (k != labels) {
			candidates = append(candidates, it.key())
		}
	}
	if len(candidates) > 0 && k != ignored {
		_ = r.ask(string(k), candidates, fmt.Sprintf("Which of these holds the %s?", k))
		cure += fmt.Sprintf(" If it has another name, choose it in the app or with --assume %s=%s.", k, candidates[0])
	}
	if len(found) > 16 {
		found = append(found[:16], "…")
	}
	return fault.New(cause + "; found " + cmp.Or(strings.Join(found, ", "), "nothing that can be read")).Fix(cure)
}

// neededButUnreadable refuses a file whose name promises something that no other file has.
func (r *reading) neededButUnreadable() error {
	for _, u := range r.unreadable {
		asList, _ := roleByName(stem(u.file), true, false)
		asMatrix, _ := roleByName(stem(u.file), false, true)
		supplied := func(want role) bool {
			return slices.ContainsFunc(r.items, func(it *item) bool { return it.role == want })
		}
		if named := asList != (role{}) && asList.kind != ignored; named && !supplied(asList) && !supplied(asMatrix) {
			return u.err
		}
	}
	return nil
}

func (r *reading) checkAssumptions() error {
	for _, key := range r.assumedKeys {
		if !r.consulted[key] && !strings.HasPrefix(key, "captions") { // captions are read apart
			return fault.New("there is nothing to assume about " + fault.Quote(key+"="+r.options.Assume[key])).Of(fault.Usage).
				Fix("gzsl inspect lists the items and guesses of a dataset, with their keys.")
		}
	}
	return nil
}

// listItems fills in the survey's items. After a refusal, they show what they were going to be.
func (r *reading) listItems(finished bool) {
	for _, it := range r.items {
		role := it.role
		if role.kind == "" || finished && !it.used {
			role = roleIgnored
		}
		if finished && !it.used && it.isColumn() && slices.ContainsFunc(r.withKind(features), func(block *item) bool { return block.used && block.sheet == it.sheet }) && it.rank > 1 {
			r.note("Column %s of %s was not used.", fault.Quote(it.name), it.file)
		}
		if finished && it.isMatrix() && !it.assumed && !slices.ContainsFunc(r.items, func(other *item) bool { return other.used && other.file == it.file }) {
			r.note("%s was not used.", it.file)
		}
		r.survey.Items = append(r.survey.Items, survey.Item{Key: it.key(), Shape: it.shapeText(), Role: role.String(), Roles: roleNames(it), Preview: r.preview(it)})
	}
}
