package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// The thresholds past which a job looks badly tuned.
const (
	trivialLength  = 3
	trivialShare   = 0.10
	easyShare      = 0.50 // of the measured levels, in the lowest bin of difficulty
	duplicateShare = 0.10
	unprovedShare  = 0.02
	keptShare      = 0.05 // of the draws
	spareSteps     = 1.5  // the longest walk, over the steps at which lengths level off
)

// advise notes what looks wrong with a job that generates levels, and which recipe key would mend it. For a job of a
// sweep, the results of the run's other jobs say which.
func (j *job) advise(jobs []*job) {
	l, n, try := j.Levels, j.Levels.Lengths, j.Levels.view.remedies(j.Job)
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
		swept, remedy := j.sweepAdvice(jobs, "median length", 1, func(l *levels) float64 { return l.Lengths.Middle })
		j.note(advice, fmt.Sprintf("%s of the levels are trivial: their shortest length is %d or less.%s", share(trivial, n.Count), trivialLength, swept),
			cmp.Or(remedy, "Try "+j.further(try.bigger)+", or keep only longer levels with `length`."))
	case reaches(easy, measured, easyShare) && j.Difficulty == nil && j.CarefulDifficulty == nil:
		swept, remedy := j.sweepAdvice(jobs, "mean difficulty", row.DifficultyBin/2, func(l *levels) float64 { return l.Difficulties.Mean.V })
		j.note(advice, fmt.Sprintf("%s of the levels are so easy that random play wins over nine times in ten.%s", share(easy, measured), swept),
			cmp.Or(remedy, "Try "+j.further(try.harder)+"."))
	}

	if reaches(l.duplicates, n.Count, duplicateShare) {
		j.note(advice, fmt.Sprintf("%s of the levels repeat another.", share(l.duplicates, n.Count)),
			"Try "+j.further(try.bigger)+", or a smaller `count`.")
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
				"Lower `steps`; for harder levels try "+try.harder+", or keep only the long ones with `length`.")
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
			textIf(j.total.Count == 0, remedy))
	case j.total.GivenUp > 0:
		j.note(failure, fmt.Sprintf("It gave up on %s of %s, after %s%s each.", humanize.Comma(j.total.GivenUp), phrase.Count(j.Count, "row"),
			textIf(j.searched(), "at most "), phrase.Count(j.MaxDraws, "draw")), remedy+" Or raise `max_draws`.")
	case j.searched(): // A search is meant to try many boards.
	case draws > 0 && !reaches(j.total.Count, draws, keptShare):
		j.note(advice, fmt.Sprintf("Only %s of the draws were kept, which slows the job.", share(j.total.Count, draws)), remedy)
	}
}

// drawBetter returns the remedy for one cause of drawing again.
func (j *job) drawBetter(outcome string) string {
	try := j.Levels.view.remedies(j.Job)
	switch outcome {
	case row.Unsolvable:
		return "Try " + try.looser + "."
	case row.Unproved:
		return j.searchHarder()
	case row.TooShort:
		return j.orSearch("Lower `length`, or try " + j.further(try.bigger))
	case row.TooLong, row.TooLongOrUnsolvable:
		return j.orSearch("Raise `length`" + textIf(j.Steps != nil, ", or lower `steps`"))
	case row.TooEasy:
		return j.orSearch("Lower the band of difficulty, or try " + j.further(try.harder))
	case row.TooHard:
		return j.orSearch("Raise the band of difficulty")
	}
	return "Try " + j.further(try.bigger) + "."
}

// orSearch completes the remedy for a band that few draws meet.
func (j *job) orSearch(remedy string) string {
	if j.searched() {
		return remedy + "."
	}
	return "Use `method = \"search\"`, which aims at the bands. Or " + strings.ToLower(remedy[:1]) + remedy[1:] + "."
}

// further returns what would take a job's levels further from the goal: a longer walk while that still helps, and
// otherwise the given change to the puzzle.
func (j *job) further(change string) string {
	switch s := j.Levels.saturation; {
	case j.Steps == nil, s != nil && s.LevelsOff && !j.banded():
		return change
	case j.Backtrack:
		return "more `steps`, or `backtrack = false`"
	}
	return "more `steps` or " + change
}

// searchHarder returns the remedy for searches that hit a bound. If a stored sample hit one, the remedy names that.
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
