package method_test

import (
	"testing"

	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/seed"
	"gzsl/core/testkit"
)

// The rows sit far from zero, where a float32 Gram matrix would lose their scatter altogether.
func TestCellsAddUpToPlainSums(t *testing.T) {
	const rows, width, classes = 60000, 5, 4
	rng, x, labels, cells := seed.Stream(1, "rows"), matrix.New[float32](rows, width), make([]int, rows), make([][]int, 3)
	for row := range rows {
		cell := rng.IntN(3)
		labels[row], cells[cell] = rng.IntN(classes), append(cells[cell], row)
		for j := range width {
			x.Set(row, j, float32(1000+rng.NormFloat64()+float64(labels[row]*j+cell)))
		}
	}
	training := method.NewPool(x, labels, matrix.Identity[float64](classes), cells, 1).Training([]int{0, 2}, method.Sequence(classes))
	m := testkit.Must(training.Scatter(t.Context(), method.Raw))

	chosen := matrix.Convert[float64](x.Pick(training.Origins()))
	if chosen.Rows != len(cells[0])+len(cells[2]) {
		t.Fatalf("%d rows", chosen.Rows)
	}
	oneHot := training.Descriptions.Pick(training.Labels)
	sums := linalg.TMul(oneHot, chosen)
	testkit.Near(t, "class sums", m.Sums().Data, sums.Data, 4)
	testkit.Near(t, "Gram matrix", testkit.Must(training.Gram(t.Context(), method.Raw)).Second.Row(0), linalg.TMul(chosen, chosen).Row(0), 4000)
	linalg.AddProduct(chosen, -1, linalg.Plain(oneHot), linalg.Plain(m.Means))
	want := linalg.TMul(chosen, chosen)
	for i := range width {
		testkit.Near(t, "scatter", m.Second.Row(i)[i:], want.Row(i)[i:], 1e-4*want.At(0, 0))
	}
}
