package slidesearch

// A lock that lasts 100 moves leaves a forward search with every way to spend them. But a player can always mark time
// by playing a move back and forth, so all that matters is which board is there when the lock opens:
//
//	start --- any way with the lock closed, padded to 100 moves ---> a candidate --- the fewest moves ---> goal
//
// So this search goes backward from the goal, and meets candidates in the order of their distance. The first that the
// start can reach in time gives a shortest solution. Whether it can is a puzzle with one lock fewer.

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/internal/solvability"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

const (
	shortLock  = 8       // moves; a forward search copes with these
	lockStates = 1 << 20 // the most in a lockTable, and in the backward search

	// If the board is known to need this many moves more than the nearest candidate would, the lock is not what makes
	// it hard, and the candidates that are too near would be too many.
	mostLockSlack = 12
)

// FitsLongLocks reports whether LongLocks suits a puzzle. Its moves must all cost the same.
func FitsLongLocks(p *slidestate.Puzzle) bool {
	return p.Opening > shortLock && slices.Min(p.Costs) == slices.Max(p.Costs)
}

// LongLocks solves a board that can be solved, under rules that FitsLongLocks. It ends with OutOfStates when it cannot
// decide, and another search may then go on from its lower bound.
func (s *Search) LongLocks() End {
	resume := s.StopClock()
	release, err := membudget.Reserve(s.ctx, 3*min(s.States, lockStates)*StateBytes(s.puzzle))
	resume()
	if err != nil {
		return Canceled
	}
	defer release()
	phase := newLockPhase(membudget.With(s.ctx, math.MaxInt64), s.puzzle, s.start) // its searches share the reservation
	phase.shortest = true
	return phase.solve(s)
}

// A lockPhase is what is known of one start during the moves before a puzzle's last locks open. None of it depends on
// the goal.
type lockPhase struct {
	ctx      context.Context
	puzzle   *slidestate.Puzzle
	closed   *slidestate.Puzzle // with the last locks closed for good
	start    slidestate.Board
	shortest bool               // false if any solution within the limit will do
	orbit    *solvability.Orbit // of the start under closed
	table    *lockTable         // built when first needed
	earlier  *lockPhase         // of closed, if that has long locks too
	toStart  *lockedPuzzle      // closed with the start as its goal, if that has no locks at all
}

func newLockPhase(ctx context.Context, p *slidestate.Puzzle, start slidestate.Board) *lockPhase {
	f := &lockPhase{ctx: ctx, puzzle: p, closed: p.WithLastLocksClosed(), start: start}
	f.orbit = orbitOf(f.closed, start)
	if f.closed.Opening == 0 {
		f.toStart = &lockedPuzzle{Puzzle: f.closed.WithGoals(start)}
	} else if FitsLongLocks(f.closed) {
		f.earlier = newLockPhase(ctx, f.closed, start)
	}
	return f
}

func (f *lockPhase) inOrbit(b slidestate.Board) bool {
	return f.orbit.Contains(widen(labels(f.puzzle, b)))
}

// solve works on a search of the phase's puzzle and start, whatever its goals.
func (f *lockPhase) solve(s *Search) End {
	if end := f.solveBeforeOpening(s); end != 0 {
		return end
	}
	s.begin()
	if f.table == nil {
		if f.table = newLockTable(s, f); f.table == nil {
			return max(s.end, OutOfStates)
		}
	}
	return f.searchBackward(s)
}

// solveBeforeOpening looks for a solution that leaves the last locks alone. It returns 0 if there is none in time.
func (f *lockPhase) solveBeforeOpening(s *Search) End {
	goals := slices.DeleteFunc(slices.Clone(s.puzzle.Goals), func(goal slidestate.Board) bool { return !f.inOrbit(goal) })
	opening := f.puzzle.Opening * f.puzzle.Costs[0]
	if len(goals) == 0 || s.Lower > opening {
		return 0
	}
	early := f.newSearch(s, &lockedPuzzle{Puzzle: f.closed.WithGoals(goals...)}, f.start, min(opening, s.Depth))
	early.Lower, early.shortest = s.Lower, f.shortest
	end := early.run()
	switch {
	case end == Solved:
		s.Path, s.Lower = f.translate(early.Path), early.Lower
	case end == Exhausted, end == TooDeep && s.Depth >= opening:
		return 0
	default:
		s.Lower = max(s.Lower, min(early.Lower, opening))
	}
	return end
}

// A backwardNode is a board that the backward search has reached.
type backwardNode struct {
	moves  int              // to the goal
	next   int              // the state one move nearer
	toNext *slidestate.Move // nil at a goal
}

// searchBackward is A* from the goals towards the boards that may be there at the opening.
func (f *lockPhase) searchBackward(s *Search) End {
	var (
		p, cost   = f.puzzle, f.puzzle.Costs[0]
		states    stateset.Set
		nodes     []backwardNode
		open      queue
		packed    []byte
		moves     []*slidestate.Move
		undecided bool // whether a candidate at the lower bound was neither reached nor ruled out
	)
	reach := func(b slidestate.Board, node backwardNode) {
		packed = p.Pack(packed[:0], b, 0)
		state, added := states.Add(packed)
		if added {
			nodes = append(nodes, node)
		} else if node.moves >= nodes[state].moves {
			return
		}
		nodes[state] = node
		open.push(node.moves+f.table.moves(b), state)
	}
	states.Reset(p.Width())
	for _, goal := range s.puzzle.Goals {
		reach(goal, backwardNode{})
	}
	board := make(slidestate.Board, p.Cells)
	for priority, state, ok := open.pop(); ok; priority, state, ok = open.pop() {
		total, node := (p.Opening+priority)*cost, nodes[state]
		if undecided && total > s.Lower || total < s.Lower-mostLockSlack*cost || int64(states.Len()) > min(s.States, lockStates) {
			return OutOfStates
		}
		if s.Lower = max(s.Lower, total); s.Lower > s.Depth {
			return TooDeep
		}
		p.Unpack(board, states.At(state))
		estimate := f.table.moves(board)
		if node.moves+estimate < priority {
			continue // it was reached by a shorter way after it was queued
		}
		if estimate == 0 && total == s.Lower && f.inOrbit(board) {
			switch end := f.reachAtOpening(s, board); end {
			case Solved:
				for ; node.toNext != nil; node = nodes[node.next] {
					s.Path = append(s.Path, node.toNext)
				}
				return Solved
			case OutOfStates:
				undecided = true
			case OutOfNodes, OutOfTime, Canceled:
				return end
			}
		}
		if !s.countNodes(1) {
			return s.end
		}
		moves = p.Legal(moves[:0], board, p.Opening)
		for _, m := range moves {
			p.Apply(board, m)
			reach(board, backwardNode{node.moves + 1, state, m.Reverse})
			p.Apply(board, m.Reverse)
		}
	}
	return OutOfStates
}
