// Package catalog is the table of methods. It is a value, so a program can add its own.
package catalog

import (
	"slices"
	"strings"

	"gzsl/core/embed"
	"gzsl/core/ensemble"
	"gzsl/core/fault"
	"gzsl/core/method"
	"gzsl/core/method/cdl"
	"gzsl/core/method/generative"
	"gzsl/core/method/linear"
	"gzsl/core/method/prototypes"
	"gzsl/core/setting"
)

// Default is the method to use when none is named.
const Default = "prototypes"

// Catalog lists the methods that can be trained and whose models can be opened.
type Catalog struct {
	Methods   []method.Definition
	Combiners []ensemble.Definition
}

// Standard returns the methods that come with the library.
func Standard() Catalog {
	return Catalog{
		Methods: []method.Definition{
			prototypes.Definition(),
			linear.DeViSEDefinition(), linear.ALEDefinition(), linear.SJEDefinition(), linear.ESZSLDefinition(), linear.SAEDefinition(),
			cdl.Definition(), generative.CLSWGANDefinition(), generative.VAEGANDefinition(),
		},
		Combiners: []ensemble.Definition{
			ensemble.MajorityVote(), ensemble.MetaDecisionTree(), ensemble.NeuralGate(),
			ensemble.GameTheory(), ensemble.Auction(), ensemble.Consensus(), ensemble.Mean(),
		},
	}
}

// With returns the catalog with more methods.
func (c Catalog) With(methods ...method.Definition) Catalog {
	c.Methods = slices.Concat(c.Methods, methods)
	return c
}

// Declarations describes every method, and then every combiner.
func (c Catalog) Declarations() (all []setting.Method) {
	for _, d := range c.Methods {
		all = append(all, d.Method)
	}
	for _, d := range c.Combiners {
		all = append(all, d.Method)
	}
	return all
}

// Names lists the declarations' names.
func (c Catalog) Names() (names []string) {
	for _, m := range c.Declarations() {
		names = append(names, m.Name)
	}
	return names
}

// Declaration finds a method or a combiner.
func (c Catalog) Declaration(name string) (setting.Method, error) {
	if i := slices.Index(c.Names(), name); i >= 0 {
		return c.Declarations()[i], nil
	}
	return setting.Method{}, fault.New("there is no method " + fault.Quote(name)).Of(fault.Usage).Fix("The methods are: " + strings.Join(c.Names(), ", ") + ".")
}

// Method finds a method that is not a combiner.
func (c Catalog) Method(name string) (method.Definition, error) {
	if _, err := c.Declaration(name); err != nil {
		return method.Definition{}, err
	}
	if i := slices.Index(c.Names(), name); i < len(c.Methods) {
		return c.Methods[i], nil
	}
	return method.Definition{}, fault.New(name + " is a combiner, and cannot be a member of another").Of(fault.Usage).Fix("List its members instead.")
}

// Combiner finds a combiner.
func (c Catalog) Combiner(name string) (ensemble.Definition, bool) {
	if i := slices.Index(c.Names(), name) - len(c.Methods); i >= 0 {
		return c.Combiners[i], true
	}
	return ensemble.Definition{}, false
}

// Restore rebuilds a model of the named method.
func (c Catalog) Restore(name string, s *method.Stored) (method.Model, error) {
	d, err := c.Method(name)
	if combiner, ok := c.Combiner(name); ok {
		d.Restore = func(s *method.Stored) method.Model { return combiner.RestoreModel(s, c.Methods) }
	} else if err != nil {
		return nil, fault.New("the model's method, " + fault.Quote(name) + ", is not known to this program").Of(fault.Unsupported).Fix("Open it with the version that made it, or a newer one.")
	}
	m := embed.Restore(s, d.Restore)
	return m, s.Err()
}

// Settings finds the declaration of a method, a combiner or the embedding.
func (c Catalog) Settings(name string) (setting.Method, error) {
	if name == embed.Name {
		return embed.Declaration(), nil
	}
	return c.Declaration(name)
}
