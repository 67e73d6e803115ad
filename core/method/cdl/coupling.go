package cdl

import (
	"context"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
)

const (
	epsilon   = 0.1
	tolerance = 1e-5
)

// coupling is the unknowns of J. Classes are rows, the seen first, and so are atoms.
type coupling struct {
	CDL
	seen   int
	means  matrix.F64
	counts []float32

	descriptions, prototypes, codes matrix.F64
	visual, semantic                matrix.F64 // D1 and D2
}

func (m *model) learn(ctx context.Context, settings CDL, candidates method.Candidates) (*coupling, error) {
	c, err := m.start(settings, candidates)
	for i, before := 0, math.Inf(1); i < settings.Iterations && err == nil; i++ {
		if err = progress.Report(ctx, i, settings.Iterations); err == nil {
			err = c.iterate()
		}
		after := c.objective()
		if before-after < tolerance*after {
			break
		}
		before = after
	}
	return c, err
}

func (c *coupling) sides(m matrix.F64) (seen, unseen matrix.F64) {
	return m.Span(0, c.seen), m.Span(c.seen, m.Rows)
}

// arrange returns the unseen candidates' descriptions, and each candidate's row among all classes.
// The unseen take an order of their own, so that the caller's cannot change the rounding, which the iterations amplify.
func arrange(candidates method.Candidates, seen int) (unseen matrix.F64, order []int) {
	sorted := slices.SortedStableFunc(slices.Values(candidates.Unseen()), func(a, b int) int {
		return slices.Compare(candidates.Descriptions.Row(a), candidates.Descriptions.Row(b))
	})
	order = slices.Clone(candidates.Trained)
	for i, candidate := range sorted {
		order[candidate] = seen + i
	}
	return candidates.Descriptions.Pick(sorted), order
}

func (m *model) start(settings CDL, candidates method.Candidates) (*coupling, error) {
	unseen, _ := arrange(candidates, m.described.Rows)
	c := &coupling{CDL: settings, seen: m.described.Rows, means: matrix.Convert[float64](m.means), counts: m.counts}
	all := c.seen + unseen.Rows
	c.descriptions, c.prototypes, c.codes = matrix.New[float64](all, m.described.Cols), matrix.New[float64](all, m.means.Cols), matrix.New[float64](all, c.seen)
	as, au := c.sides(c.descriptions)
	as.CopyFrom(matrix.Convert[float64](m.described))
	centre := linalg.CentreColumns(as)
	au.CopyFrom(unseen)
	for i := range au.Rows {
		linalg.Axpy(-1, centre, au.Row(i))
	}
	linalg.UnitRows(c.descriptions)

	zs, zu := c.sides(c.codes)
	zu.CopyFrom(linalg.MulT(au, as))
	var err error
	if c.semantic, err = firstDictionary(zu, au); err != nil {
		return nil, err
	}
	codes, err := linalg.SolveRidge(linalg.MulT(c.semantic, c.semantic), epsilon, linalg.MulT(c.semantic, as))
	if err != nil {
		return nil, err
	}
	zs.CopyTransposed(codes)
	if c.visual, err = firstDictionary(zs, c.means); err != nil {
		return nil, err
	}
	ps, pu := c.sides(c.prototypes)
	ps.CopyFrom(c.means)
	pu.CopyFrom(linalg.Mul(zu, c.visual))
	return c, nil
}

func clip(atom []float64) { linalg.Scale(1/max(1, linalg.Length(atom)), atom, atom) }

func firstDictionary(codes, targets matrix.F64) (matrix.F64, error) {
	gram, pull := linalg.TMul(codes, codes), linalg.TMul(codes, targets)
	atoms, err := linalg.SolveRidge(gram, max(1e-6*linalg.Trace(gram)/float64(gram.Rows), 1e-12), pull)
	for j := range atoms.Rows {
		clip(atoms.Row(j))
	}
	if err == nil {
		improve(atoms, gram, pull, 10)
	}
	return atoms, err
}

// improve moves each atom in turn to its exact optimum under the length limit.
// A block's residuals come from one product, and are corrected for the moves before them.
func improve(atoms, gram, pull matrix.F64, sweeps int) {
	const block = 24
	moves := matrix.New[float64](block, atoms.Cols)
	for range sweeps {
		for first := 0; first < atoms.Rows; first += block {
			last := min(first+block, atoms.Rows)
			residuals := pull.Span(first, last).Clone()
			linalg.AddProduct(residuals, -1, linalg.Plain(gram.Span(first, last)), linalg.Plain(atoms))
			for j := first; j < last; j++ {
				atom, move, residual := atoms.Row(j), moves.Row(j-first), residuals.Row(j-first)
				for earlier := first; earlier < j; earlier++ {
					linalg.Axpy(-gram.At(j, earlier), moves.Row(earlier-first), residual)
				}
				if linalg.Scale(-1, atom, move); gram.At(j, j) >= 1e-12 {
					linalg.Axpy(1/gram.At(j, j), residual, atom)
					clip(atom)
				}
				linalg.Axpy(1, atom, move)
			}
		}
	}
}

// encode sets the codes of some classes to their optimum.
func (c *coupling) encode(codes, prototypes, descriptions matrix.F64) error {
	system, pull := linalg.MulT(c.visual, c.visual), linalg.MulT(c.visual, prototypes)
	linalg.AddGram(system, c.Lambda, linalg.Transposed(c.semantic))
	linalg.AddProduct(pull, c.Lambda, linalg.Plain(c.semantic), linalg.Transposed(descriptions))
	solved, err := linalg.SolveRidge(system, epsilon, pull)
	if err == nil {
		codes.CopyTransposed(solved)
	}
	return err
}

func (c *coupling) iterate() error {
	ps, pu := c.sides(c.prototypes)
	zs, zu := c.sides(c.codes)
	as, au := c.sides(c.descriptions)
	ps.CopyFrom(linalg.Mul(zs, c.visual))
	for class, count := range c.counts {
		pull := c.Beta * float64(count)
		linalg.Axpy(pull, c.means.Row(class), ps.Row(class))
		linalg.Scale(1/(1+pull), ps.Row(class), ps.Row(class))
	}
	if err := c.encode(zs, ps, as); err != nil {
		return err
	}
	weighed := c.codes.Clone()
	linalg.Scale(c.Alpha, zu.Data, weighed.Span(c.seen, weighed.Rows).Data)
	gram := linalg.TMul(weighed, c.codes)
	improve(c.visual, gram, linalg.TMul(weighed, c.prototypes), 3)
	improve(c.semantic, gram, linalg.TMul(weighed, c.descriptions), 3)
	err := c.encode(zu, pu, au)
	pu.CopyFrom(linalg.Mul(zu, c.visual))
	return err
}

// objective is J, less the rows' scatter about their means, which nothing changes.
func (c *coupling) objective() (j float64) {
	square := func(x []float64) float64 { return linalg.Dot(x, x) }
	visual, semantic := c.prototypes.Clone(), c.descriptions.Clone()
	linalg.AddProduct(visual, -1, linalg.Plain(c.codes), linalg.Plain(c.visual))
	linalg.AddProduct(semantic, -1, linalg.Plain(c.codes), linalg.Plain(c.semantic))
	for class := range c.codes.Rows {
		term := square(visual.Row(class)) + c.Lambda*square(semantic.Row(class)) + epsilon*square(c.codes.Row(class))
		if class >= c.seen {
			j += c.Alpha * term
			continue
		}
		gap := slices.Clone(c.means.Row(class))
		linalg.Axpy(-1, c.prototypes.Row(class), gap)
		j += term + c.Beta*float64(c.counts[class])*square(gap)
	}
	return j
}
