package pipeline

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

var waterPuzzle = &Puzzle{
	Puzzle: recipe.Water,
	Examples: `  puzzlemill solve water ABAB/BABA/-/-
  puzzlemill solve water -f levels.json --pour one --metrics --json`,
	levels: waterAdapter,
}

var waterAdapter = &adapter[*water.Rules, water.Spec, water.Board, water.Move]{
	spec:        func(job *plan.Job) water.Spec { return job.Water },
	newRules:    water.NewRules,
	parse:       water.Parse,
	play:        playInPlace[*water.Rules],
	fileOptions: func(job *plan.Job) datasets.LevelOptions { return datasets.LevelOptions{Water: job.Water} },
	newGenerator: func(seed string, job *plan.Job, rules *water.Rules) (generator[water.Board, water.Move], error) {
		return recipe.NewWaterGenerator(seed, job, rules)
	},
	newSolver: func(rules *water.Rules, options solve.Options) (solver[water.Board, water.Move], error) {
		return solve.NewWater(rules, options)
	},
	newMeter: func(rules *water.Rules, options solve.Options) (meter[water.Board, water.Move], error) {
		return analyze.NewWaterMeter(rules, options)
	},
	search:        waterSearch,
	newReachCheck: func(*water.Rules) reachCheck { return waterOutOfReach },
	modelName:     analyze.WaterModel,
	pieces:        waterUnits,
	pieceName:     func(letter int) string { return string(rune(letter)) },
	plain:         plainWater,
	// Without these keys a deal fills every place, and no cause of drawing again depends on the colours' names, so each
	// is as likely as any other in any place.
	even: func(job *plan.Job, _ *tally.Levels) bool {
		return job.Marks == nil && job.EmptyMarks == nil && job.Fills == nil && job.Spread == 0
	},
}

func waterUnits(dst []int, board water.Board) []int {
	for _, tube := range board {
		for _, letter := range []byte(tube.Units) {
			dst = append(dst, int(letter))
		}
		for range tube.Capacity - len(tube.Units) {
			dst = append(dst, tally.NoPiece)
		}
	}
	return dst
}

func plainWater(_ *water.Rules, board water.Board) (plain datasets.PlainBoard) {
	marked := slices.ContainsFunc(board, func(t water.Tube) bool { return t.Hidden != 0 || t.Marks != water.Marks{} })
	for _, tube := range board {
		colors := make([]int, len(tube.Units))
		for i, letter := range []byte(tube.Units) {
			colors[i] = int(letter-'A') + 1
		}
		plain.Tubes, plain.Capacities = append(plain.Tubes, colors), append(plain.Capacities, tube.Capacity)
		if marked {
			plain.Marks = append(plain.Marks, plainMarks(tube))
		}
	}
	return plain
}

func plainMarks(tube water.Tube) datasets.TubeMarks {
	marks := datasets.TubeMarks{
		Hidden: setBits(uint32(tube.Hidden), 0), LockCount: tube.LockCount, LockColors: setBits(tube.LockColors, 1),
		In: tube.In, Spare: tube.Spare,
	}
	if tube.Only != 0 {
		marks.Only = int(tube.Only-'A') + 1
	}
	return marks
}

// setBits returns the places of a word's set bits, counted from first.
func setBits(word uint32, first int) (places []int) {
	for ; word != 0; word &= word - 1 {
		places = append(places, first+bits.TrailingZeros32(word))
	}
	return places
}
