package watersearch

// A* with deferred children. The queue holds moves, not states: a child is built and looked up only when its turn
// comes, which for most children of the last layers is never. Estimates are consistent, so a state is first reached by
// a cheapest path and is never opened again. Within a layer of equal promise the search runs depth first, starting
// from the moves that are nearest to the goal, so the last layer is seldom more than a dive.

import (
	"math/bits"
	"slices"
)

// A stateGraph is a level, or a relaxation of it, with a consistent estimate of the cost to go. It keeps the states
// that a search has reached, numbered from 0 in that order.
type stateGraph interface {
	// begin forgets every state but the start, and returns its estimate and its left (see moveFan).
	begin() (estimate int, left uint16)

	// reach makes a move, and keeps the state that it leads to if that is new.
	reach(parent int32, move edge) (kept bool)

	// expand queues the moves worth trying from the state that was kept last, the most promising at the end.
	expand(q *moveQueue, left uint16)

	// pours returns the least length of a solution for a path of some cost.
	pours(cost int) int
}

// An edge means what its graph says.
type edge struct {
	from uint16
	to   uint8
}

// A backLink says how a state was reached.
type backLink struct {
	parent int32
	move   edge
}

const linkBytes = 8

// A moveFan is some moves from one state that differ only in their from, and promise the same.
type moveFan struct {
	from   uint64 // a set, counted from 64*word
	parent int32
	left   uint16 // how many moves each child is from a goal at least; 0 exactly at a goal
	fanAim
}

const fanBytes = 16

// fanAim stands apart so that a moveFan has four fields, the most that the compiler keeps in registers.
type fanAim struct{ word, to uint8 }

// take removes one move from the fan.
func (f *moveFan) take() backLink {
	from := 64*uint16(f.word) + uint16(bits.TrailingZeros64(f.from))
	f.from &= f.from - 1
	return backLink{f.parent, edge{from, f.to}}
}

// A moveQueue holds moves in layers, by how much their cost so far plus their estimate exceeds the start's.
type moveQueue struct {
	layers [][]moveFan
	layer  int // that of the state being expanded
	fans   int
	tally  []int32
}

func (q *moveQueue) reset() {
	q.layers, q.layer, q.fans = q.layers[:0], 0, 0
}

// push queues moves that lie so many layers above their parent.
func (q *moveQueue) push(rise int, fan moveFan) {
	at := q.layer + rise
	for at >= len(q.layers) {
		q.deepen()
	}
	q.layers[at] = append(q.layers[at], fan)
	q.fans++
}

// deepen adds a layer, in the memory that it had before.
func (q *moveQueue) deepen() {
	last := len(q.layers)
	q.layers = slices.Grow(q.layers, 1)[:last+1]
	q.layers[last] = q.layers[last][:0]
}

func (q *moveQueue) bytes() (bytes int64) {
	for _, fans := range q.layers[:cap(q.layers)] {
		bytes += int64(cap(fans)) * fanBytes
	}
	return bytes
}

// climb goes on from an empty layer to the next, which it orders by falling left with a counting sort.
func (q *moveQueue) climb() {
	q.layer++
	fans := q.layers[q.layer]
	var most uint16
	for _, fan := range fans {
		most = max(most, fan.left)
	}
	q.tally = append(q.tally[:0], make([]int32, most+2)...)
	for _, fan := range fans {
		q.tally[most-fan.left+1]++
	}
	for i := range most {
		q.tally[i+1] += q.tally[i]
	}
	sorted := slices.Grow(q.layers[q.layer-1], len(fans))[:len(fans)]
	for _, fan := range fans {
		sorted[q.tally[most-fan.left]] = fan
		q.tally[most-fan.left]++
	}
	q.layers[q.layer-1], q.layers[q.layer] = fans[:0], sorted
}

// begin readies a search of a graph.
func (s *searcher) begin(graph stateGraph) (estimate int, left uint16) {
	s.links = append(s.links[:0], backLink{})
	s.queue.reset()
	return graph.begin()
}

// trace returns the moves to the state that was kept last.
func (s *searcher) trace() []edge {
	s.path = s.path[:0]
	for at := len(s.links) - 1; at > 0; at = int(s.links[at].parent) {
		s.path = append(s.path, s.links[at].move)
	}
	slices.Reverse(s.path)
	return s.path
}

// astar raises the lower bound layer by layer, and hands a cheapest path to found, unless it gives a reason why not
// or the bound meets the best solution known.
func (s *searcher) astar(graph stateGraph, found func([]edge)) {
	estimate, left := s.begin(graph)
	if !s.atLeast(graph.pours(estimate)) {
		return
	}
	for q := &s.queue; left > 0; {
		if !s.mayExpand() {
			return
		}
		graph.expand(q, left)
		for kept := false; !kept; {
			if q.fans == 0 {
				s.stop = Exhausted
				return
			}
			for len(q.layers[q.layer]) == 0 {
				q.climb()
				if !s.atLeast(graph.pours(estimate + q.layer)) {
					return
				}
			}
			layer := &q.layers[q.layer]
			fan := &(*layer)[len(*layer)-1]
			link := fan.take()
			spent := int(oneIf(fan.from == 0))
			*layer, q.fans = (*layer)[:len(*layer)-spent], q.fans-spent
			if kept = graph.reach(link.parent, link.move); kept {
				s.links, left = append(s.links, link), fan.left
			}
		}
	}
	found(s.trace())
}

// mayExpand counts a node, unless a bound forbids it. Queued moves count as stored states.
func (s *searcher) mayExpand() bool {
	switch {
	case s.nodes >= s.bounds.MaxNodes:
		s.stop = MaxNodes
	case int64(len(s.links)+s.queue.fans) >= s.bounds.MaxStates:
		s.stop = MaxStates
	case s.nodes%256 != 0 || s.pause():
		s.nodes++
		return true
	}
	return false
}

// oneIf compiles to no branch.
func oneIf(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
