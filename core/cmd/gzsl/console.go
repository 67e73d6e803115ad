package main

import (
	"fmt"
	"io"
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
	barDelay = 250 * time.Millisecond
	// Without a terminal, a network that is training writes a line this often.
	logInterval = 30 * time.Second
)

// console keeps results, notes and the progress bar out of each other's way.
type console struct {
	stdout, stderr io.Writer
	terminal       bool
	started        time.Time
	bar            *progressbar.ProgressBar
	stage          string
	drawn          time.Time
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newConsole(stdout, stderr io.Writer) *console {
	return &console{stdout: stdout, stderr: stderr, terminal: isTerminal(stderr), started: time.Now()}
}

// showProgress is the progress hook. Errors in drawing are not worth stopping for.
func (c *console) showProgress(u progress.Update) {
	if !c.terminal && u.Losses != nil && time.Since(c.started) > logInterval && time.Since(c.drawn) > logInterval {
		c.drawn = time.Now()
		left := time.Since(c.started).Seconds() * (1 - u.Done) / max(u.Done, 1e-4)
		c.say(fmt.Sprintf("%.0f%%, about %s left. %s", 100*u.Done, report.Duration(left), describe(u)))
	}
	if !c.terminal || time.Since(c.started) < barDelay || time.Since(c.drawn) < 80*time.Millisecond {
		return
	}
	if c.drawn = time.Now(); c.bar == nil {
		c.bar = progressbar.NewOptions(barSteps+1, progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(true), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true))
		c.stage = ""
	}
	if stage := describe(u); stage != c.stage {
		c.stage = stage
		columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
		c.bar.Describe(report.Shorten(inert.Line(stage), max(20, columns-42)))
	}
	_ = c.bar.Set(int(u.Done * barSteps))
}

func describe(u progress.Update) string {
	for _, loss := range u.Losses {
		u.Stage += fmt.Sprintf(", %s %.3g", loss.Name, loss.Value)
	}
	return u.Stage
}

func (c *console) clearProgress() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// say writes a line to standard error, where there is nobody to tell if that fails.
func (c *console) say(line string) {
	c.clearProgress()
	_, _ = io.WriteString(c.stderr, inert.Line(line)+"\n")
}

func (c *console) notes(notes []string) {
	for _, note := range notes {
		c.say("note: " + note)
	}
}

// Write writes results.
func (c *console) Write(p []byte) (int, error) {
	if isTerminal(c.stdout) {
		c.clearProgress()
		c.started = time.Now()
	}
	return c.stdout.Write(p)
}

func (c *console) print(output []byte, err error) error {
	if err == nil {
		_, err = c.Write(output)
	}
	return err
}
