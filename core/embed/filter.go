package embed

import (
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
)

// Exclude takes out of training and validation every image with a caption that
// names one of the classes, so that an outside corpus does not show the
// embedding what is meant to be unseen. It returns how many images that was.
func Exclude(p dataset.Pairs, classes []string) (dataset.Pairs, int, error) {
	if p.Captions.Texts == nil {
		return p, 0, fault.New("the captions are vectors, which cannot be searched for class names").Fix("Give them as text.")
	}
	var names []string
	for _, class := range classes {
		if words := slices.DeleteFunc(stems(class), func(word string) bool { return strings.Trim(word, "0123456789") == "" }); len(words) > 0 {
			names = append(names, " "+strings.Join(words, " ")+" ")
		}
	}
	named := map[int]bool{}
	for i, text := range p.Captions.Texts {
		words := " " + strings.Join(stems(text), " ") + " "
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(words, name) }) {
			named[p.Captions.Rows[i]] = true
		}
	}
	before := len(p.Train) + len(p.Validation)
	drop := func(images []int) []int {
		return slices.DeleteFunc(slices.Clone(images), func(image int) bool { return named[image] })
	}
	p.Train, p.Validation = drop(p.Train), drop(p.Validation)
	return p, before - len(p.Train) - len(p.Validation), nil
}
