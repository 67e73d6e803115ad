package dataset_test

import (
	"fmt"

	"gzsl/core/dataset"
	"gzsl/core/matrix"
)

// Numbers in memory become a dataset. Naming the unseen classes is enough: the rest of the split is made up by a seed.
func ExampleNew() {
	d, err := dataset.New(dataset.Parts{
		Features: matrix.Of(6, 1, []float32{0.1, 0.2, 0.8, 0.9, 0.5, 0.6}),
		Labels:   []int{0, 0, 1, 1, 2, 2},
		Classes:  dataset.Classes{Names: []string{"horse", "tiger", "zebra"}, Descriptions: matrix.Of(3, 2, []float32{1, 0, 0, 1, 1, 1})},
		Plan:     dataset.Plan{Unseen: []int{2}},
	})
	fmt.Println(len(d.Train), len(d.TestSeen), d.TestUnseen, err)
	// Output: 2 2 [4 5] <nil>
}
