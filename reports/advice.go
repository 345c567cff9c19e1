package reports

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// The marks past which a job looks badly tuned. docs/reference/report.md lists them.
const (
	trivialLength  = 3
	trivialShare   = 0.10
	easyShare      = 0.50 // of the measured levels, in the lowest bin of difficulty
	duplicateShare = 0.10
	unprovedShare  = 0.02
	keptShare      = 0.05 // of the draws
	spareSteps     = 1.5  // the longest walk, over the steps at which lengths level off
)

// advise notes what looks wrong with a job that generates levels, and which recipe key would mend it.
func (j *job) advise() {
	l, n := j.Levels, j.Levels.Lengths
	j.adviseOnDraws()

	var trivial, easy, measured int64
	for _, r := range j.tables.Lengths {
		if r.Length.OK && r.Length.V <= trivialLength {
			trivial += r.Count
		}
	}
	for _, r := range j.tables.Difficulties {
		measured += r.Count
		if r.Difficulty < row.DifficultyBin {
			easy += r.Count
		}
	}
	askedForShort := j.Length != nil && j.Length.Max <= 2*trivialLength
	switch {
	case reaches(trivial, n.Count, trivialShare) && !askedForShort:
		j.note(advice, fmt.Sprintf("%s of the levels are trivial: their shortest length is %d or less.", share(trivial, n.Count), trivialLength),
			"Try "+j.further()+", or keep only longer levels with `length`.")
	case reaches(easy, measured, easyShare) && j.Difficulty == nil && j.CarefulDifficulty == nil:
		j.note(advice, fmt.Sprintf("%s of the levels are so easy that random play wins over nine times in ten.", share(easy, measured)),
			"Try "+j.further()+".")
	}

	if reaches(l.duplicates, n.Count, duplicateShare) {
		j.note(advice, fmt.Sprintf("%s of the levels repeat another.", share(l.duplicates, n.Count)),
			"Try "+j.further()+", or a smaller `count`.")
	}
	if unproved := n.Solvable + n.Unknown; reaches(unproved, n.Count, unprovedShare) {
		text := fmt.Sprintf("%s of the levels have no proved shortest length", share(unproved, n.Count))
		if n.Solvable == 0 {
			text = fmt.Sprintf("%s of the levels were neither solved nor proved unsolvable", share(unproved, n.Count))
		}
		j.note(advice, text+".", j.searchHarder())
	}
	if s := l.saturation; s != nil && s.LevelsOff && !j.banded() {
		if longest := s.Points[len(s.Points)-1].Steps; float64(longest) > spareSteps*float64(s.Steps) {
			j.note(advice, fmt.Sprintf("Walks go on to %d steps, but levels get no longer past about %d.", longest, s.Steps),
				"Lower `steps`; for harder levels try "+l.view.bigger+", or keep only the long ones with `length`.")
		}
	}
}

func reaches(part, whole int64, mark float64) bool {
	return part > 0 && float64(part) >= mark*float64(whole)
}

// adviseOnDraws notes rows that were given up, which fails the run, or else draws that were mostly wasted.
func (j *job) adviseOnDraws() {
	causes, draws, remedy := j.redraws(), j.total.Count, ""
	for _, cause := range causes {
		draws += cause.Count
	}
	if len(causes) > 0 {
		remedy = fmt.Sprintf("The commonest cause was “%s”. %s", spelled(causes[0].Name), j.drawBetter(causes[0].Name))
	}
	switch {
	case j.total.Obstacle.OK:
		j.note(failure, fmt.Sprintf("It gave up on %s of %s. %s", humanize.Comma(j.total.GivenUp), phrase.Count(j.Count, "row"), j.total.Obstacle.V),
			strings.Join(when(j.total.Count == 0, remedy), ""))
	case j.total.GivenUp > 0:
		j.note(failure, fmt.Sprintf("It gave up on %s of %s, after %s%s each.", humanize.Comma(j.total.GivenUp), phrase.Count(j.Count, "row"),
			strings.Join(when(j.searched(), "at most "), ""), phrase.Count(j.MaxDraws, "draw")), remedy+" Or raise `max_draws`.")
	case j.searched(): // it is meant to try many boards
	case draws > 0 && !reaches(j.total.Count, draws, keptShare):
		j.note(advice, fmt.Sprintf("Only %s of the draws were kept, which slows the job.", share(j.total.Count, draws)), remedy)
	}
}

// drawBetter returns the remedy for one cause of drawing again.
func (j *job) drawBetter(outcome string) string {
	switch outcome {
	case row.Unsolvable:
		if j.Steps != nil && len(j.Locks) > 0 {
			return "Shorten or remove the `locks`."
		}
		return "Try " + j.Levels.view.looser + "."
	case row.Unproved:
		return j.searchHarder()
	case row.TooShort:
		return j.orSearch("Lower `length`, or try " + j.further())
	case row.TooLong, row.TooLongOrUnsolvable:
		return j.orSearch("Raise `length`" + strings.Join(when(j.Steps != nil, ", or lower `steps`"), ""))
	case row.TooEasy:
		return j.orSearch("Lower the band of difficulty, or try " + j.further())
	case row.TooHard:
		return j.orSearch("Raise the band of difficulty")
	}
	return "Try " + j.further() + "."
}

// orSearch completes the remedy for a band that few draws meet.
func (j *job) orSearch(remedy string) string {
	if j.searched() {
		return remedy + "."
	}
	return "Use `method = \"search\"`, which aims at the bands. Or " + strings.ToLower(remedy[:1]) + remedy[1:] + "."
}

// further returns what would take a job's levels further from the goal, and so also give more of them.
func (j *job) further() string {
	switch s := j.Levels.saturation; {
	case j.Steps == nil, s != nil && s.LevelsOff && !j.banded():
		return j.Levels.view.bigger
	case j.Backtrack:
		return "more `steps`, or `backtrack = false`"
	}
	return "more `steps` or " + j.Levels.view.bigger
}

// searchHarder returns the remedy for searches that hit a bound, which the sample levels name if any of them hit it.
func (j *job) searchHarder() string {
	bound := "`max_nodes` and `max_states`"
	for _, s := range j.tables.Samples {
		switch s.Reason.V {
		case "max_depth", "max_states", "max_nodes", "timeout":
			bound = "`" + s.Reason.V + "`"
		}
	}
	switch {
	case j.Solver == "bfs":
		return "Use `solver = \"auto\"`, or raise " + bound + "."
	case j.Steps != nil:
		return "Raise " + bound + ", or lower `steps`."
	}
	return "Raise " + bound + ", or make the puzzle smaller."
}
