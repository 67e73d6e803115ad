// Package model is a trained model as users keep it: its file, its predictions,
// and classes added from their descriptions alone.
package model

import (
	"fmt"
	"slices"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/survey"
)

// Model is a fitted method with all that is needed to use it. It must not be changed.
type Model struct {
	Method    string
	Settings  setting.Values
	Protocol  string
	Preset    string
	Seed      uint64
	Embedding string         // what stands in front of the method, in words; empty if nothing does
	Version   string         // of the program that trained it
	Dataset   survey.Summary // that it was trained on

	FeatureNames []string // nil if the features had none
	Classes      dataset.Classes
	Trained      []int // for each class: its position among the training classes, or method.Untrained
	Calibration  metric.Calibration
	Fitted       method.Model
}

// Candidates are the model's classes as its method sees them.
func (m *Model) Candidates() method.Candidates {
	return method.Candidates{Descriptions: m.Classes.Unit(), Trained: m.Trained}
}

// WithClasses returns the model with more unseen classes. One that it has
// already gets the new description, unless it was trained on.
func (m *Model) WithClasses(added dataset.Classes) (*Model, error) {
	if err := added.Check(); err != nil {
		return nil, err
	}
	width := m.Classes.Descriptions.Cols
	if added.Descriptions.Cols != width {
		cause := fmt.Sprintf("the model's classes have %s, and these have %d", fault.Count(width, "attribute"), added.Descriptions.Cols)
		return nil, fault.New(cause).In(added.Origin.File).Fix("Describe new classes by the attributes that the model was trained with.")
	}
	wider, old, given := *m, m.Classes.Unit(), added.Unit()
	wider.Classes.Names, wider.Trained = slices.Clone(m.Classes.Names), slices.Clone(m.Trained)
	descriptions, position := m.Classes.Descriptions.Clone().Data, m.Positions()
	for i, name := range added.Names {
		switch class, known := position[name]; {
		case !known:
			wider.Classes.Names, wider.Trained = append(wider.Classes.Names, name), append(wider.Trained, method.Untrained)
			descriptions = append(descriptions, added.Descriptions.Row(i)...)
		case m.Trained[class] == method.Untrained:
			copy(descriptions[class*width:], added.Descriptions.Row(i))
		case linalg.Dot(old.Row(class), given.Row(i)) < 1-1e-6:
			return nil, fault.New("the model was trained on " + fault.Quote(name) + " with another description").In(added.Origin.File).
				Fix("Give the new class another name, or train again with the new description.")
		}
	}
	if e := dataset.CheckSize(0, len(wider.Trained), 0); e != nil {
		return nil, e
	}
	wider.Classes.Descriptions = matrix.Of(len(wider.Trained), width, descriptions)
	return &wider, nil
}

// Positions finds the model's classes by name.
func (m *Model) Positions() map[string]int {
	positions := make(map[string]int, len(m.Classes.Names))
	for class, name := range m.Classes.Names {
		positions[name] = class
	}
	return positions
}

// Card describes the model without its weights.
func (m *Model) Card() result.Card {
	c := result.Card{
		Method: m.Method, Settings: m.Settings, Protocol: result.Protocol(m.Protocol), Preset: m.Preset, Seed: m.Seed,
		Penalty: m.Calibration.Penalty, Version: m.Version, Dataset: m.Dataset, Attributes: m.Classes.Attributes, Embedding: m.Embedding,
	}
	for class, name := range m.Classes.Names {
		if m.Trained[class] == method.Untrained {
			c.UnseenClasses = append(c.UnseenClasses, name)
		} else {
			c.SeenClasses = append(c.SeenClasses, name)
		}
	}
	return c
}
