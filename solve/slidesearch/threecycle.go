package slidesearch

// A blank that goes once round a square of cells exchanges the square's three tiles and moves no other. So any three
// tiles can be exchanged: bring them to a square by any moves at all, go round, and play those moves backwards. It
// takes many moves, but it works at the end of a corridor, where tiles cannot pass each other.

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A square is four cells in a ring.
type square [4]uint8

// fillByThreeCycle tries to bring a tile with a label to a cell, changing no frozen cell.
func (z *placer) fillByThreeCycle(home, label uint8) {
	if label == 0 {
		return
	}
	z.plug(home, z.loose(home, label)[0])
	source := z.loose(home, label)[0]
	if source == home {
		return
	}
	// The third tile, or the square, may lie beyond a bottleneck that the others cannot pass, so it tries a few.
	spares := nearest(z.puzzle, home, func(cell uint8) bool {
		return !z.frozen[cell] && z.board[cell] != 0 && cell != home && cell != source
	})
	for i, ring := range atMost(3, squaresNear(z.puzzle, home)) {
		if len(spares) == 0 || z.threeCycle([3]uint8{source, spares[i%len(spares)], home}, ring, 1+i) {
			return
		}
	}
}

// plug fills a cell, if it is blank, with the first tile on the way to another.
func (z *placer) plug(cell, towards uint8) {
	if z.board[cell] != 0 {
		return
	}
	steps := z.puzzle.StepsFrom(towards, z.frozen)
	next := slices.MinFunc(z.puzzle.Neighbors[cell], func(a, b uint8) int { return int(steps[a]) - int(steps[b]) })
	z.plug(next, towards)
	z.play(z.puzzle.Find(next, cell))
}

// squaresNear returns a square at each cell that has one, the nearest to a cell first.
func squaresNear(p *slidestate.Puzzle, to uint8) (squares []square) {
	at := func(a uint8) (square, bool) {
		for _, b := range p.Neighbors[a] {
			for _, c := range p.Neighbors[b] {
				for _, d := range p.Neighbors[c] {
					if c != a && d != b && slices.Contains(p.Neighbors[d], a) {
						return square{b, c, d, a}, true
					}
				}
			}
		}
		return square{}, false
	}
	for _, cell := range nearest(p, to, func(uint8) bool { return true }) {
		if ring, ok := at(cell); ok {
			squares = append(squares, ring)
		}
	}
	return squares
}

// threeCycle takes the tile on the first of three cells to the last, that one to the second, and that one to the first.
// If it cannot, it changes nothing.
func (z *placer) threeCycle(cells [3]uint8, ring square, blanks int) bool {
	p, before := z.puzzle, len(z.Path)
	pieces := cells[:]
	helpers := atMost(blanks, nearest(p, cells[0], func(cell uint8) bool { return z.board[cell] == 0 }))
	// The tiles go to the square one after another.
	done := true
	for count := 1; count <= len(pieces) && done; count++ {
		e := z.newSubgoal(pieces[:count], ring[:count], helpers, nil)
		if count == len(pieces) {
			e.rest = p.Distances()[ring[3]]
		}
		var state int
		if state, done = z.run(e, 30_000); done {
			for _, m := range z.appendPath(nil, p, state) {
				swapCells(pieces, m)
				swapCells(helpers, m)
			}
			z.follow(state)
		}
	}
	setUp := slices.Clone(z.Path[before:])
	for i := 0; i < len(ring) && done; i++ {
		z.play(p.Find(ring[i], ring[(i+3)%4]))
	}
	for _, m := range slices.Backward(setUp) {
		z.play(m.Reverse)
	}
	if !done {
		z.Path = z.Path[:before]
	}
	return done
}

// swapCells follows some pieces through a step.
func swapCells(cells []uint8, m *slidestate.Move) {
	for i, cell := range cells {
		switch cell {
		case m.From:
			cells[i] = m.To
		case m.To:
			cells[i] = m.From
		}
	}
}
