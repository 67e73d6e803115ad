package embed

import (
	"math"
	"math/rand/v2"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/internal/nn"
	"gzsl/core/matrix"
	"gzsl/core/method"
)

// tower is a branch while it trains: unit(BN(W2·dropout(ReLU(W1·v + b1)) + b2)).
type tower struct {
	first  input
	second *nn.Dense[float32]
	norm   *nn.BatchNorm[float32]
	rest   nn.Chain[float32]
}

func glorot(rng *rand.Rand, inputs, outputs int) *nn.Dense[float32] {
	return nn.NewDense[float32](inputs, outputs).Uniform(rng, math.Sqrt(6/float64(inputs+outputs)))
}

func newTower(first input, s Settings, init, steps *rand.Rand) *tower {
	t := &tower{first: first, second: glorot(init, s.Hidden, s.Size), norm: nn.NewBatchNorm[float32](s.Size)}
	t.rest = nn.Chain[float32]{&nn.ReLU[float32]{}, &nn.Dropout[float32]{Rng: steps}, t.second, t.norm, &nn.Unit[float32]{}}
	return t
}

func (t *tower) params() []*nn.Param[float32] {
	return slices.Concat(t.first.Params(), t.rest.Params())
}

// weights are all that inference reads.
func (t *tower) weights() []matrix.F32 { return append(nn.Values(t.params()), t.norm.Running) }

// infer embeds rows without dropout, and with the running statistics.
func (t *tower) infer(rows []int) matrix.F32 {
	second := nn.Chain[float32]{&nn.ReLU[float32]{}, nn.Frozen(t.norm.Fold(t.second))}
	embedded, done := matrix.New[float32](len(rows), t.second.W.Value.Rows), 0
	for some := range slices.Chunk(rows, method.BatchRows) {
		embedded.Span(done, done+len(some)).CopyFrom(second.Forward(t.first.forward(some, false)))
		done += len(some)
	}
	return linalg.UnitRows(embedded)
}

// network is the two towers and their optimiser.
type network struct {
	image, text *tower
	optimiser   *nn.Adam[float32]
	ranking     ranking[float32]

	images, captions side[float32]
	owners           []int
	gradients        [2]nn.Buffer[float32]
}

func newNetwork(image, text *tower, s Settings) *network {
	return &network{image: image, text: text, optimiser: nn.NewAdam(s.Rate, 0.9, slices.Concat(image.params(), text.params())...), ranking: ranking[float32]{Loss: s.Loss}}
}

func (n *network) weights() []matrix.F32 { return slices.Concat(n.image.weights(), n.text.weights()) }

// add puts an image and two of its captions into the next batch. They may be the same caption.
func (n *network) add(image, group, caption, other int) {
	n.owners = append(n.owners, len(n.images.groups), len(n.images.groups))
	n.images.identities, n.images.groups = append(n.images.identities, image), append(n.images.groups, group)
	n.captions.identities, n.captions.groups = append(n.captions.identities, caption, other), append(n.captions.groups, group, group)
}

// step learns from the batch, empties it, and returns its loss.
func (n *network) step() float64 {
	towers, sides := [2]*tower{n.image, n.text}, [2]*side[float32]{&n.images, &n.captions}
	for i, s := range sides {
		s.points = towers[i].rest.Forward(towers[i].first.forward(s.identities, true))
		s.gradient = n.gradients[i].Zeros(s.points.Rows, s.points.Cols)
	}
	loss, _ := n.ranking.evaluate(&n.images, &n.captions, n.owners)
	for i, s := range sides {
		towers[i].first.backward(towers[i].rest.Backward(s.gradient, nn.Weights|nn.Input))
		s.identities, s.groups = s.identities[:0], s.groups[:0]
	}
	n.owners = n.owners[:0]
	n.optimiser.Step()
	return loss
}
