package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// levels sums up a job that makes or audits levels.
type levels struct {
	view         *View
	Lengths      analyze.Lengths
	Difficulties analyze.Difficulties
	sample       []row.Level
	hides        bool   // some of its levels hide something from the player
	cells        []cell // that the puzzle's view adds to a sweep's table
	duplicates   int64
	saturation   *analyze.Saturation // of a walk job with a range of steps
	unsolvable   *analyze.Share      // of a deal job
	oneParity    bool
	Audit        *audit
}

func (j *job) readLevels(run *datasets.Run) error {
	v := j.options.view(j.Puzzle)
	l := &levels{view: v, Lengths: analyze.SummarizeLengths(j.tables.Lengths), Difficulties: analyze.SummarizeDifficulties(j.tables.Difficulties)}
	j.Levels = l
	var err error
	if j.Source != nil {
		err = j.readAudit(run)
	} else {
		l.sample, err = run.Sample(j.Name, j.sampleSize)
	}
	if err != nil {
		return err
	}
	if j.total.Distinct.OK {
		l.duplicates = l.Lengths.Count - l.Lengths.Invalid - j.total.Distinct.V
	}
	j.Gist = phrase.Count(l.Lengths.Count, "level")
	j.Facts = []string{l.statusFact()}
	if n := l.Lengths; 2*n.Optimal > n.Count {
		j.Gist += fmt.Sprintf(", median length %g", n.Middle)
	} else {
		j.Gist += fmt.Sprintf(", %s optimal", humanize.Comma(n.Optimal))
	}
	j.Facts = append(j.Facts, when(l.Lengths.Optimal > 0, lengthFact(l.Lengths))...)
	if d := l.Difficulties; d.Count > 0 {
		j.Gist += ", difficulty " + span(decimal(d.Min), decimal(d.Max))
		j.Facts = append(j.Facts, j.difficultyFact())
	}
	if v.rate != nil {
		if err := v.rate(j); err != nil {
			return err
		}
	}
	if j.Source != nil {
		return nil
	}
	return j.describeDraws()
}

// describeDraws says how a job generated its levels, and what its draws showed.
func (j *job) describeDraws() error {
	l := j.Levels
	title, rules, keepsParity, err := l.view.describe(j.Job)
	if err != nil {
		return err
	}
	j.Title, j.Rules = title, strings.TrimSpace(rules+" "+j.origin())
	switch {
	case j.searched():
		j.Facts = append(j.Facts, "The levels were searched for, so they are no uniform sample, and another version may find others.")
	case j.Steps == nil:
		l.unsolvable = new(analyze.UnsolvableShare(j.tables.Draws, j.tables.Lengths))
		j.Facts = append(j.Facts, when(l.unsolvable.Draws > 0, unsolvableFact(*l.unsolvable))...)
	case j.Steps.Min < j.Steps.Max:
		l.saturation = new(analyze.Saturate(j.tables.Steps))
		j.Facts = append(j.Facts, j.saturationFacts()...)
	case keepsParity:
		l.oneParity = true
		j.Facts = append(j.Facts, fmt.Sprintf(
			"A fixed walk of %s reaches one parity only, which is at most half of all levels. A range of steps reaches both.",
			phrase.Count(j.Steps.Min, "step")))
	}
	if redraws := j.redraws(); len(redraws) > 0 {
		j.Facts = append(j.Facts, "Draws not kept: "+tallied(redraws)+".")
	}
	return nil
}

// origin says how the job draws its levels.
func (j *job) origin() string {
	text := "Levels are dealt at random"
	switch {
	case j.searched():
		text = "Each level is searched for from a random one"
	case j.Steps != nil:
		text = fmt.Sprintf("Levels are walked %s steps back from the goal", fromTo(j.Steps))
		if j.Backtrack {
			text += ", with backtracking"
		}
	}
	var bands []string
	if j.Length != nil {
		bands = append(bands, "the shortest length is "+fromTo(j.Length))
	}
	if j.Difficulty != nil {
		bands = append(bands, "the difficulty is "+fromTo(j.Difficulty)+" bits")
	}
	if j.CarefulDifficulty != nil {
		bands = append(bands, "the careful player's difficulty is "+fromTo(j.CarefulDifficulty)+" bits")
	}
	if bands != nil {
		text += ", and kept if " + phrase.List(bands)
	}
	return text + "."
}

func fromTo(band fmt.Stringer) string { return strings.Replace(band.String(), "..", " to ", 1) }

func (j *job) searched() bool { return j.Method == "search" }

// banded reports whether the job keeps only the levels in a band of length or difficulty.
func (j *job) banded() bool {
	return j.Length != nil || j.Difficulty != nil || j.CarefulDifficulty != nil
}

// A tally is a count with its name in the tables.
type tally struct {
	Name  string
	Count int64
}

// tallied returns "3 unsolvable and 1 too short".
func tallied(tallies []tally) string {
	var items []string
	for _, t := range tallies {
		items = append(items, humanize.Comma(t.Count)+" "+spelled(t.Name))
	}
	return phrase.List(items)
}

// Statuses returns the counts of the statuses that occur.
func (l *levels) Statuses() []tally {
	n := l.Lengths
	return slices.DeleteFunc([]tally{
		{row.Optimal, n.Optimal}, {row.Solvable, n.Solvable}, {row.Unsolvable, n.Unsolvable},
		{row.Unknown, n.Unknown}, {row.Invalid, n.Invalid},
	}, func(t tally) bool { return t.Count == 0 })
}

// redraws returns the causes of drawing again, the commonest first.
func (j *job) redraws() (causes []tally) {
	for _, d := range j.tables.Draws {
		causes = append(causes, when(d.Outcome != row.Kept && d.Count > 0, tally{d.Outcome, d.Count})...)
	}
	slices.SortStableFunc(causes, func(a, b tally) int { return int(b.Count - a.Count) })
	return causes
}

func (l *levels) statusFact() string {
	n := l.Lengths
	text := phrase.Count(n.Count, "level") + ": " + tallied(l.Statuses())
	switch {
	case n.Count == 0:
		return "No levels."
	case n.Optimal == n.Count:
		text = phrase.Count(n.Count, "level") + ", solved optimally"
	}
	if l.duplicates == 0 {
		return text + ", with no duplicates."
	}
	return fmt.Sprintf("%s, with %s (%s distinct).", text, phrase.Count(l.duplicates, "duplicate"), humanize.Comma(n.Count-n.Invalid-l.duplicates))
}

func lengthFact(n analyze.Lengths) string {
	subject := "The shortest length"
	if n.Optimal < n.Count {
		subject = "Where it is proved, the shortest length"
	}
	if n.Min == n.Max {
		return fmt.Sprintf("%s is %d.", subject, n.Min)
	}
	return fmt.Sprintf("%s runs from %d to %d, with a median of %g and a mean of %.1f.", subject, n.Min, n.Max, n.Middle, n.Mean)
}

func unsolvableFact(s analyze.Share) string {
	text := fmt.Sprintf("Of %s, %s were unsolvable (95%% interval: %s to %s)", phrase.Count(s.Draws, "draw"), percent(s.Share), percent(s.Low), percent(s.High))
	if s.Undecided > 0 {
		text += fmt.Sprintf("; the interval allows for %s not decided", phrase.Count(s.Undecided, "draw"))
	}
	return text + "."
}

// saturationFacts give the mean length in a few equal bands of steps, and where it levels off.
func (j *job) saturationFacts() []string {
	const most = 5
	s := j.Levels.saturation
	if len(s.Points) == 0 {
		return nil
	}
	var means []string
	for i, bands := 0, min(len(s.Points), most); i < bands; i++ {
		band := s.Points[i*len(s.Points)/bands : (i+1)*len(s.Points)/bands]
		var sum, count float64
		for _, p := range band {
			sum, count = sum+p.Mean*float64(p.Count), count+float64(p.Count)
		}
		means = append(means, fmt.Sprintf("%.1f at %s", sum/count, span(band[0].Steps, band[len(band)-1].Steps)))
	}
	verdict := "It may still be rising; longer walks would show where it levels off."
	switch {
	case j.Length != nil:
		verdict = "The length band flattens this, so it cannot show where walks level off."
	case j.banded():
		verdict = "The band of difficulty flattens this, so it cannot show where walks level off."
	case s.LevelsOff && s.Steps == s.Points[0].Steps:
		verdict = fmt.Sprintf("It has levelled off near %.1f already at %s, the shortest walk here.", s.Plateau, phrase.Count(s.Steps, "step"))
	case s.LevelsOff:
		verdict = fmt.Sprintf("It levels off near %.1f from about %s.", s.Plateau, phrase.Count(s.Steps, "step"))
	case j.Levels.Lengths.Solvable+j.Levels.Lengths.Unknown > 0:
		verdict += " Levels of unproved length, which tend to be the long ones, are left out."
	}
	return []string{"Mean shortest length by steps walked: " + strings.Join(means, ", ") + ". " + verdict}
}

// lengthCounts returns the number of levels (Y) of each proved length (X).
func lengthCounts(rows []row.Length) (counts []chart.Point) {
	for _, r := range rows {
		counts = append(counts, when(r.Length.OK && r.Count > 0, chart.Point{X: float64(r.Length.V), Y: float64(r.Count)})...)
	}
	return counts
}
