package main

import (
	"strings"
	"testing"
	"time"

	"gzsl/core/progress"
	"gzsl/core/report"
	"gzsl/core/testkit"
)

func TestTimeLeftComesFromTheCurrentStage(t *testing.T) {
	var p pace
	start := time.Now()
	for _, step := range []struct {
		stage             string
		done, at, seconds float64 // seconds is 0 where nothing is told yet
	}{{"quick", 0, 0, 0}, {"quick", 0.4, 1, 0}, {"slow", 0.5, 1, 0}, {"slow", 0.51, 2, 0}, {"slow", 0.625, 11, 30}, {"stuck", 0.7, 21, 0}, {"stuck", 0.7, 31, 0}} {
		want := ""
		if step.seconds > 0 {
			want = "about " + report.Duration(step.seconds) + " left. "
		}
		if got := p.left(progress.Update{Stage: step.stage, Done: step.done}, start.Add(time.Duration(step.at)*time.Second)); got != want {
			t.Errorf("%v: got %q, want %q", step, got, want)
		}
	}
}

func TestOnlyATerminalGetsABar(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		var stderr strings.Builder
		c := &console{stderr: &stderr, stderrTerminal: terminal, quietSince: time.Now().Add(-time.Hour)}
		c.showProgress(progress.Update{Stage: "Training", Done: 0.5, Losses: []progress.Loss{{Name: "gap", Value: 3}}})
		testkit.Mentions(t, stderr.String(), "50%", "Training, gap 3")
		if strings.Contains(stderr.String(), "\r") != terminal {
			t.Errorf("with terminal %v it wrote %q", terminal, &stderr)
		}
	}
}
