package plan

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Range is the whole numbers from Min to Max, written "20..40", or "30" when they are equal.
type Range struct{ Min, Max int }

func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.Itoa(r.Min)
	}
	return fmt.Sprintf("%d..%d", r.Min, r.Max)
}

// MarshalText writes the range as a recipe does.
func (r Range) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a range as a recipe writes it.
func (r *Range) UnmarshalText(text []byte) error {
	first, last, isRange := strings.Cut(string(text), "..")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.ParseUint(strings.TrimSpace(first), 10, 31)
	high, highErr := strconv.ParseUint(strings.TrimSpace(last), 10, 31)
	if lowErr != nil || highErr != nil {
		return fmt.Errorf(`%q is not a number from 0, such as 30, or a range, such as "20..40"`, text)
	}
	if low > high {
		return fmt.Errorf(`%q runs backwards; write "%d..%d"`, text, high, low)
	}
	*r = Range{int(low), int(high)}
	return nil
}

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
