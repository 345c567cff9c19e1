package analyze

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"
)

// A contrast is how often something happened in two samples: a level of at most 12 moves, the ace of spades on top.
//
// Drift needs no other test than Fisher's exact one on such pairs. Given the two samples pooled, and under one law
// for both, every split of the pool is equally likely, so the hits in one sample are hypergeometric at any count,
// however small. Which contrasts are tested depends on the pool alone, so Bonferroni's correction holds too.
type contrast struct {
	before, beforeOf int64
	now, nowOf       int64
	event            string // what happened, in words that follow "40% of"
}

// contrastEach contrasts each outcome with all the others, unless a sample is empty. The event is a format for the outcome.
func contrastEach[K cmp.Ordered](now, before map[K]int64, event string) (contrasts []contrast) {
	var beforeOf, nowOf int64
	outcomes := keysOfEither(now, before)
	for _, outcome := range outcomes {
		beforeOf += before[outcome]
		nowOf += now[outcome]
	}
	if beforeOf == 0 || nowOf == 0 {
		return nil
	}
	for _, outcome := range outcomes {
		contrasts = append(contrasts, contrast{before[outcome], beforeOf, now[outcome], nowOf, fmt.Sprintf(event, outcome)})
	}
	return contrasts
}

// contrastUpTo contrasts the shares at or below each value, which shows a shift, a spread or a new tail alike.
func contrastUpTo(now, before histogram, event string) []contrast {
	contrasts := contrastEach(now, before, event)
	for i := 1; i < len(contrasts); i++ {
		contrasts[i].before += contrasts[i-1].before
		contrasts[i].now += contrasts[i-1].now
	}
	return contrasts
}

// String gives the two shares, with as many decimals as it takes to show the gap.
func (c contrast) String() string {
	decimals := 0
	if gap := math.Abs(c.gap()); gap > 0 {
		decimals = max(0, int(math.Ceil(-math.Log10(gap)))-1)
	}
	before, now := c.shares()
	return fmt.Sprintf("%.*f%% of %s, against %.*f%% before", decimals, 100*now, c.event, decimals, 100*before)
}

func (c contrast) shares() (before, now float64) {
	return float64(c.before) / float64(c.beforeOf), float64(c.now) / float64(c.nowOf)
}

func (c contrast) gap() float64 {
	before, now := c.shares()
	return now - before
}

// logP returns the logarithm of an upper bound on the two-sided p-value. Each term of a hypergeometric tail is a
// smaller share of the one before it than that was of its own, so a geometric series bounds the tail, in constant
// time, and closely wherever the tail is small.
func (c contrast) logP() float64 {
	if c.gap() < 0 {
		c.before, c.beforeOf, c.now, c.nowOf = c.now, c.nowOf, c.before, c.beforeOf
	}
	high, highOf, low, lowOf := float64(c.now), float64(c.nowOf), float64(c.before), float64(c.beforeOf)
	ratio := (highOf - high) * low / ((high + 1) * (lowOf - low + 1))
	choose := combin.LogGeneralizedBinomial
	first := choose(highOf, high) + choose(lowOf, low) - choose(highOf+lowOf, high+low)
	return min(0, math.Ln2+first-math.Log1p(-ratio))
}

// strongest returns the contrast that chance explains least, the widest of equals, and its p-value corrected for their number.
func strongest(contrasts []contrast) (best contrast, p float64) {
	least := math.Inf(1)
	for _, c := range contrasts {
		logP := c.logP()
		if logP < least || logP == least && math.Abs(c.gap()) > math.Abs(best.gap()) {
			best, least = c, logP
		}
	}
	return best, min(1, math.Exp(least)*float64(len(contrasts)))
}
