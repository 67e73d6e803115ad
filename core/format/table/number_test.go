package table

import (
	"errors"
	"math"
	"strconv"
	"testing"

	"gzsl/core/seed"
)

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		cell string
		mark byte
		want float64
		err  error
	}{
		{"−1.5", '.', -1.5, nil}, {".5", '.', 0.5, nil}, {"1e3", '.', 1000, nil}, {"12.5 %", '.', 0.125, nil}, {"TRUE", '.', 1, nil},
		{"1,234.5", '.', 1234.5, nil}, {"1.234,5", ',', 1234.5, nil}, {"1 234", '.', 1234, nil}, {"1,234,567", '.', 1234567, nil},
		{"0,125", '.', 0.125, nil}, {"1,234", ',', 1.234, nil}, {"1,234", '.', 0, errAmbiguous}, {"1.234", ',', 0, errAmbiguous},
		{"", '.', 0, errEmpty}, {"NA", '.', 0, errNotNumber}, {"0x10", '.', 0, errNotNumber}, {"1_0", '.', 0, errNotNumber}, {"1e999", '.', 0, errNotFinite},
	} {
		if got, err := parseNumber(c.cell, c.mark); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%q with the mark %c: got %g and %v, want %g and %v", c.cell, c.mark, got, err, c.want, c.err)
		}
	}
}

func TestFloat32SurvivesEveryWayOfPrintingIt(t *testing.T) {
	rng := seed.Stream(1, "numbers")
	for range 50000 {
		want := float32(rng.NormFloat64() * math.Pow10(rng.IntN(40)-20))
		for _, cell := range []string{strconv.FormatFloat(float64(want), 'g', -1, 32), strconv.FormatFloat(float64(want), 'e', 18, 64), strconv.FormatFloat(float64(want), 'f', -1, 64)} {
			if got, err := parseNumber(cell, '.'); float32(got) != want || err != nil {
				t.Fatalf("%s: got %g and %v", cell, got, err)
			}
		}
	}
}

func FuzzDecimal(f *testing.F) {
	f.Add("-12.0625e-03,")
	f.Fuzz(func(t *testing.T, text string) {
		got, length := scanDecimal([]byte(text), '.')
		if want, err := strconv.ParseFloat(text[:length], 64); length > 0 && (err != nil || math.Abs(got-want) > 1e-15*math.Abs(want)) {
			t.Errorf("%q: got %g, want %g (%v)", text[:length], got, want, err)
		}
	})
}
