package plan

import (
	"fmt"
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
