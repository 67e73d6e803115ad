package dataset

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/survey"
)

func mix(values ...uint64) uint64 { return xxhash.Sum64(format.LittleEndian(values)) }

func hex(hash uint64) string { return fmt.Sprintf("%016x", hash) }

// fingerprint hashes each row once, for the fingerprints and to find copies of training rows in test.
func (d *Dataset) fingerprint() error {
	rows := RowHashes(d.Features)
	names := make([]uint64, len(d.Classes.Names))
	var data, split, descriptions uint64 // sums, which no order changes
	for class, name := range d.Classes.Names {
		names[class] = xxhash.Sum64String(name)
		descriptions += mix(names[class], xxhash.Sum64(format.LittleEndian(d.Classes.Descriptions.Row(class))))
	}
	for row, class := range d.Labels {
		data += mix(rows[row], names[class])
	}
	order := slices.Concat(names, rows)
	for part, list := range [][]int{d.Train, d.TestSeen, d.TestUnseen} {
		for _, row := range list {
			split += mix(rows[row], uint64(part))
			order = append(order, uint64(row), uint64(d.Labels[row]))
		}
	}
	for _, class := range d.Validation {
		order = append(order, uint64(class))
	}
	d.Summary.Fingerprints = survey.Fingerprints{
		Whole: hex(mix(data, split, descriptions, mix(order...))),
		Data:  hex(data), Split: hex(split), Descriptions: hex(descriptions),
	}
	return d.checkCopies(rows)
}

// checkCopies refuses a sample that is listed for both training and test. Equal
// numbers alone earn a note: coarse features and real benchmarks both have them.
func (d *Dataset) checkCopies(hashes []uint64) error {
	trained := make(map[uint64]int, len(d.Train))
	for _, row := range d.Train {
		trained[hashes[row]] = row
	}
	copies := 0
	for _, row := range d.Test() {
		original, copied := trained[hashes[row]]
		if !copied {
			continue
		}
		if copies++; d.IDs != nil && d.IDs[row] != "" && d.IDs[row] == d.IDs[original] {
			cause := fmt.Sprintf("sample %s is both training row %d and test row %d", fault.Quote(d.IDs[row]), original+1, row+1)
			return fault.New(cause).In(d.FeaturesOrigin.File).Fix("Testing on training rows inflates every figure: remove one of the two.")
		}
	}
	if copies > 0 {
		d.note("The features of %s are exactly those of a training row. If they are the same samples, the test figures are too high.", fault.Count(copies, "test row"))
	}
	return nil
}
