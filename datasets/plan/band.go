package plan

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Band is the numbers from Min to Max, written "11.5..12.5".
type Band struct{ Min, Max float64 }

func (b Band) String() string {
	return strconv.FormatFloat(b.Min, 'f', -1, 64) + ".." + strconv.FormatFloat(b.Max, 'f', -1, 64)
}

// MarshalText writes the band as a recipe does.
func (b Band) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads a band as a recipe writes it.
func (b *Band) UnmarshalText(text []byte) error {
	first, last, _ := strings.Cut(string(text), "..")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(last), 64)
	rising := 0 <= low && low <= high && high < math.Inf(1)
	if lowErr != nil || highErr != nil || !rising || strings.HasPrefix(last, ".") {
		return fmt.Errorf(`%q is not a rising band of numbers from 0, such as "11.5..12.5"`, text)
	}
	*b = Band{low, high}
	return nil
}
