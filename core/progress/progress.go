// Package progress carries the one progress hook of a long call in its context.
//
// Code that works for long calls [Report] every few tens of milliseconds. That
// is also where it learns of cancellation, and where a browser worker yields.
package progress

import "context"

// Update is how a job stands.
type Update struct {
	Stage string  `json:"stage"` // in plain words
	Done  float64 `json:"done"`  // the share of the whole job
	// Losses are a network's, if one is training. They are valid only during the call.
	Losses []Loss `json:"losses,omitempty"`
}

// Loss is a training loss by name.
type Loss struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Hook receives updates. It is never called from two goroutines at once.
type Hook func(Update)

type key struct{}

// span is the stretch of the whole job that a context stands for.
type span struct {
	hook     Hook
	stage    string
	from, to float64
}

func spanOf(ctx context.Context) span {
	s, _ := ctx.Value(key{}).(span)
	return s
}

func (s span) at(done float64) float64 { return s.from + (s.to-s.from)*done }

// With returns a context whose calls report to hook. A nil hook silences them.
func With(ctx context.Context, hook Hook) context.Context {
	return context.WithValue(ctx, key{}, span{hook: hook, to: 1})
}

// Span narrows ctx to the share [from, to] of its work.
func Span(ctx context.Context, from, to float64) context.Context {
	s := spanOf(ctx)
	s.from, s.to = s.at(from), s.at(to)
	return context.WithValue(ctx, key{}, s)
}

// Part narrows ctx to the i-th of n equal parts of its work.
func Part(ctx context.Context, i, n int) context.Context {
	return Span(ctx, float64(i)/float64(n), float64(i+1)/float64(n))
}

// Stage names the work that is reported through the returned context.
func Stage(ctx context.Context, stage string) context.Context {
	s := spanOf(ctx)
	s.stage = stage
	return context.WithValue(ctx, key{}, s)
}

// Report says that done of total units are finished, and returns the context's error.
func Report(ctx context.Context, done, total int, losses ...Loss) error {
	if s := spanOf(ctx); s.hook != nil {
		s.hook(Update{s.stage, s.at(min(1, float64(done)/float64(max(total, 1)))), losses})
	}
	return ctx.Err()
}

// At holds ctx at the point where done of total units are finished, for side work that should not move it.
func At(ctx context.Context, done, total int) context.Context {
	share := float64(done) / float64(max(total, 1))
	return Span(ctx, share, share)
}
