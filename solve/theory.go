package solve

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve/internal/solvability"
)

// slideTheory returns a function that says whether a board is Solvable or Unsolvable, without search. It is safe for
// concurrent use, and is never in doubt, because all rules come down to steps on a graph:
//
//   - A push or a glide is a series of steps, and a step is the shortest push or glide, so they reach the same boards.
//   - Locks only forbid moves. But a cell that is open stays open, so a player with any first move can play it back
//     and forth until all have opened. Locks therefore spoil only a board that they leave with no first move.
func slideTheory(rules *slide.Rules) func(slide.Board) Status {
	orbits, locked := slideOrbits(rules), len(rules.Spec().Locks) > 0
	return func(board slide.Board) Status {
		if locked && !rules.Solved(board) && len(rules.Moves(make([]slide.Move, 0, 32), board, 0)) == 0 {
			return Unsolvable
		}
		for _, orbit := range orbits {
			if orbit.Contains(board) {
				return Solvable
			}
		}
		return Unsolvable
	}
}

// slideOrbits returns the orbits of the goals, each once.
func slideOrbits(rules *slide.Rules) (orbits []*solvability.Orbit) {
	neighbors := make([][]int, rules.Cells())
	for cell := range neighbors {
		neighbors[cell] = rules.Neighbors(cell)
	}
	graph := solvability.NewGraph(neighbors)
	for _, goal := range rules.Goals() {
		if !slices.ContainsFunc(orbits, func(orbit *solvability.Orbit) bool { return orbit.Contains(goal) }) {
			orbits = append(orbits, graph.Orbit(goal))
		}
	}
	return orbits
}
