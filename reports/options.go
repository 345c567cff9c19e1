package reports

import (
	"io"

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

// builtin serves a program that reports on a run by itself, and so has no registry of puzzles.
var builtin = Options{Views: map[string]*View{"slide": SlideView, "water": WaterView}}

// New returns the report on a run of the built-in puzzles. It shows the drift from an earlier run, if against is not nil.
func New(run, against *datasets.Run) (*Report, error) { return builtin.New(run, against) }

// Campaign writes the page of a pack of the built-in puzzles.
func Campaign(w io.Writer, pack *datasets.Pack) error { return builtin.Campaign(w, pack) }
