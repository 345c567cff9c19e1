package fairness

import (
	"math"
	"slices"
)

// Each of the usual mistakes in code leaves its own pattern in the card-by-position table. One card's position is a
// Markov chain under all of them, so the patterns can be worked out exactly, and the observed table compared with each.

// maxPatternDeck bounds the deck, since a pattern costs the cube of its size.
const maxPatternDeck = 256

const coinSort = "a sort with a random comparator"

const (
	swapAny = "swapping each position with any position (swap-any), where Fisher-Yates draws only among those not yet settled"
	rounded = "a Fisher-Yates that rounds its random index to the nearest whole number, where it should round down"
)

var faultPatterns = []struct {
	fault   string
	pattern func(n int) pattern
	scales  bool // any share of the pattern is the same fault
}{
	{"too few swaps of random pairs (swaps:K)", unmoved, true},
	{swapAny, swapAnyPattern, false},
	{swapAny, func(n int) pattern { return swapAnyPattern(n).mirrored() }, false},
	{coinSort + " (sort-insertion)", insertionPattern, false},
	{coinSort + ", as JavaScript's sort(() => Math.random() - 0.5) is (sort-v8)", v8Pattern, false},
	{"a random byte taken modulo the range (modulo:8)", func(n int) pattern { return moduloPattern(n, 1<<8) }, false},
	{"a 16-bit random number taken modulo the range (modulo:16)", func(n int) pattern { return moduloPattern(n, 1<<16) }, false},
	{rounded, roundedPattern, false},
	{rounded, func(n int) pattern { return roundedPattern(n).mirrored() }, false},
}

// faultPattern returns the fault whose pattern explains the position test's failure: it is there at its own strength,
// and what it leaves is no more than noise.
func (j *judge) faultPattern() string {
	if !j.traceable() || !j.failed(position) || j.found[position].tooEven || j.size < 3 || j.size > maxPatternDeck {
		return ""
	}
	law, statistic := j.square(&survey{decks: j.decks}, j.tables[position])
	excess, n := statistic-law.DF, float64(j.size)
	fault, best := "", max(25, excess/2, 0.98*excess-3.5*math.Sqrt(2*law.DF))
	for _, known := range faultPatterns {
		var product, length float64
		for at, row := range known.pattern(j.size) {
			for card, p := range row {
				product += (p - 1/n) * (float64(j.tables[position][at*j.size+card]) - j.decks/n)
				length += (p - 1/n) * (p - 1/n)
			}
		}
		share, noise := product/length/j.decks, 1/math.Sqrt(length*j.decks*(n-1))
		fits := known.scales && share > 0 || math.Abs(share-1) < 0.05+4*noise
		if explained := share * share / noise / noise; fits && length > 1e-20 && explained > best {
			fault, best = known.fault, explained
		}
	}
	return fault
}

// A pattern is the chance that a position holds a card: [position][card].
type pattern [][]float64

func newPattern(n int) pattern {
	p := make(pattern, n)
	for i := range p {
		p[i] = make([]float64, n)
	}
	return p
}

func unmoved(n int) pattern {
	p := newPattern(n)
	for i := range p {
		p[i][i] = 1
	}
	return p
}

// mirrored returns the pattern of the same loop, run from the other end of the deck.
func (p pattern) mirrored() pattern {
	for _, row := range p {
		slices.Reverse(row)
	}
	slices.Reverse(p)
	return p
}

// swap exchanges position i with one of the first so many, drawn by weight.
func (p pattern) swap(i, among int, weight func(k int) float64) {
	arrives := make([]float64, len(p))
	for k := range among {
		w := weight(k)
		for card := range arrives {
			arrives[card] += w * p[k][card]
			p[k][card] += w * (p[i][card] - p[k][card])
		}
	}
	p[i] = arrives
}

func swapAnyPattern(n int) pattern {
	p := unmoved(n)
	for i := range n {
		p.swap(i, n, func(int) float64 { return 1 / float64(n) })
	}
	return p
}

func moduloPattern(n, values int) pattern {
	p := unmoved(n)
	for i := n - 1; i > 0; i-- {
		p.swap(i, i+1, func(k int) float64 { return float64((values+i-k)/(i+1)) / float64(values) })
	}
	return p
}

// roundedPattern is that of round(random()·i), which gives each end of the range half its chance.
func roundedPattern(n int) pattern {
	p := unmoved(n)
	for i := n - 1; i > 0; i-- {
		p.swap(i, i+1, func(k int) float64 {
			if k == 0 || k == i {
				return 0.5 / float64(i)
			}
			return 1 / float64(i)
		})
	}
	return p
}

// insert puts card i among the cards before it, at each position with its weight. Mass is the chance of coming here.
func (p pattern) insert(i int, weights []float64, mass float64) {
	below := 0.0 // the chance that it goes in below position at
	for at := i; at >= 0; at-- {
		for card := range i {
			p[at][card] *= below
			if at > 0 {
				p[at][card] += (1 - below - weights[at]) * p[at-1][card]
			}
		}
		p[at][i] = mass * weights[at]
		below += weights[at]
	}
}

func insertionPattern(n int) pattern {
	p := newPattern(n)
	for i := range n {
		weights := make([]float64, i+1)
		for at := range weights {
			weights[at] = math.Exp2(float64(max(at, 1) - i - 1))
		}
		p.insert(i, weights, 1)
	}
	return p
}

func v8Pattern(n int) pattern {
	p, mass := newPattern(n), 0.0
	for run := 2; run <= n; run++ {
		ends := (1 - mass) / 2 // the chance that the first run has this length
		if run == n {
			ends *= 2
		}
		for card := range run {
			p[card][card] += ends / 2
			p[run-1-card][card] += ends / 2
		}
		mass += ends
		if run < n {
			weights := make([]float64, run+1)
			bisect(weights, 1)
			p.insert(run, weights, mass)
		}
	}
	return p
}

// bisect spreads a chance over places as a binary search by coin flips does.
func bisect(places []float64, share float64) {
	if len(places) == 1 {
		places[0] = share
		return
	}
	middle := (len(places) + 1) / 2
	bisect(places[:middle], share/2)
	bisect(places[middle:], share/2)
}
