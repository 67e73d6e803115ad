package ensemble

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gzsl/core/matrix"
	"gzsl/core/method"
	"gzsl/core/metric"
	"gzsl/core/setting"
)

// Member is a fitted method inside an ensemble.
type Member struct {
	Method      string
	Model       method.Model
	Calibration metric.Calibration
}

// Model is a rule and its members. Unlike a single method's, its score for a
// class depends on which other classes are candidates.
type Model struct {
	Rule    Rule
	Members []Member
}

// Scorer returns log-probabilities over the candidates.
func (m *Model) Scorer(ctx context.Context, candidates method.Candidates) (method.Scorer, error) {
	scorers, calibrations := make([]method.Scorer, len(m.Members)), make([]metric.Calibration, len(m.Members))
	for k, member := range m.Members {
		var err error
		if scorers[k], err = member.Model.Scorer(ctx, candidates); err != nil {
			return nil, err
		}
		calibrations[k] = member.Calibration
	}
	return func(rows matrix.F32) matrix.F32 {
		panel := Panel{Calibrations: calibrations, Seen: candidates.Seen()}
		for _, score := range scorers {
			panel.Scores = append(panel.Scores, score(rows))
		}
		return panel.Combine(m.Rule)
	}, nil
}

func memberPart(k int) string { return fmt.Sprint("member", k) }

// Weights holds the rule and every member.
func (m *Model) Weights() method.Weights {
	w := method.NewWeights()
	w.Include("rule", m.Rule.Weights())
	w.Values["members"] = setting.Number(float64(len(m.Members)))
	for k, member := range m.Members {
		c := member.Calibration
		w.Include(memberPart(k), method.Weights{Values: setting.Values{
			"method": setting.Word(member.Method), "scale": setting.Number(c.Scale), "penalty": setting.Number(c.Penalty), "sharpness": setting.Number(c.Sharpness),
		}})
		w.Include(memberPart(k)+".model", member.Model.Weights())
	}
	return w
}

// RestoreModel rebuilds an ensemble whose members are among the given methods.
func (d Definition) RestoreModel(s *method.Stored, methods []method.Definition) method.Model {
	var names []string
	for _, m := range methods {
		names = append(names, m.Name)
	}
	m := &Model{Members: make([]Member, int(s.Number("members", 2, MaxMembers)))}
	m.Rule = d.Restore(s.Part("rule"), len(m.Members))
	for k := range m.Members {
		part := s.Part(memberPart(k))
		name := part.Word("method", names...)
		m.Members[k] = Member{
			Method: name, Model: methods[slices.Index(names, name)].Restore(part.Part("model")),
			Calibration: metric.Calibration{
				Scale: part.Number("scale", 0, math.MaxFloat32), Penalty: part.Number("penalty", -math.MaxFloat32, math.MaxFloat32), Sharpness: part.Number("sharpness", 0, metric.MaxSharpness),
			},
		}
	}
	return m
}
