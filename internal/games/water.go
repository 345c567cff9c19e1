package games

import (
	"context"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

var waterPuzzle = &pipeline.Puzzle{
	Puzzle: recipe.Water,
	Examples: `  puzzlemill solve water ABAB/BABA/-/-
  puzzlemill solve water -f levels.json --pour one --metrics --json`,
	Levels: waterAdapter,
}

var waterAdapter = &levels.Adapter[*water.Rules, water.Spec, water.Board, water.Move]{
	Spec:        func(job *plan.Job) water.Spec { return job.Water },
	NewRules:    water.NewRules,
	Parse:       water.Parse,
	Play:        levels.PlayInPlace[*water.Rules],
	FileOptions: func(job *plan.Job) datasets.LevelOptions { return datasets.LevelOptions{Water: job.Water} },
	NewGenerator: func(seed string, job *plan.Job, rules *water.Rules) (levels.BoardGenerator[water.Board, water.Move], error) {
		return recipe.NewWaterGenerator(seed, job, rules)
	},
	NewSolver: func(rules *water.Rules, options solve.Options) (levels.BoardSolver[water.Board, water.Move], error) {
		return solve.NewWater(rules, options)
	},
	NewMeter: func(rules *water.Rules, options solve.Options) (levels.BoardMeter[water.Board, water.Move], error) {
		return analyze.NewWaterMeter(rules, options)
	},
	Search:        waterSearch,
	NewReachCheck: func(*water.Rules) levels.ReachCheck { return waterOutOfReach },
	ModelName:     analyze.WaterModel,
	Pieces:        waterUnits,
	PieceName:     func(letter int) string { return string(rune(letter)) },
	Plain:         plainWater,
	// Without these keys a deal fills every place, and no cause of drawing again depends on the colours' names, so each
	// is as likely as any other in any place.
	Even: func(job *plan.Job, _ *tally.Levels) bool {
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

func waterOutOfReach(_ context.Context, job *plan.Job) (string, error) {
	if job.Difficulty != nil && job.CarefulDifficulty != nil && job.CarefulDifficulty.Min > job.Difficulty.Max {
		return "No level's careful_difficulty is above its difficulty, so none is in both bands. Lower the first, or raise the second.", nil
	}
	plain := water.Spec{Capacity: job.Capacity, Pour: job.Pour, Finish: job.Finish, Reveal: job.Reveal}
	if job.Water != plain || job.Marks != nil || job.EmptyMarks != nil || job.Hidden > 0 && job.Reveal == water.RevealOne {
		return "", nil
	}
	return levels.WalkTooShort(job, 1), nil
}
