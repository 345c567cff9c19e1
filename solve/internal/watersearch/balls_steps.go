package watersearch

import (
	"math"
	"math/bits"
)

// maxBalls is the greatest capacity of a ballGraph. A colour then has at most 873 placements, each with under 100
// steps, so a placement's number fits in 16 bits and a step's in an edge.
const maxBalls = 5

// A slot is somewhere that a colour's balls can lie: one of its runs in the level, or an empty tube that it opens.
type slot struct {
	color, index uint8
	size         uint8 // its balls at the start
	reach        uint8 // the most that it can hold
	tube         uint8 // in the table's Start
	under        *slot // nil at the bottom of a tube
}

// openedSlot is the index of the slot that is an opened tube. One is enough, since a tube holds all of a colour. The
// other slots follow tube by tube, each from the top down.
const openedSlot = 0

// A placement says where one colour's balls are.
type placement struct {
	color   uint8
	showing uint8               // the set of slots that hold balls and are not covered
	balls   [maxBalls + 1]uint8 // by slot
}

// settled is the number that a state has for a colour once it has its home.
const settled = 0

// A step changes a colour's placement: one of its runs is lifted, or one is uncovered.
type step struct {
	hash    uint32 // what it adds to the state's
	movable uint32 // the colour's bit, if it changes whether the colour has a lift with no tube empty
	next    uint16 // the number of the placement
	color   uint8
	cleared uint8 // the set of slots whose balls have gone
	opens   uint8 // 1 if it takes an empty tube
	settles uint8 // 1 if next is settled
	rise    uint8 // of a lift: its balls, less what the colour gains in balls kept
	steady  bool  // whether a lift would be the same with more slots showing, and more or fewer tubes empty
}

// ballSteps numbers placements as they turn up, and remembers the steps from each.
type ballSteps struct {
	slots   [32][]slot // by colour
	numbers map[placement]uint16
	known   []knownPlacement
	steps   []step   // from 1
	afters  []uint16 // by step: the placement that it makes, before any balls go home
}

// A knownPlacement holds what ballSteps.kept and ballSteps.movable say of a placement, and the steps from it.
type knownPlacement struct {
	placement
	kept      uint8
	home      int8
	movable   bool
	lifts     [2]struct{ first, end uint32 } // their steps, with no tube empty and with some; 0 until they are listed
	uncovered [maxBalls + 1]uint32           // the step for each slot, likewise
}

func (b *ballSteps) reset() {
	if b.numbers == nil {
		b.numbers = map[placement]uint16{}
	}
	clear(b.numbers)
	b.known, b.steps, b.afters = append(b.known[:0], knownPlacement{}), append(b.steps[:0], step{}), append(b.afters[:0], 0)
}

func (b *ballSteps) number(p placement) uint16 {
	number, known := b.numbers[p]
	if !known {
		number = uint16(len(b.known))
		kept, home := b.kept(p)
		b.numbers[p] = number
		b.known = append(b.known, knownPlacement{placement: p, kept: uint8(kept), home: int8(home), movable: b.movable(p)})
	}
	return number
}

// kept returns the most balls that can stay where they are, as pourGraph.keptBalls counts them, and the slot in which
// the colour settles, or -1. It settles in a tube to itself that keeps as many, once those would fit in no mixed tubes.
func (b *ballSteps) kept(p placement) (balls, home int) {
	slots := b.slots[p.color]
	home, room := -1, 0
	for i := range slots {
		keep := int(p.balls[i])
		if keep == 0 {
			continue
		}
		if slots[i].under != nil {
			room += int(slots[i].reach) - keep
			continue
		}
		for upper := i - 1; upper > openedSlot && slots[upper].tube == slots[i].tube; upper-- {
			keep -= int(p.balls[upper])
		}
		if keep > balls {
			balls, home = keep, -1
		}
		if keep == balls && p.showing>>i&1 != 0 {
			home = i
		}
	}
	if room >= balls {
		home = -1
	}
	return balls, home
}

// movable reports whether some run that shows would fit on the others.
func (b *ballSteps) movable(p placement) bool {
	room, least := uint8(0), uint8(math.MaxUint8)
	for rest := p.showing; rest != 0; rest &= rest - 1 {
		slot := &b.slots[p.color][bits.TrailingZeros8(rest)]
		room, least = room+slot.reach-p.balls[slot.index], min(least, slot.reach)
	}
	return room >= least
}

// addStep completes a step from a placement, given its rise before the balls that it comes to keep are taken off.
func (b *ballSteps) addStep(from uint16, after placement, s step) {
	s.next = b.number(after)
	b.afters = append(b.afters, s.next)
	known := &b.known[s.next]
	s.color, s.rise = after.color, s.rise-known.kept
	if known.home >= 0 {
		s.next, s.settles, s.cleared = settled, 1, s.cleared|after.showing&^(1<<known.home)
	}
	s.hash = placementHash(s.next) - placementHash(from)
	s.movable = oneIf(b.known[from].movable != b.known[s.next].movable) << s.color
	b.steps = append(b.steps, s)
}

func placementHash(number uint16) uint32 {
	high, low := bits.Mul64(uint64(number)*0xbf58476d1ce4e5b9, 0x9e3779b97f4a7c15)
	return uint32(high ^ low)
}

// listUncovering adds the step by which a slot comes to show.
func (b *ballSteps) listUncovering(number uint16, slot uint8) {
	after := b.known[number].placement
	after.showing |= 1 << slot
	b.known[number].uncovered[slot] = uint32(len(b.steps))
	b.addStep(number, after, step{})
}

// listLifts adds every way to lift a run, given 1 if some tube is empty and else 0. A colour that has a tube to itself
// has no use for an empty one.
func (b *ballSteps) listLifts(number uint16, anyEmpty uint32) {
	p, first := b.known[number].placement, uint32(len(b.steps))
	targets := p.showing | uint8(anyEmpty)<<openedSlot
	for rest := p.showing; rest != 0; rest &= rest - 1 {
		if b.slots[p.color][bits.TrailingZeros8(rest)].under == nil {
			targets = p.showing
		}
	}
	kept, homeOnceShown := b.kept(placement{p.color, math.MaxUint8, p.balls})
	for rest := p.showing; rest != 0 && targets&(targets-1) != 0; rest &= rest - 1 {
		from, lifted := bits.TrailingZeros8(rest), p
		lifted.balls[from], lifted.showing = 0, p.showing&^(1<<from)
		lift := step{cleared: 1 << from, rise: p.balls[from] + uint8(kept), steady: homeOnceShown < 0}
		b.spread(number, lifted, lift, p.balls[from], targets&^(1<<from))
	}
	lifts := &b.known[number].lifts[anyEmpty]
	lifts.first, lifts.end = first, uint32(len(b.steps))
}

// spread adds the ways to put a lift's balls in some slots, filling each before it goes on to another.
func (b *ballSteps) spread(from uint16, lifted placement, lift step, balls, targets uint8) {
	for rest := targets; rest != 0; rest &= rest - 1 {
		to, after, s := bits.TrailingZeros8(rest), lifted, lift
		moved := min(balls, b.slots[after.color][to].reach-after.balls[to])
		if after.balls[to] == 0 {
			s.opens, s.steady = 1, false
		}
		after.balls[to] += moved
		after.showing |= 1 << to
		if moved == balls {
			b.addStep(from, after, s)
		} else if moved > 0 {
			b.spread(from, after, s, balls-moved, targets&^(1<<to))
		}
	}
}
