package slidesearch

import (
	"slices"
	"time"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// grace is how far past the deadline Fallback may run. Placing tiles one by one needs a small part of it.
const grace = 100 * time.Millisecond

// Fallback looks for any solution of a board that can be solved, and leaves it in Path. A beam search goes as far as it
// can, and if that is not all the way, the tiles are placed one by one. It returns 0 unless it was interrupted.
//
// Its effort is fixed, at some tenths of a second, and is not counted in Nodes. Limits on nodes and states that are
// lower than that effort narrow the beam.
func (s *Search) Fallback(bound *patterndb.Bound) (found bool, end End) {
	s.end = 0
	board, goal := slices.Clone(s.start), nearestGoal(s.puzzle, s.start)
	if goal == nil {
		return false, 0
	}
	s.Path = s.beam(goal, bound)
	for _, m := range s.Path {
		s.puzzle.Apply(board, m)
	}
	end = s.end
	if found = s.puzzle.Solved(board); !found && end != Canceled {
		s.end = 0
		if !s.Deadline.IsZero() {
			s.Deadline = s.Deadline.Add(max(0, time.Since(s.Deadline)) + grace)
		}
		found = s.waitForLocks(board) && s.place(board, goal)
	}
	s.Path = mergeMoves(s.puzzle, s.Path)
	return found, max(end, s.end)
}

// waitForLocks plays a move back and forth until every lock has opened. Its cells were open, so they stay open.
func (s *Search) waitForLocks(board slidestate.Board) bool {
	moves := s.puzzle.Legal(nil, board, len(s.Path))
	if len(moves) == 0 {
		return false
	}
	m := slices.MinFunc(moves, func(a, b *slidestate.Move) int { return a.Cost - b.Cost })
	for ; len(s.Path) < s.puzzle.Opening; m = m.Reverse {
		s.puzzle.Apply(board, m)
		s.Path = append(s.Path, m)
	}
	return true
}

// mergeMoves shortens a path by joining or cancelling moves that follow each other along one line. It leaves alone the
// moves that are played before the last lock opens, since their number matters.
func mergeMoves(p *slidestate.Puzzle, path []*slidestate.Move) []*slidestate.Move {
	merged := path[:0]
	for _, m := range path {
		for m != nil && len(merged) > p.Opening && merges(p, merged[len(merged)-1], m) {
			first := merged[len(merged)-1]
			merged = merged[:len(merged)-1]
			if p.Push {
				m = p.Find(m.From, first.To)
			} else {
				m = p.Find(first.From, m.To)
			}
		}
		if m != nil {
			merged = append(merged, m)
		}
	}
	return merged
}
