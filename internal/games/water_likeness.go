package games

import (
	"iter"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// waterLikeness compares levels by their liquid alone. A near copy is the same, one pour away or one swap away.
func waterLikeness(rules *water.Rules, board water.Board) analyze.Likeness {
	liquid := liquidOf(board)
	likeness := analyze.Likeness{
		ID:     rules.ID(liquid),
		Sketch: sketchTubes(unitsOf(liquid)),
		Edits:  func(wanted func(uint64) bool) iter.Seq[[16]byte] { return swapIDs(rules, liquid, wanted) },

		SameWords: "the same, but for hiding, marks or spare tubes, as",
		MoveWords: "one pour away from",
		EditWords: "one swap of two units away from",
	}
	var next water.Board
	for _, pour := range rules.Moves(nil, board) {
		next = rules.Play(next, board, pour)
		likeness.Moves = append(likeness.Moves, rules.ID(liquidOf(next)))
	}
	return likeness
}

// liquidOf returns a board without its hiding, its marks and its empty tubes.
func liquidOf(board water.Board) water.Board {
	liquid := make(water.Board, 0, len(board))
	for _, tube := range board {
		if tube.Units != "" {
			liquid = append(liquid, water.Tube{Capacity: tube.Capacity, Units: tube.Units})
		}
	}
	return liquid
}

func unitsOf(board water.Board) [][]byte {
	tubes := make([][]byte, len(board))
	for i, tube := range board {
		tubes[i] = []byte(tube.Units)
	}
	return tubes
}

// swapIDs yields the id of each board that swapping two units of different colours makes, if its sketch is wanted.
func swapIDs(rules *water.Rules, board water.Board, wanted func(sketch uint64) bool) iter.Seq[[16]byte] {
	return func(yield func([16]byte) bool) {
		tubes, swapped := unitsOf(board), slices.Clone(board)
		var units []*byte
		for _, tube := range tubes {
			for i := range tube {
				units = append(units, &tube[i])
			}
		}
		for i, a := range units {
			for _, b := range units[:i] {
				if *a == *b {
					continue
				}
				*a, *b = *b, *a
				if wanted(sketchTubes(tubes)) {
					for t := range swapped {
						swapped[t].Units = string(tubes[t])
					}
					if !yield(rules.ID(swapped)) {
						return
					}
				}
				*a, *b = *b, *a
			}
		}
	}
}

// sketchTubes hashes tubes without regard to their order or to the names of the colours: it knows each colour only by
// how many of its units lie at each height.
func sketchTubes(tubes [][]byte) (sketch uint64) {
	const odd = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, which mixes well
	var heights [32]uint64
	for _, tube := range tubes {
		for height, letter := range tube {
			heights[letter%32] += 1 << (4 * height % 64)
		}
	}
	for _, tube := range tubes {
		var hash uint64
		for _, letter := range tube {
			hash = (hash + heights[letter%32]) * odd
		}
		sketch += (hash ^ hash>>32) * odd
	}
	return sketch
}
