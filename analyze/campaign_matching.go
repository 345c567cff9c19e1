package analyze

// Filling slots is an assignment problem. Taking the nearest level for each slot in turn can rob a later slot of the
// only one that fits it, so slots are added by the Hungarian method (Kuhn, 1955) in its shortest-path form. Each level
// has a price, zero while it is unused, and each filled slot holds the level whose miss plus price is least for it. A
// new slot finds, by Dijkstra's search, the cheapest chain of slots passing their levels on that ends at an unused one.
//
// What makes it fast is that a slot need look no further than its nearest unused level: one that is further away
// misses by at least as much and has no lower price. So it looks at few of a job's levels, and a shortlist will do.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// errShallow says that a slot looked past the end of what its shortlist is sure to hold.
var errShallow = errors.New("the shortlists are too short")

// A campaignSlot is a slot with its place among its candidates.
type campaignSlot struct {
	stage, place      int
	target, tolerance float64
	list              *shortlist
	middle            int // the index of the first candidate that is not below the target
	holds             int // the index of the candidate that it has for now
}

func (s *campaignSlot) String() string { return fmt.Sprintf("stage %d, slot %d", s.stage+1, s.place+1) }

// reach is the tolerance, and enough more that 2.15 is within 0.15 of 2 despite rounding.
func (s *campaignSlot) reach() float64 { return s.tolerance + 1e-12*(math.Abs(s.target)+s.tolerance) }

func (s *campaignSlot) cost(candidate int) float64 {
	if s.tolerance == 0 {
		return 0
	}
	miss := (s.list.candidates[candidate].Value - s.target) / s.tolerance
	return miss * miss
}

// outward visits the candidates within reach, nearest first, until visit returns false.
func (s *campaignSlot) outward(reach float64, visit func(candidate int) bool) error {
	l := s.list
	for low, high := s.middle-1, s.middle; ; {
		if l.trimmed && (s.middle-low > l.depth || high-s.middle >= l.depth) {
			return errShallow
		}
		below, above := math.Inf(1), math.Inf(1)
		if low >= 0 {
			below = s.target - l.candidates[low].Value
		}
		if high < len(l.candidates) {
			above = l.candidates[high].Value - s.target
		}
		next := high
		if below < above {
			next, low = low, low-1
		} else {
			high++
		}
		if miss := min(below, above); miss > reach || math.IsInf(miss, 1) || !visit(next) {
			return nil
		}
	}
}

const noSlot = -1

// A campaignLevel is an id, which several candidates may share.
type campaignLevel struct {
	slot    int  // that holds it, or noSlot
	settled bool // whether it stays there for good
	price   float64

	// How the last search to reach it did so: at what cost, and from which slot, as which of that slot's candidates.
	search       int
	distance     float64
	from, wanted int
	passed       bool // whether that search went on from it, which makes its distance final
}

// A matching gives slots levels of their own.
type matching struct {
	slots   []campaignSlot
	levels  []campaignLevel
	numbers map[[16]byte]int // indexes levels

	// The search in hand: its number, the used levels that it has reached but not passed, and the cheapest unused one.
	search   int
	frontier []int
	end      int
	cheapest float64
}

func newMatching(stages []Stage, lists []*shortlist) *matching {
	m := &matching{numbers: map[[16]byte]int{}}
	for i, stage := range stages {
		l := lists[i]
		for _, c := range l.candidates[len(l.levels):] {
			l.levels = append(l.levels, m.number(c.ID))
		}
		for place, target := range stage.Targets {
			m.slots = append(m.slots, campaignSlot{stage: i, place: place, target: target, tolerance: stage.Tolerance, list: l, middle: l.firstFrom(target)})
		}
	}
	return m
}

func (m *matching) number(id [16]byte) int {
	n, known := m.numbers[id]
	if !known {
		n = len(m.levels)
		m.numbers[id], m.levels = n, append(m.levels, campaignLevel{slot: noSlot})
	}
	return n
}

// reserve settles a level in a slot if it is free, and otherwise returns the slot that has it.
func (m *matching) reserve(id [16]byte, slot int) (other int, free bool) {
	n := m.number(id)
	if other = m.levels[n].slot; other != noSlot {
		return other, false
	}
	m.levels[n] = campaignLevel{slot: slot, settled: true}
	return noSlot, true
}

// fill gives as many of the slots as it can a level each, and returns those by slot.
func (m *matching) fill(ctx context.Context, slots []int) (map[int]Candidate, error) {
	var filled []int
	for _, slot := range slots {
		found, err := m.add(ctx, slot)
		if err != nil {
			return nil, err
		}
		if found {
			filled = append(filled, slot)
		}
	}
	picks := map[int]Candidate{}
	for _, slot := range filled {
		s := &m.slots[slot]
		picks[slot] = s.list.candidates[s.holds]
	}
	return picks, nil
}

// takeNearest gives a slot its nearest unused level within tolerance, once all are filled.
func (m *matching) takeNearest(slot int) (nearest Candidate, found bool, err error) {
	s := &m.slots[slot]
	err = s.outward(s.reach(), func(candidate int) bool {
		if level := &m.levels[s.list.levels[candidate]]; level.slot == noSlot {
			level.slot, nearest, found = slot, s.list.candidates[candidate], true
		}
		return !found
	})
	return nearest, found, err
}

// add fills one more slot at the least cost to all, if any chain of moves can.
func (m *matching) add(ctx context.Context, start int) (found bool, err error) {
	m.search, m.frontier, m.cheapest = m.search+1, m.frontier[:0], math.Inf(1)
	var passed []*campaignLevel
	for slot, base := start, 0.0; ; {
		if err := cmp.Or(m.offer(slot, base), ctx.Err()); err != nil {
			return false, err
		}
		level := m.passNearest()
		if level == nil {
			break
		}
		passed, slot = append(passed, level), level.slot
		base = level.distance - level.price - m.slots[slot].cost(m.slots[slot].holds)
	}
	if math.IsInf(m.cheapest, 1) {
		// No chain through these levels ends at an unused one, so no later search need try them.
		for _, level := range passed {
			level.settled = true
		}
		return false, nil
	}
	for _, level := range passed {
		level.price += m.cheapest - level.distance
	}
	for level := &m.levels[m.end]; ; {
		s := &m.slots[level.from]
		given := s.holds
		level.slot, s.holds = level.from, level.wanted
		if level.from == start {
			return true, nil
		}
		level = &m.levels[s.list.levels[given]]
	}
}

// offer reaches the levels that a slot could take, at base plus what each costs it.
func (m *matching) offer(slot int, base float64) error {
	s := &m.slots[slot]
	return s.outward(s.reach(), func(candidate int) bool {
		n, distance := s.list.levels[candidate], base+s.cost(candidate)
		if distance >= m.cheapest {
			return false
		}
		level := &m.levels[n]
		reached := level.search == m.search
		if distance += level.price; level.settled || reached && (level.passed || distance >= level.distance) {
			return true
		}
		level.search, level.distance, level.from, level.wanted, level.passed = m.search, distance, slot, candidate, false
		if level.slot == noSlot {
			m.end, m.cheapest = n, distance
			return false
		}
		if !reached {
			m.frontier = append(m.frontier, n)
		}
		return true
	})
}

// passNearest takes the nearest level off the frontier, or returns nil if none is nearer than an unused one.
func (m *matching) passNearest() *campaignLevel {
	nearest, least := -1, m.cheapest
	for i, n := range m.frontier {
		if m.levels[n].distance < least {
			nearest, least = i, m.levels[n].distance
		}
	}
	if nearest < 0 {
		return nil
	}
	level := &m.levels[m.frontier[nearest]]
	m.frontier, level.passed = slices.Delete(m.frontier, nearest, nearest+1), true
	return level
}
