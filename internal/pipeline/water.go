package pipeline

import (
	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/pipeline/internal/tally"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

var waterAdapter = &adapter[*water.Rules, water.Spec, water.Board, water.Move]{
	spec:     func(job *plan.Job) water.Spec { return job.Water },
	newRules: water.NewRules,
	parse:    water.Parse,
	newGenerator: func(seed string, job *plan.Job, rules *water.Rules) (generator[water.Board, water.Move], error) {
		return generate.NewWater(seed, job.Name, rules, job.Colors, job.Empty, recipe.Walk(job))
	},
	newSolver: func(rules *water.Rules, options solve.Options) (solver[water.Board, water.Move], error) {
		return solve.NewWater(rules, options)
	},
	newMeter: func(rules *water.Rules, options solve.Options) (meter[water.Board, water.Move], error) {
		return analyze.NewWaterMeter(rules, options)
	},
	modelName: analyze.WaterModel,
	pieces:    waterUnits,
	pieceName: func(letter int) string { return string(rune(letter)) },
	plain:     plainWater,
	// No cause of drawing again depends on the colours' names, so each is as likely as any other in any place.
	even: func(*plan.Job, *tally.Levels) bool { return true },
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
	for _, tube := range board {
		colors := make([]int, len(tube.Units))
		for i, letter := range []byte(tube.Units) {
			colors[i] = int(letter-'A') + 1
		}
		plain.Tubes, plain.Capacities = append(plain.Tubes, colors), append(plain.Capacities, tube.Capacity)
	}
	return plain
}
