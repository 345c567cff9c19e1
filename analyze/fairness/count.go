package fairness

// A shuffled deck makes every comparison a coin flip, and a mispredicted branch costs more than all the rest of a
// card's work. So each count here is one short loop over the deck, and but for the end of a cycle no branch depends on
// the cards.

import (
	"math"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// Add counts the next deck, or as much of it as is shown. The caller vouches for its length, and that no card repeats.
func (t *Tally) Add(deck cards.Order) { t.add(deck, nil) }

func (t *Tally) add(deck cards.Order, groups []cards.Group) {
	if t.draws != nil {
		t.decks++
		t.draws.add(deck)
		return
	}
	if t.labeller != nil {
		deck = t.label(deck)
	}
	if t.unflushed == math.MaxUint16 {
		t.flush()
	}
	t.decks++
	t.unflushed++
	if table := t.recent[position]; table != nil {
		countPositions(table, deck, t.battery.size)
	}
	if table := t.tables[permutations]; table != nil {
		table[rank(deck)]++
	}
	if table := t.recent[adjacency]; table != nil {
		countFollowers(table, deck, t.battery.size)
	}
	if table := t.tables[clumps]; table != nil {
		first, last := t.battery.face[deck[0]], t.battery.face[deck[len(deck)-1]]
		table[first] += uint64(negative((first ^ last) - 1))
	}
	if t.pairs != nil {
		t.countValue(inversions, t.pairs.add(deck))
	}
	if t.groups != nil {
		t.groups.add(deck, groups)
	}
	if t.inverts {
		t.trace(deck)
	}
}

// trace makes the counts that need each card's position.
func (t *Tally) trace(deck cards.Order) {
	invert(t.where, deck)
	t.countValue(rising, countRising(t.where))
	loops, fixed := countCycles(deck, t.where)
	t.countValue(fixedPoints, fixed)
	t.countValue(cycles, loops)
	t.countValue(parity, (len(deck)-loops)&1)
	if table := t.recent[serial]; table != nil && t.follows {
		countMoves(table, deck, t.last)
	}
	t.where, t.last, t.follows = t.last, t.where, true
}

func (t *Tally) countValue(test test, value int) {
	if table := t.tables[test]; table != nil {
		table[value]++
	}
}

func countPositionsGo(table []uint16, deck cards.Order, n int) {
	row := 0
	for _, card := range deck {
		table[row+int(card)]++
		row += n
	}
}

func countMoves(table []uint16, deck, last cards.Order) {
	row := 0
	for _, card := range deck {
		table[row+int(last[card])]++
		row += len(deck)
	}
}

func countFollowers(table []uint16, deck cards.Order, n int) {
	before := deck[len(deck)-1]
	for _, card := range deck {
		table[int(before)*n+int(card)]++
		before = card
	}
}

func invert(where, deck cards.Order) {
	for position, card := range deck {
		where[card] = uint16(position)
	}
}

// countRising counts rising sequences. One starts wherever a card lies above the one that it used to follow.
func countRising(where cards.Order) (runs int) {
	before := len(where)
	for _, position := range where {
		runs += negative(int(position) - before)
		before = int(position)
	}
	return runs
}

// countCycles counts a permutation's cycles, and those of one card. It walks round each both ways at once, since
// every step has to wait for the last. The cards already seen are bits, and those of the word in which the next cycle
// will start stay in a register, which is all that a deck of up to 64 needs.
func countCycles(next, back cards.Order) (loops, fixed int) {
	var seen [cards.MaxCards / 64]uint64
	back = back[:len(next)]
	for word := 0; word*64 < len(next); word++ {
		for here := seen[word] | ^uint64(0)<<uint(len(next)-word*64); here != math.MaxUint64; loops++ {
			ahead := uint(word*64 + bits.TrailingZeros64(^here))
			behind := uint(back[ahead])
			fixed += negative(int(ahead^behind) - 1)
			for {
				if len(next) <= 64 {
					here |= 1<<(ahead%64) | 1<<(behind%64)
				} else {
					seen[ahead/64] |= 1 << (ahead % 64)
					seen[behind/64] |= 1 << (behind % 64)
					here |= seen[word]
				}
				after := uint(next[ahead])
				if (ahead^behind)*(after^behind) == 0 { // the two have met, or are about to cross
					break
				}
				ahead, behind = after, uint(back[behind])
			}
		}
	}
	return loops, fixed
}

func negative(x int) int { return int(uint(x) >> (bits.UintSize - 1)) }

// rank returns the place of a small deck's order in the dictionary of all orders.
func rank(deck cards.Order) int {
	var seen uint
	place := 0
	for i, card := range deck {
		place = place*(len(deck)-i) + int(card) - bits.OnesCount(seen&(1<<card-1))
		seen |= 1 << card
	}
	return place
}
