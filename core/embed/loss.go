package embed

import (
	"math"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
)

// Loss is L1 + Lambda1·L2 + Lambda2·L3 + Lambda3·L4: image to text, text to
// image, image to image and text to text. For an anchor and its positive, a term
// is the mean of max(0, Margin + distance to the positive − distance to a negative)
// over the Hardest negatives in the batch.
type Loss struct {
	Margin                    float64
	Hardest                   int
	Lambda1, Lambda2, Lambda3 float64
}

// side is a batch's embedded images or captions, of length 1.
type side[T matrix.Float] struct {
	points, gradient matrix.Dense[T]
	groups           []int
	identities       []int // rows with the same identity are copies, and not each other's positives
}

// term is one of the four. It gathers its gradient on the similarities first, as that is sparse.
type term[T matrix.Float] struct {
	anchors, others *side[T]
	similarity      matrix.Dense[T]
	pulls           []pull[T]
	nearest         []int
	sum             float64
	pairs           int
}

// pull is the loss's slope in one similarity, before the term is averaged.
type pull[T matrix.Float] struct {
	anchor, other int
	slope         T
}

// ranking computes the loss, and reuses its memory from step to step.
type ranking[T matrix.Float] struct {
	Loss
	terms   [4]term[T]
	buffers [4]nn.Buffer[T]
}

// distance has a constant under the root, which keeps its gradient finite.
func distance[T matrix.Float](similarity T) float64 {
	return math.Sqrt(max(0, 2-2*float64(similarity)) + 1e-4)
}

// evaluate adds to both sides' gradients. owners gives each caption's image.
func (r *ranking[T]) evaluate(images, captions *side[T], owners []int) (total float64, terms [4]float64) {
	for i, sides := range [4][2]*side[T]{{images, captions}, {captions, images}, {images, images}, {captions, captions}} {
		t := &r.terms[i]
		t.anchors, t.others, t.pulls, t.sum, t.pairs = sides[0], sides[1], t.pulls[:0], 0, 0
		t.similarity = r.buffers[i].Zeros(t.anchors.points.Rows, t.others.points.Rows)
	}
	linalg.AddProduct(r.terms[1].similarity, 1, linalg.Plain(captions.points), linalg.Transposed(images.points))
	r.terms[0].similarity.CopyTransposed(r.terms[1].similarity)
	for caption, image := range owners {
		r.hinge(&r.terms[0], image, caption)
		r.hinge(&r.terms[1], caption, image)
	}
	r.within(&r.terms[2])
	r.within(&r.terms[3])
	for i, weight := range [4]float64{1, r.Lambda1, r.Lambda2, r.Lambda3} {
		t := &r.terms[i]
		terms[i] = t.sum / float64(max(t.pairs, 1))
		total += weight * terms[i]
		for _, p := range t.pulls {
			slope := p.slope * T(weight/float64(t.pairs))
			linalg.Axpy(slope, t.others.points.Row(p.other), t.anchors.gradient.Row(p.anchor))
			linalg.Axpy(slope, t.anchors.points.Row(p.anchor), t.others.gradient.Row(p.other))
		}
	}
	return total, terms
}

// within pairs each point with the farthest other of its group.
func (r *ranking[T]) within(t *term[T]) {
	s, measured := t.anchors, false
	for anchor, group := range s.groups {
		farthest := -1
		for other, theirs := range s.groups {
			if theirs != group || s.identities[other] == s.identities[anchor] {
				continue
			}
			if !measured { // not at all, where the groups are single images
				linalg.AddProduct(t.similarity, 1, linalg.Plain(s.points), linalg.Transposed(s.points))
				measured = true
			}
			if farthest < 0 || t.similarity.At(anchor, other) < t.similarity.At(anchor, farthest) {
				farthest = other
			}
		}
		if farthest >= 0 {
			r.hinge(t, anchor, farthest)
		}
	}
}

func (r *ranking[T]) hinge(t *term[T], anchor, positive int) {
	row := t.similarity.Row(anchor)
	nearest := t.findNearest(row, t.anchors.groups[anchor], r.Hardest)
	if len(nearest) == 0 {
		return
	}
	t.pairs++
	share, own, violators := 1/float64(len(nearest)), distance(row[positive]), 0.0
	for _, negative := range nearest {
		if theirs := distance(row[negative]); r.Margin+own > theirs {
			t.sum, violators = t.sum+share*(r.Margin+own-theirs), violators+1
			t.pulls = append(t.pulls, pull[T]{anchor, negative, T(share / theirs)})
		}
	}
	if violators > 0 {
		t.pulls = append(t.pulls, pull[T]{anchor, positive, T(-share * violators / own)})
	}
}

// findNearest returns the k most similar of other groups, nearest first. Ties go to the lower index.
func (t *term[T]) findNearest(row []T, group, k int) []int {
	nearest, bar := t.nearest[:0], T(math.Inf(-1))
	for other, similarity := range row {
		if similarity <= bar || t.others.groups[other] == group {
			continue
		}
		if len(nearest) < k {
			nearest = append(nearest, 0)
		}
		at := len(nearest) - 1
		for ; at > 0 && row[nearest[at-1]] < similarity; at-- {
			nearest[at] = nearest[at-1]
		}
		if nearest[at] = other; len(nearest) == k {
			bar = row[nearest[k-1]]
		}
	}
	t.nearest = nearest
	return nearest
}
