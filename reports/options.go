package reports

import (
	"io"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Options tell a report how to show the levels that the page cannot play: those of a puzzle of your own, and those
// with a rule that the page's script does not name. With the zero Options, such a level is shown as its board's text
// with its solution.
type Options struct {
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

// New is [Options.New] with the zero Options.
func New(run, against *datasets.Run) (*Report, error) { return Options{}.New(run, against) }

// Campaign is [Options.Campaign] with the zero Options.
func Campaign(w io.Writer, pack *datasets.Pack) error { return Options{}.Campaign(w, pack) }
