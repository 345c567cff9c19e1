package tally

import (
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Summary is the count, range and sum of some values. A sum of floats would depend on their order, so each value is
// rounded to a multiple of 2^-fractionBits, and the sum is kept in two integers.
type Summary struct {
	Count           int64
	Min, Max        float64
	Whole, Fraction int64
}

const fractionBits = 48

func summaryOf(value float64) Summary {
	whole := math.Floor(value)
	return Summary{1, value, value, int64(whole), int64(math.Round(math.Ldexp(value-whole, fractionBits)))}
}

func (s Summary) plus(other Summary) Summary {
	switch {
	case other.Count == 0:
		return s
	case s.Count == 0:
		return other
	}
	fraction := s.Fraction + other.Fraction
	return Summary{
		Count: s.Count + other.Count, Min: min(s.Min, other.Min), Max: max(s.Max, other.Max),
		Whole: s.Whole + other.Whole + fraction>>fractionBits, Fraction: fraction & (1<<fractionBits - 1),
	}
}

// mean stays within the range, which rounding alone could make it leave.
func (s Summary) mean() float64 {
	sum := float64(s.Whole) + math.Ldexp(float64(s.Fraction), -fractionBits)
	return min(max(sum/float64(s.Count), s.Min), s.Max)
}

// A Rating sums up one metric, and the random player's chance on the same levels.
type Rating struct{ Metric, WinRandom Summary }

func (r *Rating) add(other Rating) {
	r.Metric, r.WinRandom = r.Metric.plus(other.Metric), r.WinRandom.plus(other.WinRandom)
}

// ratedMetrics are those of the ratings table, in its order.
var ratedMetrics = [...]struct {
	name string
	of   func(*row.Level) row.Opt[float64]
}{
	{row.CarefulDifficulty, func(l *row.Level) row.Opt[float64] { return l.CarefulDifficulty }},
	{row.WinCareful, func(l *row.Level) row.Opt[float64] { return l.WinCareful }},
	{row.WinSpare, func(l *row.Level) row.Opt[float64] { return l.WinSpare }},
	{row.WinBlind, func(l *row.Level) row.Opt[float64] {
		return row.Opt[float64]{V: l.WinBlind.V, OK: l.WinBlind.OK && l.Status != row.Unsolvable}
	}},
	{row.NoGuess, func(l *row.Level) row.Opt[float64] {
		if l.NoGuess.V {
			return row.Some(1.0)
		}
		return row.Opt[float64]{OK: l.NeedsLuck()}
	}},
}
