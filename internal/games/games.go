// Package games registers each puzzle: the built-in ones, and those of a user's own program. A puzzle's file gives its
// keys, its rules, and whichever it has of a tuned solver, a meter, a file reader and a view.
package games

import (
	"encoding/json"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Builtin returns the puzzles that every program has.
func Builtin() pipeline.Registry { return pipeline.Registry{Slide, Water, Cards} }

// decodeSpec reads the rules that are stored with a level of a built-in puzzle.
func decodeSpec[Spec any](puzzle string, text row.JSON) (spec Spec, err error) {
	if json.Unmarshal([]byte(text), &spec) != nil {
		return spec, inputerr.Inputf("its rules are not those of a %s level", puzzle)
	}
	return spec, nil
}
