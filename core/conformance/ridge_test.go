package conformance_test

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"gzsl/core/fault"
	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/setting"
)

// Ridge regresses each row's description on its features, and scores a class by the product with its own.
type Ridge struct{ Penalty float64 }

func RidgeDefinition() method.Definition {
	return method.Definition{
		Method: setting.Method{
			Name: "ridge", Title: "Ridge", Family: "Linear", Summary: "Predicts a row's description.",
			Settings: []setting.Setting{{
				Name: "penalty", Label: "Penalty", Help: "Higher values give smaller weights.",
				Default: setting.Number(1), Min: 1e-3, Max: 1e6, Grid: setting.Numbers(0.1, 1, 10),
			}},
		},
		New: func(v setting.Values) method.Method { return Ridge{Penalty: v.Number("penalty")} },
		Restore: func(s *method.Stored) method.Model {
			return ridgeModel{s.Scaler(), s.Matrix("w", s.Features, s.Attributes)}
		},
	}
}

func (r Ridge) Fit(ctx context.Context, t *method.Training) (method.Model, error) {
	moments, err := t.Gram(ctx, method.StandardUnit) // shared between folds and methods
	if err != nil {
		return nil, err
	}
	for j := range t.Width() {
		moments.Second.Row(j)[j] += r.Penalty
	}
	var targets, w mat.Dense
	var factor mat.Cholesky
	targets.Mul(dense(moments.Sums()).T(), dense(t.Descriptions))
	if !factor.Factorize(mat.NewSymDense(t.Width(), moments.Second.Clone().Data)) || factor.SolveTo(&w, &targets) != nil {
		return nil, fault.New("the regression has no solution").Fix("Raise the penalty.")
	}
	weights := matrix.Of(t.Width(), t.Descriptions.Cols, w.RawMatrix().Data)
	return ridgeModel{moments.Scaler, matrix.Convert[float32](weights)}, nil
}

type ridgeModel struct {
	scaler method.Scaler
	w      matrix.F32 // features by attributes
}

func (m ridgeModel) Scorer(_ context.Context, candidates method.Candidates) (method.Scorer, error) {
	readout := product(m.w, matrix.Convert[float32](candidates.Descriptions).Transpose())
	return func(rows matrix.F32) matrix.F32 { return product(m.scaler.Rows(rows), readout) }, nil
}

func (m ridgeModel) Weights() method.Weights {
	w := method.NewWeights()
	m.scaler.Save(w)
	w.Tensors["w"] = m.w
	return w
}

func dense(m matrix.F64) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, m.Clone().Data) }

func product(a, b matrix.F32) matrix.F32 {
	view := func(m matrix.F32) blas32.General {
		return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data}
	}
	c := matrix.New[float32](a.Rows, b.Cols)
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, view(a), view(b), 0, view(c))
	return c
}
