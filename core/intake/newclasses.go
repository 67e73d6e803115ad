package intake

import (
	"context"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/survey"
)

// Classes reads a table or array of further classes, for a model whose own are given.
// Columns are matched to the model's attributes by name where both have names.
func (f *Files) Classes(ctx context.Context, known dataset.Classes) (dataset.Classes, error) {
	var r *reading
	assign := func(assume map[string]string) error {
		r = f.newReading(ctx, survey.Options{Assume: assume})
		r.predicting, r.modelColumns = true, newIndex(known.Attributes)
		return r.assignRoles()
	}
	err := assign(nil)
	if blocks := r.withKind(features); err == nil && len(r.withKind(descriptions, wordVectors)) == 0 && len(blocks) == 1 {
		err = assign(map[string]string{blocks[0].key(): string(descriptions)})
	}
	if err != nil {
		return dataset.Classes{}, err
	}
	c, err := r.readDescriptions(nil)
	if err != nil {
		return dataset.Classes{}, err
	}
	if c.nameless {
		return dataset.Classes{}, c.source.blame(fault.New("the classes have no names").Fix("Add a first column of class names."))
	}
	if x := r.modelColumns; x.matches(c.Names) > x.matches(c.Attributes) {
		c.Names, c.Attributes, c.Descriptions = c.Attributes, c.Names, c.Descriptions.Transpose()
	}
	if err := c.alignWith(known, "the model's classes"); err != nil {
		return dataset.Classes{}, err
	}
	byName := newIndex(known.Names)
	for i, name := range c.Names {
		if class := byName.find(name); class >= 0 {
			c.Names[i] = known.Names[class] // so that Red_Fox does not become a rival of red fox
		}
	}
	return c.Classes, c.Check()
}
