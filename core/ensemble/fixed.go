package ensemble

import (
	"context"
	"math"
	"slices"

	"gzsl/core/internal/linalg"
	"gzsl/core/method"
	"gzsl/core/setting"
)

// fixedRule is a rule with nothing to fit.
type fixedRule func(o *Opinions, out []float64)

func (f fixedRule) Combine(o *Opinions, out []float64) { f(o, out) }
func (fixedRule) Weights() method.Weights              { return method.NewWeights() }

func fixed(m setting.Method, rule fixedRule) Definition {
	return Definition{
		Method:  m,
		Fit:     func(context.Context, MetaSet, setting.Values) (Rule, error) { return rule, nil },
		Restore: func(*method.Stored, int) Rule { return rule },
	}
}

// Mean averages the members' probabilities. It is the baseline that the others have to beat.
func Mean() Definition {
	return fixed(declare("mean", "Mean", "Averages the members' probabilities."), mean)
}

func mean(o *Opinions, out []float64) { o.blend(out, func(int) float64 { return 1 }) }

// MajorityVote gives each member one vote, and the mean probability one more to share out.
func MajorityVote() Definition {
	ties := setting.Setting{
		Name: "ties", Label: "Tied votes", Help: "Go to the class with the higher mean probability, or to the first as published.",
		Default: setting.Word("probability"), Choices: []string{"probability", "first"},
	}
	m := declare("mv", "Majority vote", "Each member votes for one class.", ties)
	m.Presets = map[string]setting.Values{}
	for _, preset := range setting.Presets() {
		m.Presets[preset] = setting.Values{"ties": setting.Word("first")}
	}
	return Definition{
		Method:  m,
		Fit:     func(_ context.Context, _ MetaSet, v setting.Values) (Rule, error) { return vote(v.Word("ties")), nil },
		Restore: func(s *method.Stored, _ int) Rule { return vote(s.Word("ties", ties.Choices...)) },
	}
}

// vote is how ties are broken.
type vote string

func (v vote) Weights() method.Weights {
	return method.Weights{Values: setting.Values{"ties": setting.Word(string(v))}}
}

func (v vote) Combine(o *Opinions, out []float64) {
	mean(o, out)
	most := 0
	for k, choice := range o.Choices {
		out[choice]++
		most = max(most, o.votes(k))
	}
	linalg.Scale(1/float64(len(o.Choices)+1), out, out)
	if v != "first" {
		return
	}
	// The leaders share their probability equally, and so the first of them wins.
	share := 0.0
	var leaders []int
	for k, choice := range o.Choices {
		if o.votes(k) == most && !slices.Contains(leaders, choice) {
			leaders, share = append(leaders, choice), share+out[choice]
		}
	}
	for _, class := range leaders {
		out[class] = share / float64(len(leaders))
	}
}

// votes counts the members that agree with member k, itself included.
func (o *Opinions) votes(k int) (count int) {
	for _, choice := range o.Choices {
		if choice == o.Choices[k] {
			count++
		}
	}
	return count
}

// bidding is an elimination among members, who start by bidding their confidence.
type bidding struct {
	*Opinions
	bids [MaxMembers]float64
	left [MaxMembers]bool
}

// eliminate plays rounds until those who remain agree, and averages their probabilities.
// A round is given the highest bidder and the highest who disagrees with it, and returns who leaves.
func eliminate(o *Opinions, out []float64, round func(b *bidding, leader, challenger int) int) {
	b := &bidding{Opinions: o}
	copy(b.bids[:], o.Confidence)
	for {
		leader := b.highest(-1)
		challenger := b.highest(o.Choices[leader])
		if challenger < 0 {
			break
		}
		b.left[round(b, leader, challenger)] = true
	}
	o.blend(out, func(k int) float64 {
		if b.left[k] {
			return 0
		}
		return 1
	})
}

// highest is the active member with the highest bid among those that did not choose a class, or -1.
func (b *bidding) highest(excluded int) int {
	best := -1
	for k, choice := range b.Choices {
		if !b.left[k] && choice != excluded && (best < 0 || b.bids[k] > b.bids[best]) {
			best = k
		}
	}
	return best
}

// GameTheory (Ganzha, Paprzycki and Stadnik, 2010) has the two boldest members
// that disagree each weigh keeping its answer against changing it. The less
// committed leaves. The published code pairs the least confident instead, and can eliminate everyone.
func GameTheory() Definition {
	return fixed(declare("gt", "Game theory", "Members that disagree duel, and the less committed leaves."), func(o *Opinions, out []float64) {
		eliminate(o, out, duel)
	})
}

func duel(b *bidding, n, m int) int {
	payoffs := func(k, rival int) (keep, change float64) {
		theirs := b.P.At(k, b.Choices[rival])
		return b.bids[k] - theirs, (b.bids[k] + theirs) / 2
	}
	keepN, changeN := payoffs(n, m)
	keepM, changeM := payoffs(m, n)
	if keepN-changeN < keepM-changeM {
		b.bids[m] = max(keepM, changeM)
		return n
	}
	b.bids[n] = max(keepN, changeN)
	return m
}

// Auction (the same source) charges each member for its disagreements, and the
// poorest leaves. The source removes the highest cost, which is the most
// confident member, and does worse than any member alone.
func Auction() Definition {
	return fixed(declare("auc", "Auction", "Members pay for each disagreement, and the poorest leaves."), func(o *Opinions, out []float64) {
		eliminate(o, out, auctionRound)
	})
}

func auctionRound(b *bidding, poorest, _ int) int {
	const kappa = 10
	for n := range b.Choices {
		cost := 0.0
		for m, choice := range b.Choices {
			if !b.left[m] && choice != b.Choices[n] {
				cost += math.Abs(b.bids[n]-b.P.At(n, choice)) / kappa
			}
		}
		b.bids[n] -= cost
	}
	for k := range b.Choices {
		if !b.left[k] && (b.bids[k] < b.bids[poorest] || b.bids[k] == b.bids[poorest] && k > poorest) {
			poorest = k
		}
	}
	return poorest
}

// Consensus (Alzubi et al., 2018) has members revise their probabilities by
// trusting each other in inverse proportion to their squared joint uncertainty.
// That trust is symmetric, so where the revisions settle has a closed form.
func Consensus() Definition {
	return fixed(declare("con", "Consensus", "Weights each member by how certain it is together with the others."), func(o *Opinions, out []float64) {
		var trust [MaxMembers]float64
		for i := range o.Choices {
			for j := range i + 1 {
				uncertainty := max(o.entropy(i, j), 1e-6)
				if trust[i] += 1 / (uncertainty * uncertainty); j != i {
					trust[j] += 1 / (uncertainty * uncertainty)
				}
			}
		}
		o.blend(out, func(k int) float64 { return trust[k] })
	})
}
