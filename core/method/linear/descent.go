package linear

import (
	"context"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/progress"
	"gzsl/core/seed"
)

// blockRows are visited together. Their scores come from one matrix product, and
// each is then corrected for the steps that those before it took, through their
// overlaps. That is exactly row-by-row descent, up to rounding.
const blockRows = 32

// The features are cut into slices for the threads, each with at least so many elements of the stack.
const sliceSize, maxSlices = 48 << 10, 2

// start is what every descent on one training set under one norm begins from.
//
// Every step adds a difference of descriptions to W. So with fewer classes than
// attributes, W is kept as W₀ + AᵀQ, and a step changes just two rows of Q.
// Otherwise the state is W itself.
type start struct {
	train        *method.Training
	scaler       method.Scaler
	gains        []float32  // the scaler's, for each row
	initial      matrix.F32 // W₀
	descriptions matrix.F32 // A
	inClassSpace bool
	readout      matrix.F32 // takes state·x to scores
	// effects has a row for each class: what adding its description to W·x does to the scores, then to state·x.
	effects matrix.F32
	sums    []float32 // of each description
	// offsets has, in class space, a row for each training row: its scores under W₀, then the sum and the square of W₀·x.
	offsets matrix.F32
}

func randomStart(t *method.Training) matrix.F32 {
	rng, w := seed.Stream(t.Seed, "initial weights"), matrix.New[float32](t.Descriptions.Cols, t.Width())
	for i := range w.Data {
		w.Data[i] = rng.Float32()
	}
	return linalg.UnitRows(w)
}

func newStart(ctx context.Context, t *method.Training, r ranker, initial matrix.F32) (*start, error) {
	a := matrix.Convert[float32](t.Descriptions)
	s := &start{train: t, scaler: t.Scaler(r.descent().Norm), initial: initial, descriptions: a, inClassSpace: a.Rows < a.Cols}
	s.gains = s.scaler.Gains(t.Rows)
	overlap, codes := linalg.MulT(a, a), a
	if s.readout = a.Transpose(); s.inClassSpace {
		s.readout, codes = overlap, matrix.Identity[float32](a.Rows)
	}
	s.effects = matrix.New[float32](a.Rows, a.Rows+codes.Cols)
	ones := slices.Repeat([]float32{1}, a.Cols)
	for class := range a.Rows {
		copy(s.effects.Row(class), slices.Concat(overlap.Row(class), codes.Row(class)))
		s.sums = append(s.sums, linalg.Dot(a.Row(class), ones))
	}
	if !s.inClassSpace {
		return s, nil
	}
	s.offsets = matrix.New[float32](t.Len(), a.Rows+2)
	classes := linalg.Mul(a, initial)
	return s, t.EachBatch(ctx, s.scaler, func(first int, rows matrix.F32) {
		scores := s.offsets.Block(first, first+rows.Rows, 0, a.Rows)
		if !r.standardises() {
			linalg.AddProduct(scores, 1, linalg.Plain(rows), linalg.Transposed(classes))
			return
		}
		v := linalg.MulT(rows, initial)
		linalg.AddProduct(scores, 1, linalg.Plain(v), linalg.Transposed(a))
		for i := range rows.Rows {
			copy(s.offsets.Row(first + i)[a.Rows:], []float32{linalg.Dot(v.Row(i), ones), linalg.Dot(v.Row(i), v.Row(i))})
		}
	})
}

// descent is one run of epochs.
type descent struct {
	*start
	rule  ranker
	visit visit
	order []int

	state    matrix.F32   // Q or W
	stack    matrix.F32   // the state, and under it the block's rows
	products []matrix.F32 // of the stack with the block's rows, for each slice of the features
	current  matrix.F32   // for each row of the block: its scores, then state·x
	changes  matrix.F32   // for each step: its effect, laid out likewise
	steps    []step
}

type step struct {
	row, label, rival int
	size              float32
}

func (s *start) begin(rule ranker) *descent {
	rank, width := s.readout.Rows, s.effects.Cols
	d := &descent{
		start: s, rule: rule, order: method.Sequence(s.train.Len()),
		visit:   visit{rng: seed.Stream(s.train.Seed, "descent"), deviation: 1, sums: s.sums},
		stack:   matrix.New[float32](rank+blockRows, s.train.Width()),
		current: matrix.New[float32](blockRows, width),
		changes: matrix.New[float32](blockRows, width),
	}
	// The slices depend on the size alone, so that threads cannot change the sums.
	for range min(max(1, (rank+blockRows)*s.train.Width()/sliceSize), maxSlices) {
		d.products = append(d.products, matrix.New[float32](rank+blockRows, blockRows))
	}
	if d.state = d.stack.Span(0, rank); !s.inClassSpace {
		d.state.CopyFrom(s.initial)
	}
	return d
}

func (d *descent) model() *model {
	w := d.state
	if d.inClassSpace {
		w = linalg.TMul(d.descriptions, d.state)
		linalg.Axpy(1, d.initial.Data, w.Data)
	}
	return &model{form: bilinear, scaler: d.scaler, project: w.Clone()}
}

func (d *descent) epoch(ctx context.Context) error {
	seed.Shuffle(d.visit.rng, d.order)
	return d.pass(ctx, d.order)
}

// pass visits the rows in order. A thread keeps to its slice of the features:
// it applies one block's steps there, and at once measures the next block.
func (d *descent) pass(ctx context.Context, order []int) error {
	var rows []int
	crew := linalg.NewCrew(len(d.products), func(slice int) {
		width := d.stack.Cols
		from, to := slice*width/len(d.products), (slice+1)*width/len(d.products)
		stack := d.stack.Block(0, d.stack.Rows, from, to)
		d.applySteps(stack)
		for i, row := range rows {
			d.scaler.ApplyFrom(from, d.train.Row(row), d.gains[row], stack.Row(d.state.Rows+i))
		}
		used := d.state.Rows + len(rows)
		clear(d.products[slice].Data)
		linalg.AddProductHere(d.products[slice].Block(0, used, 0, len(rows)), 1, linalg.Plain(stack.Span(0, used)), linalg.Transposed(stack.Span(d.state.Rows, used)))
	})
	defer crew.Close()
	for first := 0; ; first += len(rows) {
		if first%(16*blockRows) == 0 && progress.Report(ctx, first, len(order)) != nil {
			return ctx.Err()
		}
		rows = order[first:min(first+blockRows, len(order))]
		crew.Run()
		if d.steps = d.steps[:0]; len(rows) == 0 {
			return nil
		}
		d.chooseSteps(rows)
	}
}

func (d *descent) chooseSteps(rows []int) {
	rank, classes, n := d.state.Rows, len(d.sums), len(rows)
	for _, more := range d.products[1:] {
		linalg.Axpy(1, more.Data, d.products[0].Data)
	}
	clear(d.current.Data)
	projected := d.current.Block(0, n, classes, classes+rank)
	projected.CopyTransposed(d.products[0].Block(0, rank, 0, n))
	for i := 0; i < n && d.inClassSpace; i++ {
		copy(d.current.Row(i)[:classes], d.offsets.Row(rows[i]))
	}
	linalg.AddProductHere(d.current.Block(0, n, 0, classes), 1, linalg.Plain(projected), linalg.Plain(d.readout))
	for i, row := range rows {
		d.visitRow(i, row)
	}
}

func (d *descent) visitRow(i, row int) {
	classes, current, overlaps := len(d.sums), d.current.Row(i), d.products[0].Row(d.state.Rows+i)
	standardises := d.rule.standardises()
	if !standardises {
		current = current[:classes]
	}
	for k, earlier := range d.steps {
		linalg.Axpy(overlaps[earlier.row], d.changes.Row(k)[:len(current)], current)
	}
	v := &d.visit
	if v.scores, v.label = current[:classes], d.train.Labels[row]; standardises {
		v.mean, v.deviation = d.moments(row, v.scores, current[classes:])
	}
	rival, weight := d.rule.rival(v)
	if rival == noRival {
		return
	}
	size, change := weight*float32(d.rule.descent().Rate), d.changes.Row(len(d.steps))
	linalg.Scale(size, d.effects.Row(v.label), change)
	linalg.Axpy(-size, d.effects.Row(rival), change)
	d.steps = append(d.steps, step{row: i, label: v.label, rival: rival, size: size})
}

// moments returns the mean and deviation of W·x over the attributes, from t = state·x.
func (d *descent) moments(row int, scores, t []float32) (mean, deviation float32) {
	var sum, square float32
	if d.inClassSpace {
		// With v = v₀ + Aᵀt and scores = A·v, |v|² = |v₀|² + t·(A·v₀ + scores).
		offset := d.offsets.Row(row)
		sum = offset[len(t)] + linalg.Dot(t, d.sums)
		square = offset[len(t)+1] + linalg.Dot(t, offset) + linalg.Dot(t, scores)
	} else {
		for _, v := range t {
			sum, square = sum+v, square+v*v
		}
	}
	attributes := float32(d.descriptions.Cols)
	mean = sum / attributes
	if variance := square/attributes - mean*mean; variance > 0 {
		return mean, float32(math.Sqrt(float64(variance)))
	}
	return mean, 1
}

func (d *descent) applySteps(stack matrix.F32) {
	state, x := stack.Span(0, d.state.Rows), stack.Span(d.state.Rows, stack.Rows)
	for k, s := range d.steps {
		if d.inClassSpace {
			linalg.Axpy(s.size, x.Row(s.row), state.Row(s.label))
			linalg.Axpy(-s.size, x.Row(s.row), state.Row(s.rival))
		} else if k != s.row {
			copy(x.Row(k), x.Row(s.row)) // rows that took no step cost nothing in the product
		}
	}
	if n := len(d.steps); !d.inClassSpace {
		linalg.AddProductHere(state, 1, linalg.Transposed(d.changes.Block(0, n, len(d.sums), d.changes.Cols)), linalg.Plain(x.Span(0, n)))
	}
}

func descend(ctx context.Context, rule ranker, t *method.Training) (method.Model, error) {
	settings := rule.descent()
	s, err := newStart(progress.Part(ctx, 0, settings.Epochs+1), t, rule, randomStart(t))
	if err != nil {
		return nil, err
	}
	d := s.begin(rule)
	var best *model
	bestAccuracy := -1.0
	for epoch := 1; epoch <= settings.Epochs; epoch++ {
		if err := d.epoch(progress.Part(ctx, epoch, settings.Epochs+1)); err != nil {
			return nil, err
		}
		if !settings.KeepBest {
			continue
		}
		m := d.model()
		accuracy, err := trainingAccuracy(progress.At(ctx, epoch+1, settings.Epochs+1), m, t)
		if err != nil {
			return nil, err
		}
		if accuracy > bestAccuracy {
			best, bestAccuracy = m, accuracy
		}
	}
	if best == nil {
		best = d.model()
	}
	return best, nil
}

func trainingAccuracy(ctx context.Context, m *model, t *method.Training) (float64, error) {
	score, predictions := m.scaledScorer(t.Own()), make([]int, t.Len())
	err := t.EachBatch(ctx, m.scaler, func(first int, rows matrix.F32) {
		scores := score(rows)
		for i := range scores.Rows {
			predictions[first+i] = metric.ArgMax(scores.Row(i))
		}
	})
	return metric.NewTruth(t.Labels, t.Own().Seen()).Top1(predictions).Seen, err
}
