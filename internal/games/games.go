// Package games registers each puzzle: the built-in ones, and those of a user's own program. A puzzle's file gives its
// keys, its rules, and whichever it has of a tuned solver, a meter, a file reader and a view.
package games

import (
	"encoding/json"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle"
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

// Own is a program's own puzzle, or the mistake that kept it from being registered.
type Own struct {
	registration *pipeline.Puzzle
	err          error
}

// NewOwn is Custom, but keeps its error for With to return, so that a puzzle can be a package's variable.
func NewOwn[K, S any](name string, newRules func(K) (puzzle.Rules[S, puzzle.Move], error)) Own {
	registration, err := Custom(name, newRules)
	if err != nil {
		err = inputerr.Inputf("the puzzle %s: %w", name, err)
	}
	return Own{registration, err}
}

// With returns the built-in puzzles together with a program's own.
func With(own []Own) (pipeline.Registry, error) {
	registry := Builtin()
	for _, p := range own {
		switch {
		case p.err != nil:
			return registry, p.err
		case p.registration == nil:
			return registry, inputerr.Inputf("a Puzzle must come from NewPuzzle")
		}
		if err := registry.Add(p.registration); err != nil {
			return registry, err
		}
	}
	return registry, nil
}
