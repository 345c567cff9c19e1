package slidestate

import (
	"slices"
	"sync"
)

// WithGoals returns the same puzzle with other goals.
func (p *Puzzle) WithGoals(goals ...Board) *Puzzle {
	q := *p
	q.Goals = goals
	return &q
}

// WithLastLocksClosed returns the puzzle in which the locks that open last never do. Their cells keep their numbers
// and tiles, but have no neighbours.
func (p *Puzzle) WithLastLocksClosed() *Puzzle {
	q, locks := *p, make([]int, p.Cells)
	closed := func(cell uint8) bool { return slices.Contains(p.Locks, Lock{int(cell), p.Opening}) }
	q.Locks, q.Moves, q.Neighbors = nil, nil, make([][]uint8, p.Cells)
	for _, lock := range p.Locks {
		if lock.Moves < p.Opening {
			q.Locks, locks[lock.Cell] = append(q.Locks, lock), lock.Moves
		}
	}
	for cell, neighbors := range p.Neighbors {
		if !closed(uint8(cell)) {
			q.Neighbors[cell] = slices.DeleteFunc(slices.Clone(neighbors), closed)
		}
	}
	q.Opening = slices.Max(locks)
	q.listMoves(p.Costs, locks)
	q.Distances = sync.OnceValue(q.measure)
	return &q
}
