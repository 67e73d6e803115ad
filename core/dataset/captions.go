package dataset

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Captions describe rows of features in words: as plain text, or as ready vectors.
type Captions struct {
	Rows    []int      // the row that each describes
	Texts   []string   // nil if there are vectors
	Vectors matrix.F32 // a row for each caption
}

// Check refuses captions that do not fit so many rows of features.
func (c Captions) Check(rows int) error {
	if n := max(len(c.Texts), c.Vectors.Rows); n != len(c.Rows) || n == 0 {
		return fault.New(fmt.Sprintf("there are %s, and images for %d", fault.Count(n, "caption"), len(c.Rows))).Fix("Say for each caption which image it describes.")
	}
	if i := slices.IndexFunc(c.Rows, func(row int) bool { return row < 0 || row >= rows }); i >= 0 {
		return fault.New(fmt.Sprintf("caption %d is of an image beyond the %s", i+1, fault.Count(rows, "row"))).Fix("Check that the captions belong to these features.")
	}
	return CheckFinite(c.Vectors, 0, Origin{Name: "text features"})
}

// Of returns the captions of some rows, renumbered by their position in that list.
func (c Captions) Of(rows []int) (kept Captions) {
	position := make(map[int]int, len(rows))
	for i, row := range rows {
		position[row] = i
	}
	var picks []int
	for i, row := range c.Rows {
		if at, ok := position[row]; ok {
			if picks, kept.Rows = append(picks, i), append(kept.Rows, at); c.Texts != nil {
				kept.Texts = append(kept.Texts, c.Texts[i])
			}
		}
	}
	if c.Texts == nil {
		kept.Vectors = c.Vectors.Pick(picks)
	}
	return kept
}

// Fingerprint tells sets of captions apart.
func (c Captions) Fingerprint() string {
	sum := xxhash.Sum64(format.LittleEndian(c.Vectors.Data))
	for i, row := range c.Rows {
		if sum = mix(sum, uint64(row)); c.Texts != nil {
			sum = mix(sum, xxhash.Sum64String(c.Texts[i]))
		}
	}
	return hex(sum)
}

// Pairs are images with captions, for learning a joint embedding.
type Pairs struct {
	Name     string
	Images   matrix.F32
	Captions Captions
	// Labels, if there are any, make the images of a class one group, which is never its own negative.
	Labels []int
	// Rows of Images. Training holds out its own where Validation or Test is empty.
	Train, Validation, Test []int
}

// RowHashes identify rows by their features, in any file and order.
func RowHashes(features matrix.F32) []uint64 {
	hashes := make([]uint64, features.Rows)
	linalg.Ranges(len(hashes), 1024, func(from, to int) {
		for i := from; i < to; i++ {
			hashes[i] = xxhash.Sum64(format.LittleEndian(features.Row(i)))
		}
	})
	return hashes
}
