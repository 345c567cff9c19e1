package slide

import (
	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A Move empties the cell From and fills the blank To. A push runs from its farthest tile. Cells count from 0.
type Move = puzzle.Move

// Moves appends every legal move to dst, when so many moves have been played; only locks care how many.
// Moves come in order of To, then of direction, then of length. Different moves give different boards.
func (r *Rules) Moves(dst []Move, b Board, played int) []Move {
	for to, tile := range b {
		if tile == Blank && r.locks[to] <= played {
			dst = r.movesInto(dst, b, to, played)
		}
	}
	return dst
}

// movesInto looks outward from an open blank. A step takes the tile next to it, a push any tile of the run that
// starts there, and a glide the first tile after any more blanks.
func (r *Rules) movesInto(dst []Move, b Board, to, played int) []Move {
	for _, from := range r.neighbors[to] {
		for last := to; from >= 0 && r.locks[from] <= played; last, from = from, r.beyond(last, from) {
			goesOn := glide
			if b[from] != Blank {
				dst, goesOn = append(dst, Move{From: from, To: to}), push
			}
			if r.move != goesOn {
				break
			}
		}
	}
	return dst
}

// Apply plays a legal move on b.
func (r *Rules) Apply(b Board, m Move) {
	if r.move != push {
		b[m.To], b[m.From] = b[m.From], Blank
		return
	}
	stride := r.stride(m)
	for cell := m.To; cell != m.From; cell -= stride {
		b[cell] = b[cell-stride]
	}
	b[m.From] = Blank
}

// stride returns the difference between one cell and the next along a straight move on the grid.
func (r *Rules) stride(m Move) int {
	switch d := m.To - m.From; {
	case d >= r.columns:
		return r.columns
	case d <= -r.columns:
		return -r.columns
	case d > 0:
		return 1
	}
	return -1
}

func (r *Rules) distance(m Move) int {
	if r.move == step {
		return 1
	}
	return (m.To - m.From) / r.stride(m)
}

// Cost returns what a legal move adds to the length of a solution.
func (r *Rules) Cost(m Move) int {
	if len(r.costs) == 1 {
		return r.costs[0]
	}
	return r.costs[min(r.distance(m), len(r.costs))-1]
}

// Replay plays a solution on a copy of b and returns its cost. It fails unless every move is legal and the last
// leaves a goal.
func (r *Rules) Replay(b Board, solution string) (cost int, err error) {
	return puzzle.Replay(r.General(), State{Board: b}, solution)
}
