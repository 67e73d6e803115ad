package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"gzsl/core/inert"
	"gzsl/core/progress"
	"gzsl/core/report"
)

const (
	barSteps = 1000
	// A job that is over sooner than this shows no bar.
	barDelay    = 250 * time.Millisecond
	barInterval = 80 * time.Millisecond
	// Without a terminal, a network that is training writes a line this often.
	logInterval = 30 * time.Second
	// The time left is told only once a stage has gone on for this long.
	steadyAfter = 2 * time.Second
)

// pace estimates the time left from the current stage alone, since a quick
// method before it, or a resumed checkpoint, says nothing of its speed.
type pace struct {
	first progress.Update
	since time.Time
}

// left returns "" until there is enough to go on.
func (p *pace) left(u progress.Update, now time.Time) string {
	if p.since.IsZero() || u.Stage != p.first.Stage {
		*p = pace{u, now}
	}
	spent, gained := now.Sub(p.since), u.Done-p.first.Done
	if spent < steadyAfter || gained <= 0 {
		return ""
	}
	return "about " + report.Duration(spent.Seconds()*(1-u.Done)/gained) + " left. "
}

// showProgress is the progress hook. Errors in drawing are not worth stopping for.
func (c *console) showProgress(u progress.Update) {
	now := time.Now()
	left, wait := c.pace.left(u, now), barInterval
	switch {
	case !c.stderrTerminal:
		wait = logInterval
	case c.bar == nil:
		wait = barDelay
	}
	if now.Sub(c.quietSince) < wait || !c.stderrTerminal && u.Losses == nil {
		return
	}
	c.quietSince = now
	status := left + u.Stage
	for _, loss := range u.Losses {
		status += fmt.Sprintf(", %s %.3g", loss.Name, loss.Value)
	}
	if !c.stderrTerminal {
		c.say(fmt.Sprintf("%.0f%%, %s", 100*u.Done, status))
		return
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true))
	}
	const barColumns = 28
	columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
	_ = c.bar.Set(min(int(u.Done*barSteps), barSteps-1)) // a full bar draws no further
	c.bar.Describe(report.Shorten(inert.Line(status), max(20, columns-barColumns)))
}

func (c *console) clearProgress() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}
