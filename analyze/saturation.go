package analyze

import (
	"maps"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Saturation is how a walk job's shortest length grows with the steps walked.
type Saturation struct {
	// Points has one entry for each number of steps that gave a level of proved length, in rising order.
	Points []StepMean `json:"points"`

	// LevelsOff is true only if the data show it: over the longer half of the walks, the mean grows so slowly that
	// doubling the steps would add under a tenth (with 95% confidence, under a fifth). Then Plateau is the mean
	// length of that half, and Steps the shortest walk whose mean comes within 5% of it. Otherwise both are zero.
	// A job's length band flattens the curve by itself, which these rows cannot show.
	LevelsOff bool    `json:"levels_off"`
	Steps     int64   `json:"steps"`
	Plateau   float64 `json:"plateau"`
}

// A StepMean is the mean shortest length after one number of steps.
type StepMean struct {
	Steps    int64   `json:"steps"`
	Count    int64   `json:"count"`    // the levels of proved length, which Mean covers
	Unproved int64   `json:"unproved"` // the other levels
	Mean     float64 `json:"mean"`
}

const (
	z95 = 1.959963984540054 // 95% of a normal law lies within so many standard deviations

	plateauGrowth   = 0.1  // the most that doubling the steps may add to a mean that has levelled off
	plateauNear     = 0.95 // the share of the plateau at which a mean has reached it
	plateauPoints   = 3    // the fewest numbers of steps, and
	plateauLevels   = 30   // the fewest levels, to which a slope is fitted
	plateauUnproved = 0.02 // the long levels are the ones left unproved, so more of those would fake a plateau
)

// Saturate sums up one job's rows of the steps table.
func Saturate(rows []row.Step) Saturation {
	lengths, unproved, walks := map[int64]histogram{}, map[int64]int64{}, histogram{}
	for _, r := range rows {
		walks[float64(r.Steps)] += r.Count
		if !r.Length.OK {
			unproved[r.Steps] += r.Count
			continue
		}
		if lengths[r.Steps] == nil {
			lengths[r.Steps] = histogram{}
		}
		lengths[r.Steps][float64(r.Length.V)] += r.Count
	}
	s := Saturation{Points: []StepMean{}}
	for _, steps := range slices.Sorted(maps.Keys(lengths)) {
		s.Points = append(s.Points, StepMean{steps, lengths[steps].total(), unproved[steps], lengths[steps].mean()})
	}
	if plateau, flat := plateauFrom(rows, int64(walks.percentile(50))); flat {
		s.LevelsOff, s.Plateau, s.Steps = true, plateau, firstToReach(s.Points, plateauNear*plateau)
	}
	return s
}

// plateauFrom fits a line by least squares to the walks of at least so many steps, and returns their mean length and
// whether the line is surely flat.
func plateauFrom(rows []row.Step, least int64) (mean float64, flat bool) {
	var tail []row.Step
	var unproved float64
	steps, lengths := histogram{}, histogram{}
	for _, r := range rows {
		switch {
		case r.Steps < least:
		case r.Length.OK:
			tail = append(tail, r)
			steps[float64(r.Steps)] += r.Count
			lengths[float64(r.Length.V)] += r.Count
		default:
			unproved += float64(r.Count)
		}
	}
	n := float64(steps.total())
	if len(steps) < plateauPoints || n < plateauLevels || unproved > plateauUnproved*n {
		return 0, false
	}
	var xx, xy, yy float64
	meanSteps, mean := steps.mean(), lengths.mean()
	for _, r := range tail {
		x, y, weight := float64(r.Steps)-meanSteps, float64(r.Length.V)-mean, float64(r.Count)
		xx, xy, yy = xx+weight*x*x, xy+weight*x*y, yy+weight*y*y
	}
	slope := xy / xx
	slopeError := math.Sqrt(max(0, yy-slope*xy) / (n - 2) / xx)
	most := plateauGrowth * mean / meanSteps
	return mean, slope < most && slope+z95*slopeError < 2*most
}

// firstToReach returns the steps at which the best rising fit to the means first reaches a length. That fit crosses
// it where the running sum of the levels' excess over it is least, so one lucky point cannot set the answer.
func firstToReach(points []StepMean, length float64) int64 {
	var sum, least float64
	first := points[0].Steps
	for _, p := range points {
		if sum < least {
			least, first = sum, p.Steps
		}
		sum += float64(p.Count) * (p.Mean - length)
	}
	return first
}

// A Share is the part of a job's draws that had no solution.
type Share struct {
	Draws      int64 `json:"draws"`
	Unsolvable int64 `json:"unsolvable"` // proved so
	Undecided  int64 `json:"undecided"`  // not proved solvable or unsolvable

	// Share is Unsolvable over Draws. Low and High are a 95% interval for the chance that a draw is unsolvable,
	// which holds whatever the Undecided draws are: Low takes them all to be solvable, and High none.
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// UnsolvableShare reads one job's rows of the draws and lengths tables. It needs both, because an unsolvable draw is
// counted in the first if it was drawn again and in the second if it was kept.
func UnsolvableShare(draws []row.Draw, lengths []row.Length) Share {
	kept := SummarizeLengths(lengths)
	s := Share{Draws: kept.Count - kept.Invalid, Unsolvable: kept.Unsolvable, Undecided: kept.Unknown, High: 1}
	for _, d := range draws {
		switch d.Outcome {
		case row.Kept:
			continue
		case row.Unsolvable:
			s.Unsolvable += d.Count
		case row.Excluded, row.Unproved, row.TooLongOrUnsolvable:
			s.Undecided += d.Count
		}
		s.Draws += d.Count
	}
	if s.Draws > 0 {
		s.Share = float64(s.Unsolvable) / float64(s.Draws)
		s.Low, s.High = leastChance(s.Unsolvable, s.Draws), 1-leastChance(s.Draws-s.Unsolvable-s.Undecided, s.Draws)
	}
	return s
}

// leastChance is the lower end of Wilson's 95% interval for hits in n trials, with the correction for continuity,
// without which it covers too seldom when hits are few.
func leastChance(hits, n int64) float64 {
	if hits == 0 {
		return 0
	}
	k, trials := float64(hits)-0.5, float64(n)
	return (k + z95*z95/2 - z95*math.Sqrt(k*(trials-k)/trials+z95*z95/4)) / (trials + z95*z95)
}
