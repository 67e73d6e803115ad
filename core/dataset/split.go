package dataset

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gzsl/core/fault"
	"gzsl/core/seed"
	"gzsl/core/survey"
)

// Part is a part of a split, as files mark it.
type Part string

// The parts. Train and Val together are TrainVal; Test rows are told apart by their class.
const (
	TrainVal   Part = "trainval"
	Train      Part = "train"
	Val        Part = "val"
	TestSeen   Part = "test_seen"
	TestUnseen Part = "test_unseen"
	Test       Part = "test"
)

// AllParts lists the parts, training first.
func AllParts() []Part { return []Part{TrainVal, Train, Val, TestSeen, TestUnseen, Test} }

// IsTest reports whether the part is held out for testing.
func (p Part) IsTest() bool { return p == Test || p == TestSeen || p == TestUnseen }

// RowList marks rows as belonging to a part.
type RowList struct {
	Part   Part
	Rows   []int
	Origin Origin
}

// Plan is what is known about a split. [New] makes up what is missing, by the seed.
type Plan struct {
	// Lists mark rows. With only training or only test lists, the other rows are the rest.
	Lists []RowList
	// Unseen classes go wholly to test, whatever the lists say. Without them,
	// the classes that have no training rows are unseen.
	Unseen []int
	// Validation classes are used unless the lists have classes that are only in Val.
	Validation []int
	TestShare  float64 // zero means a fifth
	Seed       uint64
}

// Split is a finished split. Row lists are ascending.
type Split struct {
	Train, TestSeen, TestUnseen []int
	Seen                        []bool // for each class: it has training rows
	Validation                  []int  // seen classes that play unseen while settings are chosen
}

// Test returns the seen test rows and then the unseen.
func (s Split) Test() []int { return slices.Concat(s.TestSeen, s.TestUnseen) }

// SeenClasses lists the seen classes by their first training row. Random draws
// start from this order, so that re-sorting a table of classes changes nothing.
func (d *Dataset) SeenClasses() []int {
	var classes []int
	met := make([]bool, len(d.Classes.Names))
	for _, row := range d.Train {
		if class := d.Labels[row]; !met[class] {
			met[class], classes = true, append(classes, class)
		}
	}
	return classes
}

// ByClass groups rows by their class, keeping their order.
func (d *Dataset) ByClass(rows []int) [][]int {
	groups := make([][]int, len(d.Classes.Names))
	for _, row := range rows {
		groups[d.Labels[row]] = append(groups[d.Labels[row]], row)
	}
	return groups
}

// FoldSize is how many of the seen classes play unseen at a time: a fifth, and two where that leaves two.
func FoldSize(seenClasses int) int {
	return max(1, min(max(2, (seenClasses+2)/5), seenClasses-2))
}

// HoldOut draws a share of one class's rows: at least one, but never all.
func HoldOut(rng *rand.Rand, rows []int, share float64) []int {
	n := max(1, int(math.Round(share*float64(len(rows)))))
	return seed.Shuffle(rng, slices.Clone(rows))[:max(0, min(n, len(rows)-1))]
}

// marks holds, for each row, the training and the test list that it is in.
type marks struct{ train, test []*RowList }

func (d *Dataset) split() error {
	if share := d.Plan.TestShare; !(share >= 0 && share <= 0.9) {
		return fault.New(fmt.Sprintf("the test share is %g", share)).Of(fault.Usage).Fix("Give a fraction up to 0.9, such as 0.2.")
	}
	if slices.ContainsFunc(d.Plan.Unseen, func(class int) bool { return class < 0 || class >= len(d.Classes.Names) }) {
		return fault.New("an unseen class is none of the classes").Fix("Count classes from 0.")
	}
	m, err := d.readLists()
	if err != nil {
		return err
	}
	if d.Plan.Unseen != nil {
		d.imposeUnseen(m)
	} else if err := d.checkClassLeaks(m); err != nil {
		return err
	}
	d.settle(m)
	if len(d.TestSeen) == 0 && len(d.TestUnseen) > 0 {
		d.holdOutSeen(m)
	}
	if err := d.checkClassCounts(); err != nil {
		return err
	}
	if unused := len(d.Labels) - len(d.Train) - len(d.TestSeen) - len(d.TestUnseen); unused > 0 {
		d.note("No part of the split holds %s, which will not be used.", fault.Count(unused, "row"))
	}
	if len(d.TestSeen) == 0 || len(d.TestUnseen) == 0 {
		d.note("There are not test rows of both seen and unseen classes, so a model can be trained but not tested.")
	}
	d.chooseValidation()
	return nil
}

func (l *RowList) name() string { return fault.Quote(cmp.Or(l.Origin.Name, string(l.Part))) }

func (d *Dataset) readLists() (marks, error) {
	rows, lists := len(d.Labels), d.Plan.Lists
	m := marks{make([]*RowList, rows), make([]*RowList, rows)}
	has := func(test bool) bool {
		return slices.ContainsFunc(lists, func(l RowList) bool { return l.Part.IsTest() == test })
	}
	hasTrainVal := slices.ContainsFunc(lists, func(l RowList) bool { return l.Part == TrainVal })
	for i := range lists {
		l := &lists[i]
		for _, row := range l.Rows {
			switch {
			case row < 0 || row >= rows:
				return m, l.Origin.blame(fault.New(fmt.Sprintf("row %d is none of the %d rows", row, rows)).Fix("Count rows from 0."))
			case l.Part.IsTest():
				m.test[row] = l
			case m.train[row] == nil || l.Part == TrainVal:
				m.train[row] = l
			}
		}
	}
	var leaks []int
	dropped := 0
	for row := range rows {
		switch train, test := m.train[row], m.test[row]; {
		case train != nil && test != nil && hasTrainVal && train.Part != TrainVal:
			m.train[row] = nil
			dropped++
		case train != nil && test != nil:
			leaks = append(leaks, row)
		case train == nil && test == nil && !has(false):
			m.train[row] = &RowList{Part: TrainVal}
		case train == nil && test == nil && !has(true):
			m.test[row] = &RowList{Part: Test}
		}
	}
	if len(leaks) > 0 {
		train, test := m.train[leaks[0]], m.test[leaks[0]]
		cause := fmt.Sprintf("both %s and %s hold the same %s (the first is row %d, counting from 1)", train.name(), test.name(), fault.Count(len(leaks), "row"), leaks[0]+1)
		return m, fault.New(cause).In(train.Origin.File).Fix("Testing on training rows inflates every figure: take them out of one list.")
	}
	if dropped > 0 {
		d.note("The train and val lists hold %s, as the benchmark's older split files do. They were taken out of validation.", fault.Count(dropped, "test row"))
	}
	return m, nil
}

// checkClassLeaks holds the lists to what they say about classes.
func (d *Dataset) checkClassLeaks(m marks) error {
	trained, list := make([]int, len(d.Classes.Names)), make([]*RowList, len(d.Classes.Names))
	for row, l := range m.train {
		if l != nil {
			trained[d.Labels[row]]++
			list[d.Labels[row]] = l
		}
	}
	for row, l := range m.test {
		class := d.Labels[row]
		name := fault.Quote(d.Classes.Names[class])
		if l != nil && l.Part == TestUnseen && trained[class] > 0 {
			cause := fmt.Sprintf("class %s is in %s but has %s in %s", name, l.name(), fault.Count(trained[class], "row"), list[class].name())
			return fault.New(cause).In(l.Origin.File).Fix("An unseen class has no training rows: move them to the test set.")
		}
		if l != nil && l.Part == TestSeen && trained[class] == 0 {
			cause := fmt.Sprintf("class %s is in %s but has no training rows", name, l.name())
			return fault.New(cause).In(l.Origin.File).Fix("Give it training rows, or mark its rows as unseen.")
		}
	}
	return nil
}

// imposeUnseen moves the rows of the unseen classes to test, and gives every other class training rows.
func (d *Dataset) imposeUnseen(m marks) {
	unseen, trained := make([]bool, len(d.Classes.Names)), make([]bool, len(d.Classes.Names))
	for _, class := range d.Plan.Unseen {
		unseen[class] = true
	}
	moved, seenAreTested := 0, false
	for row, class := range d.Labels {
		if unseen[class] && m.train[row] != nil {
			m.train[row], m.test[row] = nil, &RowList{Part: Test}
			moved++
		}
		trained[class] = trained[class] || m.train[row] != nil
	}
	if moved > 0 && len(d.Plan.Lists) > 0 {
		file := d.Plan.Lists[0].Origin.File
		d.note("%s marks %s of unseen classes as training. They are tested instead, and never trained on.", cmp.Or(file, "The split"), fault.Count(moved, "row"))
	}
	var released []int
	for row, class := range d.Labels {
		if m.test[row] != nil && trained[class] {
			seenAreTested = true
		} else if m.test[row] != nil && !unseen[class] {
			m.train[row], m.test[row] = &RowList{Part: TrainVal}, nil
			released = append(released, row)
		}
	}
	if seenAreTested && len(released) > 0 {
		d.holdOut(m, released)
	}
}

func (d *Dataset) testShare() float64 { return cmp.Or(d.Plan.TestShare, 0.2) }

func (d *Dataset) holdOut(m marks, rows []int) {
	rng, groups := seed.Stream(d.Plan.Seed, "test rows"), d.ByClass(rows)
	for _, first := range rows {
		if group := groups[d.Labels[first]]; group[0] == first {
			for _, row := range HoldOut(rng, group, d.testShare()) {
				m.train[row], m.test[row] = nil, &RowList{Part: Test}
			}
		}
	}
}

func (d *Dataset) holdOutSeen(m marks) {
	d.holdOut(m, d.Train)
	d.settle(m)
	d.note("No rows of seen classes were marked for testing, so %.3g%% of each was held out (%s, split seed %d).",
		100*d.testShare(), fault.Count(len(d.TestSeen), "row"), d.Plan.Seed)
}

func (d *Dataset) settle(m marks) {
	d.Split = Split{Seen: make([]bool, len(d.Classes.Names))}
	for row, l := range m.train {
		if l != nil {
			d.Train, d.Seen[d.Labels[row]] = append(d.Train, row), true
		}
	}
	for row, l := range m.test {
		if l != nil && d.Seen[d.Labels[row]] {
			d.TestSeen = append(d.TestSeen, row)
		} else if l != nil {
			d.TestUnseen = append(d.TestUnseen, row)
		}
	}
}

func (d *Dataset) checkClassCounts() error {
	switch seen := len(d.SeenClasses()); {
	case seen == len(d.Seen):
		return fault.New(survey.NoUnseen).Fix("Choose the classes to recognise from descriptions alone: tick them in the app, name them with --unseen, or list them in a file unseen.txt.")
	case seen < 2:
		return fault.New("fewer than two classes have training rows").Fix("Mark rows of at least two classes for training, or choose fewer unseen classes.")
	}
	return nil
}

func (d *Dataset) chooseValidation() {
	seen := d.SeenClasses()
	inVal, inTrain := make([]bool, len(d.Seen)), make([]bool, len(d.Seen))
	for _, l := range d.Plan.Lists {
		for _, row := range l.Rows {
			inVal[d.Labels[row]] = inVal[d.Labels[row]] || l.Part == Val
			inTrain[d.Labels[row]] = inTrain[d.Labels[row]] || l.Part == Train
		}
	}
	for _, given := range []func(class int) bool{
		func(class int) bool { return inVal[class] && !inTrain[class] },
		func(class int) bool { return slices.Contains(d.Plan.Validation, class) },
	} {
		classes := slices.DeleteFunc(slices.Clone(seen), func(class int) bool { return !given(class) })
		if len(classes) > 0 && len(classes) < len(seen) {
			d.Validation = slices.Sorted(slices.Values(classes))
			return
		}
	}
	drawn := seed.Shuffle(seed.Stream(d.Plan.Seed, "validation classes"), seen)[:FoldSize(len(seen))]
	d.Validation = slices.Sorted(slices.Values(drawn))
	if slices.Contains(inVal, true) {
		d.note("The rows marked val are of the same classes as the training rows, so they are trained on. Zero-shot validation holds out whole classes.")
	}
}
