package watersearch

// The lifts of a level whose tubes are all of one size: a relaxation that is nearly always exact, and far smaller.
//
// Ito and others ("Sorting Balls and Water: Equivalence and Computational Complexity", 2022) saw that whether such a
// level can be solved does not depend on where the poured units lie. These two boards differ only in that:
//
//	| | | |      | | | |
//	|A| | |      | | |A|      Either way A has space for 3 more units, and either run
//	|A| |A|      |A| |A|      can be taken off its tube only if all of it fits elsewhere.
//	|B| |C|      |B| |C|
//
// So a state says only how far each tube has been dug out, and which colours have tubes to themselves. Here that idea
// also counts moves. Take AB/BA/-, of capacity 2, with the terms in the order in which it needs them:
//
//	|B| |A| | |    Each colour has a ROOM: the free space above it, wherever it shows. Here both have 0.
//	|A| |B| | |    To LIFT a run is to take it off a mixed tube, which must leave its colour's room at 0 or more.
//
//	| | |A| | |    B has no room for that, so it first OPENS the empty tube, which it then OWNS.
//	|A| |B| |B|    The lift uncovers a bottom run, so A owns tube 1 and has a room of 1.
//
//	|A| | | | |    A's run fits, and is lifted. B would now own two tubes, but it has use for just one, its HOME.
//	|A| |B| |B|    So the other counts as empty, and no run is left to lift.
//
// If a colour must open a tube and none is empty, another whose room is a whole tube or more must VACATE one, by
// pouring it onto its other runs. The level above takes 3 pours: its 2 lifts, and 1 for the tube that it opened.
//
// Every real solution makes each lift once, by the pour that uncovers the run beneath. It also makes one pour, a
// different one, each time that it empties a tube into another that is not empty. How often it does so follows from
// how many tubes it opens (see liftGraph.pours), so the fewest openings bound its length. Opening and vacating only
// on demand loses nothing, as in paging: wherever a free plan has opened a tube that the lazy one has not, the lazy
// one has an opening in hand, and when it needs an empty tube some colour owns more than in the free plan and can
// vacate one. So a level without a plan is unsolvable, and a plan that plays out with one pour for each lift and each
// vacating is a shortest solution. It fails to only where a run must be split between tubes.
//
// States are sets of runs in machine words, so all the moves of a state come from a few logical operations, and a move
// updates those sets for two or three colours with hardly a branch.

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// A runSet has a bit for each run that lies on another. Most levels need one word, and get code for just that.
type runSet interface {
	[1]uint64 | [2]uint64 | [8]uint64
}

// A relaxation is a liftGraph of any width.
type relaxation interface {
	beamGraph
	reset(table *waterstate.Table)
	peakBytes() int64 // the most that a state takes, counting old arrays while they grow
	tube(run uint16) int
}

// liftGraph is a stateGraph whose cost is the tubes opened. A move lifts the run from, after the colour to has
// vacated a tube, unless to is nobody.
type liftGraph[S runSet] struct {
	full     bool
	capacity int16
	empty    int // the tubes that are empty at the start
	surplus  int // the tubes that are not, less those that the colours fill at the end

	runs   []liftRun // each tube's from the top down
	colors [water.MaxColors]liftColor[S]
	states []liftState[S]
	index  stateIndex
}

const nobody = 0xff

type liftRun struct {
	tube, color uint8
	reach       int16 // its units and the space above it
	under       shownRun
}

// A shownRun is a run at the moment when it comes to show.
type shownRun struct {
	color uint8
	above int16  // the space above it
	homes uint32 // its colour's, if it is at the bottom
}

type liftColor[S runSet] struct {
	homes  uint32                   // a bit of its own for each tube that it fills at the end
	over   S                        // the runs in the tubes that have it at the bottom
	within [water.MaxCapacity + 1]S // its runs that reach no further than each number
}

// reset takes a level whose tubes are of one size and can hold its colours, and whose runs fit in an S.
func (l *liftGraph[S]) reset(table *waterstate.Table) {
	*l = liftGraph[S]{
		full: table.Full, capacity: int16(table.Tubes[0].Capacity),
		runs: l.runs[:0], states: append(l.states[:0], liftState[S]{}), index: l.index,
	}
	start := &l.states[0]
	for color := range l.colors {
		needs := table.Fewest(color)
		l.colors[color].homes = (1<<needs - 1) << -l.surplus
		l.surplus -= needs
		start.slack[color] = int16(needs) * l.capacity
	}
	shown := func(tube *waterstate.Tube) shownRun {
		return shownRun{tube.Top, int16(tube.Room), l.colors[tube.Top].homes * oneIf(tube.Runs == 1)}
	}
	for place, kind := range table.Start {
		top := &table.Tubes[kind]
		if top.Runs == 0 {
			l.empty++
			start.empty++
			continue
		}
		l.surplus++
		for tube := top; tube.Runs > 1; tube = &table.Tubes[tube.Under] {
			word, bit := len(l.runs)/64, uint64(1)<<(len(l.runs)%64)
			run := liftRun{uint8(place), tube.Top, int16(tube.Room + tube.Run), shown(&table.Tubes[tube.Under])}
			l.runs = append(l.runs, run)
			start.slack[run.color] += int16(tube.Room)
			start.showing[word] |= bit * uint64(oneIf(tube == top))
			l.colors[top.Bottom].over[word] |= bit
			for reach := run.reach; reach <= l.capacity; reach++ {
				l.colors[run.color].within[reach][word] |= bit
			}
		}
		before := start.owned
		start.owned = claimHome(before, shown(top).homes)
		l.uncover(start, shown(top), before)
	}
	for color := range uint8(water.MaxColors) {
		l.review(start, color)
		l.reprice(start, color)
	}
}

// claimHome adds to owned the lowest of some homes that it lacks, if there is one.
func claimHome(owned, homes uint32) uint32 {
	lacking := homes &^ owned
	return owned | lacking&-lacking
}

// tube returns the place of a run in the level.
func (l *liftGraph[S]) tube(run uint16) int { return int(l.runs[run].tube) }

// pours returns the least length of a solution that opens so many tubes. Under the full finish every tube that gets
// liquid, bar those that stay full, has to be emptied. Under the uniform one, only as many as the openings need.
func (l *liftGraph[S]) pours(opened int) int {
	if l.full {
		return len(l.runs) + l.surplus + opened
	}
	return len(l.runs) + max(0, opened-l.empty)
}

// begin estimates the openings by the tubes that the colours need beyond those that have them at the bottom.
func (l *liftGraph[S]) begin() (estimate int, left uint16) {
	l.states = l.states[:1]
	l.index.reset(1<<11, liftHash(l.states[0].showing, l.states[0].owned))
	for color := range uint8(water.MaxColors) {
		estimate += max(0, -l.spare(&l.states[0], color))
	}
	return estimate, uint16(len(l.runs))
}

// spare returns the tubes that have a colour at the bottom, less those that it needs.
func (l *liftGraph[S]) spare(s *liftState[S], color uint8) int {
	c := &l.colors[color]
	spare := -bits.OnesCount32(c.homes &^ s.owned)
	for word := range len(c.over) {
		spare += bits.OnesCount64(c.over[word] & s.showing[word])
	}
	return spare
}

// expand tries only one move if a settled colour shows. Such a colour owns all the tubes that it needs and can never
// vacate one, since its room is never more than its slack, which never grows. Any plan lifts that run some time. To do
// it first changes nothing in what the colour owns, and for the others only uncovers a run sooner, which adds to their
// room or their tubes.
func (l *liftGraph[S]) expand(q *moveQueue, left uint16) {
	parent := len(l.states) - 1
	s := &l.states[parent]
	push := func(word int, from uint64, to uint8, rise int) {
		if from != 0 {
			q.push(rise, moveFan{from, int32(parent), left - 1, fanAim{uint8(word), to}})
		}
	}
	for word := range len(s.showing) {
		if forced := s.showing[word] & s.settled[word]; forced != 0 {
			push(word, forced&-forced, nobody, 0)
			return
		}
	}
	for word := range len(s.showing) {
		cramped := s.showing[word] &^ s.fits[word]
		dear := cramped & s.dear[word]
		if s.empty > 0 {
			push(word, dear, nobody, 1)
			push(word, cramped&^dear, nobody, 0)
			continue
		}
		for roomy := s.roomy; roomy != 0; roomy &= roomy - 1 {
			color := uint8(bits.TrailingZeros32(roomy))
			rise := int(oneIf(l.spare(s, color) <= 0))
			push(word, dear, color, rise+1)
			push(word, cramped&^dear, color, rise)
		}
	}
	for word := range len(s.showing) {
		push(word, s.showing[word]&s.fits[word], nobody, 0)
	}
}

// reach works out the key first, since half of all moves lead to a state that is known.
func (l *liftGraph[S]) reach(parent int32, move edge) bool {
	s, run := &l.states[parent], &l.runs[move.from]
	showing, owned := s.showing, s.owned
	if move.to != nobody {
		homes := l.colors[move.to].homes
		owned = owned&^homes | owned&homes>>1&homes
	}
	opens := oneIf(s.room[run.color] < run.reach)
	covered := claimHome(owned, l.colors[run.color].homes*opens)
	owned = claimHome(covered, run.under.homes)
	next := move.from + uint16(oneIf(run.under.homes == 0))
	showing[int(next/64)%len(showing)] |= 1 << (next % 64)
	showing[int(move.from/64)%len(showing)] &^= 1 << (move.from % 64)

	hash := liftHash(showing, owned)
	at, known := l.index.find(hash, l.index.first(hash))
	for ; known >= 0; at, known = l.index.find(hash, at+1) {
		if l.states[known].showing == showing && l.states[known].owned == owned {
			return false
		}
	}
	l.index.add(hash, at)
	number := len(l.states)
	if number == cap(l.states) {
		l.states = slices.Grow(l.states, number) // append would copy a large array five times over
	}
	l.states = l.states[:number+1]
	l.states[number] = *s
	s = &l.states[number]
	s.showing, s.owned = showing, owned
	if move.to != nobody {
		s.room[move.to] -= l.capacity
		s.empty++
		l.review(s, move.to)
		l.reprice(s, move.to)
	}
	s.empty -= opens
	s.room[run.color] += int16(opens)*l.capacity - run.reach
	s.slack[run.color] -= run.reach
	if opens != 0 {
		l.reprice(s, run.color)
	}
	l.uncover(s, run.under, covered)
	l.review(s, run.color)
	l.review(s, run.under.color)
	return true
}

func (l *liftGraph[S]) bytes() int64 {
	return int64(cap(l.states))*int64(unsafe.Sizeof(l.states[0])) + l.index.bytes()
}

func (l *liftGraph[S]) peakBytes() int64 { return 3*int64(unsafe.Sizeof(l.states[0])) + 80 }

func (l *liftGraph[S]) ease(parent int32, move edge) (ease int, owners uint32) {
	s, run, capacity := &l.states[parent], &l.runs[move.from], int(l.capacity)
	dug := capacity
	if run.under.homes == 0 {
		dug = int(l.runs[move.from+1].reach)
	}
	emptied := oneIf(run.under.homes != 0 && run.under.homes&^s.owned == 0) + oneIf(move.to != nobody)
	filled := oneIf(s.room[run.color] < run.reach)
	ease = tubeEase(dug, capacity, false) - tubeEase(int(run.reach), capacity, false)
	return ease + (int(emptied)-int(filled))*tubeEase(0, capacity, true), filled<<run.color | 1<<move.to
}
