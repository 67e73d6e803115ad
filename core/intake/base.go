package intake

import (
	"fmt"
	"strconv"
)

// guessBase says whether numbers for count things start at 0 or 1, or nothing if both fit.
func guessBase(lowest, highest, count int, usuallyFromOne bool) string {
	switch {
	case lowest <= 0:
		return "0"
	case highest >= count || usuallyFromOne:
		return "1"
	}
	return ""
}

func (r *reading) decideBase(key, guess, what string, lowest, highest int, among string) (int, error) {
	choice, err := r.decide(key, guess, []string{"0", "1"}, fmt.Sprintf("%s run from %d to %d, for %s. They count from", what, lowest, highest, among))
	base, _ := strconv.Atoi(choice)
	return base, err
}
