package games

import (
	"cmp"
	"strconv"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// Slide registers sliding tiles.
var Slide = &pipeline.Puzzle{
	Puzzle:   recipe.NewLevelPuzzle("slide", slideKeys, resolveSlide),
	Notation: `Write a sliding board row by row, with 0 for a blank and # for a wall: "1 2 3/4 5 6/7 8 0".`,
	Examples: `  puzzlemill solve slide "4 1 3/7 2 6/0 5 8"
  puzzlemill solve slide "5 2 0/3 1 4" --move push --costs 2,3
  puzzlemill solve slide -f boards.csv --json`,
	Levels: &levels.Game[slide.State]{
		Spec:      func(job *plan.Job) any { return job.Slide },
		Open:      openSlide,
		Parse:     parseSlide,
		ModelName: analyze.SlideModel,
		HeatMap: &levels.HeatMap[slide.State]{
			Pieces: func(dst []int, level slide.State) []int { return append(dst, level.Board...) }, // a Wall is tally.NoPiece
			Name:   strconv.Itoa,
			Even:   slideDealsEven,
		},
	},
	Dealt:      slideLooksDealt,
	Reader:     func(job *plan.Job, options *datasets.LevelOptions) { options.Slide = job.Slide },
	Arguments:  slideArguments,
	Unsolvable: slideUnsolvable,
	View:       reports.SlideView,
}

// slideEngine gives the rules their tuned generator, solver, meter and search.
func slideEngine(rules *slide.Rules) *levels.Engine[slide.State] {
	e := levels.NewEngine("slide", rules.Spec(), rules.General())
	e.ID = func(level slide.State) [16]byte { return rules.ID(level.Board) }
	e.Append = func(dst []byte, level slide.State) []byte { return rules.Append(dst, level.Board) }
	e.Arrays = func(level slide.State) datasets.PlainBoard { return datasets.PlainSlide(rules, level.Board) }
	e.NewGenerator = func(seed string, job *plan.Job) (levels.BoardGenerator[slide.State], error) {
		tuned, err := generate.NewSlide(seed, job.Name, rules, recipe.Walk(job))
		return slideGenerator{tuned}, err
	}
	e.NewSolver = func(options solve.Options) (levels.BoardSolver[slide.State], error) {
		tuned, err := solve.NewSlide(rules, options)
		return slideSolver{tuned}, err
	}
	e.NewMeter = func(options solve.Options) (levels.BoardMeter[slide.State], error) {
		tuned, err := analyze.NewSlideMeter(rules, options)
		return slideMeter{tuned}, err
	}
	e.Search, e.OutOfReach = slideSearch(rules), slideReach(rules)
	e.HasTheory = len(rules.Spec().Locks) == 0 && slidestate.Knows(rules.Spec())
	return e
}

func openSlide(text row.JSON) (*levels.Engine[slide.State], error) {
	spec, err := decodeSpec[slide.Spec]("slide", text)
	if err != nil {
		return nil, err
	}
	rules, err := slide.NewRules(spec)
	if err != nil {
		return nil, err
	}
	return slideEngine(rules), nil
}

func parseSlide(level string, text row.JSON) (*levels.Engine[slide.State], slide.State, error) {
	spec, err := decodeSpec[slide.Spec]("slide", text)
	if err != nil {
		return nil, slide.State{}, err
	}
	rules, board, err := slide.Parse(level, spec)
	if err != nil {
		return nil, slide.State{}, err
	}
	return slideEngine(rules), slide.State{Board: board}, nil
}

var slideKeys = []recipe.Key{
	recipe.NewKey("size", recipe.Rules, recipe.Words(`rows x columns in quotes, such as "4x4"`, "RxC"),
		"rows x columns, such as 4x4"),
	recipe.NewKey("blanks", recipe.Rules, recipe.Whole(1), "the number of blanks"),
	recipe.NewKey("goal", recipe.Rules, recipe.Repeated(`a board in quotes, such as "1 2 3/4 5 0", or a list of them`, "BOARD"),

		"a board that wins, or spiral, blank-first or blank-last (default); repeat it for several"),
	recipe.NewKey("wrap", recipe.Rules, recipe.Truth, "opposite edges are neighbours"),
	recipe.NewKey("edges", recipe.Rules, recipe.ListOf(recipe.Pair(), "pairs of cells, such as [[1, 2], [2, 3]] in a recipe or 1-2,2-3 in a flag", "PAIRS"), "only these pairs of cells are neighbours, such as 1-2,2-3"),
	recipe.NewKey("pockets", recipe.Rules, recipe.Whole(0), "cells off the board, next to the whole rim"),
	recipe.NewKey("move", recipe.Rules, recipe.OneOf("step", "push", "glide"),
		"step moves a tile one cell (default), push shifts a run of tiles, and glide moves a tile along blanks"),
	recipe.NewKey("costs", recipe.Rules, recipe.ListOf(recipe.Whole(1), "a list of whole numbers from 1", "LIST"),
		"the cost of a move by its distance, such as 1,3"),
	recipe.NewKey("locks", recipe.Rules, recipe.ListOf(recipe.Pair(), "pairs of a cell and a number of moves, such as [[5, 3]] in a recipe or 5:3 in a flag", "PAIRS"), "5:3 keeps every move off cell 5 for the first 3 moves"),
	recipe.NewKey("tables", recipe.Search, recipe.OneOf("auto", "small", "large"),
		"the size of the solver's lookup tables; large ones search faster, but take up to a minute to build once"),
}

func resolveSlide(s *recipe.Settings) (partRows int64, err error) {
	if err := s.ResolveLevels("walk"); err != nil {
		return 0, err
	}
	s.Tables = cmp.Or(s.Tables, "auto")
	if len(s.Goal) == 0 {
		s.Blanks = cmp.Or(s.Blanks, 1)
	}
	rules, err := slide.NewRules(s.Slide)
	if err != nil {
		return 0, err
	}
	if _, err := generate.NewSlide("", s.Name, rules, recipe.Walk(&s.Job)); err != nil {
		return 0, err
	}
	shallow := rules.Cells() <= 9 || s.Steps != nil && s.Steps.Max <= 40
	// A band that takes every length that a walk can have makes no row draw again.
	choosy := s.Length != nil && (s.Steps == nil || s.Length.Min > 1 || s.Length.Max < s.Steps.Max)
	switch {
	case !shallow:
		return recipe.SlowPart, nil
	case s.Metrics || s.Solver == "bfs" || choosy:
		return recipe.MiddlePart, nil
	}
	return recipe.QuickPart, nil
}
