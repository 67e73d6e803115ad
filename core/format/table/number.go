package table

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

var powersOfTen = func() (powers [64]float64) {
	for i := range powers {
		powers[i] = math.Pow10(i)
	}
	return powers
}()

// scanDecimal reads a plain decimal at the start of text, and returns its
// length, or 0 for anything else. It is the hot loop of reading a table. The
// result is within two units of a float64's last place, far inside a float32's.
func scanDecimal(text []byte, mark byte) (value float64, length int) {
	i, digits, exponent := 0, uint64(0), 0
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		i++
	}
	start := i
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		digits = 10*digits + uint64(text[i]-'0')
	}
	if i == start || i-start > 18 {
		return 0, 0
	}
	if i < len(text) && text[i] == mark {
		for i++; i < len(text) && text[i]-'0' < 10; i++ {
			if digits < 1e17 {
				digits, exponent = 10*digits+uint64(text[i]-'0'), exponent-1
			}
		}
	}
	if i+3 < len(text) && text[i]|0x20 == 'e' && text[i+2]-'0' < 10 && text[i+3]-'0' < 10 {
		power := 10*int(text[i+2]-'0') + int(text[i+3]-'0')
		switch text[i+1] {
		case '-':
			exponent, i = exponent-power, i+4
		case '+':
			exponent, i = exponent+power, i+4
		}
	}
	switch value = float64(int64(digits)); {
	case exponent <= -len(powersOfTen) || exponent >= len(powersOfTen):
		return 0, 0
	case exponent < 0:
		value /= powersOfTen[-exponent]
	default:
		value *= powersOfTen[exponent]
	}
	if negative {
		value = -value
	}
	return value, i
}

var (
	errEmpty     = errors.New("is empty")
	errNotNumber = errors.New("is not a number")
	errNotFinite = errors.New("is not a finite number")
	errAmbiguous = errors.New("is ambiguous: its mark may separate decimals or thousands")
)

var (
	// oneGroup is 1,234 or 1.234: a thousand and more, or a little over one.
	oneGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`) })
	grouped  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:(,)\d{3}(?:,\d{3})*(?:\.\d*)?|(\.)\d{3}(?:\.\d{3})*(?:,\d*)?|([ '’\x{a0}\x{202f}])\d{3}(?:[ '’\x{a0}\x{202f}]\d{3})*(?:[.,]\d*)?)$`)
	})
)

// parseNumber reads a cell as people and spreadsheets write numbers. mark is
// the file's decimal mark; the other is accepted where it can mean only one thing.
func parseNumber(cell string, mark byte) (float64, error) {
	if value, length := scanDecimal([]byte(cell), mark); length > 0 && length == len(cell) {
		return value, nil
	}
	cell = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(width.Fold.String(cell)), "−", "-"))
	switch cell {
	case "":
		return 0, errEmpty
	case "true", "yes":
		return 1, nil
	case "false", "no":
		return 0, nil
	}
	divisor := 1.0
	if bare, percent := strings.CutSuffix(cell, "%"); percent {
		cell, divisor = strings.TrimSpace(bare), 100
	}
	if oneGroup().MatchString(cell) {
		if cell[len(cell)-4] != mark {
			return 0, errAmbiguous
		}
	} else if group := grouped().FindStringSubmatch(cell); group != nil {
		cell = strings.ReplaceAll(cell, group[1]+group[2]+group[3], "")
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(cell, "x_"):
		return 0, errNotNumber
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return 0, errNotFinite
	}
	return value / divisor, nil
}

// LooksNumeric reports whether a cell was meant as a number, sound or not.
func LooksNumeric(cell string) bool {
	_, err := parseNumber(cell, '.')
	return err == nil || errors.Is(err, errAmbiguous) || errors.Is(err, errNotFinite)
}

// decimalMark picks the mark that the sample's numbers prove, or else the separator's usual one.
func decimalMark(sample [][]string, separator Separator) byte {
	points, commas, doubtfulPoints := 0, 0, 0
	for _, row := range sample {
		for _, cell := range row[:min(len(row), 256)] {
			last := strings.LastIndexAny(cell, ".,")
			switch {
			case last < 0 || !LooksNumeric(cell):
			case oneGroup().MatchString(cell):
				doubtfulPoints += strings.Count(cell, ".")
			case cell[last] == '.':
				points++
			default:
				commas++
			}
		}
	}
	if commas > points || separator == ';' && points+doubtfulPoints == 0 {
		return ','
	}
	return '.'
}
