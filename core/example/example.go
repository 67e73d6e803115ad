// Package example holds the built-in datasets.
package example

import (
	"context"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/intake"
	"gzsl/core/survey"
)

// The examples' names.
const (
	Animals = "animals"
	Fashion = "fashion"
)

// Names lists the examples. The first is the one to use when no data is given.
func Names() []string { return []string{Animals, Fashion} }

// Assets returns one of the files in package assets. A program embeds them, and the site fetches them.
type Assets func(name string) ([]byte, error)

// Load returns an example, with the options' unseen classes, split and edits if it has any.
func Load(ctx context.Context, name string, assets Assets, options survey.Options) (*dataset.Dataset, survey.Survey, error) {
	var parts dataset.Parts
	var err error
	switch name {
	case Animals:
		parts = DefaultWorld().Parts()
	case Fashion:
		parts, err = fashion(ctx, assets)
	default:
		err = fault.New("there is no example " + fault.Quote(name)).Of(fault.Usage).Fix("The examples are animals and fashion.")
	}
	if err != nil {
		return nil, survey.Survey{}, err
	}
	return intake.Prepared(parts, options)
}
