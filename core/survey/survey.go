// Package survey is plain data about a dataset and the files that it came from.
// A page or a report can show it without importing any reader.
package survey

import "gzsl/core/matrix"

// Summary is a dataset in figures.
type Summary struct {
	Name           string `json:"name"`
	About          string `json:"about,omitempty"` // origin and credit, for a built-in example
	Rows           int    `json:"rows"`
	Features       int    `json:"features"`
	Attributes     int    `json:"attributes"`
	SeenClasses    int    `json:"seen_classes"`
	UnseenClasses  int    `json:"unseen_classes"`
	TrainRows      int    `json:"train_rows"`
	TestSeenRows   int    `json:"test_seen_rows"`
	TestUnseenRows int    `json:"test_unseen_rows"`
	Fingerprints
}

// Testable reports whether there are test rows of both seen and unseen classes.
func (s Summary) Testable() bool { return s.TestSeenRows > 0 && s.TestUnseenRows > 0 }

// Fingerprints tell datasets apart, whatever format they were read from.
// They guard against mistakes, not against forgery.
type Fingerprints struct {
	// Whole covers everything that can change a result, the order of rows included.
	Whole string `json:"fingerprint"`
	// The three parts ignore the order of rows and of classes.
	Data         string `json:"data_fingerprint"`
	Split        string `json:"split_fingerprint"`
	Descriptions string `json:"descriptions_fingerprint"`
}

// Class is one class and where its rows went.
type Class struct {
	Name       string `json:"name"`
	Seen       bool   `json:"seen"`
	Validation bool   `json:"validation,omitempty"` // it plays unseen while settings are chosen
	Rows       int    `json:"rows"`
	TrainRows  int    `json:"train_rows"`
	TestRows   int    `json:"test_rows"`
}

// Item is one array, table or column that was found in the files.
type Item struct {
	Key     string     `json:"key"`
	Shape   string     `json:"shape"`
	Role    string     `json:"role"`
	Roles   []string   `json:"roles,omitempty"` // what it could be instead
	Preview [][]string `json:"preview,omitempty"`
}

// Guess is a decision that the files did not force. Assuming another of its
// choices under its key overrides it.
type Guess struct {
	Key     string   `json:"key"`
	Value   string   `json:"value"` // empty if the user has to say
	Choices []string `json:"choices"`
	Text    string   `json:"text"`
}

// Survey is what was learnt from a set of files, as far as reading them got.
type Survey struct {
	Dataset *Summary `json:"dataset,omitempty"` // nil if the files were refused
	Items   []Item   `json:"items,omitempty"`
	Guesses []Guess  `json:"guesses,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Passed  []string `json:"checks_passed,omitempty"`
	Classes []Class  `json:"classes,omitempty"`
	// Memory is the estimated peak, in bytes, of training the default method.
	Memory int64 `json:"memory_bytes,omitempty"`
	// The class descriptions, if they are few enough to edit by hand.
	AttributeNames []string    `json:"attribute_names,omitempty"`
	Descriptions   [][]float32 `json:"descriptions,omitempty"`
}

// Options are a user's answers about a set of files. The zero value guesses everything.
type Options struct {
	// Assume overrides guesses: an item's key to its role, or a guess's key to its value.
	Assume map[string]string `json:"assume,omitempty"`
	// Unseen names the unseen classes, in place of whatever the files say.
	Unseen []string `json:"unseen,omitempty"`
	// TestShare of each seen class is held out for testing where the files mark none. Zero means a fifth.
	TestShare float64 `json:"test_share,omitempty"`
	// SplitSeed fixes the rows and classes that are held out.
	SplitSeed uint64 `json:"split_seed,omitempty"`
	// Edits change class descriptions after they are read.
	Edits []Edit `json:"edits,omitempty"`
}

// Edit sets one attribute of one class.
type Edit struct {
	Class     string  `json:"class"`
	Attribute int     `json:"attribute"`
	Value     float32 `json:"value"`
}

// Describe completes a survey with the dataset that came of it.
func (s *Survey) Describe(summary Summary, classes []Class, notes []string) {
	s.Dataset, s.Classes, s.Notes = &summary, classes, append(s.Notes, notes...)
}

// ShowDescriptions includes the class descriptions, if they are few enough to edit by hand.
func (s *Survey) ShowDescriptions(names []string, descriptions matrix.F32) {
	const editable = 1200
	if descriptions.Rows*descriptions.Cols > editable {
		return
	}
	s.AttributeNames = names
	for i := range descriptions.Rows {
		s.Descriptions = append(s.Descriptions, descriptions.Row(i))
	}
}

// The causes of refusals that a page shows as a question instead.
const (
	NoUnseen  = "no class is unseen: every class has training rows"
	Ambiguous = "the files can be read in more than one way"
)

// UnseenNames lists the classes that have no training rows.
func (s *Survey) UnseenNames() (names []string) {
	for _, class := range s.Classes {
		if !class.Seen {
			names = append(names, class.Name)
		}
	}
	return names
}
