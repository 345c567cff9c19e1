package fairness

// A repeated seed shows as deals that come twice. Where outcomes are so few that fair ones often do, as with dice or a
// pair of hole cards, it shows as a long stretch that comes twice.

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

const (
	maxDigests  = 1 << 22 // decks, which take 64 MB
	minOutcomes = 200
	maxWindow   = 1 << 14 // draws in a stretch that is looked for again
	maxKept     = 1 << 20 // hashes of such stretches, which take 16 MB and cover some 33 million draws
)

// A collision is how seldom two fair deals are the same: once in so many outcomes, which may be +Inf. Even says that
// all deals are equally likely, which is not so where copies look alike and part of the order is hidden.
type collision struct {
	outcomes float64
	even     bool
}

// collision returns the chance for what is seen of a deck with these groups, or if nil with those of the rules.
func (b *Battery) collision(groups []cards.Group) collision {
	log := func(n int) float64 { return nulldist.LogFactorial(float64(n)) }
	if groups == nil {
		groups = b.dealtGroups
	}
	var sizes []int
	if !b.setup.Sorted {
		groups = slices.Repeat([]cards.Group{{Size: 1}}, b.setup.Shown)
	}
	logDeals, logCopies, stock := log(b.size), 0.0, b.size
	for _, g := range groups {
		logDeals, stock, sizes = logDeals-log(g.Size), stock-g.Size, append(sizes, g.Size)
	}
	logDeals -= log(stock)
	if !b.setup.Alike {
		return collision{math.Round(math.Exp(logDeals)), true}
	}
	for _, copies := range b.copies {
		logCopies += log(copies)
	}
	if b.whole() {
		return collision{math.Round(math.Exp(logDeals - logCopies)), true}
	}
	// No deal is likelier than one in this many, which will do if it is huge or the exact sum is out of reach.
	least := math.Exp(logDeals - min(logCopies, float64(b.size-stock)*math.Log(float64(slices.Max(b.copies)))))
	if least > 1e25 {
		return collision{least, false}
	}
	slices.Sort(sizes)
	exact := remember(b, fmt.Sprint(sizes), nulldist.Deal{Copies: b.copies, Sizes: sizes}.Collision)
	return collision{max(least, 1/exact), false}
}

// digestLimit returns how many deals are worth comparing. Past half of the outcomes, repeats are the rule and say little.
func (c collision) digestLimit() int64 {
	if c.outcomes < minOutcomes {
		return 0
	}
	return int64(min(maxDigests, c.outcomes/2))
}

// meanRepeats returns how many of the deals repeat an earlier one on average. Unless all deals are equally likely, it is
// an upper bound.
func (c collision) meanRepeats(deals float64) float64 {
	if c.even {
		return nulldist.MeanRepeats(deals, c.outcomes)
	}
	return deals * (deals - 1) / 2 / c.outcomes
}

// DigestLimit returns how many of the first decks the duplicates test covers, at most.
func (b *Battery) DigestLimit() int64 {
	if !b.runs(duplicates) {
		return 0
	}
	return b.collision(nil).digestLimit()
}

// Digests lists the first decks of a job, each by 128 bits of its SHA-256. The chance that any two different decks
// share them is below 2⁻⁸⁴.
type Digests []Digest

// A Digest stands for one deck in Digests.
type Digest [2]uint64

// Digest returns the digest of what is known of a deck. Sorted hands must come in one fixed order.
func (b *Battery) Digest(deck cards.Order) Digest {
	var sum [sha256.Size]byte
	if b.size <= 256 && !b.setup.Alike { // one block of the hash for 54 cards
		var text [256]byte
		for i, card := range deck {
			text[uint8(i)] = byte(card)
		}
		sum = sha256.Sum256(text[:len(deck)])
	} else {
		text := make([]byte, 0, 2*cards.MaxCards)
		for _, card := range deck {
			text = binary.LittleEndian.AppendUint16(text, b.traits[card].kind)
		}
		sum = sha256.Sum256(text)
	}
	return Digest{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// repeats counts the decks that equal an earlier one, and returns the numbers of the first such pair.
func (d Digests) repeats() (count, earlier, later int) {
	// A slot holds a deck's number from 1, under enough of its digest to turn nearly all other decks away unread.
	const numberBits = 23
	slots := make([]uint32, 2<<bits.Len(uint(len(d)-len(d)/8)))
	for i, deck := range d {
		tag := uint32(deck[1]) << numberBits
		for at := deck[0]; ; at++ {
			slot := &slots[at&uint64(len(slots)-1)]
			if *slot == 0 {
				*slot = tag | uint32(i+1)
				break
			}
			if other := int(*slot ^ tag); other < 1<<numberBits && d[other-1] == deck {
				if count++; count == 1 {
					earlier, later = other-1, i
				}
				break
			}
		}
	}
	return count, earlier, later
}

func (j *judge) duplicates() outcome {
	decks := float64(len(j.digests))
	count, earlier, later := j.digests.repeats()
	j.repeats = float64(count)
	mean := 0.0
	for _, layout := range j.layouts {
		mean += layout.chance.meanRepeats(float64(layout.count))
	}
	o := outcome{count: int64(len(j.digests)), statistic: j.repeats, p: nulldist.Repeats(j.repeats, mean)}
	expected := fmt.Sprintf("chance would give %s", amount(mean, 1))
	if j.setup.Alike && !j.whole() {
		expected += " at most"
	}
	if mean < 0.05 {
		expected = "chance would hardly ever give one"
	}
	o.pass = fmt.Sprintf("Repeats among %s deals: %s; %s.", amount(decks, 0), amount(j.repeats, 0), expected)
	o.fail = fmt.Sprintf("Deal %s is deal %s again, counting from 1. %s", amount(float64(later+1), 0), amount(float64(earlier+1), 0), o.pass)
	if len(j.layouts) > 1 { // the digests may pass over some deals, and a seed may give one in each layout
		o.fail = o.pass
		return o
	}
	// A generator with fewer seeds than this would have repeated itself with the margins' confidence.
	if seeds := decks * (decks - 1) / 2 / -math.Log(1-nulldist.Confidence); count == 0 && seeds >= 4 {
		o.pass = fmt.Sprintf("None of %s deals repeats, which rules out a seed of %d bits or fewer for each deck.",
			amount(decks, 0), int(math.Log2(seeds)))
	}
	return o
}

// A window finds a stretch of draws that comes twice, as it does when a generator starts again from the same seed.
// It hashes the latest draws as they roll by (Karp and Rabin), and keeps one hash in 32. The hash itself says which
// are kept, so a replay keeps the same ones wherever it starts.
type window struct {
	seen    int64
	draws   []uint64 // a ring; empty if the likeliest outcome is so likely that no stretch is a surprise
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
	w := window{draws: make([]uint64, int(length)), leaving: Digest{1, 1}}
	for range w.draws {
		w.leaving = Digest{w.leaving[0] * hashBases[0], w.leaving[1] * hashBases[1]}
	}
	return w
}

func (w *window) add(drawn uint64) {
	w.seen++
	if w.full {
		return
	}
	slot := &w.draws[w.seen%int64(len(w.draws))]
	for i, base := range hashBases {
		w.hash[i] = w.hash[i]*base + drawn - *slot*w.leaving[i]
	}
	*slot = drawn
	// The lowest bits of such a hash are poor, and Digests index by those of its first half.
	if w.seen >= int64(len(w.draws)) && w.hash[1]>>59 == 0 {
		w.kept = append(w.kept, Digest{w.hash[0] ^ w.hash[0]>>32, w.hash[1]})
		w.full = len(w.kept) == maxKept
	}
}

// replays bounds the chance of any repeated stretch by the number of pairs of stretches, times the chance for each.
// The unit names what was added.
func (w *window) replays(unit string) outcome {
	length := len(w.draws)
	if length == 0 || w.seen < int64(2*length) {
		return outcome{skip: "It needs more draws."}
	}
	count, _, _ := w.kept.repeats()
	o := outcome{count: w.seen, statistic: float64(count), p: 1, pass: fmt.Sprintf("No stretch of %d %s was found to come twice.", length, unit)}
	if count > 0 {
		o.p = min(1, float64(w.seen)*float64(w.seen)/2*math.Exp2(-windowBits))
		o.fail = fmt.Sprintf("The same %d %s in a row come more than once, as they do when a generator starts again from one seed.", length, unit)
	}
	return o
}
