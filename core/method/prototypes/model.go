package prototypes

import (
	"context"

	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/setting"
)

type model struct {
	*space
	ruler       ruler
	eta, lambda float64
}

func (m *model) Scorer(_ context.Context, candidates method.Candidates) (method.Scorer, error) {
	mixtures, err := newMixer(m.ruler, candidates).mixtures(m.eta, m.lambda)
	if err != nil {
		return nil, err
	}
	p := m.prototypes(candidates, mixtures)
	return func(rows matrix.F32) matrix.F32 {
		scores := matrix.New[float32](rows.Rows, len(candidates.Trained))
		p.score(scores, m.compare(m.scaler.Rows(rows)))
		return scores
	}, nil
}

func (m *model) Weights() method.Weights {
	w := method.NewWeights()
	m.scaler.Save(w)
	triangle := make([]float32, 0, m.factor.Rows*(m.factor.Rows+1)/2)
	for i := range m.factor.Rows {
		triangle = append(triangle, m.factor.Row(i)[i:]...)
	}
	w.SetVector("factor", triangle)
	w.SetVector("centre", m.centre)
	w.Tensors["means"], w.Tensors["described"] = m.means, m.ruler.described
	w.SetVector("relevance", m.ruler.relevance)
	w.Values["power"] = setting.Number(m.ruler.power)
	w.Values["eta"], w.Values["lambda"] = setting.Number(m.eta), setting.Number(m.lambda)
	return w
}

func restore(s *method.Stored) method.Model {
	m := &model{
		space: &space{scaler: s.Scaler(), centre: s.Vector("centre", s.Features)},
		ruler: ruler{described: s.Matrix("described", s.Trained, s.Attributes), power: s.Number("power", dampingPower, 1), relevance: s.Vector("relevance", s.Attributes)},
		eta:   s.Number("eta", 0, 1e6), lambda: s.Number("lambda", 1e-12, 1e6),
	}
	m.setMeans(s.Matrix("means", s.Trained, s.Features))
	if triangle := s.Vector("factor", s.Features*(s.Features+1)/2); s.Err() == nil {
		m.factor = matrix.New[float32](s.Features, s.Features)
		for i := range s.Features {
			triangle = triangle[copy(m.factor.Row(i)[i:], triangle):]
		}
	}
	return m
}
