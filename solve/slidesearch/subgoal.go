package slidesearch

import (
	"bytes"
	"slices"
)

// A subgoal is a search that takes a few pieces to their homes and cares nothing for the other tiles. Its states hold
// the cells of the pieces, and then those of the blanks that help.
type subgoal struct {
	start  []byte
	blank  []bool    // by piece
	steps  [][]uint8 // by piece and cell: the way home through open cells
	rest   []uint8   // if set, the way to where the first helper must end
	closed []bool    // by cell
}

// newSubgoal returns a subgoal that keeps off the closed cells, but for those that its pieces start on.
func (z *placer) newSubgoal(pieces, homes, helpers []uint8, closed []bool) *subgoal {
	g := &subgoal{start: slices.Concat(pieces, helpers), closed: make([]bool, z.puzzle.Cells)}
	copy(g.closed, closed)
	for _, cell := range g.start {
		g.blank, g.closed[cell] = append(g.blank, z.board[cell] == 0), false
	}
	for _, home := range homes {
		g.steps = append(g.steps, z.puzzle.StepsFrom(home, g.closed))
	}
	return g
}

// follow plays the way to a state of the last subgoal.
func (z *placer) follow(state int) {
	for _, m := range z.appendPath(nil, z.puzzle, state) {
		z.play(m)
	}
}

// remaining guesses at the moves that are left, and is 0 only when the subgoal is reached.
func (g *subgoal) remaining(state []byte, distances [][]uint8) (moves int) {
	var astray []uint8 // the distances from the first piece that is not home
	for i, steps := range g.steps {
		if moves += 4 * int(steps[state[i]]); astray == nil && moves > 0 {
			astray = distances[state[i]]
		}
	}
	helpers := state[len(g.steps):]
	if astray != nil {
		for _, helper := range helpers {
			moves += int(astray[helper])
		}
	} else if g.rest != nil {
		moves = int(g.rest[helpers[0]])
	}
	return moves
}

// run is weighted A*. It returns the state that reaches the subgoal, or else the one that came nearest.
func (z *placer) run(g *subgoal, most int) (best int, done bool) {
	p, distances := z.puzzle, z.puzzle.Distances()
	z.reset(g.start)
	defer func() { z.effort += z.Len() }()
	open, depths, least := queue{{0, []int32{0}}}, []int{0}, g.remaining(g.start, distances)
	child := make([]byte, len(g.start))
	for _, state, ok := open.pop(); ok && least > 0 && z.Len() < most; _, state, ok = open.pop() {
		cells := z.At(state)
		for piece, blank := range cells {
			if !g.blank[piece] {
				continue
			}
			for _, ray := range p.Rays(blank) {
				m := ray[0]
				if g.closed[m.From] {
					continue
				}
				copy(child, cells)
				if other := bytes.IndexByte(cells, m.From); other >= 0 {
					child[other] = blank
				}
				child[piece] = m.From
				number, added := z.add(child, state, m)
				if !added {
					continue
				}
				remaining := g.remaining(child, distances)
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
