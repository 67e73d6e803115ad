package method

import (
	"fmt"
	"slices"

	"gzsl/core/matrix"
)

// Pool is all the rows that may be trained on, cut into cells. Every training
// set is a union of cells, so the statistics of each cell are computed once and
// serve every fold, the final fit and every method. It is not safe for concurrent use.
type Pool struct {
	features     matrix.F32
	labels       []int
	descriptions matrix.F64
	cells        [][]int
	seed         uint64
	// Identity, if set, names the pool's contents, and lets long fits on it resume from checkpoints.
	Identity string

	columns *Columns
	frames  map[Norm]*frame
}

// NewPool takes each cell's rows of features. labels has a class for every row
// of features, and descriptions a row of length 1 for every class.
func NewPool(features matrix.F32, labels []int, descriptions matrix.F64, cells [][]int, seed uint64) *Pool {
	return &Pool{features: features, labels: labels, descriptions: descriptions, cells: cells, seed: seed, frames: map[Norm]*frame{}}
}

// Training is what a method may learn from. It cannot reach any other row.
type Training struct {
	Rows
	// Labels gives each row's position among the training classes.
	Labels []int
	// Descriptions has a row for each training class.
	Descriptions matrix.F64
	// Candidates are the training classes and those that the model will meet by description alone.
	Candidates Candidates
	// Seed fixes whatever the method draws at random.
	Seed uint64

	pool    *Pool
	cells   []int
	trained []int // by the pool's class
}

// Training returns the rows of some cells, to be scored later against the given classes of the pool.
func (p *Pool) Training(cells, candidates []int) *Training {
	t := &Training{Rows: Rows{features: p.features}, Seed: p.seed, pool: p, cells: cells, trained: slices.Repeat([]int{Untrained}, p.descriptions.Rows)}
	for _, cell := range cells {
		t.picks = append(t.picks, p.cells[cell]...)
	}
	slices.Sort(t.picks)
	for _, row := range t.picks {
		t.Labels = append(t.Labels, p.labels[row])
	}
	classes := slices.Compact(slices.Sorted(slices.Values(t.Labels)))
	for i, class := range classes {
		t.trained[class] = i
	}
	for i, class := range t.Labels {
		t.Labels[i] = t.trained[class]
	}
	t.Descriptions = p.descriptions.Pick(classes)
	t.Candidates = Candidates{Descriptions: p.descriptions, Trained: t.trained}.Pick(candidates)
	return t
}

// NewTraining makes a training set of all the rows of features. Every class of descriptions is a candidate.
func NewTraining(features matrix.F32, labels []int, descriptions matrix.F64, seed uint64) *Training {
	return NewPool(features, labels, descriptions, [][]int{Sequence(features.Rows)}, seed).Training([]int{0}, Sequence(descriptions.Rows))
}

// Identity names the set's contents. It is empty if its pool has none.
func (t *Training) Identity() string {
	if t.pool.Identity == "" {
		return ""
	}
	return fmt.Sprint(t.pool.Identity, t.cells, len(t.Candidates.Trained), t.Seed)
}

// Mapped returns the same set with other features, a row for each of its own. by names the mapping.
func (t *Training) Mapped(features matrix.F32, by string) *Training {
	pool := NewPool(features, t.Labels, t.Descriptions, [][]int{Sequence(t.Len())}, t.Seed)
	if t.Identity() != "" {
		pool.Identity = t.Identity() + by
	}
	mapped := pool.Training([]int{0}, nil)
	mapped.Candidates = t.Candidates
	return mapped
}

// Shape is what a model of this set is fitted to.
func (t *Training) Shape() Shape {
	return Shape{Features: t.Width(), Attributes: t.Descriptions.Cols, Trained: t.Descriptions.Rows}
}

// Own returns the training classes alone as candidates.
func (t *Training) Own() Candidates {
	return Candidates{Descriptions: t.Descriptions, Trained: Sequence(t.Descriptions.Rows)}
}
