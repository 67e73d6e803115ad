package main

import (
	"io"
	"os"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"gzsl/core/inert"
	"gzsl/core/report"
)

// console keeps results, notes and the progress bar out of each other's way.
type console struct {
	stdout, stderr                 io.Writer
	stdoutTerminal, stderrTerminal bool
	quietSince                     time.Time
	bar                            *progressbar.ProgressBar
	pace                           pace
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func newConsole(stdout, stderr io.Writer, stdoutTerminal, stderrTerminal bool) *console {
	if stdoutTerminal { // CSV and JSON keep names exact, which is right for a file but could command a terminal
		stdout = transform.NewWriter(stdout, runes.Map(func(r rune) rune {
			if r != '\n' {
				r, _ = utf8.DecodeRuneInString(inert.Line(string(r)))
			}
			return r
		}))
	}
	return &console{stdout: stdout, stderr: stderr, stdoutTerminal: stdoutTerminal, stderrTerminal: stderrTerminal, quietSince: time.Now()}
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
	if c.stdoutTerminal {
		c.clearProgress()
		c.quietSince = time.Now()
	}
	return c.stdout.Write(p)
}

func (c *console) print(output []byte, err error) error {
	if err == nil {
		_, err = c.Write(output)
	}
	return err
}

// show prints a value as JSON, or laid out.
func show[T any](a *app, format *choice, value T, layOut func(T) report.Document) error {
	switch format.value {
	case "json":
		return a.print(report.JSON(value))
	case "markdown":
		return a.print([]byte(layOut(value).Markdown()), nil)
	}
	return a.print([]byte(layOut(value).Text()), nil)
}
