package fairness

// Dice, wheels and loot tables draw with replacement: every value is independent of all others, and each outcome has a
// stated rate. This file counts such draws, and rates.go judges the counts. A line of the log is one deal.

import (
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

const (
	maxThrow  = 12      // draws that are compared for doubles; a longer line is cut into throws of this many
	rareRate  = 0.2     // the highest rate of an outcome whose gaps are counted
	gapShares = 40      // the classes into which gaps are sorted, each about as likely as any other
	maxWindow = 1 << 14 // draws in a stretch that is looked for again
	maxKept   = 1 << 20 // hashes of such stretches, which take 16 MB and cover some 33 million draws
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
		c.window.add(drawn, c.total)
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

// A window finds a stretch of draws that comes twice, as it does when a generator starts again from the same seed.
// It hashes the latest draws as they roll by (Karp and Rabin), and keeps one hash in 32. The hash itself says which
// are kept, so a replay keeps the same ones wherever it starts.
type window struct {
	draws   cards.Order // a ring; empty if the likeliest outcome is so likely that no stretch is a surprise
	hash    Digest
	leaving Digest // the factor of the draw that leaves the ring
	kept    Digests
	full    bool // no more are kept
}

// hashBases are odd, and otherwise arbitrary.
var hashBases = Digest{0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f}

// windowBits sets a window's length, so that two fair stretches are the same with a chance of at most 2⁻⁸⁰.
const windowBits = 80

func newWindow(likeliest float64) window {
	length := math.Ceil(windowBits / -math.Log2(likeliest))
	if !(length > 0 && length <= maxWindow) {
		return window{full: true}
	}
	w := window{draws: make(cards.Order, int(length)), leaving: Digest{1, 1}}
	for range w.draws {
		w.leaving = Digest{w.leaving[0] * hashBases[0], w.leaving[1] * hashBases[1]}
	}
	return w
}

// add takes the draw of a number, counted from 1.
func (w *window) add(drawn uint16, number int64) {
	if w.full {
		return
	}
	slot := &w.draws[number%int64(len(w.draws))]
	for i, base := range hashBases {
		w.hash[i] = w.hash[i]*base + uint64(drawn) - uint64(*slot)*w.leaving[i]
	}
	*slot = drawn
	// The lowest bits of such a hash are poor, and Digests index by those of its first half.
	if number >= int64(len(w.draws)) && w.hash[1]>>59 == 0 {
		w.kept = append(w.kept, Digest{w.hash[0] ^ w.hash[0]>>32, w.hash[1]})
		w.full = len(w.kept) == maxKept
	}
}
