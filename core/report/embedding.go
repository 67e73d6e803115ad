package report

import (
	"fmt"
	"strings"

	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/study"
)

func signedPercent(v float64) string { return fmt.Sprintf("%+.1f", 100*v) }

// GainTable shows what an embedding did for each method.
func GainTable(gains []study.Gain) Table {
	t := Table{
		Caption: "What the joint embedding changes, in points. With several seeds: mean ± standard deviation of the change.",
		Header:  []string{"method", "with", "H without", "H with", "change in H", "change in ZSL", "seeds"},
	}
	for _, gain := range gains {
		change := func(s study.Stat) Cell {
			return figure(strings.Replace(StatText(s, gain.Runs, signedPercent), "± +", "± ", 1))
		}
		t.Rows = append(t.Rows, append(texts(gain.Method, gain.Embedding), figure(Percent(gain.Without)), figure(Percent(gain.With)), change(gain.H), change(gain.ZSL), count(gain.Runs)))
	}
	return t
}

// RecallTable shows how well an embedding matches held-out pairs.
func RecallTable(r result.Recall) Table {
	t := Table{
		Caption: fmt.Sprintf("Recall on %s held-out images and their %s captions, %%. Chance at 10 is about %s.", Thousands(r.Images), Thousands(r.Captions), Percent(min(1, 10/float64(max(1, r.Images))))),
		Header:  []string{"direction", "at 1", "at 5", "at 10"},
	}
	for i, at := range []result.RecallAt{r.ImageToText, r.TextToImage} {
		if r.Images > 0 {
			t.Rows = append(t.Rows, []Cell{{Text: []string{"image to text", "text to image"}[i]}, figure(Percent(at.R1)), figure(Percent(at.R5)), figure(Percent(at.R10))})
		}
	}
	return t
}

// EmbeddingText describes an embedding in a few sentences.
func EmbeddingText(c result.EmbeddingCard) string {
	filter := "No class was filtered out."
	if len(c.Excluded) > 0 {
		filter = fmt.Sprintf("The filter left out %s whose captions name: %s.", fault.Count(c.ExcludedImages, "image"), nameList(c.Excluded))
	}
	return fmt.Sprintf("An embedding of %s features in %s, trained for %s on %s images of %s (text as %s, seed %d). %s",
		Thousands(c.Features), Thousands(c.Size), fault.Count(c.Epochs, "epoch"), Thousands(c.TrainImages), c.Name, c.Text, c.Seed, filter)
}

// EmbeddingCard lays out a trained embedding.
func EmbeddingCard(c result.EmbeddingCard) Document {
	var d Document
	d.text(EmbeddingText(c))
	d.table(RecallTable(c.Recall))
	return d
}
