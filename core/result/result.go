// Package result is plain data: what a run was asked to do, and what it produced.
// Accuracies are fractions, and means over classes unless they say otherwise.
package result

import (
	"fmt"
	"maps"
	"slices"

	"gzsl/core/setting"
	"gzsl/core/survey"
)

// Protocol is how settings are chosen and scores calibrated. Neither ever looks at test rows.
type Protocol string

// The protocols.
const (
	// Calibrated chooses by H on validation, and fits a seen-class penalty there.
	Calibrated Protocol = "calibrated"
	// Paper chooses by top-1 among the validation classes, and has no penalty.
	Paper Protocol = "paper"
)

// Recipe is all that a run depends on, besides the data.
type Recipe struct {
	Method string `json:"method"`
	// Settings are the user's, by method, so that a combiner's members can have theirs.
	Settings map[string]setting.Values `json:"settings,omitempty"`
	// Protocol, if empty, is Paper with a preset and Calibrated without.
	Protocol Protocol `json:"protocol,omitempty"`
	Preset   string   `json:"preset,omitempty"`
	Seed     uint64   `json:"seed"`
	// Embedding, if set, puts a joint embedding in front of the method: FromCaptions, or the id of a trained one.
	Embedding string `json:"embedding,omitempty"`
	// ScoresOnly skips the fit of probabilities, which log loss and a saved model need.
	ScoresOnly bool `json:"scores_only,omitempty"`
}

// FromCaptions is the embedding that is trained on the captions of the dataset's training rows.
const FromCaptions = "captions"

// EffectiveProtocol resolves an empty protocol.
func (r Recipe) EffectiveProtocol() Protocol {
	switch {
	case r.Protocol != "":
		return r.Protocol
	case r.Preset != "":
		return Paper
	}
	return Calibrated
}

// Key is the same for recipes that give the same model.
func (r Recipe) Key() string {
	key := fmt.Sprint(r.Method, " ", r.EffectiveProtocol(), " ", r.Preset, " ", r.Seed, " ", r.Embedding)
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		if len(r.Settings[name]) > 0 {
			key += fmt.Sprintf(" %s(%s)", name, r.Settings[name])
		}
	}
	return key
}

// Top1 is the accuracy among all classes, on each kind of test row, and their harmonic mean.
type Top1 struct {
	Unseen float64 `json:"unseen_top1"`
	Seen   float64 `json:"seen_top1"`
	H      float64 `json:"h_top1"`
}

// Figures are a model's measures on the test rows.
type Figures struct {
	ZSL float64 `json:"zsl_top1"` // unseen rows, among the unseen classes alone
	Top1
	AUSUC float64 `json:"ausuc"`

	UnseenTop5 float64 `json:"unseen_top5"`
	SeenTop5   float64 `json:"seen_top5"`
	HTop5      float64 `json:"h_top5"`
	UnseenF1   float64 `json:"unseen_f1"`
	SeenF1     float64 `json:"seen_f1"`
	HF1        float64 `json:"h_f1"`
	// The accuracies over rows, where large classes count for more.
	UnseenAccuracy float64 `json:"unseen_accuracy"`
	SeenAccuracy   float64 `json:"seen_accuracy"`
	*LogLoss

	// Uncalibrated is the same model without its penalty, if it has one.
	Uncalibrated *Top1 `json:"uncalibrated,omitempty"`
	Detail
}

// LogLoss is in nats. Its summary is the plain mean, as a harmonic mean would hide the worse side.
type LogLoss struct {
	UnseenLoss float64 `json:"unseen_logloss"`
	SeenLoss   float64 `json:"seen_logloss"`
	MeanLoss   float64 `json:"mean_logloss"`
}

// Detail is what charts and the bootstrap need.
type Detail struct {
	// Curve is points of the seen-unseen curve, as the penalty rises.
	Curve Curve `json:"curve,omitzero"`
	// Classes are those that were candidates.
	Classes Classes `json:"classes,omitzero"`
	// Hits has a bit for each test row, lowest bit first, set if it was predicted rightly. Rows are ordered by class.
	Hits []byte `json:"hits,omitempty"`
}

// Curve is three lists of one length.
type Curve struct {
	Penalty []float32 `json:"penalty"`
	Unseen  []float32 `json:"unseen"`
	Seen    []float32 `json:"seen"`
}

// Classes is five lists of one length.
type Classes struct {
	Names []string `json:"names"`
	Seen  []bool   `json:"seen"`
	Rows  []int    `json:"test_rows"`
	Right []int    `json:"right"`
	// MistakenFor is the class that each is most often taken for, or -1.
	MistakenFor []int `json:"mistaken_for"`
}

// Member is one member of a combiner, with its own figure.
type Member struct {
	Method   string         `json:"method"`
	Settings setting.Values `json:"settings"`
	Top1
}

// Result is one model, trained and tested once.
type Result struct {
	Method   string         `json:"method"`
	Seed     uint64         `json:"seed"`
	Protocol Protocol       `json:"protocol"`
	Preset   string         `json:"preset,omitempty"`
	Settings setting.Values `json:"settings"`
	// Embedding says what stood in front of the method, if anything did.
	Embedding string `json:"embedding,omitempty"`
	// Given are the settings that the user fixed, by method. The rest are the preset's, defaults, or chosen on validation.
	Given   map[string]setting.Values `json:"given,omitempty"`
	Chosen  []string                  `json:"chosen,omitempty"`
	Penalty float64                   `json:"penalty"`
	// Validation is the figure that the settings were chosen by: H, or top-1 under Paper.
	Validation float64  `json:"validation,omitempty"`
	Seconds    float64  `json:"seconds"`
	Members    []Member `json:"members,omitempty"`
	Notes      []string `json:"notes,omitempty"`
	// Figures is nil if the dataset has nothing to test on.
	*Figures
}

// BestMember is a combiner's member with the highest H.
func (r Result) BestMember() (best Member, ok bool) {
	for _, m := range r.Members {
		if !ok || m.H > best.H {
			best, ok = m, true
		}
	}
	return best, ok
}

// Set is the results on one dataset, as gzsl prints them in JSON.
type Set struct {
	Version string         `json:"version"`
	Dataset survey.Summary `json:"dataset"`
	Notes   []string       `json:"notes,omitempty"`
	Results []Result       `json:"results"`
}

// Choice is a class that a row may belong to.
type Choice struct {
	Class       string  `json:"class"`
	Seen        bool    `json:"seen"`
	Probability float64 `json:"probability"`
}

// Prediction is a row's likeliest classes, best first. The best also stands by itself.
type Prediction struct {
	ID string `json:"id"`
	Choice
	Top []Choice `json:"top"`
}

// Card describes a saved model without its weights.
type Card struct {
	Method        string         `json:"method"`
	Settings      setting.Values `json:"settings"`
	Protocol      Protocol       `json:"protocol"`
	Preset        string         `json:"preset,omitempty"`
	Seed          uint64         `json:"seed"`
	Penalty       float64        `json:"penalty"`
	Embedding     string         `json:"embedding,omitempty"`
	Version       string         `json:"version"`
	Dataset       survey.Summary `json:"dataset"`
	SeenClasses   []string       `json:"seen_classes"`
	UnseenClasses []string       `json:"unseen_classes"`
	Attributes    []string       `json:"attribute_names,omitempty"`
}
