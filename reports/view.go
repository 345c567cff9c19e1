package reports

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A View is all that a report needs to know about one puzzle that has levels. The page can play a puzzle that has
// one of its own, by the rules in its script in web.
type View struct {
	name string // as in "4×4 sliding tiles"

	// describe returns a generated job's title and rules, and whether a fixed number of steps fixes a level's parity.
	describe func(*plan.Job) (title, rules string, keepsParity bool, err error)

	// reader returns what reads the boards of one set of rules. Either may fail with errNotScripted.
	reader func(rules row.JSON) (boardReader, error)

	piece, place string // what the rows and columns of the heat map are
	placeAxis    string

	// Remedies, each to follow "try": for levels that are too easy or too few, and for deals that are seldom solvable.
	bigger, looser string
}

// A boardReader reads a board in the notation. It returns the same layout for boards that can share one.
type boardReader func(text string) (*start, error)

// A start is a level as the page's script plays it.
type start struct {
	layout    *layout
	board     []int    // the piece in each place
	mechanics []string // by which the browser filters
}

// errNotScripted says that a level has a rule that the page's script does not name, and would therefore play wrongly.
var errNotScripted = errors.New("the page's script does not know these rules")

// view returns a puzzle's tuned view, or else the general one.
func (o Options) view(puzzle string) *View {
	if v := o.Views[puzzle]; v != nil {
		return v
	}
	return &View{
		name: clip(puzzle),
		describe: func(j *plan.Job) (title, rules string, keepsParity bool, err error) {
			if o.Describe != nil {
				rules = o.Describe(j)
			}
			return clip(puzzle), rules, false, nil
		},
		reader: func(row.JSON) (boardReader, error) { return nil, errNotScripted },
		bigger: "a larger puzzle", looser: "looser rules",
	}
}

// decodeSpec reads a puzzle's Spec. One that this version cannot read whole has rules that no script names.
func decodeSpec(rules row.JSON, spec any) error {
	decoder := json.NewDecoder(strings.NewReader(string(rules)))
	decoder.DisallowUnknownFields()
	if decoder.Decode(spec) != nil {
		return errNotScripted
	}
	return nil
}
