package study

import (
	"maps"

	"gzsl/core/result"
	"gzsl/core/setting"
)

// Front is what stands before the methods in one part of a study. The zero value is nothing.
type Front struct {
	Embedding string
	Size      int // of an embedding from captions; 0 leaves the recipe's
}

// Fronts takes embeddings as recipes name them.
func Fronts(embeddings []string) (fronts []Front) {
	for _, e := range embeddings {
		fronts = append(fronts, Front{Embedding: e})
	}
	return fronts
}

// Sizes is an embedding from the dataset's captions, at each size.
func Sizes(sizes []int) (fronts []Front) {
	for _, size := range sizes {
		fronts = append(fronts, Front{result.FromCaptions, size})
	}
	return fronts
}

// Plan repeats recipes behind each front and over seeds in a row, in the order that lets them share the most.
func Plan(recipes []result.Recipe, fronts []Front, runs int) (all []result.Recipe) {
	for run := range uint64(runs) {
		for _, front := range fronts {
			for _, r := range recipes {
				if r.Seed, r.Embedding = r.Seed+run, front.Embedding; front.Size != 0 {
					settings := map[string]setting.Values{}
					maps.Copy(settings, r.Settings)
					settings["embedding"] = settings["embedding"].With(setting.Values{"size": setting.Number(float64(front.Size))})
					r.Settings = settings
				}
				all = append(all, r)
			}
		}
	}
	return all
}
