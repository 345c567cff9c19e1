package nulldist

import (
	"math"
	"slices"
)

// Neighbors returns the law of the number of places, among the first cards shown of a shuffled deck, at which two copies
// of one card lie side by side. If h copies are shown and they form r runs, there are h−r such places. The runs can be
// cut in C(h−1, r−1) ways, and put among the other cards in C(shown−h+1, r).
func Neighbors(size, shown, copies int) Law {
	choose := func(n, k int) float64 { return logChoose(float64(n), float64(k)) }
	law := make(Law, copies)
	for held := max(0, copies+shown-size); held <= min(copies, shown); held++ {
		oneWay := choose(size-shown, copies-held) - choose(size, copies)
		if held == 0 {
			law[0] += math.Exp(oneWay)
		}
		for runs := 1; runs <= min(held, shown-held+1); runs++ {
			law[held-runs] += math.Exp(oneWay + choose(held-1, runs-1) + choose(shown-held+1, runs))
		}
	}
	return law
}

// PairsAlike returns the law of the number of pairs that are alike among so many independent draws with these rates.
// It takes the outcomes one at a time, each with its factor rateᵏ/k! of the multinomial chance.
func PairsAlike(rates []float64, draws int) Law {
	laws := make([]Law, draws+1) // by the draws that have been given an outcome
	laws[0] = Law{math.Exp(LogFactorial(float64(draws)))}
	for _, rate := range rates {
		for given := draws; given > 0; given-- {
			factor := 1.0
			for k := 1; k <= given; k++ {
				factor *= rate / float64(k)
				laws[given] = laws[given].addShifted(laws[given-k], k*(k-1)/2, factor)
			}
		}
	}
	return laws[draws]
}

// GapClasses divides the waits for an outcome into up to so many classes of about equal chance. It returns the longest
// wait of each class but the last.
func GapClasses(rate float64, classes int) (ends []int64) {
	for class := 1; class < classes; class++ {
		ends = append(ends, int64(math.Ceil(math.Log1p(-float64(class)/float64(classes))/math.Log1p(-rate))))
	}
	return slices.Compact(ends)
}

// Gaps returns the chance of each of those classes.
func Gaps(rate float64, ends []int64) (law Law) {
	longer := 1.0
	for _, end := range ends {
		beyond := math.Exp(float64(end) * math.Log1p(-rate))
		law, longer = append(law, longer-beyond), beyond
	}
	return append(law, longer)
}

// Interval returns the rates that so many hits in so many trials leave possible, with Confidence. It is Wilson's score
// interval with a continuity correction, which stays honest for a rare outcome.
func Interval(hits, trials float64) (low, high float64) {
	z := Errors(1)
	bound := func(hits, side float64) float64 {
		return (hits + z*z/2 + side*z*math.Sqrt(hits*(1-hits/trials)+z*z/4)) / (trials + z*z)
	}
	low, high = 0, 1
	if hits > 0 {
		low = bound(hits-0.5, -1)
	}
	if hits < trials {
		high = bound(hits+0.5, 1)
	}
	return low, high
}
