package table

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"gzsl/core/format"
)

// List reads a file of one name a line. It drops empty lines, comments, quotes,
// and the running numbers that the AwA and CUB lists have.
func List(f format.File) ([]string, error) {
	if f.Size > format.MaxTextBytes {
		return nil, format.TooMuchText()
	}
	var names, unnumbered []string
	s := newScanner(f, WholeLines, batchBytes)
	for s.Scan() {
		if !utf8.Valid(s.Bytes()) {
			return nil, notUTF8(s.line)
		}
		line := strings.TrimSpace(strings.TrimRight(s.Text(), ",;\t "))
		if line == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		names = append(names, WholeLines.whole(line))
		if gap := strings.IndexAny(line, " \t"); gap > 0 && (line[:gap] == strconv.Itoa(len(names)) || line[:gap] == strconv.Itoa(len(names)-1)) {
			unnumbered = append(unnumbered, WholeLines.whole(line[gap:]))
		}
	}
	if len(unnumbered) == len(names) {
		names = unnumbered
	}
	return names, s.Err()
}

func (s Separator) whole(line string) string {
	cell, _ := s.cut([]byte(line))
	return strings.TrimSpace(string(cell))
}
