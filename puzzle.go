package puzzlemill

import (
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A Puzzle is a program's own puzzle, for [Main] and [Options]. [NewPuzzle] makes one.
type Puzzle = games.Own

// NewPuzzle returns a puzzle that recipes and commands know by a name, and whose rules newRules makes from its keys.
//
// The keys are the exported fields of the struct K, and each is a recipe key and a flag. A field is a bool, an int, an
// int64, a float64, a string, or a slice of ints or strings, and its zero value is its default. Its tags are optional:
//
//	key:"max_height"   its name, which is otherwise the field's in small letters
//	help:"..."         its line in --help
//	generates:"true"   it only says how levels are made, so it is no flag and no part of a level's rules or id
//
// To make levels, the rules are a [puzzle.Dealer], a [puzzle.Walker] or both. They may have these methods too:
//
//	Cost(puzzle.Move) int            what a move costs; 1 otherwise
//	Draw(S) string                   a picture, with a character for each cell; Format's text cut at each / otherwise
//	Narrate(S, puzzle.Move) string   a move in words
//	Describe() string                the rules in sentences
//	Goals(level S) []S               every solved state, if every move can be undone; see [puzzle.Reversible]
//	LowerBound(S) int                the least that a solution can cost; see [puzzle.Estimator]
//	Vary(S, puzzle.Random) S         a level with one small change, for a search to try
//
// An error from newRules or Parse is taken for an [InputError]. A mistake in the name or in K is reported by Main or Run.
func NewPuzzle[K, S any, R puzzle.Rules[S, puzzle.Move]](name string, newRules func(keys K) (R, error)) Puzzle {
	return games.NewOwn(name, func(keys K) (puzzle.Rules[S, puzzle.Move], error) { return newRules(keys) })
}
