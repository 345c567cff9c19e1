package generate

import (
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// A Walk makes a level by random moves back from the goal.
type Walk struct {
	Min, Max  int  // the number of steps is drawn evenly from this range
	Backtrack bool // whether a step may undo the one before when it has another choice
}

// maxSteps bounds a walk, whose moves are held in memory. Every board has mixed long before.
const maxSteps = 1_000_000

// check accepts a nil Walk, which stands for a deal.
func (w *Walk) check() error {
	if w != nil && (w.Min < 0 || w.Min > w.Max || w.Max > maxSteps) {
		return inputerr.Keyf("steps", "steps must rise from 0 or more to at most the limit of %d, not %d..%d", maxSteps, w.Min, w.Max)
	}
	return nil
}

func (w *Walk) drawSteps(random *randstream.Stream) int {
	return w.Min + random.Below(w.Max-w.Min+1)
}
