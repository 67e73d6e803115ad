package generative

import (
	"context"
	"math/rand/v2"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/progress"
	"gzsl/core/seed"
)

// softmaxSchedule is how a linear classifier is trained.
type softmaxSchedule struct {
	epochs, batch int
	rate          float64
	// warm starts from the nearest class mean, which is nearly right in a whitened space.
	warm bool
}

var quickSchedule = softmaxSchedule{epochs: 2, batch: 256, rate: 1e-3, warm: true}

func fitSoftmax(ctx context.Context, rng *rand.Rand, rows matrix.F32, labels []int, classes int, s softmaxSchedule) (*nn.Dense[float32], error) {
	layer := nn.NewDense[float32](rows.Cols, classes)
	if s.warm {
		nearestMean(layer, rows, labels)
	} else {
		layer.Normal(rng, initialDeviation)
	}
	optimiser, order, y := nn.NewAdam(s.rate, 0.5, layer.Params()...), method.Sequence(rows.Rows), make([]int, s.batch)
	var x nn.Buffer[float32]
	done := 0
	for range s.epochs {
		for batch := range slices.Chunk(seed.Shuffle(rng, order), s.batch) {
			if err := progress.Report(ctx, done, s.epochs*rows.Rows); err != nil {
				return nil, err
			}
			for i, row := range batch {
				y[i] = labels[row]
			}
			logits := layer.Forward(x.Pick(rows, batch))
			nn.CrossEntropy(logits, y[:len(batch)], 1)
			layer.Backward(logits, nn.Weights)
			optimiser.Step()
			done += len(batch)
		}
	}
	return layer, nil
}

func nearestMean(layer *nn.Dense[float32], rows matrix.F32, labels []int) {
	means, counts := layer.W.Value, make([]float32, layer.W.Value.Rows)
	for _, class := range labels {
		counts[class]++
	}
	for row, class := range labels {
		linalg.Axpy(1/counts[class], rows.Row(row), means.Row(class))
	}
	for class := range counts {
		layer.B.Value.Data[class] = -linalg.Dot(means.Row(class), means.Row(class)) / 2
	}
}
