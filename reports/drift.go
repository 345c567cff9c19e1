package reports

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
)

// driftNotes asks for attention where a job's results moved and its recipe is not the reason.
func driftNotes(changes []analyze.Change) (notes []note) {
	for _, c := range changes {
		surprise := c.PValue.OK && (c.Cause == analyze.CauseVersion || c.Cause == analyze.CauseUnexplained)
		if surprise && !slices.ContainsFunc(notes, func(n note) bool { return n.Job == c.Job }) {
			notes = append(notes, note{Job: c.Job, Tone: advice, Text: "Its results moved, though its recipe gives no reason."})
		}
	}
	return notes
}

// A comparison is what changed since an earlier run.
type comparison struct {
	Gist  string
	Real  []analyze.Change
	Noise []analyze.Change // what was compared and found no different
}

// comparison returns nil if the report has no earlier run.
func (r *Report) comparison() *comparison {
	if r.against == nil {
		return nil
	}
	var c comparison
	for _, change := range r.changes {
		if change.Cause == analyze.CauseNoise {
			c.Noise = append(c.Noise, change)
		} else {
			c.Real = append(c.Real, change)
		}
	}
	since := "since the run with seed “" + clip(r.against.Seed) + "”"
	c.Gist = fmt.Sprintf("%s changed %s.", phrase.Count(len(c.Real), "thing"), since)
	if len(c.Real) == 0 {
		c.Gist = "Nothing changed " + since + "."
	}
	if len(c.Noise) > 0 {
		c.Gist += fmt.Sprintf(" In %s, the difference is only sampling noise.", phrase.Count(len(c.Noise), "comparison"))
	}
	return &c
}
