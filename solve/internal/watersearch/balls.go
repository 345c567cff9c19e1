package watersearch

// Ball sort, where the tubes are plain and of one size, and each colour fills one. Most levels need several moves more
// than the bound on pours, so a proof visits thousands of states. This graph has fewer than the true one:
//
//   - An edge lifts a whole run, and costs its balls. Moving a ball gains nothing until its tube is uncovered, so it can
//     wait until then. The run fills one tube before it goes on to another, as it is best put where it can stay longest.
//   - Once a colour has a tube into which its pours are forced (see pourGraph.forced), it is settled: its balls go there
//     within the edge that uncovers them.
//
// And they are cheap. Balls only move among the runs of their own colour, so a state is a placement for each colour.
// What a placement allows, and what that adds to the bound on pours, is worked out once and then looked up:
//
//	| | | |
//	|A| | |    Lifting the A of tube 1 onto the A of tube 2 is one step for A: its two slots go
//	|B| |A|    from 1 and 1 to 0 and 2. That uncovers a slot of B, which is one step for B.
//	|C| |B|    No other colour changes.
//
// Of two lifts that give the same state in either order, only the order with the lesser colour first is tried. That
// loses no state, though the search keeps just one way to each: if a lift into a state is skipped, the lift before it
// leads there too, from a state on a path as cheap. Its colour is greater, so the skipping cannot go on for ever.

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// ballGraph is a stateGraph. An edge is the number of a step, as 256*from + to. Step 0 ends a solution.
type ballGraph struct {
	ballSteps
	table    *waterstate.Table
	estimate int     // the bound on pours at the start, which the caller sets
	colors   uint32  // the set of those in the level
	tops     []*slot // of the level's tubes; nil for an empty one
	states   []ballState
	index    stateIndex

	skipped uint32   // the set of colours whose lifts from the last state are not tried
	log     *ballLog // set while a path is turned into moves
}

type ballState struct {
	numbers [water.MaxColors]uint16 // of each colour's placement

	// The rest follows from those.
	hash      uint32
	movable   uint32 // the set of colours that have a lift when no tube is empty
	unsettled uint8
	empty     uint8
}

const ballStateBytes = 64

// reset reports whether a level of plain tubes of one size is one that the graph can hold.
func (g *ballGraph) reset(table *waterstate.Table) bool {
	capacity := table.Tubes[emptyKind].Capacity
	if !table.Single || !table.Full || capacity > maxBalls || slices.Max(table.Units[:]) > int(capacity) {
		return false
	}
	g.ballSteps.reset()
	g.table, g.colors, g.tops = table, 0, g.tops[:0]
	for color, units := range table.Units {
		g.colors |= oneIf(units > 0) << color
		// The slots point at each other, so they must not move as they grow.
		g.slots[color] = append(slices.Grow(g.slots[color][:0], maxBalls+1), slot{color: uint8(color), reach: capacity})
	}
	for place, kind := range table.Start {
		g.tops = append(g.tops, nil)
		link := &g.tops[place]
		for tube := &table.Tubes[kind]; tube.Runs > 0; tube = &table.Tubes[tube.Under] {
			index := uint8(len(g.slots[tube.Top]))
			g.slots[tube.Top] = append(g.slots[tube.Top], slot{tube.Top, index, tube.Run, tube.Run + tube.Room, uint8(place), nil})
			*link = &g.slots[tube.Top][index]
			link = &(*link).under
		}
	}
	return true
}

// start returns the first state, which it makes by uncovering the tops.
func (g *ballGraph) start() ballState {
	s := ballState{unsettled: uint8(bits.OnesCount32(g.colors))}
	for rest := g.colors; rest != 0; rest &= rest - 1 {
		covered := placement{color: uint8(bits.TrailingZeros32(rest))}
		for i, slot := range g.slots[covered.color] {
			covered.balls[i] = slot.size
		}
		s.numbers[covered.color] = g.number(covered)
	}
	for _, top := range g.tops {
		g.uncover(&s, top)
	}
	return s
}

func (g *ballGraph) begin() (estimate int, left uint16) {
	g.states, g.skipped = append(g.states[:0], g.start()), 0
	g.index.reset(1<<14, g.states[0].hash)
	return g.estimate, 1
}

func (*ballGraph) pours(cost int) int { return cost }

func (g *ballGraph) expand(q *moveQueue, _ uint16) {
	parent := int32(len(g.states) - 1)
	s := &g.states[parent]
	if s.unsettled == 0 {
		q.push(0, moveFan{from: 1, parent: parent})
		return
	}
	anyEmpty := oneIf(s.empty > 0)
	for rest := (s.movable | anyEmpty*g.colors) &^ g.skipped; rest != 0; rest &= rest - 1 {
		number := s.numbers[bits.TrailingZeros32(rest)]
		if g.known[number].lifts[anyEmpty].first == 0 {
			g.listLifts(number, anyEmpty)
		}
		lifts := g.known[number].lifts[anyEmpty]
		for lift := lifts.first; lift < lifts.end; lift++ {
			aim := fanAim{word: uint8(lift >> 14), to: uint8(lift)}
			q.push(int(g.steps[lift].rise), moveFan{1 << (lift >> 8 % 64), parent, uint16(s.unsettled), aim})
		}
	}
}

func liftOf(move edge) uint32 { return uint32(move.from)<<8 | uint32(move.to) }

func (g *ballGraph) reach(parent int32, move edge) bool {
	lift := liftOf(move)
	if lift == 0 {
		return true
	}
	number := len(g.states)
	if number == cap(g.states) {
		g.states = slices.Grow(g.states, number) // append would copy a large array five times over
	}
	states := g.states[:number+1]
	states[number] = states[parent]
	s := &states[number]

	// A lesser colour's lifts could have come first, unless this one changes its placement or empties a tube.
	g.skipped = (1<<(g.steps[lift].color%32) - 1) * oneIf(g.steps[lift].steady)
	g.take(s, lift)
	g.skipped *= oneIf(s.empty == states[parent].empty)
	if s.movable|uint32(s.empty) == 0 && s.unsettled > 0 {
		return false // a dead end is not worth keeping
	}

	at, known := g.index.find(s.hash, g.index.first(s.hash))
	for ; known >= 0; at, known = g.index.find(s.hash, at+1) {
		if states[known].numbers == s.numbers {
			return false
		}
	}
	g.states = states
	g.index.add(s.hash, at)
	return true
}

// take makes a step, and all that follows from it.
func (g *ballGraph) take(s *ballState, number uint32) {
	step := &g.steps[number]
	if g.log != nil {
		g.log.write(g.slots[step.color], &g.known[s.numbers[step.color]], &g.known[g.afters[number]])
	}
	s.numbers[step.color] = step.next
	s.hash += step.hash
	s.movable ^= step.movable
	s.unsettled -= step.settles
	s.empty -= step.opens
	g.skipped &^= 1 << (step.color % 32)
	for rest := step.cleared; rest != 0; rest &= rest - 1 {
		g.uncover(s, g.slots[step.color%32][bits.TrailingZeros8(rest)].under)
	}
}

// uncover shows a slot, or if it is nil, empties a tube.
func (g *ballGraph) uncover(s *ballState, shown *slot) {
	for ; shown != nil; shown = shown.under {
		if number := s.numbers[shown.color]; number != settled {
			if g.known[number].uncovered[shown.index] == 0 {
				g.listUncovering(number, shown.index)
			}
			g.take(s, g.known[number].uncovered[shown.index])
			return
		}
		if g.log != nil {
			g.log.move(shown.tube, g.log.homes[shown.color], shown.size)
		}
	}
	s.empty++
}

// moves turns a path into moves between the tubes of the table's Start.
func (g *ballGraph) moves(path []edge) []water.Move {
	log := newBallLog(g.table)
	g.log = log
	s := g.start()
	for _, move := range path[:len(path)-1] {
		g.take(&s, liftOf(move))
	}
	g.log = nil
	return log.moves
}

func (g *ballGraph) bytes() int64 { return int64(cap(g.states))*ballStateBytes + g.index.bytes() }
