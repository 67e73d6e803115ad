package table

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// wrapping is what Python prints round numbers: np.float32(0.5), tensor([0.5], device='cuda:0').
var wrapping = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:tensor|array)\(|np\.\w+\(|\]\s*,\s*(?:dtype|device|grad_fn)=.*$`)
})

// vectorItems splits a cell that holds a list: "[0.5, 1.25]" or "(0.5, 1.25)" as
// Python prints it, or four or more bare numbers. It returns nil for any other cell.
func vectorItems(cell string) []string {
	if len(cell) < 3 {
		return nil
	}
	opened, last := cell[0] == '[' || cell[0] == '(', cell[len(cell)-1]
	if strings.Contains(cell, "(") {
		opened = opened || wrapping().MatchString(cell)
		cell = wrapping().ReplaceAllString(cell, " ")
	}
	items := strings.FieldsFunc(cell, func(r rune) bool { return r <= ' ' || r == ',' || r == '[' || r == ']' || r == '(' || r == ')' })
	if opened && (last == ']' || last == ')' && len(items) > 1) {
		return items
	}
	if len(items) < 4 || !strings.Contains(cell, ".") || LooksNumeric(cell) || slices.ContainsFunc(items, func(item string) bool { return !LooksNumeric(item) }) {
		return nil
	}
	return items
}
