package intake

import (
	"context"
	"fmt"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/survey"
)

// Classes reads a table or array of further classes, for a model whose own are given.
// Columns are matched to the model's attributes by name where both have names.
func (f *Files) Classes(ctx context.Context, known dataset.Classes) (dataset.Classes, error) {
	r := f.newReading(ctx, survey.Options{})
	r.predicting = true
	if err := r.assignRoles(); err != nil {
		return dataset.Classes{}, err
	}
	if blocks := r.withKind(features); len(r.withKind(descriptions, wordVectors)) == 0 && len(blocks) == 1 {
		r = f.newReading(ctx, survey.Options{Assume: map[string]string{blocks[0].key(): string(descriptions)}})
		if err := r.assignRoles(); err != nil {
			return dataset.Classes{}, err
		}
	}
	c, err := r.readDescriptions(nil)
	if err != nil {
		return dataset.Classes{}, err
	}
	if c.nameless {
		return dataset.Classes{}, c.source.blame(fault.New("the classes have no names").Fix("Add a first column of class names."))
	}
	if x := newIndex(known.Attributes); x.matches(c.Names) > x.matches(c.Attributes) {
		c.Names, c.Attributes, c.Descriptions = c.Attributes, c.Names, c.Descriptions.Transpose()
	}
	order, err := matchColumns(c.source, c.Attributes, known.Attributes, "attribute")
	if err != nil {
		return dataset.Classes{}, err
	}
	if width := known.Descriptions.Cols; c.Descriptions.Cols != width {
		cause := fmt.Sprintf("the model's classes have %s, and these have %d", fault.Count(width, "attribute"), c.Descriptions.Cols)
		return dataset.Classes{}, c.source.blame(fault.New(cause).Fix("Describe new classes by the attributes that the model was trained with."))
	}
	given := c.Descriptions
	c.Attributes, c.Descriptions = known.Attributes, matrix.New[float32](given.Rows, given.Cols)
	for row := range given.Rows {
		reorder(c.Descriptions.Row(row), given.Row(row), order)
	}
	return c.Classes, c.Check()
}
