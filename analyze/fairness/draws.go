package fairness

// Dice, wheels and loot tables draw with replacement: every value is independent of all others, and each outcome has a
// stated rate. This file counts such draws, and rates.go judges the counts. A line of the log is one deal.

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

const (
	maxThrow  = 12  // draws that are compared for doubles; a longer line is cut into throws of this many
	rareRate  = 0.2 // the highest rate of an outcome whose gaps are counted
	gapShares = 40  // the classes into which gaps are sorted, each about as likely as any other
)

// A drawCounter counts draws in the order of their coming. Gaps and replays reach back any distance, so counters of
// separate ranges cannot be merged.
type drawCounter struct {
	rates        []float64
	total        int64
	places       []uint64               // [place in the line*outcomes + outcome]
	follows      []uint64               // [outcome*outcomes + the next one]
	followsAbove []uint64               // likewise, for the draw at the same place of the next line; nil if lines hold one
	doubles      [maxThrow + 1][]uint64 // by the draws in a throw, and then by its pairs that are alike
	gaps         []gapCounter           // by outcome
	previous     int
	above        cards.Order // the line before
	window       window

	mixer   *randstream.Stream // nil unless lines are sorted
	groups  []cards.Group      // of a line, if each was sorted by itself
	history int64
	mixed   cards.Order
}

// A gapCounter counts the numbers of draws from one coming of an outcome to the next.
type gapCounter struct {
	ends   []int64 // the longest gap of each class but the last; nil if the outcome is not rare
	counts []uint64
	last   int64 // the number of the draw at which it came last, from 1
}

func (b *Battery) newDrawCounter() *drawCounter {
	rates := b.setup.Rules.Rates()
	c := &drawCounter{
		rates: rates, places: make([]uint64, b.size*b.faces), follows: make([]uint64, b.faces*b.faces),
		gaps: make([]gapCounter, b.faces), window: newWindow(slices.Max(rates)),
	}
	if b.size > 1 {
		c.followsAbove = make([]uint64, len(c.follows))
	}
	for draws := 2; draws <= maxThrow; draws++ {
		c.doubles[draws] = make([]uint64, draws*(draws-1)/2+1)
	}
	for outcome, rate := range rates {
		if rate <= rareRate {
			ends := nulldist.GapClasses(rate, gapShares)
			c.gaps[outcome] = gapCounter{ends: ends, counts: make([]uint64, len(ends)+1)}
		}
	}
	if b.setup.Sorted {
		c.mixer = randstream.New("sorted draws")
	}
	if b.setup.Rules.Spec().Groups != "" {
		c.groups = b.setup.Rules.Groups()
	}
	return c
}

func (c *drawCounter) add(line cards.Order) {
	if c.mixer != nil {
		line = c.mix(line)
	}
	outcomes := len(c.rates)
	for place, drawn := range line {
		outcome := int(drawn)
		c.total++
		c.places[min(place*outcomes, len(c.places)-outcomes)+outcome]++
		if c.total > 1 {
			c.follows[c.previous*outcomes+outcome]++
		}
		c.previous = outcome
		if g := &c.gaps[outcome]; g.ends != nil {
			class, _ := slices.BinarySearch(g.ends, c.total-g.last)
			g.counts[class]++
			g.last = c.total
		}
		c.window.add(uint64(drawn))
	}
	if c.followsAbove != nil {
		for place, drawn := range line[:min(len(line), len(c.above))] {
			c.followsAbove[int(c.above[place])*outcomes+int(drawn)]++
		}
		c.above = append(c.above[:0], line...)
	}
	for throw := range slices.Chunk(line, maxThrow) {
		if len(throw) > 1 {
			c.doubles[len(throw)][pairsAlike(throw)]++
		}
	}
}

// mix puts each group of a sorted line in a random order, which makes fair draws independent again. As in [Tally.label],
// the choices are seeded by the lines so far.
func (c *drawCounter) mix(line cards.Order) cards.Order {
	c.history = extend(c.history, line)
	c.mixer.Start(c.history, 0)
	c.mixed = append(c.mixed[:0], line...)
	start, left := 0, c.groups
	for i := range c.mixed {
		if len(left) > 0 && i == start+left[0].Size {
			start, left = i, left[1:]
		}
		other := start + c.mixer.Below(i+1-start)
		c.mixed[i], c.mixed[other] = c.mixed[other], c.mixed[i]
	}
	return c.mixed
}

func pairsAlike(throw cards.Order) (pairs int) {
	for i, outcome := range throw {
		for _, earlier := range throw[:i] {
			pairs += negative(int(outcome^earlier) - 1)
		}
	}
	return pairs
}
