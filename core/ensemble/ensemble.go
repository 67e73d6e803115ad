// Package ensemble holds the meta-classifiers, which combine the scores of other methods.
//
// Each member's scores become probabilities by its own calibration. A [Rule]
// turns those into one probability for each class, and the ensemble's score is
// its logarithm. Rules are fitted on a [MetaSet] of validation rows, never on
// test rows, and never see which class is which, so they carry over to new classes.
package ensemble

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/setting"
)

// MaxMembers limits an ensemble.
const MaxMembers = 32

// Rule is a fitted meta-classifier.
type Rule interface {
	// Combine adds one row's probabilities to out, which starts as zeros.
	Combine(o *Opinions, out []float64)
	Weights() method.Weights
}

// Definition is a meta-classifier's entry in the catalog.
type Definition struct {
	setting.Method
	Fit     func(ctx context.Context, meta MetaSet, values setting.Values) (Rule, error)
	Restore func(weights *method.Stored, members int) Rule
}

// DefaultMembers are the five classifiers, in the order of the paper.
const DefaultMembers = "devise,ale,eszsl,sae,sje"

func declare(name, title, summary string, more ...setting.Setting) setting.Method {
	members := setting.Setting{Name: "members", Label: "Members", Help: "Two or more methods to combine.", Default: setting.Word(DefaultMembers)}
	return setting.Method{Name: name, Title: title, Family: "Combiner", Summary: summary, Settings: append([]setting.Setting{members}, more...)}
}

// MemberNames reads the members setting.
func MemberNames(values setting.Values) ([]string, error) {
	names := strings.FieldsFunc(values.Word("members"), func(r rune) bool { return r == ',' || r == '+' || r == ' ' })
	if len(names) < 2 || len(names) > MaxMembers {
		return nil, fault.New(fmt.Sprintf("a combiner takes 2 to %d members, not %d", MaxMembers, len(names))).Of(fault.Usage).Fix("Give them as in members=ale,eszsl.")
	}
	return names, nil
}

// Opinions are what the members say about one row.
type Opinions struct {
	P          matrix.F64 // members by classes
	Choices    []int
	Confidence []float64 // in its choice
	Seen       []bool    // by class
}

func newOpinions(members int, seen []bool) *Opinions {
	return &Opinions{P: matrix.New[float64](members, len(seen)), Choices: make([]int, members), Confidence: make([]float64, members), Seen: seen}
}

// settle fills in what follows from P.
func (o *Opinions) settle() {
	for k := range o.Choices {
		o.Choices[k] = metric.ArgMax(o.P.Row(k))
		o.Confidence[k] = o.P.At(k, o.Choices[k])
	}
}

// entropy is that of the mean of two members' probabilities, from 0 for certainty to 1 for none.
func (o *Opinions) entropy(i, j int) (h float64) {
	const negligible = 1e-12
	other := o.P.Row(j)
	for class, p := range o.P.Row(i) {
		if p = (p + other[class]) / 2; p > negligible {
			h -= p * math.Log(p)
		}
	}
	return max(0, h) / math.Log(max(2, float64(o.P.Cols)))
}

// blend adds the members' probabilities to out, in proportion to their weights.
func (o *Opinions) blend(out []float64, weight func(member int) float64) {
	var weights [MaxMembers]float64
	total := 0.0
	for k := range o.Choices {
		weights[k] = weight(k)
		total += weights[k]
	}
	for k := range o.Choices {
		if weights[k] > 0 {
			linalg.Axpy(weights[k]/total, o.P.Row(k), out)
		}
	}
}

// Panel is the members' raw scores on the same rows.
type Panel struct {
	Scores       []matrix.F32
	Calibrations []metric.Calibration
	Seen         []bool
}

// each visits the rows in parallel, with room for one number for each class.
func (p Panel) each(visit func(row int, o *Opinions, scratch []float64)) {
	linalg.Ranges(p.Scores[0].Rows, 128, func(from, to int) {
		o, scratch := newOpinions(len(p.Scores), p.Seen), make([]float64, len(p.Seen))
		for row := from; row < to; row++ {
			for k, c := range p.Calibrations {
				c.Penalise(o.P.Row(k), p.Scores[k].Row(row), p.Seen)
				c.Probabilities(o.P.Row(k))
			}
			o.settle()
			clear(scratch)
			visit(row, o, scratch)
		}
	})
}

// Combine returns the logarithms of the rule's probabilities.
func (p Panel) Combine(rule Rule) matrix.F32 {
	scores := matrix.New[float32](p.Scores[0].Rows, len(p.Seen))
	p.each(func(row int, o *Opinions, combined []float64) {
		rule.Combine(o, combined)
		for class, probability := range combined {
			scores.Set(row, class, float32(math.Log(max(probability, 1e-300))))
		}
	})
	return scores
}

// MetaSet is what a rule is fitted on: held-out rows of the members' training
// classes, standing in for seen, and the validation classes, for unseen.
type MetaSet struct {
	Panel
	Truth metric.Truth
	Seed  uint64
}
