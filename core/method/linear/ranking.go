package linear

import (
	"context"
	"math"
	"math/rand/v2"

	"gzsl/core/method"
	"gzsl/core/setting"
)

// Descent is what DeViSE, ALE and SJE share. Each epoch visits every row once,
// in a fresh order. For a row x of class y the method picks at most one rival
// class c and a weight w, and W gains Rate·w·(a_y − a_c)·xᵀ. An epoch costs
// about 2·rows·features·min(classes, 2·attributes) operations.
type Descent struct {
	Rate   float64
	Norm   method.Norm
	Epochs int
	// KeepBest keeps the epoch with the best accuracy on the training rows, instead of the last.
	KeepBest bool
}

// DeViSE (Frome et al., 2013) minimises Σ max(0, Margin + s_c − s_y) over the rivals c.
// The published code steps against the first violator in class order, which
// makes results depend on the numbering; we take a random one unless Ascending is set.
type DeViSE struct {
	Descent
	Margin    float64
	Ascending bool
}

// ALE (Akata et al., 2016) minimises the WARP loss. It draws rivals until one
// violates a margin of 1, and steps harder the sooner that happens.
type ALE struct{ Descent }

// SJE (Akata et al., 2015) minimises the structured hinge loss, by stepping against the worst violator.
// The published code standardises Wx before choosing that rival, and its margins assume so.
type SJE struct {
	Descent
	Margin      float64
	Standardise bool
}

// visit is one row as a rule sees it.
type visit struct {
	scores []float32
	label  int
	rng    *rand.Rand
	// Only for a rule that standardises: the mean and deviation of Wx, and each description's sum.
	mean, deviation float32
	sums            []float32
}

const noRival = -1

// ranker is one of the three methods.
type ranker interface {
	method.Method
	descent() Descent
	standardises() bool
	rival(v *visit) (class int, weight float32)
}

func (d Descent) descent() Descent { return d }
func (Descent) standardises() bool { return false }
func (s SJE) standardises() bool   { return s.Standardise }

// firstViolator finds the first rival that comes within the margin.
func (v *visit) firstViolator(margin float32) int {
	bar := v.scores[v.label] - margin
	for class, score := range v.scores {
		if score > bar && class != v.label {
			return class
		}
	}
	return noRival
}

func (d DeViSE) rival(v *visit) (int, float32) {
	class := v.firstViolator(float32(d.Margin))
	if class == noRival || d.Ascending {
		return class, 1
	}
	bar, count := v.scores[v.label]-float32(d.Margin), 0
	for other := class; other < len(v.scores); other++ {
		if v.scores[other] > bar && other != v.label {
			count++
		}
	}
	if count == 1 {
		return class, 1
	}
	for skip := v.rng.IntN(count); skip > 0; {
		if class++; v.scores[class] > bar && class != v.label {
			skip--
		}
	}
	return class, 1
}

func (ALE) rival(v *visit) (int, float32) {
	if v.firstViolator(1) == noRival {
		return noRival, 0
	}
	rivals, bar := len(v.scores)-1, v.scores[v.label]-1
	for draws := 1; draws <= rivals; draws++ {
		class := v.rng.IntN(rivals)
		if class >= v.label {
			class++
		}
		if v.scores[class] > bar {
			return class, harmonicNumber(rivals / draws)
		}
	}
	return noRival, 0
}

// harmonicNumber is 1 + 1/2 + … + 1/k. From 8 on, the series is exact to float32.
func harmonicNumber(k int) float32 {
	if n := float64(k); k >= 8 {
		const eulerGamma = 0.5772156649015329
		return float32(math.Log(n) + eulerGamma + 1/(2*n) - 1/(12*n*n) + 1/(120*n*n*n*n))
	}
	return [...]float32{0, 1, 3. / 2, 11. / 6, 25. / 12, 137. / 60, 49. / 20, 363. / 140}[k]
}

func (s SJE) rival(v *visit) (int, float32) {
	// Standardising Wx takes mean·sum(a) off each score, and divides by the deviation.
	worst, top := noRival, v.scores[v.label]-v.mean*v.sums[v.label]-float32(s.Margin)*v.deviation
	for class, score := range v.scores {
		if score -= v.mean * v.sums[class]; score > top && class != v.label {
			worst, top = class, score
		}
	}
	return worst, 1
}

// Fit runs the epochs.
func (d DeViSE) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	return descend(ctx, d, t)
}

// Fit runs the epochs.
func (a ALE) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	return descend(ctx, a, t)
}

// Fit runs the epochs.
func (s SJE) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	return descend(ctx, s, t)
}

func rankingDefinition(m setting.Method, rates []setting.Value, build func(Descent, setting.Values) ranker) method.Definition {
	m.Family = family
	m.Settings = append([]setting.Setting{
		{Name: "norm", Label: "Feature scaling", Help: "None, each row to length 1 (l2), or each column standardised (std).", Default: setting.Word("l2"), Choices: []string{"none", "l2", "std"}, Grid: setting.Words("l2", "std")},
		{Name: "rate", Label: "Learning rate, η", Help: "The size of each step.", Default: setting.Number(0.1), Min: 1e-9, Max: 1e6, Grid: rates},
	}, append(m.Settings,
		setting.Setting{Name: "epochs", Label: "Epochs", Help: "Passes over the training rows.", Default: setting.Number(10), Min: 1, Max: 10000, Whole: true, Stopping: true},
		setting.Setting{Name: "keep", Label: "Weights kept", Help: "The last epoch's, or those with the best training accuracy, which is what early stopping sets.", Default: setting.Word("last"), Choices: []string{"last", "best"}},
	)...)
	create := func(v setting.Values) ranker {
		return build(Descent{Rate: v.Number("rate"), Norm: method.Norm(v.Word("norm")), Epochs: v.Int("epochs"), KeepBest: v.Word("keep") == "best"}, v)
	}
	return method.Definition{
		Method: m, Restore: restore, Costly: true, Unscaled: true,
		New:   func(v setting.Values) method.Method { return create(v) },
		Sweep: func(ctx context.Context, s method.Search) error { return race(ctx, s, create) },
	}
}

func margin(grid ...float64) setting.Setting {
	return setting.Setting{Name: "margin", Label: "Margin, m", Help: "How far the right class must lead.", Default: setting.Number(1), Min: 0, Max: 1e6, Grid: setting.Numbers(grid...)}
}

func stepping(rate float64, norm string) setting.Values {
	return setting.Values{"rate": setting.Number(rate), "norm": setting.Word(norm)}
}

func steppingBy(rate, margin float64, norm string) setting.Values {
	return stepping(rate, norm).With(setting.Values{"margin": setting.Number(margin)})
}

// DeViSEDefinition is DeViSE's entry in the catalog.
func DeViSEDefinition() method.Definition {
	at := func(rate, margin float64, norm string) setting.Values {
		return steppingBy(rate, margin, norm).With(setting.Values{"scan": setting.Word("ascending")})
	}
	return rankingDefinition(setting.Method{
		Name: "devise", Title: "DeViSE", Summary: "Learns to rank the right class above every rival by a margin.",
		Settings: []setting.Setting{margin(1, 10, 200), {
			Name: "scan", Label: "Rival", Help: "Step against a random violator, or the first in class order as published.",
			Default: setting.Word("random"), Choices: []string{"random", "ascending"},
		}},
		Presets: presets(at(1, 1, "l2"), at(0.01, 200, "std"), at(0.001, 150, "std"), at(1, 1, "l2"), at(0.01, 3, "none")),
	}, setting.Numbers(0.001, 0.01, 0.1, 1), func(d Descent, v setting.Values) ranker {
		return DeViSE{Descent: d, Margin: v.Number("margin"), Ascending: v.Word("scan") == "ascending"}
	})
}

// ALEDefinition is ALE's entry in the catalog.
func ALEDefinition() method.Definition {
	return rankingDefinition(setting.Method{
		Name: "ale", Title: "ALE", Summary: "Learns to rank, and tries hardest where the right class is far from the top.",
		Presets: presets(stepping(0.3, "l2"), stepping(0.01, "l2"), stepping(0.01, "l2"), stepping(0.04, "l2"), stepping(0.1, "l2")),
	}, setting.Numbers(0.0003, 0.002, 0.01, 0.04, 0.1, 0.3), func(d Descent, _ setting.Values) ranker { return ALE{d} })
}

// SJEDefinition is SJE's entry in the catalog.
func SJEDefinition() method.Definition {
	return rankingDefinition(setting.Method{
		Name: "sje", Title: "SJE", Summary: "Learns to keep the right class ahead of its one closest rival.",
		Settings: []setting.Setting{margin(1.5, 2.5, 4), {
			Name: "standardise", Label: "Standardise before choosing the rival", Help: "As the published code does. Its margins assume it.",
			Default: setting.Word("yes"), Choices: []string{"yes", "no"},
		}},
		Presets: presets(steppingBy(0.1, 4, "std"), steppingBy(1, 2.5, "l2"), steppingBy(1, 2.5, "l2"), steppingBy(0.01, 1.5, "none"), steppingBy(1, 2, "std")),
	}, setting.Numbers(0.01, 0.1, 1), func(d Descent, v setting.Values) ranker {
		return SJE{Descent: d, Margin: v.Number("margin"), Standardise: v.Word("standardise") == "yes"}
	})
}
