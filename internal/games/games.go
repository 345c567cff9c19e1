// Package games registers each puzzle: the built-in ones, and those of a user's own program.
package games

import (
	"github.com/puzzlemill/puzzlemill/internal/deals"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
)

// Builtin returns the puzzles that every program has.
func Builtin() pipeline.Registry {
	return pipeline.Registry{slidePuzzle, waterPuzzle, {Puzzle: recipe.Cards, NewJobRunner: deals.NewRunner}}
}
