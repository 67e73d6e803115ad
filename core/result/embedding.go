package result

import "gzsl/core/setting"

// RecallAt is how often a right answer is among the nearest 1, 5 and 10.
type RecallAt struct {
	R1  float64 `json:"r1"`
	R5  float64 `json:"r5"`
	R10 float64 `json:"r10"`
}

// Recall is how well an embedding matches held-out images and their captions.
type Recall struct {
	ImageToText RecallAt `json:"image_to_text"`
	TextToImage RecallAt `json:"text_to_image"`
	Images      int      `json:"test_images"`
	Captions    int      `json:"test_captions"`
}

// EmbeddingCard describes a trained embedding without its weights.
type EmbeddingCard struct {
	Recall
	Name        string         `json:"name"` // of the pairs
	Features    int            `json:"features"`
	Size        int            `json:"size"`
	Settings    setting.Values `json:"settings"` // those that the user gave
	Epochs      int            `json:"epochs"`
	Seed        uint64         `json:"seed"`
	Text        string         `json:"text"` // "tf-idf" or "vectors"
	TrainImages int            `json:"train_images"`
	// Excluded are the classes whose images the filter took out, and ExcludedImages how many those were.
	Excluded       []string `json:"excluded_classes"`
	ExcludedImages int      `json:"excluded_images"`
	Version        string   `json:"version"`
}
