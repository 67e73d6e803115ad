package embed

import (
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/method"
	"gzsl/core/result"
)

// recall measures how often a picture finds one of its captions, and a caption its picture, among the nearest.
func (s *Session) recall(images []int) (r result.Recall) {
	images = method.Thin(s.captioned(images), 5*mostHeldOut)
	pictures, captions := s.Embed(images)
	r.Images, r.Captions = pictures.Rows, captions.Rows
	var owners []int
	own, best := make([]float32, captions.Rows), slices.Repeat([]float32{-2}, len(images))
	for i, image := range images {
		owners = append(owners, slices.Repeat([]int{i}, len(s.captionsOf[image]))...)
	}
	// A tie counts against, so that a collapsed embedding does not score.
	imageRanks, captionRanks := make([]int, len(images)), make([]int, len(owners))
	for pass := range 2 {
		for first := 0; first < len(owners); first += method.BatchRows {
			similarity := linalg.MulT(captions.Span(first, min(first+method.BatchRows, len(owners))), pictures)
			for i := range similarity.Rows {
				caption, owner := first+i, owners[first+i]
				own[caption] = similarity.At(i, owner)
				best[owner] = max(best[owner], own[caption])
				for image := 0; pass == 1 && image < len(images); image++ {
					if v := similarity.At(i, image); image != owner {
						captionRanks[caption] += count(!(v < own[caption]))
						imageRanks[image] += count(!(v < best[image]))
					}
				}
			}
		}
	}
	r.ImageToText, r.TextToImage = recallOf(imageRanks), recallOf(captionRanks)
	return r
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// recallOf takes how many wrong answers came before each right one.
func recallOf(ahead []int) (r result.RecallAt) {
	for _, n := range ahead {
		r.R1, r.R5, r.R10 = r.R1+float64(count(n < 1)), r.R5+float64(count(n < 5)), r.R10+float64(count(n < 10))
	}
	total := float64(max(1, len(ahead)))
	return result.RecallAt{R1: r.R1 / total, R5: r.R5 / total, R10: r.R10 / total}
}
