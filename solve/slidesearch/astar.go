package slidesearch

// A* (Hart, Nilsson and Raphael, 1968) remembers every state, so it reaches each about once however many paths lead
// there, and it ends when they run out. With many blanks a state has dozens of children, most of which look worse and
// will never be needed. So a state stores only the children that look no worse than itself, and goes back in the queue
// for the rest (partial expansion: Yoshizumi, Miura and Ishida, 2000).

import (
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

type aStar struct {
	*Search
	tree
	bound *patterndb.Bound
	open  queue
	costs []aStarCosts // by state
	layer int          // the priority of the state being expanded

	board slidestate.Board
	moves []*slidestate.Move
	child []byte
}

type aStarCosts struct {
	spent int // on the cheapest known way to the state
	due   int // its priority in the queue; an entry with another is stale
}

// AStar is A* under any rules.
func (s *Search) AStar(bound *patterndb.Bound) End {
	s.begin()
	s.cursor.Set(bound, s.start)
	first := s.cursor.Lower(0)
	b := &aStar{Search: s, bound: bound, costs: []aStarCosts{{0, first}}, board: make(slidestate.Board, len(s.start))}
	b.reset(s.puzzle.Pack(nil, s.start, 0))
	defer b.free()
	b.open.push(first, 0)
	most, stateBytes := min(s.States, stateset.MaxLen), StateBytes(s.puzzle)
	possible := int64(min(float64(most), s.puzzle.Arrangements()*float64(s.puzzle.Opening+1)))
	for s.end == 0 && b.reserve(s, possible, stateBytes) {
		due, state, ok := b.open.pop()
		if !ok {
			return Exhausted
		}
		if due != b.costs[state].due {
			continue
		}
		// Some state on a cheapest solution is in the queue, at a priority no more than the solution's cost.
		if b.layer, s.Lower = due, max(s.Lower, due); s.Lower > s.Depth {
			return TooDeep
		}
		b.expand(state, int(most))
	}
	return s.end
}

func (b *aStar) expand(state, most int) {
	p, at, spent := b.puzzle, &b.cursor, b.costs[state].spent
	played := p.Unpack(b.board, b.At(state))
	if p.Solved(b.board) {
		b.Path, b.end = b.appendPath(b.Path[:0], p, state), Solved
		return
	}
	if !b.countNodes(1) {
		return
	}
	at.Set(b.bound, b.board)
	later := never
	b.moves = p.Legal(b.moves[:0], b.board, played)
	for _, m := range b.moves {
		if state != 0 && p.Opening == 0 && int32(m.Reverse.Index) == b.links[state].move {
			continue
		}
		at.Play(m)
		if total := spent + m.Cost + at.Lower(played+1); total > b.layer {
			later = min(later, total)
		} else {
			b.child = p.Pack(b.child[:0], at.Board, played+1)
			b.store(state, m, spent+m.Cost, most)
		}
		at.Play(m.Reverse)
	}
	b.costs[state].due = later
	if later != never {
		b.open.push(later, state)
	}
}

// store queues the child, unless it is known by a way that is no dearer.
func (b *aStar) store(parent int, m *slidestate.Move, spent, most int) {
	if b.Len() >= most {
		if _, known := b.Find(b.child); !known {
			b.end = OutOfStates
			return
		}
	}
	state, added := b.add(b.child, parent, m)
	switch {
	case added:
		b.costs = append(b.costs, aStarCosts{spent, b.layer})
	case spent < b.costs[state].spent:
		b.costs[state], b.links[state] = aStarCosts{spent, b.layer}, link{int32(parent), int32(m.Index)}
	default:
		return
	}
	b.open.push(b.layer, state)
}
