package datasets

import (
	"io"
	"iter"

	"github.com/puzzlemill/puzzlemill/datasets/internal/levelfile"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// LevelOptions say what a file of levels does not. A zero field of a Spec is left to the file; any other must agree
// with it.
type LevelOptions struct {
	Puzzle   string // "slide" or "water"
	Slide    slide.Spec
	Water    water.Spec
	TopFirst bool // tubes are listed from the top down

	// Parse is set for a puzzle of your own. It returns a level with its Board and Rules. The rules that it is given
	// are empty unless the file has them.
	Parse func(board string, rules row.JSON) (row.Level, error)
}

// ReadLevels streams the levels of a user's file, be it plain text, CSV, TSV, JSON or JSON Lines, in any common
// encoding. The name is for messages.
//
// A level has its Name, Line, Par and Puzzle, its Board in the notation, and the Rules under which to parse that. One
// that cannot be read has the Status invalid, a Reason, and its text as its Board. An error ends the sequence.
func ReadLevels(r io.Reader, name string, options LevelOptions) iter.Seq2[row.Level, error] {
	switch options.Puzzle {
	case "slide":
		return levelfile.Read(r, name, levelfile.Slide(options.Slide))
	case "water":
		return levelfile.Read(r, name, levelfile.Water(options.Water, options.TopFirst))
	}
	return func(yield func(row.Level, error) bool) {
		yield(row.Level{}, inputerr.Inputf("the puzzle must be slide or water, not %q", options.Puzzle))
	}
}
