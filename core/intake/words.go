package intake

import (
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format/table"
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// describeByWords looks each class's name up in a file of word vectors, which it streams.
func (r *reading) describeByWords(it *item, labelled []string) (*classTable, error) {
	if it.sheet == nil || len(it.sheet.aside) == 0 || it.sheet.aside[0] != 0 {
		return nil, it.blame(fault.New("word vectors need a word at the start of each line").Fix("Use GloVe's or word2vec's text format."))
	}
	names, err := r.namesToLookUp(labelled)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, name := range names {
		for _, word := range slices.Concat(phrases(name), nameWords(name)) {
			wanted[strings.ToLower(word)] = true
		}
	}
	// Where a file has both cases, a word as written wins, and then the commoner, which comes first.
	vectors := map[string][]float32{}
	keep := func(word string) bool { return wanted[strings.ToLower(clean(word))] }
	err = it.sheet.EachBatch(r.ctx, table.Selection{Numbers: it.sheet.block, Text: []int{0}, Keep: keep}, func(rows table.Rows) error {
		for i, word := range cleanAll(rows.Text[0]) {
			vectors[word] = slices.Clone(rows.Numbers.Row(i))
			if lower := strings.ToLower(word); vectors[lower] == nil {
				vectors[lower] = vectors[word]
			}
		}
		return nil
	})
	if err != nil {
		return nil, fault.InFile(it.file, err)
	}
	r.columnsOf(it.sheet)[0].used = true
	c := &classTable{source: it}
	c.Names, c.Origin, c.Descriptions = names, it.origin(), matrix.New[float32](len(names), it.sheet.Width(it.sheet.block))
	var averaged []string
	for class, name := range names {
		words := nameWords(name)
		if whole := slices.IndexFunc(phrases(name), func(phrase string) bool { return vectors[phrase] != nil }); whole >= 0 {
			words = phrases(name)[whole : whole+1]
		} else if averaged = append(averaged, name); len(words) == 0 {
			words = []string{name}
		}
		for _, word := range words {
			if vectors[word] == nil {
				cause := "there is no word vector for " + fault.Quote(word) + ", in the class " + fault.Quote(name)
				return nil, it.blame(fault.New(cause).Fix("Rename the class with a word that the file has, or add a line for it."))
			}
			linalg.Axpy(1/float32(len(words)), vectors[word], c.Descriptions.Row(class))
		}
	}
	if averaged != nil {
		r.note("The descriptions of %s are the averages of their words' vectors.", dataset.List(averaged))
	}
	return c, nil
}

// phrases are the spellings of a whole name that a file might have.
func phrases(name string) []string {
	words := nameWords(name)
	return []string{name, strings.Join(strings.Fields(name), "_"), strings.Join(words, "_"), strings.Join(words, "-")}
}

// namesToLookUp are the listed class names, or else the labels and any further unseen classes.
func (r *reading) namesToLookUp(labelled []string) ([]string, error) {
	listed, err := r.listedClasses()
	if listed.names != nil || err != nil {
		return listed.names, err
	}
	if every(labelled, isWhole) {
		return nil, r.missing(classNames, "word vectors need class names, and there are none", "Add a list classes.txt, or use names as labels.")
	}
	further := r.options.Unseen
	if list, _ := r.pick(unseenClasses, ""); list != nil && further == nil {
		if further, err = list.entries(r.ctx); err != nil {
			return nil, err
		}
	}
	var names []string
	met := map[string]bool{"": true}
	for _, name := range cleanAll(slices.Concat(labelled, further)) {
		if !met[loose(name)] {
			met[loose(name)], names = true, append(names, name)
		}
	}
	if e := dataset.CheckSize(0, len(names), 0); e != nil {
		return nil, e
	}
	return names, nil
}
