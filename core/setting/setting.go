// Package setting declares what can be set on a method. Flags, form controls,
// validation, search grids and the reference page all come from one declaration.
package setting

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gzsl/core/fault"
)

// Value is a number or, if Word is not empty, a word.
type Value struct {
	Number float64
	Word   string
}

// Number returns a numeric value.
func Number(n float64) Value { return Value{Number: n} }

// Word returns a value that is a word.
func Word(w string) Value { return Value{Word: w} }

// Numbers returns a grid of numbers.
func Numbers(numbers ...float64) (grid []Value) {
	for _, n := range numbers {
		grid = append(grid, Number(n))
	}
	return grid
}

// Words returns a grid of words.
func Words(words ...string) (grid []Value) {
	for _, w := range words {
		grid = append(grid, Word(w))
	}
	return grid
}

func (v Value) String() string {
	if v.Word != "" {
		return v.Word
	}
	return strconv.FormatFloat(v.Number, 'g', -1, 64)
}

// MarshalJSON writes a JSON number or string.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Word != "" {
		return json.Marshal(v.Word)
	}
	return json.Marshal(v.Number)
}

// UnmarshalJSON reads a JSON number or string.
func (v *Value) UnmarshalJSON(text []byte) error {
	if *v = (Value{}); text[0] == '"' {
		return json.Unmarshal(text, &v.Word)
	}
	return json.Unmarshal(text, &v.Number)
}

// Values are settings by name.
type Values map[string]Value

// Number returns a numeric setting.
func (v Values) Number(name string) float64 { return v[name].Number }

// Int returns a whole-numbered setting.
func (v Values) Int(name string) int { return int(v[name].Number) }

// Word returns a setting that is a word.
func (v Values) Word(name string) string { return v[name].Word }

// Has reports whether a setting is present.
func (v Values) Has(name string) bool { _, ok := v[name]; return ok }

// With returns a copy in which others take precedence.
func (v Values) With(others Values) Values {
	merged := Values{}
	maps.Copy(merged, v)
	maps.Copy(merged, others)
	return merged
}

// String lists the settings as NAME=VALUE, by name.
func (v Values) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		pairs = append(pairs, name+"="+v[name].String())
	}
	return strings.Join(pairs, " ")
}

// Setting declares one setting. It is numeric unless its default is a word.
type Setting struct {
	Name    string   `json:"name"`
	Label   string   `json:"label"` // plain words first, the symbol second
	Help    string   `json:"help"`
	Default Value    `json:"default"`
	Min     float64  `json:"min,omitempty"`
	Max     float64  `json:"max,omitempty"`
	Whole   bool     `json:"whole,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// Grid is searched unless the setting is given. PaperGrid, if set, replaces it under the paper protocol.
	Grid      []Value `json:"grid,omitempty"`
	PaperGrid []Value `json:"paper_grid,omitempty"`
	// Stopping marks a length of training, which is found by early stopping unless given.
	Stopping bool `json:"early_stopping,omitempty"`
}

// Searched reports whether validation chooses the setting when it is not given.
func (s Setting) Searched() bool { return s.Grid != nil || s.Stopping }

// Range says in words which values are allowed.
func (s Setting) Range() string {
	switch {
	case s.Choices != nil:
		return strings.Join(s.Choices, ", ")
	case s.Default.Word != "":
		return "names, with commas between"
	case s.Whole:
		return fmt.Sprintf("whole, %g to %g", s.Min, s.Max)
	}
	return fmt.Sprintf("%g to %g", s.Min, s.Max)
}

// Parse reads a value as a user types it, and checks it.
func (s Setting) Parse(text string) (Value, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	v := Word(text)
	if n, err := strconv.ParseFloat(text, 64); err == nil && s.Default.Word == "" {
		v = Number(n)
	}
	if text == "" {
		v = Word(" ")
	}
	return v, s.Check(v)
}

// Check refuses a value that is not allowed.
func (s Setting) Check(v Value) error {
	allowed := v.Word == "" && v.Number >= s.Min && v.Number <= s.Max && (!s.Whole || v.Number == math.Trunc(v.Number))
	if s.Default.Word != "" {
		allowed = v.Word != "" && (s.Choices == nil || slices.Contains(s.Choices, v.Word))
	}
	if allowed {
		return nil
	}
	return fault.New(fmt.Sprintf("%s cannot be %s", s.Name, fault.Quote(strings.TrimSpace(v.String())))).Of(fault.Usage).Fix("Allowed: " + s.Range() + ".")
}

// Method is the declaration of a method: all that a form or a manual needs to know.
type Method struct {
	Name     string    `json:"name"`
	Title    string    `json:"title"`
	Family   string    `json:"family"`
	Summary  string    `json:"summary"`
	Settings []Setting `json:"settings"`
	// Presets are published settings, by the name of the benchmark.
	Presets map[string]Values `json:"presets,omitempty"`
}

// Setting finds a setting by name.
func (m Method) Setting(name string) (Setting, error) {
	var names []string
	for _, s := range m.Settings {
		if names = append(names, s.Name); s.Name == name {
			return s, nil
		}
	}
	return Setting{}, fault.New(fmt.Sprintf("%s has no setting %s", m.Name, fault.Quote(name))).Of(fault.Usage).Fix("Its settings are: " + strings.Join(names, ", ") + ".")
}

// Check refuses unknown settings and values that are not allowed.
func (m Method) Check(values Values) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		s, err := m.Setting(name)
		if err == nil {
			err = s.Check(values[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Defaults returns every setting's default.
func (m Method) Defaults() Values {
	values := Values{}
	for _, s := range m.Settings {
		values[s.Name] = s.Default
	}
	return values
}

// Open reports whether anything is left for validation to choose.
func (m Method) Open(given Values) bool {
	return slices.ContainsFunc(m.Settings, func(s Setting) bool { return s.Searched() && !given.Has(s.Name) })
}

// Grid returns every combination to try, with the last setting changing fastest.
func (m Method) Grid(given Values, paper bool) []Values {
	grid := []Values{m.Defaults().With(given)}
	for _, s := range m.Settings {
		options := s.Grid
		if paper && s.PaperGrid != nil {
			options = s.PaperGrid
		}
		if given.Has(s.Name) || options == nil {
			continue
		}
		var wider []Values
		for _, values := range grid {
			for _, option := range options {
				wider = append(wider, values.With(Values{s.Name: option}))
			}
		}
		grid = wider
	}
	return grid
}

// Presets names the benchmarks that have published settings.
func Presets() []string { return []string{"cub", "awa1", "awa2", "apy", "sun", "flo"} }
