package result

// None is no class and no row.
const None = -1

// Focus is what is selected in the linked views.
type Focus struct {
	// Penalty, if set, takes the place of the model's.
	Penalty *float64 `json:"penalty,omitempty"`
	Class   int      `json:"class"`
	Row     int      `json:"row"`
}

// Confusion is the share of one class's test rows that are given to another.
type Confusion struct {
	True, Given int
	Share       float32
}

// Sample is a test row, and the class that it is given.
type Sample struct {
	Row   int    `json:"row"`
	ID    string `json:"id"`
	Given int    `json:"given"`
}

// Reason is how much of one class's lead over another an attribute accounts for.
type Reason struct {
	Attribute string  `json:"attribute"`
	More      bool    `json:"more"`  // the leading class has more of it
	Share     float64 `json:"share"` // of the sizes of all the reasons; negative if it speaks for the other class
}

// Verdict explains one sample.
type Verdict struct {
	Sample
	Top []Choice `json:"top"`
	// Rival is the true class if the sample is wrong, and otherwise the runner-up.
	Rival   int      `json:"rival"`
	Reasons []Reason `json:"reasons"`
}

// Exploration is a model's test rows at one focus.
type Exploration struct {
	Focus      Focus       `json:"focus"`
	Top1       Top1        `json:"top1"`
	Flow       Flow        `json:"flow"`
	Classes    Classes     `json:"classes"`
	Confusions []Confusion `json:"confusions"`
	Map        Panel       `json:"map"`
	// Of the class in focus: what it is taken for, and some of its rows.
	Answers []Bar    `json:"answers,omitempty"`
	Samples []Sample `json:"samples,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`
}
