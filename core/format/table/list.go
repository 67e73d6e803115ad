package table

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gzsl/core/format"
)

// List reads a file of one name a line. It drops empty lines, comments, quotes,
// the running numbers that the AwA and CUB lists have, and the heading "0" that pandas writes.
func List(ctx context.Context, f format.File) ([]string, error) {
	if f.Size > format.MaxTextBytes {
		return nil, format.TooMuchText()
	}
	const afterNumber = " \t,;:.)"
	if _, err := (&Table{file: f}).Count(ctx); err != nil {
		return nil, err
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
		if gap := strings.IndexAny(line, afterNumber); gap > 0 && (line[:gap] == strconv.Itoa(len(names)) || line[:gap] == strconv.Itoa(len(names)-1)) {
			unnumbered = append(unnumbered, WholeLines.whole(strings.TrimLeft(line[gap:], afterNumber)))
		}
	}
	if len(unnumbered) == len(names) {
		names = unnumbered
	} else if len(names) > 1 && names[0] == "0" && !slices.ContainsFunc(names[1:], LooksNumeric) {
		names = names[1:]
	}
	return names, s.Err()
}

func (s Separator) whole(line string) string {
	cell, _ := s.cut([]byte(line))
	return strings.TrimSpace(string(cell))
}
