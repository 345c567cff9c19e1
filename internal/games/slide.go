package games

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve"
)

var slidePuzzle = &pipeline.Puzzle{
	Puzzle: recipe.Slide,
	Examples: `  puzzlemill solve slide "4 1 3/7 2 6/0 5 8"
  puzzlemill solve slide "5 2 0/3 1 4" --move push --costs 2,3
  puzzlemill solve slide -f boards.csv --json`,
	Levels: slideAdapter,
	Dealt:  slideLooksDealt,
}

var slideAdapter = &levels.Adapter[*slide.Rules, slide.Spec, slide.Board, slide.Move]{
	Spec:        func(job *plan.Job) slide.Spec { return job.Slide },
	NewRules:    slide.NewRules,
	Parse:       slide.Parse,
	Play:        levels.PlayInPlace[*slide.Rules],
	FileOptions: func(job *plan.Job) datasets.LevelOptions { return datasets.LevelOptions{Slide: job.Slide} },
	NewGenerator: func(seed string, job *plan.Job, rules *slide.Rules) (levels.BoardGenerator[slide.Board, slide.Move], error) {
		return generate.NewSlide(seed, job.Name, rules, recipe.Walk(job))
	},
	NewSolver: func(rules *slide.Rules, options solve.Options) (levels.BoardSolver[slide.Board, slide.Move], error) {
		return solve.NewSlide(rules, options)
	},
	NewMeter: func(rules *slide.Rules, options solve.Options) (levels.BoardMeter[slide.Board, slide.Move], error) {
		return analyze.NewSlideMeter(rules, options)
	},
	Search:        slideSearch,
	NewReachCheck: slideReach,
	HasTheory:     func(rules *slide.Rules) bool { return len(rules.Spec().Locks) == 0 && slidestate.Knows(rules.Spec()) },
	ModelName:     analyze.SlideModel,
	Pieces:        func(dst []int, board slide.Board) []int { return append(dst, board...) }, // a Wall is tally.NoPiece
	PieceName:     strconv.Itoa,
	Plain:         plainSlide,
	Even:          slideDealsEven,
}

func plainSlide(rules *slide.Rules, board slide.Board) datasets.PlainBoard {
	rows, columns := rules.Size()
	return datasets.PlainBoard{Tiles: slices.Collect(slices.Chunk([]int(board[:rows*columns]), columns)), Pockets: board[rows*columns:]}
}

// slideDealsEven holds when drawing again has favoured no arrangement. On a full grid the solvable boards are as even
// as all boards are. Any other draws that were refused must be too few to move a count by its standard error.
func slideDealsEven(job *plan.Job, t *tally.Levels) bool {
	rules, err := slide.NewRules(job.Slide)
	if err != nil || job.Length != nil || job.Difficulty != nil {
		return false
	}
	refused := t.Draws.Of(row.AlreadySolved) + t.Draws.Of(row.Excluded)
	rows, columns := rules.Size()
	if min(rows, columns) < 2 || slices.Contains(rules.Goals()[0], slide.Wall) || len(job.Edges)+len(job.Locks) > 0 {
		refused += t.Draws.Of(row.Unsolvable)
	}
	return float64(refused)*float64(refused) <= float64(t.Count)/float64(rules.Cells())
}

// slideLooksDealt reports whether the tiles of a sample of the boards are nearly as far from home as a deal leaves them.
func slideLooksDealt(levels []row.Level) bool {
	const sample = 50
	var away, byChance float64
	for i := 0; i < len(levels); i += 1 + len(levels)/sample {
		var spec slide.Spec
		if json.Unmarshal([]byte(levels[i].Rules), &spec) != nil {
			continue // the level is invalid, and is reported when its turn comes
		}
		rules, board, err := slide.Parse(levels[i].Board, spec)
		if err != nil {
			continue
		}
		_, columns := rules.Size()
		goal := rules.Goals()[0]
		steps := func(a, b int) float64 {
			down, across := a/columns-b/columns, a%columns-b%columns
			return float64(max(down, -down) + max(across, -across))
		}
		for cell, tile := range board {
			if tile > slide.Blank {
				home := slices.Index(goal, tile)
				away += steps(cell, home)
				for anywhere := range board {
					byChance += steps(anywhere, home) / float64(len(board))
				}
			}
		}
	}
	return away > 0.85*byChance
}
