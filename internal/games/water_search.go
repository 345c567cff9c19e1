package games

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// waterSearch starts from deals. It never plays a level's first pours to ease it, since a level starts with full tubes.
func waterSearch(rules *water.Rules) levels.Searcher[water.Board] {
	return levels.Searcher[water.Board]{
		Steps:        func(*plan.Job) *plan.Range { return nil },
		NewVariation: func() levels.Variation[water.Board] { return swapUnits(rules) },
		Varies:       true,
		List:         func(job *plan.Job) (levels.Space[water.Board], bool) { return waterBoards(job, rules) },
	}
}

// waterBoards lists the deals of a job that leaves nothing but the order of the units to chance.
func waterBoards(job *plan.Job, rules *water.Rules) (s levels.Space[water.Board], small bool) {
	deals, err := newWaterGenerator("", job, rules)
	if err != nil || job.Spread > 0 || job.Hidden > 0 || job.Marks != nil || job.EmptyMarks != nil {
		return s, false
	}
	model, _ := deals.Draw(0, 0)
	return levels.Arrangements(allUnits(model), func(order []byte) water.Board { return withUnits(model, order) })
}

// swapUnits varies a water level by swapping two units of different colours. Marks and hidden places stay where they are.
func swapUnits(rules *water.Rules) levels.Variation[water.Board] {
	return func(random *randstream.Stream, from *levels.Trial[water.Board]) (water.Board, bool) {
		units := allUnits(from.Board)
		// A swap that uncovers a unit or opens a lock would wear the level's mechanics away, step by step.
		for range 100 {
			i, j := random.Below(len(units)), random.Below(len(units))
			if units[i] == units[j] {
				continue
			}
			units[i], units[j] = units[j], units[i]
			if board := withUnits(from.Board, units); rules.Check(board) == nil {
				return board, true
			}
			units[i], units[j] = units[j], units[i]
		}
		return from.Board, false
	}
}

func allUnits(board water.Board) (units []byte) {
	for _, tube := range board {
		units = append(units, tube.Units...)
	}
	return units
}

// withUnits returns a copy of a board whose tubes are as high as before, and hold other units.
func withUnits(board water.Board, units []byte) water.Board {
	board, rest := slices.Clone(board), string(units)
	for i := range board {
		height := len(board[i].Units)
		board[i].Units, rest = rest[:height], rest[height:]
	}
	return board
}
