// Package message is what the page and the worker say to each other, as plain data.
// Files and downloads travel beside a message, never in it.
package message

import (
	"time"

	"gzsl/core/fault"
	"gzsl/core/lesson/syllabus"
	"gzsl/core/progress"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/study"
	"gzsl/core/survey"
)

// Kind is what a request asks for.
type Kind string

// The kinds of request.
const (
	Cancel      Kind = "cancel"      // stop every job
	Inspect     Kind = "inspect"     // read Source
	Run         Kind = "run"         // train Recipes on Source, or find them stored
	Explore     Kind = "explore"     // a model's test rows in Source, at Focus
	Embed       Kind = "embed"       // train an embedding on the files, with the one recipe's settings and seed
	Lesson      Kind = "lesson"      // draw a lesson
	Predict     Kind = "predict"     // use a model on the files
	Import      Kind = "import"      // store the files, which are models or embeddings
	AddClass    Kind = "add-class"   // store a model with Class, or the classes in the files, added
	List        Kind = "list"        // what is stored
	Download    Kind = "download"    // a model's file
	Delete      Kind = "delete"      // a model
	Differences Kind = "differences" // between the Models
	Export      Kind = "export"      // a report of the Models in Format
)

// IsJob reports whether a request may be long. Jobs take turns, show progress and can be cancelled.
func (k Kind) IsJob() bool {
	return k == Inspect || k == Run || k == Explore || k == Embed || k == Predict || k == Import || k == AddClass
}

// Source is the dataset to use: an example, or the files beside the request.
type Source struct {
	Example string `json:"example,omitempty"`
	// Files changes whenever the files do, so that the worker knows when to read again.
	Files   int            `json:"files,omitempty"`
	Options survey.Options `json:"options"`
}

// Class is a class that the user describes.
type Class struct {
	Name        string    `json:"name"`
	Description []float32 `json:"description"`
}

// Position is a lesson, and where its controls stand.
type Position struct {
	Name   string          `json:"name"`
	Seed   uint64          `json:"seed"`
	Values syllabus.Values `json:"values"`
}

// Request is from the page.
type Request struct {
	ID      int             `json:"id"`
	Kind    Kind            `json:"kind"`
	Source  Source          `json:"source,omitzero"`
	Recipes []result.Recipe `json:"recipes,omitempty"`
	Models  []string        `json:"models,omitempty"` // entries' ids
	Class   *Class          `json:"class,omitempty"`
	Top     int             `json:"top,omitempty"`
	Format  string          `json:"format,omitempty"`
	Exclude []string        `json:"exclude,omitempty"` // classes that an embedding's captions may not name
	Focus   *result.Focus   `json:"focus,omitempty"`
	Lesson  *Position       `json:"lesson,omitempty"`
}

// Entry describes a stored model. It is also what the browser's storage holds beside the model's file.
type Entry struct {
	ID      string         `json:"id"`
	Created time.Time      `json:"created"`
	Size    int64          `json:"size"`
	Card    result.Card    `json:"card"`
	Result  *result.Result `json:"result,omitempty"` // nil for a model that was imported or extended
	Added   []string       `json:"added,omitempty"`  // classes that were added after training
	// Embedding is set if this is an embedding and not a classifier.
	Embedding *result.EmbeddingCard `json:"embedding,omitempty"`
	// Descriptions are the classes', seen and then unseen, if they are few enough to start a new one from.
	Descriptions [][]float32 `json:"descriptions,omitempty"`
	// Unsaved says why the model is held only in memory.
	Unsaved string `json:"unsaved,omitempty"`
	// Damaged marks a model whose record and file both cannot be read.
	Damaged bool `json:"damaged,omitempty"`
}

// Tested reports whether the entry has test figures.
func (e Entry) Tested() bool { return e.Result != nil && e.Result.Figures != nil }

// Hello is the worker's first message. The page sends nothing before it.
type Hello struct {
	Build    string           `json:"build"`
	Methods  []setting.Method `json:"methods"`
	Embedder setting.Method   `json:"embedder"`
}

// Predictions are the first of a file's predictions. All of them come beside the reply, as CSV.
type Predictions struct {
	Rows   int                 `json:"rows"`
	Unseen int                 `json:"unseen"` // rows given to an unseen class
	First  []result.Prediction `json:"first"`
	Notes  []string            `json:"notes,omitempty"`
}

// Reply is from the worker. A request gets any number, and the last has Done set.
type Reply struct {
	ID          int                 `json:"id"`
	Hello       *Hello              `json:"hello,omitempty"`
	Progress    *progress.Update    `json:"progress,omitempty"`
	Survey      *survey.Survey      `json:"survey,omitempty"`
	Entries     []Entry             `json:"entries,omitempty"`
	Cached      bool                `json:"cached,omitempty"`
	Predictions *Predictions        `json:"predictions,omitempty"`
	Differences []study.Difference  `json:"differences,omitempty"`
	Exploration *result.Exploration `json:"exploration,omitempty"`
	Scene       *result.Scene       `json:"scene,omitempty"`
	Resumed     bool                `json:"resumed,omitempty"` // the job has taken up a checkpoint

	Done      bool         `json:"done,omitempty"`
	Cancelled bool         `json:"cancelled,omitempty"`
	Error     *fault.Error `json:"error,omitempty"`
}
