package explore

import (
	"gzsl/core/internal/linalg"
	"gzsl/core/matrix"
)

// Ridge is a linear map with an intercept, fitted by penalised least squares.
type Ridge struct {
	Weights  matrix.F64 // a row for each input
	from, to []float64  // the means
}

// NewRidge maps the rows of x to those of y. The penalty is relative to the mean square of x's centred columns.
func NewRidge(x, y matrix.F64, penalty float64) (r Ridge, err error) {
	r.from, r.to = Mean(x), Mean(y)
	x, y = Shifted(x, r.from), Shifted(y, r.to)
	penalty = penalty*linalg.Dot(x.Data, x.Data)/float64(x.Cols) + 1e-12
	if x.Cols <= x.Rows {
		r.Weights, err = linalg.SolveRidge(linalg.TMul(x, x), penalty, linalg.TMul(x, y))
	} else if y, err = linalg.SolveRidge(linalg.MulT(x, x), penalty, y); err == nil {
		r.Weights = linalg.TMul(x, y)
	}
	return r, err
}

// Apply maps rows.
func (r Ridge) Apply(x matrix.F64) matrix.F64 {
	y := linalg.Mul(Shifted(x, r.from), r.Weights)
	for i := range y.Rows {
		linalg.Axpy(1, r.to, y.Row(i))
	}
	return y
}
