package recipe

import (
	"cmp"
	"slices"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// Slide is the sliding puzzle.
var Slide = &Puzzle{"slide", slices.Concat(jobKeys, slideKeys, levelKeys), resolveSlide}

var slideKeys = []key{
	newKey("size", Rules, words(`rows x columns in quotes, such as "4x4"`, "RxC"), func(s *settings) *string { return &s.Size },
		"rows x columns, such as 4x4"),
	newKey("blanks", Rules, whole(1), func(s *settings) *int { return &s.Blanks }, "the number of blanks"),
	newKey("goal", Rules, goals(), func(s *settings) *[]string { return &s.Goal },
		"a board that wins, or spiral or blank-first; repeat it for several (default: tiles ascending, blanks last)"),
	newKey("wrap", Rules, truth, func(s *settings) *bool { return &s.Wrap }, "opposite edges are neighbours"),
	newKey("edges", Rules, listOf(pair(), "pairs of cells, such as [[1, 2], [2, 3]] in a recipe or 1-2,2-3 in a flag", "PAIRS"),
		func(s *settings) *[][2]int { return &s.Edges }, "the only neighbouring cells, such as 1-2,2-3"),
	newKey("pockets", Rules, whole(0), func(s *settings) *int { return &s.Pockets }, "cells off the board, next to the whole rim"),
	newKey("move", Rules, oneOf("step", "push", "glide"), func(s *settings) *string { return &s.Move },
		"one tile one cell (default), a run of tiles, or one tile along a run of blanks"),
	newKey("costs", Rules, listOf(whole(1), "a list of whole numbers from 1", "LIST"), func(s *settings) *[]int { return &s.Costs },
		"the cost of a move by its distance, such as 1,3"),
	newKey("locks", Rules, listOf(pair(), "pairs of a cell and a number of moves, such as [[5, 3]] in a recipe or 5:3 in a flag", "PAIRS"),
		func(s *settings) *[][2]int { return &s.Locks }, "5:3 keeps every move off cell 5 for the first 3 moves"),
	newKey("tables", Search, oneOf("auto", "small", "large"), func(s *settings) *string { return &s.Tables },
		"pattern databases: large ones take up to a minute once, and search faster"),
}

// goals differs from other lists in that a flag holds one item, which has spaces in it.
func goals() kind[[]string] {
	k := listOf(words("", ""), `a board in quotes, such as "1 2 3/4 5 0", or a list of them`, "BOARD")
	k.fromFlag = func(board string) any { return []any{board} }
	return k
}

func resolveSlide(s *settings) (partRows int64, err error) {
	if err := s.resolveLevels("walk"); err != nil {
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
	if _, err := generate.NewSlide("", s.Name, rules, Walk(&s.Job)); err != nil {
		return 0, err
	}
	shallow := rules.Cells() <= 9 || s.Steps != nil && s.Steps.Max <= 40
	// A band that takes every length that a walk can have makes no row draw again.
	choosy := s.Length != nil && (s.Steps == nil || s.Length.Min > 1 || s.Length.Max < s.Steps.Max)
	switch {
	case !shallow:
		return slowPart, nil
	case s.Metrics || s.Solver == "bfs" || choosy:
		return middlePart, nil
	}
	return quickPart, nil
}
