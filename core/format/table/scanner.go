package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gzsl/core/fault"
	"gzsl/core/format"
)

const maxRecord = 16 << 20

// scanner cuts a file into records: lines, unless a quoted cell spans several.
type scanner struct {
	*bufio.Scanner
	stored    *io.SectionReader
	separator Separator
	newline   byte
	line      int // where the current record starts
	nextLine  int
}

func newScanner(f format.File, separator Separator, buffer int) *scanner {
	s := &scanner{stored: f.Section(0, f.Size), separator: separator, nextLine: 1}
	size := int(min(int64(buffer), f.Size+1))
	// A Scanner looks through its unfinished record again after every read, so reads have to be large.
	s.Scanner = bufio.NewScanner(format.Filling{Reader: transform.NewReader(bufio.NewReaderSize(s.stored, size), unicode.BOMOverride(transform.Nop))})
	s.Buffer(make([]byte, size), maxRecord)
	s.Split(s.split)
	return s
}

func (s *scanner) split(data []byte, atEOF bool) (int, []byte, error) {
	if s.newline == 0 { // the first line's ending holds for the file
		i := bytes.IndexAny(data, "\r\n")
		if !atEOF && (i < 0 || len(bytes.TrimLeft(data[i:], "\r")) == 0) {
			return 0, nil, nil
		}
		if s.newline = '\n'; i >= 0 && !bytes.HasPrefix(bytes.TrimLeft(data[i:], "\r"), []byte("\n")) {
			s.newline = '\r'
		}
	}
	for end, lines, open := 0, 1, false; len(data) > 0; lines++ {
		length := bytes.IndexByte(data[end:], s.newline)
		if length < 0 && !atEOF {
			break
		}
		last := length < 0
		if last {
			length = len(data) - end
		}
		open = s.separator.endsInQuotes(data[end:end+length], open)
		if end += length; !open {
			s.line, s.nextLine = s.nextLine, s.nextLine+lines
			record := bytes.Trim(data[:end], "\r\n\x1a")
			if record == nil { // to a Scanner at the end of its input, nil means that there is no more
				record = data[:0]
			}
			return min(end+1, len(data)), record, nil
		}
		if end++; last {
			return 0, nil, fault.New("a quotation mark opens a cell and is never closed").AtLine(s.nextLine).
				Fix("Close it, or check that the file is complete.")
		}
	}
	return 0, nil, nil
}

func (s *scanner) Err() error {
	if errors.Is(s.Scanner.Err(), bufio.ErrTooLong) {
		return fault.New("the row is longer than 16 MiB").Of(fault.TooLarge).AtLine(s.nextLine).
			Fix("Put each sample on a line of its own, and close every quotation mark.")
	}
	return s.Scanner.Err()
}

// consumed is how far into the file the scanner has read, in KiB.
func (s *scanner) consumed() (done, total int) {
	position, _ := s.stored.Seek(0, io.SeekCurrent)
	return int(position >> 10), int(s.stored.Size() >> 10)
}

func notUTF8(line int) error {
	return fault.New("the text is not UTF-8").AtLine(line).Fix(`Save the file again as "CSV UTF-8", or as UTF-8 text.`)
}
