package result

// Tone is what a colour stands for in a figure.
type Tone string

// The tones. The zero value is neutral.
const (
	SeenTone   Tone = "seen"
	UnseenTone Tone = "unseen"
	HTone      Tone = "h"
)

// SideTone is the tone of a seen or of an unseen class.
func SideTone(seen bool) Tone {
	if seen {
		return SeenTone
	}
	return UnseenTone
}

// Panel is one figure. It has one of Map, Bars, Flow and Lines.
type Panel struct {
	Title   string `json:"title"`
	Caption string `json:"caption,omitempty"`
	Map     *Map   `json:"map,omitempty"`
	Bars    []Bar  `json:"bars,omitempty"`
	Flow    *Flow  `json:"flow,omitempty"`
	Lines   *Lines `json:"lines,omitempty"`
	// Animals are drawn under it.
	Animals []Animal `json:"animals,omitempty"`
}

// MapSize is the side of the square that a map's positions lie in, and MapCells how many regions cross it.
const (
	MapSize  = 1000
	MapCells = 40
)

// Place is a position on a map.
type Place [2]int

// Spot is a sample on a map.
type Spot struct {
	At    Place `json:"at"`
	Class int   `json:"class"`
	Row   int   `json:"row,omitempty"`
	Seen  bool  `json:"seen,omitempty"`
	// Hollow marks a sample that was generated, or a caption.
	Hollow bool `json:"hollow,omitempty"`
	Wrong  bool `json:"wrong,omitempty"`
}

// Landmark is a class's labelled place on a map.
type Landmark struct {
	Spot
	Name string `json:"name"`
}

// Link joins two places.
type Link struct {
	From, To Place
	Tone     Tone
}

// Map is samples and classes in a plane.
type Map struct {
	Spots     []Spot     `json:"spots"`
	Landmarks []Landmark `json:"landmarks"`
	Links     []Link     `json:"links,omitempty"`
	// Regions are the cells, counted row by row, that an unseen class wins.
	Regions []int `json:"regions,omitempty"`
	// Square keeps a circle round.
	Square bool `json:"square,omitempty"`
}

// Bar is a share from 0 to 1, or with Heading set the title of the bars that follow.
type Bar struct {
	Label   string  `json:"label"`
	Share   float64 `json:"share"`
	Tone    Tone    `json:"tone,omitempty"`
	Heading bool    `json:"heading,omitempty"`
	Strong  bool    `json:"strong,omitempty"`
}

// Fate is where one side's samples went, as means over its classes.
type Fate struct{ Right, SameSide, OtherSide float64 }

// Flow is where the samples of each side went.
type Flow struct{ Seen, Unseen Fate }

// Trace is a line through values that are evenly spaced from left to right.
type Trace struct {
	Label  string    `json:"label"`
	Tone   Tone      `json:"tone,omitempty"`
	Values []float64 `json:"values"`
	Dashed bool      `json:"dashed,omitempty"`
	// Bins draws the values as a histogram.
	Bins bool `json:"bins,omitempty"`
}

// Marker is a vertical line, at a share of the width.
type Marker struct {
	Label  string  `json:"label"`
	At     float64 `json:"at"`
	Dashed bool    `json:"dashed,omitempty"`
}

// Lines are traces on fixed axes. Left and Right name the ends of the horizontal one.
type Lines struct {
	Left, Right string
	Low, High   float64
	// Length, if set, is how many values will span the width once all are known.
	Length  int
	Traces  []Trace
	Markers []Marker
}

// Scene is what a lesson shows for one position of its controls.
type Scene struct {
	Says    string  `json:"says"`
	Reached bool    `json:"reached"` // the lesson's goal
	Top1    *Top1   `json:"top1,omitempty"`
	Panels  []Panel `json:"panels"`
}

// Animal is a class of the generated world, by the attributes that it has.
type Animal struct {
	Name   string   `json:"name"`
	Traits []string `json:"traits"`
}

// Frame is the opening model at one penalty.
type Frame struct {
	Top1
	Wrong  []int `json:"wrong"`  // the spots that are mistaken
	Called []int `json:"called"` // the class that each unseen animal is given most often
}

// Opening is the site's first screen, stored so that it needs no training.
type Opening struct {
	Attributes []string `json:"attributes"`
	Names      []string `json:"names"`
	Seen       []bool   `json:"seen"`
	Unseen     []Animal `json:"unseen"`
	Map        Panel    `json:"map"`
	Curve      Curve    `json:"curve"`
	Frames     []Frame  `json:"frames"`
}
