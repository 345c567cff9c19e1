package fairness

// A deck of 54 has 1,431 pairs, too many to count one by one. But the cards above a given one are a single bit mask,
// and counting a pair is counting one bit of that mask over the decks. The counters are kept in bit slices: plane k
// holds bit k of 64 counters. A full adder folds two masks into a plane and leaves one carry for the next plane up, so
// a batch halves at each plane and costs one adder a mask in all (the carry-save count of Harley and Seal).

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

const pairBatch = 8 * 8 // decks

// A pairColumn counts how often each of 64 cards lies above one card.
type pairColumn struct {
	masks  [pairBatch]uint64
	planes [56]uint64 // with masks, an odd number of cache lines, so that columns do not evict each other
}

type pairCounter struct {
	size, words int
	columns     []pairColumn // [card*words + word]
	held        int          // decks in masks
	sparse      bool         // decks may leave a card's mask unwritten, so masks are cleared once they are counted
}

func newPairCounter(size int) *pairCounter {
	words := (size + 63) / 64
	return &pairCounter{size: size, words: words, columns: make([]pairColumn, size*words)}
}

// add counts a deck's pairs, and returns how many are out of order.
func (p *pairCounter) add(deck cards.Order) (inverted int) {
	if p.words == 1 {
		inverted = maskNarrow(p.columns, p.held, deck)
	} else {
		inverted = p.maskWide(deck)
	}
	p.advance()
	return inverted
}

// addGroups counts, in place of the cards above each card, those in its group. The groups' cards come one after another.
func (p *pairCounter) addGroups(held cards.Order, groups []cards.Group) {
	slot := uint(p.held) % pairBatch
	for _, g := range groups {
		hand := held[:g.Size]
		held = held[g.Size:]
		if p.words == 1 {
			storeMask(p.columns, slot, hand, maskOf(hand))
			continue
		}
		var masks [cards.MaxCards / 64]uint64
		for _, card := range hand {
			masks[card/64] |= 1 << (card % 64)
		}
		for _, card := range hand {
			for word := int(card / 64); word < p.words; word++ {
				p.columns[int(card)*p.words+word].masks[slot] = masks[word]
			}
		}
	}
	p.sparse = true
	p.advance()
}

// maskOf returns a bit for each card of a hand, from a deck of up to 64.
func maskOf(hand cards.Order) (mask uint64) {
	for _, card := range hand {
		mask |= 1 << (card % 64)
	}
	return mask
}

func storeMask(columns []pairColumn, slot uint, hand cards.Order, mask uint64) {
	for _, card := range hand {
		columns[card].masks[slot%pairBatch] = mask
	}
}

func (p *pairCounter) advance() {
	p.held++
	if p.held == pairBatch {
		p.fold()
	}
}

func maskNarrow(columns []pairColumn, slot int, deck cards.Order) (inverted int) {
	var above uint64
	for _, card := range deck {
		columns[card].masks[uint(slot)%pairBatch] = above
		inverted += bits.OnesCount64(above >> (card % 64))
		above |= 1 << (card % 64)
	}
	return inverted
}

// maskWide leaves out the words that hold only lower cards, since drain does not read them.
func (p *pairCounter) maskWide(deck cards.Order) (inverted int) {
	var above [cards.MaxCards / 64]uint64
	for _, card := range deck {
		shift := card % 64
		for word := int(card / 64); word < p.words; word++ {
			p.columns[int(card)*p.words+word].masks[p.held] = above[word]
			inverted += bits.OnesCount64(above[word] >> shift)
			shift = 0
		}
		above[card/64] |= 1 << (card % 64)
	}
	return inverted
}

// fold moves the masks into the planes.
func (p *pairCounter) fold() {
	for card := range p.size {
		for word := card / 64; word < p.words; word++ {
			column := &p.columns[card*p.words+word]
			column.fold(p.held)
			if p.sparse {
				clear(column.masks[:])
			}
		}
	}
	p.held = 0
}

func (c *pairColumn) fold(held int) {
	clear(c.masks[held:])
	var carries [8]uint64
	for i := range carries {
		carries[i] = addEight((*[3]uint64)(c.planes[:]), (*[8]uint64)(c.masks[8*i:]))
	}
	carry := addEight((*[3]uint64)(c.planes[3:]), &carries)
	for plane := 6; carry != 0; plane++ {
		c.planes[plane], carry = c.planes[plane]^carry, c.planes[plane]&carry
	}
}

// addEight adds masks to three planes, and returns the carry into the fourth.
func addEight(planes *[3]uint64, masks *[8]uint64) uint64 {
	ones, a := adder(planes[0], masks[0], masks[1])
	ones, b := adder(ones, masks[2], masks[3])
	twos, early := adder(planes[1], a, b)
	ones, a = adder(ones, masks[4], masks[5])
	ones, b = adder(ones, masks[6], masks[7])
	twos, late := adder(twos, a, b)
	fours, eights := adder(planes[2], early, late)
	planes[0], planes[1], planes[2] = ones, twos, fours
	return eights
}

func adder(a, b, c uint64) (sum, carry uint64) { return a ^ b ^ c, a&b | (a^b)&c }

// drain moves the counts into table[a*size+b], for a < b.
func (p *pairCounter) drain(table []uint64) {
	p.fold()
	for i := range p.columns {
		a, first := i/p.words, i%p.words*64
		for plane, slice := range p.columns[i].planes {
			for ; slice != 0; slice &= slice - 1 {
				if b := first + bits.TrailingZeros64(slice); b > a {
					table[a*p.size+b] += 1 << plane
				}
			}
		}
		clear(p.columns[i].planes[:])
	}
}
