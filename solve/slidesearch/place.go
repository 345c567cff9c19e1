package slidesearch

// People solve big boards one tile at a time, and so does this, on any graph. Cells are filled and frozen from the
// farthest to the nearest to a blank's home, so that the rest stay connected. Filling one is a small search that
// follows only the tile and a blank. Where that fails, as at the end of a row, it thaws a few frozen cells nearby and
// follows their tiles too, which must end where they were. That finds the manoeuvres that people learn by heart.
// Among walls even that can fail, and then it exchanges three tiles in a way that disturbs no other.

import (
	"math/rand/v2"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/internal/solvability"
)

const (
	placeEffort   = 2_000_000 // states stored by all attempts together
	placeAttempts = 40
)

type placer struct {
	*Search
	tree
	board  slidestate.Board // of labels
	frozen []bool
	effort int
}

// place extends Path from a board to a goal, with the locks open.
//
// Where two tiles look alike, or there are two blanks or a cycle of odd length, the last few tiles can come out
// swapped though the board can be solved. Which way they come out is as good as chance, so it stirs and tries again.
func (s *Search) place(board, goal slidestate.Board) bool {
	p, before := s.puzzle, len(s.Path)
	random := rand.New(rand.NewPCG(1, 1))
	z := &placer{Search: s, frozen: make([]bool, p.Cells)}
	for attempt := 0; attempt < placeAttempts && z.effort < placeEffort && s.end == 0; attempt++ {
		s.Path, z.board = s.Path[:before], labels(p, board)
		clear(z.frozen)
		for range 2 * attempt * attempt {
			moves := p.Legal(nil, z.board, p.Opening)
			z.play(moves[random.IntN(len(moves))])
		}
		if !slices.ContainsFunc(fillOrder(p, goal, attempt), func(cell uint8) bool { return !z.fill(cell, goal[cell]) }) {
			return p.Solved(z.board)
		}
	}
	return false
}

func labels(p *slidestate.Puzzle, b slidestate.Board) slidestate.Board {
	b = slices.Clone(b)
	for cell, tile := range b {
		b[cell] = p.Label[tile]
	}
	return b
}

// nearestGoal returns the labels of the goal that differs from a board in the fewest cells, of those it can reach.
func nearestGoal(p *slidestate.Puzzle, board slidestate.Board) (nearest slidestate.Board) {
	board = labels(p, board)
	orbit, fewest := orbitOf(p, board), never
	for _, goal := range p.Goals {
		goal, wrong := labels(p, goal), 0
		for cell := range goal {
			if goal[cell] != board[cell] {
				wrong++
			}
		}
		if wrong < fewest && orbit.Contains(widen(goal)) {
			nearest, fewest = goal, wrong
		}
	}
	return nearest
}

// orbitOf returns the boards that a board can reach, by their labels.
func orbitOf(p *slidestate.Puzzle, board slidestate.Board) *solvability.Orbit {
	neighbors := make([][]int, p.Cells)
	for cell := range neighbors {
		neighbors[cell] = widen(p.Neighbors[cell])
	}
	return solvability.NewGraph(neighbors).Orbit(widen(labels(p, board)))
}

func widen(small []uint8) []int {
	wide := make([]int, len(small))
	for i, n := range small {
		wide[i] = int(n)
	}
	return wide
}

// fillOrder lists the cells by falling distance from a blank of the goal, which differs from attempt to attempt.
// Each connected part of the board has its own such blank; in a part with none, nothing can move.
func fillOrder(p *slidestate.Puzzle, goal slidestate.Board, attempt int) (order []uint8) {
	blanks := appendBlanks(nil, goal)
	slices.Reverse(blanks)
	listed := make([]bool, p.Cells)
	for i := range blanks {
		root := blanks[(attempt+i)%len(blanks)]
		for _, cell := range slices.Backward(nearest(p, root, func(cell uint8) bool { return !listed[cell] })) {
			listed[cell] = true
			if cell != root {
				order = append(order, cell)
			}
		}
	}
	return order
}

// nearest lists the wanted cells that a path joins to a cell, the nearest first.
func nearest(p *slidestate.Puzzle, to uint8, wanted func(cell uint8) bool) (cells []uint8) {
	steps := p.Distances()[to]
	for cell := range uint8(p.Cells) {
		if steps[cell] != slidestate.Far && wanted(cell) {
			cells = append(cells, cell)
		}
	}
	slices.SortStableFunc(cells, func(a, b uint8) int { return int(steps[a]) - int(steps[b]) })
	return cells
}

// play makes a move, which is none if a blank trades places with another.
func (z *placer) play(m *slidestate.Move) {
	if z.board[m.From] != 0 {
		z.puzzle.Apply(z.board, m)
		z.Path = append(z.Path, m)
	}
}

// fill brings a tile with a label, or a blank, to a cell and freezes it.
func (z *placer) fill(home, label uint8) bool {
	// The ways are in order of the length of what they find.
	for _, try := range []func(){
		func() { z.fetch(home, label, 0, 1, 2000) },
		func() { z.fetch(home, label, 1, 1, 5000) },
		func() { z.fetch(home, label, 2, 1, 10_000) },
		func() { z.fetch(home, label, 4, 2, 10_000) },
		func() { z.fillByThreeCycle(home, label) },
		func() { z.fetch(home, label, 8, 3, 20_000) },
		func() { z.fetch(home, label, 30, 2, 20_000) },
	} {
		if z.board[home] == label || z.effort >= placeEffort || z.interrupted() {
			break
		}
		try()
	}
	z.frozen[home] = true
	return z.board[home] == label
}

// loose lists the cells that are not frozen and hold a label, the nearest to a cell first.
func (z *placer) loose(near, label uint8) []uint8 {
	return nearest(z.puzzle, near, func(cell uint8) bool { return !z.frozen[cell] && z.board[cell] == label })
}

// fetch tries to fill a cell with so many cells thawed, blanks to help and states stored.
func (z *placer) fetch(home, label uint8, thaw, blanks, states int) {
	piece := z.loose(home, label)[0]
	thawed := atMost(thaw, nearest(z.puzzle, home, func(cell uint8) bool { return z.frozen[cell] }))
	helpers := slices.DeleteFunc(z.loose(piece, 0), func(cell uint8) bool { return cell == piece })
	e := z.newSubgoal(append([]uint8{piece}, thawed...), append([]uint8{home}, thawed...), atMost(blanks, helpers), z.frozen)
	// With nothing thawed, getting nearer does no harm, and leaves the next try less to do.
	if state, done := z.run(e, states); done || thaw == 0 {
		z.follow(state)
	}
}

func atMost[T any](n int, list []T) []T { return list[:min(n, len(list))] }
