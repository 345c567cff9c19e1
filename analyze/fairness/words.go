package fairness

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// amount writes a number with commas, rounded to at most so many decimals.
func amount(x float64, decimals int) string {
	scale := math.Pow10(decimals)
	return humanize.CommafWithDigits(math.Round(x*scale)/scale, decimals)
}

// percent writes a share as a percentage, to two figures or the nearest whole number.
func percent(share float64) string {
	return strconv.FormatFloat(100*share, 'f', decimalsFor(100*share), 64) + "%"
}

// Percent writes a rate as a percentage with up to three figures, or as many more as tell it from 100%.
func Percent(rate float64) string { return percentBeside(rate, rate) }

// percentBeside is Percent with enough figures to tell the rate from another.
func percentBeside(rate, other float64) string {
	decimals := max(decimalsFor(100*rate)+1, decimalsFor(100-100*rate), min(decimalsFor(100*(rate-other))-1, 6))
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(100*rate, 'f', decimals, 64), "0"), ".") + "%"
}

// howOften says how often something came, and then how often it should have.
func howOften(seen, stated float64, should string) string {
	return fmt.Sprintf("%s of the time; %s %s.", percentBeside(seen, stated), should, percentBeside(stated, seen))
}

// decimalsFor returns the decimals that show two figures of x.
func decimalsFor(x float64) int {
	if x == 0 {
		return 0
	}
	return min(max(1-int(math.Floor(math.Log10(math.Abs(x)))), 0), 8)
}

// contrast writes what was seen and what is fair with enough decimals to show the gap between them.
func contrast(seen, fair float64) (string, string) {
	decimals := max(1, decimalsFor(fair), min(decimalsFor(seen-fair)-1, 6))
	return strconv.FormatFloat(seen, 'f', decimals, 64), strconv.FormatFloat(fair, 'f', decimals, 64)
}

func rarely(p float64) string {
	if p < 1e-9 {
		return "less than once in a billion tries"
	}
	return fmt.Sprintf("once in %s tries", amount(1/p, 0))
}

// sentence gives a phrase its capital.
func sentence(phrase string) string {
	_, width := utf8.DecodeRuneInString(phrase)
	return strings.ToUpper(phrase[:width]) + phrase[width:]
}
