package reports

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Options tell a report how to show levels. One that no view can play is replayed from its frames, or failing those is
// shown as its board's text with its solution.
type Options struct {
	// Views holds the views of the puzzles that the page can play, by the puzzles' names.
	Views map[string]*View

	// Frames returns a level's start, and then the position after each move of its solution, if it has one. If it
	// returns no frames, the level is shown as text.
	Frames func(level *row.Level) ([]Frame, error)

	// Describe returns the rules of a job of your own puzzle, in sentences.
	Describe func(job *plan.Job) string
}

// A Frame is one position of a solution.
type Frame struct {
	// Picture is lines of text with a character for each cell. Space, '.', '-' and '|' are background. The page draws
	// any other character as a coloured cell, and like characters alike.
	Picture string

	// Words tell the move that led here.
	Words string
}

// builtin has the views of this package. It serves a program that reports on a run without a registry of puzzles.
var builtin = Options{Views: map[string]*View{}}

func addBuiltin(puzzle string, v *View) *View {
	builtin.Views[puzzle] = v
	return v
}

// New returns the report on a run of the built-in puzzles. It shows the drift from an earlier run, if against is not nil.
func New(run, against *datasets.Run) (*Report, error) { return builtin.New(run, against) }

// Campaign writes the page of a pack of the built-in puzzles.
func Campaign(w io.Writer, pack *datasets.Pack) error { return builtin.Campaign(w, pack) }

// A View is all that a report knows about one puzzle that has levels. The page plays the puzzle by its script in
// web/puzzles.
type View struct {
	name string // as in "4×4 sliding tiles"

	// describe returns a generated job's title and rules, and whether a fixed number of steps fixes a level's parity.
	describe func(*plan.Job) (title, rules string, keepsParity bool, err error)

	// reader returns what reads the boards of one set of rules. Either may fail with errNotScripted.
	reader func(rules row.JSON) (boardReader, error)

	// hidden, if set, reports whether a level hides something from its player.
	hidden func(*row.Level) bool

	// rate, if set, adds to a job the facts and the cells of a sweep's table that only this puzzle has.
	rate func(*job) error

	heatMap heatMapWords

	// remedies returns the changes to a job's keys that the report may advise.
	remedies func(*plan.Job) remedies
}

// remedies are phrases that follow "Try", with recipe keys in backquotes.
type remedies struct {
	bigger string // gives longer levels, and more of them
	harder string // gives levels that are easier to lose
	looser string // gives fewer unsolvable draws
}

// A boardReader reads a board in the notation. It returns the same layout for boards that can share one.
type boardReader func(text string) (*start, error)

// A start is a level as the page's script plays it.
type start struct {
	layout    *layout
	board     []int    // the piece in each place
	mechanics []string // by which the browser filters
}

// errNotScripted says that a level has a rule that the page's script does not know, and would therefore play wrongly.
var errNotScripted = errors.New("the page's script does not know these rules")

// view returns a puzzle's own view, or else one that suits any puzzle.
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
		reader:   func(row.JSON) (boardReader, error) { return nil, errNotScripted },
		remedies: func(*plan.Job) remedies { return remedies{"a larger puzzle", "a larger puzzle", "looser rules"} },
	}
}

func (v *View) hides(level *row.Level) bool { return v.hidden != nil && v.hidden(level) }

// decodeSpec reads a puzzle's Spec. It fails on a key that this version does not know, since no script can play that rule.
func decodeSpec(rules row.JSON, spec any) error {
	decoder := json.NewDecoder(strings.NewReader(string(rules)))
	decoder.DisallowUnknownFields()
	if decoder.Decode(spec) != nil {
		return errNotScripted
	}
	return nil
}
