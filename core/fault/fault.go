// Package fault describes bad input the way a user needs it: file, place, cause and cure.
package fault

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Kind tells apart the reasons for refusing input.
type Kind string

// The kinds of fault.
const (
	Malformed   Kind = "malformed"   // damaged, inconsistent or leaking
	Unsupported Kind = "unsupported" // sound, but in a form that is not read
	TooLarge    Kind = "too large"   // past a stated limit
	Usage       Kind = "usage"       // a wrong method, setting or option
)

// Error is a refusal of the user's input. File and Place may be empty.
type Error struct {
	Kind  Kind   `json:"kind"`
	File  string `json:"file,omitempty"`
	Place string `json:"place,omitempty"`
	Cause string `json:"cause"`
	Cure  string `json:"cure,omitempty"`
}

// New returns a Malformed error. The cause is a clause without a full stop.
func New(cause string) *Error { return &Error{Kind: Malformed, Cause: cause} }

// Of changes the kind.
func (e *Error) Of(kind Kind) *Error { e.Kind = kind; return e }

// In names the file.
func (e *Error) In(file string) *Error { e.File = file; return e }

// At names the place in the file, such as a line or a variable.
func (e *Error) At(place string) *Error { e.Place = place; return e }

// AtLine names a line as the place.
func (e *Error) AtLine(line int) *Error { return e.At(fmt.Sprintf("line %d", line)) }

// Fix says what to do, in whole sentences.
func (e *Error) Fix(cure string) *Error { e.Cure = cure; return e }

// Where joins the file and the place.
func (e *Error) Where() string { return strings.TrimSpace(e.File + " " + e.Place) }

func (e *Error) Error() string {
	text := strings.TrimSpace(e.Cause + ". " + e.Cure)
	if where := e.Where(); where != "" {
		return where + ": " + text
	}
	return text
}

// Truncated reports a file that ends before its contents do.
func Truncated() *Error {
	return New("the file ends early").Fix("Download or copy it again.")
}

// Damaged reports contents that break the rules of their format.
func Damaged(detail string) *Error {
	return New("the file is damaged (" + detail + ")").Fix("Download or copy it again.")
}

// InFile names the file in an error from a decoder, which sees only bytes.
func InFile(file string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return Truncated().In(file)
	}
	if e, ok := errors.AsType[*Error](err); ok {
		if e.File == "" {
			e.File = file
		}
		return e
	}
	return fmt.Errorf("%s: %w", file, err)
}

// Quote sets a user's text apart in a message, shortened and with control characters escaped.
func Quote(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

// Count writes a number with its noun, such as "1 row" or "3 classes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
