package intake

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"gzsl/core/dataset"
)

// kind is what an item is for.
type kind string

const (
	ignored           kind = "ignored"
	features          kind = "features"
	labels            kind = "labels"
	ids               kind = "ids"
	splitWords        kind = "split"
	rowList           kind = "rows"
	descriptions      kind = "descriptions"
	wordVectors       kind = "word-vectors"
	classNames        kind = "class-names"
	attributeNames    kind = "attribute-names"
	featureNames      kind = "feature-names"
	unseenClasses     kind = "unseen-classes"
	seenClasses       kind = "seen-classes"
	validationClasses kind = "validation-classes"
)

func (k kind) isNameList() bool {
	return slices.Contains([]kind{ids, classNames, attributeNames, featureNames, unseenClasses, seenClasses, validationClasses}, k)
}

// role is a kind, and the part of the split that it covers if it does not cover all.
type role struct {
	kind kind
	part dataset.Part
}

var roleIgnored = role{kind: ignored}

func (r role) String() string { return strings.TrimSuffix(string(r.kind)+"/"+string(r.part), "/") }

// rolesFor lists the roles that an item of this sort can take.
func rolesFor(text, isMatrix bool) []role {
	whole, parted := []kind{labels, ids, splitWords, classNames, unseenClasses, seenClasses, validationClasses}, []kind{labels, ids}
	switch {
	case isMatrix:
		whole, parted = []kind{features, descriptions, wordVectors, labels}, []kind{features, labels, descriptions}
	case text:
		whole = append(whole, attributeNames, featureNames)
	default:
		whole, parted = append(whole, features, descriptions), append(parted, rowList, features)
	}
	var roles []role
	for _, k := range append(whole, ignored) {
		roles = append(roles, role{kind: k})
	}
	for _, k := range parted {
		for _, part := range dataset.AllParts() {
			roles = append(roles, role{k, part})
		}
	}
	return roles
}

// synonyms maps the words in people's names for things to the few that the rules below use.
var synonyms = func() map[string]string {
	table := map[string]string{}
	for _, line := range []string{
		"features feature feat feats fea x embedding embeddings emb embs vector vectors vec vecs activations",
		"labels label lbl y target targets",
		"class classes category categories cls allclasses species",
		"attributes attribute att atts attr attrs predicate predicates s semantic semantics description descriptions signature signatures",
		"names name map mapping",
		"ids id filename filenames file files path paths key uid sample",
		"image images img",
		"rows loc idx ind index indices indexes mask is row",
		"split splits set subset partition",
		"words word glove fasttext",
		"caption captions text texts sentence sentences",
		"train training tr", "trainval", "val valid validation dev", "test testing te",
		"seen known base", "unseen novel unknown",
		"lesser original binary raw gt",
		"plain all matrix list continuous data of the pro",
	} {
		words := strings.Fields(line)
		for _, word := range words {
			table[word] = words[0]
		}
	}
	return table
}()

// words is a name, taken apart.
type words struct {
	known   []string
	strange int  // words outside the vocabulary
	later   bool // it ends in 2 or more, as valclasses2 does
}

func wordsOf(name string) words {
	var spaced strings.Builder
	previous := ' '
	for _, r := range width.Fold.String(name) {
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	var w words
	for _, word := range strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		w.later = isWhole(word) && word != "1"
		if parts := compound(word); parts != nil {
			w.known = append(w.known, parts...)
		} else if word != "1" {
			w.strange++
		}
	}
	return w
}

// compound looks a word up, whole or as two run together, such as testclasses.
func compound(word string) []string {
	if known, ok := synonyms[word]; ok {
		return []string{known}
	}
	for i := 3; i <= len(word)-4; i++ {
		if first, second := synonyms[word[:i]], synonyms[word[i:]]; first != "" && second != "" {
			return []string{first, second}
		}
	}
	return nil
}

func (w words) has(any ...string) bool {
	return slices.ContainsFunc(any, func(word string) bool { return slices.Contains(w.known, word) })
}

func (w words) part() dataset.Part {
	switch train, test := w.has("train", "trainval"), w.has("test"); {
	case train && test:
		return ""
	case w.has("trainval") || train && w.has("val") || w.has("seen") && !test && !train && !w.has("val"):
		return dataset.TrainVal
	case train:
		return dataset.Train
	case w.has("val"):
		return dataset.Val
	case w.has("unseen"):
		return dataset.TestUnseen
	case w.has("seen"):
		return dataset.TestSeen
	case test:
		return dataset.Test
	}
	return ""
}

// roleByName guesses a role, and how sure the name is of it. The kind is empty if the name says nothing.
func roleByName(name string, text, isMatrix bool) (role, int) {
	w := wordsOf(name)
	rank := -min(w.strange, 2)
	if w.has("lesser") || w.later {
		rank--
	}
	if isMatrix {
		return w.matrixRole(), rank
	}
	return w.listRole(text), rank
}

func (w words) matrixRole() role {
	switch {
	case w.has("words") && !w.has("class"):
		return role{kind: wordVectors}
	case w.has("attributes"), w.has("class") && !w.has("labels"):
		return role{descriptions, w.part()}
	case w.has("caption"):
		return role{kind: ignored}
	case w.has("features"):
		return role{features, w.part()}
	case w.has("labels"):
		return role{labels, w.part()}
	}
	return role{part: w.part()}
}

func (w words) listRole(text bool) role {
	part := w.part()
	bare := len(w.known) == 1 && w.strange == 0
	switch {
	case w.has("caption"):
		return role{kind: ignored}
	case w.has("attributes") && text:
		return role{kind: attributeNames}
	case w.has("attributes"):
		return role{kind: ignored}
	case w.has("features") && text:
		return role{kind: featureNames}
	case w.has("features"):
		return role{features, part}
	case w.has("labels") && !w.has("names"):
		return role{labels, part}
	case part != "" && (w.has("class", "names") || bare && w.has("seen", "unseen")):
		return role{kind: map[dataset.Part]kind{
			dataset.TrainVal: seenClasses, dataset.Train: seenClasses, dataset.TestSeen: seenClasses,
			dataset.Val: validationClasses, dataset.Test: unseenClasses, dataset.TestUnseen: unseenClasses,
		}[part]}
	case !text && w.has("train") && w.has("test"): // CUB's train_test_split.txt, where 1 is training
		return role{rowList, dataset.Train}
	case !text && part != "" && w.strange == 0:
		return role{rowList, part}
	case w.has("split"):
		return role{kind: splitWords}
	case w.has("class") && !text:
		return role{kind: labels}
	case w.has("ids", "image"):
		return role{ids, part}
	case text && w.has("class", "names"):
		return role{kind: classNames}
	case w.has("rows") || part != "":
		return role{kind: ignored}
	}
	return role{}
}

// roleOfHeading guesses a column's role in a table of samples. Feature names are
// free text, so a heading counts only if all of it is known.
func roleOfHeading(heading string) role {
	w := wordsOf(heading)
	switch {
	case strings.HasPrefix(heading, "Unnamed: "):
		return role{kind: ids}
	case w.strange > 0 || strings.ContainsAny(heading, "0123456789") || w.has("features", "attributes"):
		return role{}
	case w.has("caption"):
		return role{kind: ignored}
	case w.has("labels", "class"):
		return role{kind: labels}
	case w.has("split"):
		return role{kind: splitWords}
	case w.part() != "":
		return role{rowList, w.part()}
	case w.has("ids", "image", "rows", "names"):
		return role{kind: ids}
	}
	return role{}
}

// isLabelCode is true of a heading such as label_encoded or class_no.
func isLabelCode(heading string) bool {
	w := wordsOf(heading)
	return w.has("labels", "class") && w.strange == 1 && !strings.ContainsAny(heading, "0123456789") &&
		slices.ContainsFunc([]string{"enc", "code", "num", "no", "int"}, func(word string) bool { return strings.Contains(strings.ToLower(heading), word) })
}

// isHeading reports whether a cell is a usual name for a column.
func isHeading(cell string) bool {
	w := wordsOf(cell)
	return w.strange == 0 && w.part() == "" && !strings.ContainsAny(cell, "0123456789./") && len(cell) > 1 &&
		w.has("labels", "class", "split", "ids", "names", "attributes", "caption", "features")
}

// partOfWord reads a cell of a split column.
func partOfWord(word string) dataset.Part {
	if w := wordsOf(word); w.strange == 0 {
		return w.part()
	}
	return ""
}
