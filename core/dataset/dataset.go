// Package dataset holds features, classes and their split, and is the one place
// that checks them.
//
// A [Dataset] has finite numbers, a description for every class, at least two
// seen classes and one unseen, and no test row in training. Rows are samples,
// and rows and classes count from zero.
package dataset

import (
	"fmt"
	"math"

	"gzsl/core/fault"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/survey"
)

// Limits on a dataset. The methods factorise a matrix of features by features,
// and one of classes by classes or attributes by attributes.
const (
	MaxFeatures   = 16384
	MaxAttributes = 16384
	MaxClasses    = 30000
)

// Origin is where part of a dataset was read, for messages.
type Origin struct{ File, Name string }

func (o Origin) blame(e *fault.Error) *fault.Error {
	if o.Name != "" {
		e.At(fault.Quote(o.Name))
	}
	return e.In(o.File)
}

// Parts are what a dataset is made of, before any check.
type Parts struct {
	Name, About    string
	Features       matrix.F32
	FeatureNames   []string // optional
	FeaturesOrigin Origin
	IDs            []string // optional, one for each row
	Labels         []int    // a class for each row
	Classes        Classes
	Plan           Plan
}

// Dataset is a checked dataset. It must not be changed.
type Dataset struct {
	Parts
	Split
	Notes   []string
	Summary survey.Summary
}

// New checks parts and splits them. It keeps their slices.
func New(parts Parts) (*Dataset, error) {
	d := &Dataset{Parts: parts}
	for _, step := range []func() error{d.checkShapes, d.Classes.Check, d.checkFinite, d.split, d.fingerprint} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	d.Notes = append(d.Notes, d.Classes.twins()...)
	s := &d.Summary
	s.Name, s.About = d.Name, d.About
	s.Rows, s.Features, s.Attributes = d.Features.Rows, d.Features.Cols, d.Classes.Descriptions.Cols
	s.TrainRows, s.TestSeenRows, s.TestUnseenRows = len(d.Train), len(d.TestSeen), len(d.TestUnseen)
	s.SeenClasses = len(d.SeenClasses())
	s.UnseenClasses = len(d.Seen) - s.SeenClasses
	return d, nil
}

func (d *Dataset) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// CheckSize refuses a shape past the limits. Readers call it before they allocate.
func CheckSize(features, classes, attributes int) *fault.Error {
	for _, limit := range []struct {
		what, cure string
		n, most    int
	}{
		{"feature", "Pool or reduce them (by PCA, say), or check that samples and features are not exchanged.", features, MaxFeatures},
		{"class", "Use fewer classes.", classes, MaxClasses},
		{"attribute", "Reduce the descriptions (by PCA, say).", attributes, MaxAttributes},
	} {
		if limit.n > limit.most {
			return fault.New(fmt.Sprintf("there are %s, and the limit is %d", fault.Count(limit.n, limit.what), limit.most)).Of(fault.TooLarge).Fix(limit.cure)
		}
	}
	return nil
}

// Memory estimates the peak, in bytes, of reading a dataset and training the default method.
func Memory(rows, features, classes int) int64 {
	const program, besideRow = 40 << 20, 200 // a row has a label, an id, a hash and places in lists
	n, d, c := int64(rows), int64(features), int64(classes)
	return program + besideRow*n + 4*n*d + 40*d*d + 4*n*c + 40*c*d + 16*c*min(c, 4*d)
}

// CountMismatch is the refusal of a list that should have an entry for each row.
func CountMismatch(rows, entries int, noun string) *fault.Error {
	return fault.New(fmt.Sprintf("there are %s but %s", fault.Count(rows, "feature row"), fault.Count(entries, noun))).
		Fix("Give one " + noun + " for each row, and check that the files belong together.")
}

func (d *Dataset) checkShapes() error {
	rows := d.Features.Rows
	switch {
	case rows == 0 || d.Features.Cols == 0:
		return d.FeaturesOrigin.blame(fault.New("there are no features").Fix("Give a row of numbers for each sample."))
	case len(d.Labels) != rows:
		return d.FeaturesOrigin.blame(CountMismatch(rows, len(d.Labels), "label"))
	case d.IDs != nil && len(d.IDs) != rows:
		return d.FeaturesOrigin.blame(CountMismatch(rows, len(d.IDs), "id"))
	case d.FeatureNames != nil && len(d.FeatureNames) != d.Features.Cols:
		return fault.New(fmt.Sprintf("there are %d features but %d feature names", d.Features.Cols, len(d.FeatureNames))).Fix("Name every feature, or none.")
	}
	if e := CheckSize(d.Features.Cols, len(d.Classes.Names), d.Classes.Descriptions.Cols); e != nil {
		return e
	}
	for row, label := range d.Labels {
		if label < 0 || label >= len(d.Classes.Names) {
			return fault.New(fmt.Sprintf("label %d of row %d is none of the %d classes", label, row+1, len(d.Classes.Names))).Fix("Count classes from 0.")
		}
	}
	return nil
}

func (d *Dataset) checkFinite() error { return CheckFinite(d.Features, 0, d.FeaturesOrigin) }

// CheckFinite refuses a NaN or an infinity, by its place. The rows of m start at firstRow of their origin.
func CheckFinite(m matrix.F32, firstRow int, origin Origin) error {
	row, col, found := linalg.FirstNonFinite(m)
	if !found {
		return nil
	}
	what := "NaN"
	if !math.IsNaN(float64(m.At(row, col))) {
		what = "infinite, or too large for float32"
	}
	cause := fmt.Sprintf("row %d, column %d (counting from 1) is %s", firstRow+row+1, col+1, what)
	return origin.blame(fault.New(cause).Fix("Correct the value, or remove the row."))
}

// Census lists the classes, and where their rows went.
func (d *Dataset) Census() []survey.Class {
	classes := Census(d.Classes.Names, d.Labels)
	for _, row := range d.Train {
		classes[d.Labels[row]].TrainRows++
		classes[d.Labels[row]].Seen = true
	}
	for _, row := range d.Test() {
		classes[d.Labels[row]].TestRows++
	}
	for _, class := range d.Validation {
		classes[class].Validation = true
	}
	return classes
}

// Census counts the rows of each class, before any split.
func Census(names []string, labels []int) []survey.Class {
	classes := make([]survey.Class, len(names))
	for i, name := range names {
		classes[i].Name = name
	}
	for _, label := range labels {
		classes[label].Rows++
	}
	return classes
}
