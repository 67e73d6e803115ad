package dataset

import (
	"fmt"
	"slices"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Classes are the candidates for a prediction.
type Classes struct {
	Names        []string
	Attributes   []string   // optional names for the columns of Descriptions
	Descriptions matrix.F32 // a row for each class, as the user gave it
	Origin       Origin
}

// Unit returns the descriptions scaled to length 1, which is how methods see them.
func (c Classes) Unit() matrix.F64 { return linalg.UnitRows(matrix.Convert[float64](c.Descriptions)) }

// Check refuses classes without a name of their own and a usable description.
func (c Classes) Check() error {
	if len(c.Names) != c.Descriptions.Rows {
		return c.Origin.blame(NameMismatch(len(c.Names), c.Descriptions.Rows))
	}
	if c.Attributes != nil && len(c.Attributes) != c.Descriptions.Cols {
		return c.Origin.blame(fault.New(fmt.Sprintf("there are %d attributes but %d attribute names", c.Descriptions.Cols, len(c.Attributes))).Fix("Name every attribute, or none."))
	}
	if err := CheckFinite(c.Descriptions, 0, c.Origin); err != nil {
		return err
	}
	first := map[string]int{}
	for i, name := range c.Names {
		if name == "" {
			return c.Origin.blame(fault.New(fmt.Sprintf("class %d has no name", i+1)).Fix("Name it, or remove its row."))
		}
		if earlier, twice := first[name]; twice {
			return c.Origin.blame(fault.New(fmt.Sprintf("classes %d and %d are both called %s", earlier+1, i+1, fault.Quote(name))).Fix("Rename or remove one."))
		}
		first[name] = i
		if linalg.Length(c.Descriptions.Row(i)) == 0 {
			return c.Origin.blame(fault.New("the description of " + fault.Quote(name) + " is all zeros").Fix("Give the class at least one attribute."))
		}
	}
	return nil
}

// NameMismatch is the refusal of a list of names that does not fit the descriptions.
func NameMismatch(names, rows int) *fault.Error {
	return fault.New(fmt.Sprintf("there are %s but %s", fault.Count(names, "class name"), fault.Count(rows, "attribute row"))).
		Fix("Give one name for each row, in the same order.")
}

// twins warns of classes that share a description.
func (c Classes) twins() (notes []string) {
	unit := matrix.Convert[float32](c.Unit())
	groups := map[string][]string{}
	for i, name := range c.Names {
		key := string(format.LittleEndian(unit.Row(i)))
		groups[key] = append(groups[key], name)
	}
	for _, names := range groups {
		if len(names) > 1 {
			notes = append(notes, List(names)+" have the same description, so descriptions cannot tell them apart; a tie goes to the first.")
		}
	}
	slices.Sort(notes)
	return notes
}

// List quotes the first few names, for a message.
func List(names []string) string {
	const shown = 6
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fault.Quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprint(len(names)-shown, " more"))
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
	}
	return strings.Join(quoted, "")
}
