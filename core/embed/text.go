package embed

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
)

const maxVocabulary = 8192

// stems splits text into lower-case words, and takes the commonest English
// endings off them, so that "runs" and "running" count as one.
func stems(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	for i, word := range words {
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if bare, ok := strings.CutSuffix(word, ending); ok && len(bare) >= 3 && (ending != "s" || !strings.HasSuffix(bare, "s")) {
				word = bare
			}
		}
		if n := len(word); n > 3 && word[n-1] == word[n-2] && word[n-1] < unicode.MaxASCII {
			word = word[:n-1]
		}
		words[i] = word
	}
	return words
}

// vocabulary is the words that training met at least twice, and how rare each is.
type vocabulary struct {
	index  map[string]int
	rarity []float32
}

func newVocabulary(texts []string) vocabulary {
	counts := map[string]int{}
	for _, text := range texts {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(stems(text)))) {
			counts[word]++
		}
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	v := vocabulary{index: map[string]int{}}
	for i, word := range words[:min(len(words), maxVocabulary)] {
		if counts[word] >= 2 {
			v.index[word], v.rarity = i, append(v.rarity, float32(1+math.Log(float64(len(texts))/float64(counts[word]))))
		}
	}
	return v
}

// sparseRow is a TF-IDF vector of length 1.
type sparseRow struct {
	words   []int
	weights []float32
}

func (v vocabulary) vectors(texts []string) []sparseRow {
	rows := make([]sparseRow, len(texts))
	for i, text := range texts {
		row := &rows[i]
		for _, word := range stems(text) {
			if j, known := v.index[word]; !known {
				continue
			} else if at := slices.Index(row.words, j); at >= 0 {
				row.weights[at] += v.rarity[j]
			} else {
				row.words, row.weights = append(row.words, j), append(row.weights, v.rarity[j])
			}
		}
		linalg.Unit(row.weights, row.weights)
	}
	return rows
}

// input is a branch's first layer, which takes rows by their number.
type input interface {
	forward(rows []int, training bool) matrix.F32
	backward(dy matrix.F32)
	Params() []*nn.Param[float32]
}

// denseInput reads ready vectors.
type denseInput struct {
	*nn.Dense[float32]
	vectors matrix.F32
	dropout *nn.Dropout[float32] // optional
	batch   nn.Buffer[float32]
}

func (d *denseInput) forward(rows []int, training bool) matrix.F32 {
	x := d.batch.Pick(d.vectors, rows)
	if training && d.dropout != nil {
		d.dropout.Forward(x)
	}
	return d.Forward(x)
}

func (d *denseInput) backward(dy matrix.F32) { d.Backward(dy, nn.Weights) }

// sparseInput is a dense layer on TF-IDF vectors, which touches only the words that are there.
type sparseInput struct {
	w, b    *nn.Param[float32] // a row for each word, and one row
	vectors []sparseRow
	rows    []int
	y       nn.Buffer[float32]
}

func (s *sparseInput) forward(rows []int, _ bool) matrix.F32 {
	y := s.y.Get(len(rows), s.b.Value.Cols)
	for i, row := range rows {
		copy(y.Row(i), s.b.Value.Data)
		for k, word := range s.vectors[row].words {
			linalg.Axpy(s.vectors[row].weights[k], s.w.Value.Row(word), y.Row(i))
		}
	}
	s.rows = rows
	return y
}

func (s *sparseInput) backward(dy matrix.F32) {
	for i, row := range s.rows {
		linalg.Axpy(1, dy.Row(i), s.b.Grad.Data)
		for k, word := range s.vectors[row].words {
			linalg.Axpy(s.vectors[row].weights[k], dy.Row(i), s.w.Grad.Row(word))
		}
	}
}

func (s *sparseInput) Params() []*nn.Param[float32] { return []*nn.Param[float32]{s.w, s.b} }
