package slidesearch

// With one blank, what a series of steps does to the board depends only on the cells that the blank visits. If two
// series from one cell do the same, only the shorter is needed, or of equals the first in the order of their steps:
// swapping it in takes any solution to a shorter or an earlier one, so the first shortest solution has no other. An
// automaton recognises the needless series as a search makes them (Taylor and Korf, 1993).

import (
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// seriesLength is the longest series that is worth looking at. Each two steps more cost five times as much to list.
const seriesLength = 10

// An automatonState lists the steps that may come next, with the state that each leads to. The first states are those
// in which the blank is on that cell and nothing has been played.
type automatonState struct {
	moves  [4]uint8
	states [4]uint16
	count  uint8
}

// A series is a node in the trie of all those that are needed. Its ways on go by the rays of its last cell.
type series struct {
	board        [patterndb.ZonedCells]uint8 // the cell that each cell's tile started on
	first, blank uint8
	length       uint8
	parent, tail int32    // itself without its last step, and without its first
	longer       [4]int32 // or barred
	state        int32    // 1 + its state, if a needless series starts with it
}

const barred = -1

// newAutomaton bars the needless series of up to so many steps, on a puzzle that fits zoned tables.
func newAutomaton(p *slidestate.Puzzle, longest int) []automatonState {
	trie, kept := listSeries(p, longest)
	automaton := make([]automatonState, len(kept))
	for i, at := range kept {
		state := &automaton[i]
		for way, ray := range p.Rays(trie[at].blank) {
			next := trie[at].longer[way]
			if next == barred {
				continue
			}
			for trie[next].state == 0 {
				next = trie[next].tail
			}
			state.moves[state.count], state.states[state.count] = uint8(ray[0].Index), uint16(trie[next].state-1)
			state.count++
		}
	}
	return automaton
}

// listSeries grows the trie breadth-first, and also returns the series that the automaton must remember.
func listSeries(p *slidestate.Puzzle, longest int) (trie []series, kept []int32) {
	unmoved := [patterndb.ZonedCells]uint8(everyByte[:])
	seen := make([]map[[patterndb.ZonedCells]uint8]bool, p.Cells) // by first cell
	for cell := range uint8(p.Cells) {
		trie = append(trie, series{board: unmoved, first: cell, blank: cell, state: int32(cell) + 1})
		seen[cell], kept = map[[patterndb.ZonedCells]uint8]bool{unmoved: true}, append(kept, int32(cell))
	}
	for at := int32(0); int(at) < len(trie) && int(trie[at].length) < longest; at++ {
		s := trie[at]
		for way, ray := range p.Rays(s.blank) {
			next := series{board: s.board, first: s.first, blank: ray[0].From, length: s.length + 1, parent: at}
			next.board[s.blank], next.board[next.blank] = s.board[next.blank], s.board[s.blank]
			next.tail = int32(next.blank)
			if s.length > 0 {
				next.tail = trie[s.tail].longer[way]
			}
			trie[at].longer[way] = barred
			switch {
			case next.tail == barred:
			case seen[s.first][next.board]:
				for prefix := at; trie[prefix].state == 0; prefix = trie[prefix].parent {
					kept = append(kept, prefix)
					trie[prefix].state = int32(len(kept))
				}
			default:
				seen[s.first][next.board], trie[at].longer[way] = true, int32(len(trie))
				trie = append(trie, next)
			}
		}
	}
	return trie, kept
}
