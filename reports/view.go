package reports

import (
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A view is all that a report needs to know about one puzzle that has levels.
type view struct {
	name string // as in "4×4 sliding tiles"

	// describe returns a generated job's title and rules, and whether a fixed number of steps fixes a level's parity.
	describe func(*plan.Job) (title, rules string, keepsParity bool, err error)

	// layOut returns a level's layout, and the piece in each of its places.
	layOut func(rules row.JSON, board string) (*layout, []int, error)

	piece, place string // what the rows and columns of the heat map are
	placeAxis    string

	// Remedies, each to follow "try": for levels that are too easy or too few, and for deals that are seldom solvable.
	bigger, looser string
}

// views has an entry for each puzzle that has levels. A new one also needs its rules in web/game.js.
var views = map[string]*view{"slide": &slideView, "water": &waterView}

func viewOf(puzzle string) (*view, error) {
	if v := views[puzzle]; v != nil {
		return v, nil
	}
	return nil, fmt.Errorf("this version of puzzlemill has no puzzle called %q", puzzle)
}
