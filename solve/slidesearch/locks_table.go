package slidesearch

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A lockTable is a pattern database for the backward search. Its pattern is the blanks and the tiles that a lock traps,
// and it holds the moves from each pattern to one that can be there at the opening.
type lockTable struct {
	mask     [256]uint8 // by tile: its label if it is trapped, 0 for a blank, and else anyTile
	patterns stateset.Set
	depths   []int32 // by pattern
	beyond   int     // no pattern that is not stored is nearer
	pattern  []byte
}

const anyTile = 255

// newLockTable returns nil if the search ends first, or if the blanks have too many places to be.
func newLockTable(s *Search, f *lockPhase) *lockTable {
	t := new(lockTable)
	trapped := trappedLabels(f.closed, f.start)
	for tile := 1; tile <= f.puzzle.Tiles; tile++ {
		t.mask[tile] = anyTile
		if label := f.puzzle.Label[tile]; trapped[label] {
			t.mask[tile] = label
		}
	}
	if !t.addSources(s, f) {
		return nil
	}
	p, board := f.puzzle, make(slidestate.Board, f.puzzle.Cells)
	var moves []*slidestate.Move
	for next := 0; next < t.patterns.Len() && int64(t.patterns.Len()) < min(s.States, lockStates); next++ {
		if !s.countNodes(1) {
			return nil
		}
		copy(board, t.patterns.At(next))
		t.beyond, moves = int(t.depths[next])+1, p.Legal(moves[:0], board, p.Opening)
		for _, m := range moves {
			p.Apply(board, m)
			t.add(board, t.beyond)
			p.Apply(board, m.Reverse)
		}
	}
	t.beyond = max(t.beyond, 1)
	return t
}

// addSources adds the patterns that the start can reach with the last locks closed, by a number of moves that has the
// opening's parity. A pattern is followed by that parity while they are listed.
func (t *lockTable) addSources(s *Search, f *lockPhase) bool {
	var (
		p       = f.closed
		reached stateset.Set
		moves   []*slidestate.Move
	)
	state := append(slices.Clone(t.patternOf(f.start)), 0)
	board, parity := slidestate.Board(state[:p.Cells]), &state[p.Cells]
	reached.Reset(len(state))
	reached.Add(state)
	t.patterns.Reset(p.Cells)
	next := 0
	for ; next < reached.Len() && int64(reached.Len()) <= min(s.States, lockStates) && s.countNodes(1); next++ {
		copy(state, reached.At(next))
		if int(*parity) == f.puzzle.Opening%2 {
			t.add(board, 0)
		}
		*parity ^= 1
		moves = p.Legal(moves[:0], board, p.Opening)
		for _, m := range moves {
			p.Apply(board, m)
			reached.Add(state)
			p.Apply(board, m.Reverse)
		}
	}
	return next == reached.Len()
}

func (t *lockTable) add(pattern []byte, depth int) {
	if _, added := t.patterns.Add(pattern); added {
		t.depths = append(t.depths, int32(depth))
	}
}

func (t *lockTable) patternOf(b slidestate.Board) []byte {
	t.pattern = t.pattern[:0]
	for _, tile := range b {
		t.pattern = append(t.pattern, t.mask[tile])
	}
	return t.pattern
}

// moves returns a lower bound on the moves between a board and any that can be there at the opening.
func (t *lockTable) moves(b slidestate.Board) int {
	if pattern, found := t.patterns.Find(t.patternOf(b)); found {
		return int(t.depths[pattern])
	}
	return t.beyond
}

// trappedLabels marks the tiles that are in a dead end, or that no blank can get to. Which are marked affects only how
// strong the table is.
func trappedLabels(p *slidestate.Puzzle, b slidestate.Board) (trapped [256]bool) {
	blanks, dead := appendBlanks(nil, b), make([]bool, p.Cells)
	for changed := true; changed; {
		changed = false
		for cell, neighbors := range p.Neighbors {
			ways := 0
			for _, next := range neighbors {
				if !dead[next] {
					ways++
				}
			}
			reachable := slices.ContainsFunc(blanks, func(blank uint8) bool { return p.Distances()[blank][cell] != slidestate.Far })
			if !dead[cell] && (ways < 2 || !reachable) {
				dead[cell], trapped[p.Label[b[cell]]], changed = true, true, true
			}
		}
	}
	return trapped
}
