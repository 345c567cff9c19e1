package slidesearch

import (
	"bytes"
	"slices"
)

// An errand is a search that takes a few pieces to their homes and cares nothing for the other tiles. Its states hold
// the cells of the pieces, and then those of the blanks that help.
type errand struct {
	start  []byte
	blank  []bool    // by piece
	steps  [][]uint8 // by piece and cell: the way home through open cells
	rest   []uint8   // if set, the way to where the first helper must end
	closed []bool    // by cell
}

// plan returns an errand that keeps off the closed cells, but for those that its pieces start on.
func (z *placer) plan(pieces, homes, helpers []uint8, closed []bool) *errand {
	e := &errand{start: slices.Concat(pieces, helpers), closed: make([]bool, z.puzzle.Cells)}
	copy(e.closed, closed)
	for _, cell := range e.start {
		e.blank, e.closed[cell] = append(e.blank, z.board[cell] == 0), false
	}
	for _, home := range homes {
		e.steps = append(e.steps, z.puzzle.StepsFrom(home, e.closed))
	}
	return e
}

// follow plays the way to a state of the last errand.
func (z *placer) follow(state int) {
	for _, m := range z.appendPath(nil, z.puzzle, state) {
		z.play(m)
	}
}

// remaining guesses at the moves that are left, and is 0 only when the errand is done.
func (e *errand) remaining(state []byte, distances [][]uint8) (moves int) {
	var astray []uint8 // the distances from the first piece that is not home
	for i, steps := range e.steps {
		if moves += 4 * int(steps[state[i]]); astray == nil && moves > 0 {
			astray = distances[state[i]]
		}
	}
	helpers := state[len(e.steps):]
	if astray != nil {
		for _, helper := range helpers {
			moves += int(astray[helper])
		}
	} else if e.rest != nil {
		moves = int(e.rest[helpers[0]])
	}
	return moves
}

// run is weighted A*. It returns the state that does the errand, or else the one that came nearest.
func (z *placer) run(e *errand, most int) (best int, done bool) {
	p, distances := z.puzzle, z.puzzle.Distances()
	z.plant(e.start)
	defer func() { z.effort += z.Len() }()
	open, depths, least := queue{{0, []int32{0}}}, []int{0}, e.remaining(e.start, distances)
	child := make([]byte, len(e.start))
	for _, state, ok := open.pop(); ok && least > 0 && z.Len() < most; _, state, ok = open.pop() {
		cells := z.At(state)
		for piece, blank := range cells {
			if !e.blank[piece] {
				continue
			}
			for _, ray := range p.Rays(blank) {
				m := ray[0]
				if e.closed[m.From] {
					continue
				}
				copy(child, cells)
				if other := bytes.IndexByte(cells, m.From); other >= 0 {
					child[other] = blank
				}
				child[piece] = m.From
				number, added := z.graft(child, state, m)
				if !added {
					continue
				}
				remaining := e.remaining(child, distances)
				if remaining == 0 {
					return number, true
				}
				if remaining < least {
					best, least = number, remaining
				}
				depths = append(depths, depths[state]+1)
				open.push(depths[number]+2*remaining, number)
			}
		}
	}
	return best, least == 0
}
