// Package syllabus is the lessons' words and controls, as plain data.
package syllabus

// Kind is how a control is shown.
type Kind int

// The kinds. Every control holds a whole number from 0 to its Max.
const (
	Slider   Kind = iota
	Switch        // 0 or 1
	Traits        // a bit for each of the animals' attributes
	Timeline      // a slider that can also be played
)

// Control is one thing that the reader can change.
type Control struct {
	Key, Label string
	Kind       Kind
	Start, Max int
	// Low and High name a slider's ends.
	Low, High string
}

// Lesson is a claim, and what the reader does to test it.
type Lesson struct {
	Name, Claim string
	Setting     []string // paragraphs
	Question    string
	Guesses     []string
	Answer      int // among the guesses
	Controls    []Control
	Goal        string
	// Moral is told once the goal is reached.
	Moral                   string
	Formula, Symbols, Paper string
	// Lab is the address of a related experiment.
	Lab string
}

// Values are the controls' positions, by key.
type Values map[string]int

// Clamp returns a position for each of the lesson's controls, within its range.
func (l Lesson) Clamp(given Values) Values {
	values := Values{}
	for _, c := range l.Controls {
		if values[c.Key] = c.Start; given.has(c.Key) {
			values[c.Key] = max(0, min(c.Max, given[c.Key]))
		}
	}
	return values
}

func (v Values) has(key string) bool {
	_, found := v[key]
	return found
}

// Find returns the lesson with a name, and its position, which is -1 if there is none.
func Find(name string) (Lesson, int) {
	for i, l := range Lessons() {
		if l.Name == name {
			return l, i
		}
	}
	return Lesson{}, -1
}
