package analyze

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A driftMeasure is one thing to compare between two runs of a job.
type driftMeasure struct {
	subject   string
	title     string     // the subject at the start of a sentence
	contrasts []contrast // none if either run lacks the data

	mean        string // a format that words the two means; empty if there are none
	now, before float64
}

// A driftJob is one job of a DriftRun.
type driftJob struct {
	*row.Tables
	job    *plan.Job
	levels iter.Seq2[*row.Level, error]
}

func (r DriftRun) of(job *plan.Job) driftJob {
	return driftJob{r.Tables.Of(job.Name), job, r.Levels(job.Name)}
}

// driftMeasures returns what can be compared between two runs of one job.
func driftMeasures(now, before driftJob) (measures []driftMeasure, err error) {
	if now.job.Dealt() {
		measures = []driftMeasure{positionDrift(now, before), orderDrift(now, before), bombDrift(now, before)}
	} else {
		measures, err = ratingDrifts(now, before)
		measures = slices.Insert(measures, 0, lengthDrift(now, before), statusDrift(now, before), difficultyDrift(now, before))
	}
	return slices.DeleteFunc(measures, func(m driftMeasure) bool { return len(m.contrasts) == 0 }), err
}

func lengthDrift(now, before driftJob) driftMeasure {
	is, was := lengthHistogram(now.Lengths), lengthHistogram(before.Lengths)
	return driftMeasure{
		subject: "lengths", title: "Shortest lengths", contrasts: contrastUpTo(is, was, "levels have a length of %.0f or less"),
		mean: "the mean is %.2f moves, against %.2f", now: is.mean(), before: was.mean(),
	}
}

func difficultyDrift(now, before driftJob) driftMeasure {
	binEnd := func(r row.Difficulty) (float64, int64) { return r.Difficulty + row.DifficultyBin, r.Count }
	contrasts := contrastUpTo(countBy(now.Difficulties, binEnd), countBy(before.Difficulties, binEnd), "levels have a difficulty under %g")
	m := driftMeasure{subject: "difficulty", title: "Difficulties", contrasts: contrasts}
	is, was := SummarizeDifficulties(now.Difficulties).Mean, SummarizeDifficulties(before.Difficulties).Mean
	if is.OK && was.OK {
		m.mean, m.now, m.before = "the mean is %#.3g bits, against %#.3g", is.V, was.V
	}
	return m
}

func bombDrift(now, before driftJob) driftMeasure {
	bombs := func(r row.SetCount) (float64, int64) { return float64(r.Sets), r.Count }
	is, was := histogram(countBy(now.Sets, bombs)), histogram(countBy(before.Sets, bombs))
	return driftMeasure{
		subject: "bombs", title: "Bombs", contrasts: contrastUpTo(is, was, "deals have %.0f or fewer"),
		mean: "the mean is %.4g a deal, against %.4g", now: is.mean(), before: was.mean(),
	}
}

func statusDrift(now, before driftJob) driftMeasure {
	statuses := func(j driftJob) map[string]int64 {
		counts := countBy(j.Lengths, func(r row.Length) (string, int64) { return r.Status, r.Count })
		for _, r := range j.Totals {
			if r.GivenUp > 0 {
				counts["given up"] += r.GivenUp
			}
		}
		return counts
	}
	return driftMeasure{subject: "statuses", title: "Statuses", contrasts: contrastEach(statuses(now), statuses(before), "rows are %s")}
}

func orderDrift(now, before driftJob) driftMeasure {
	order := func(r row.Order) (string, int64) { return r.Permutation, r.Count }
	contrasts := contrastEach(countBy(now.Orders, order), countBy(before.Orders, order), "deals are in the order %s")
	return driftMeasure{subject: "orders", title: "Whole orders of the deck", contrasts: contrasts}
}

// positionDrift treats each place as a sample of its own, since a deal puts one card there.
func positionDrift(now, before driftJob) driftMeasure {
	byPlace := func(j driftJob) map[int64][]row.Position {
		places := map[int64][]row.Position{}
		for _, r := range j.Positions {
			places[r.Position] = append(places[r.Position], r)
		}
		return places
	}
	card := func(r row.Position) (string, int64) { return r.Piece, r.Count }
	m := driftMeasure{subject: "positions", title: "The cards' positions"}
	is, was := byPlace(now), byPlace(before)
	for _, place := range keysOfEither(is, was) {
		event := "deals have card %s in position " + fmt.Sprint(place)
		m.contrasts = append(m.contrasts, contrastEach(countBy(is[place], card), countBy(was[place], card), event)...)
	}
	return m
}

const winRandom = "win_random"

var ratingTitles = map[string]string{
	winRandom:             "The random player's wins",
	row.WinCareful:        "The careful player's wins",
	row.CarefulDifficulty: "The careful player's difficulties",
	row.WinBlind:          "The blind player's wins",
	row.NoGuess:           "The levels that need no guess",
	row.WinSpare:          "The wins with a spare tube",
}

// ratingDrifts compares each metric that both jobs have in their ratings tables.
func ratingDrifts(now, before driftJob) (measures []driftMeasure, err error) {
	nowMeans, beforeMeans := now.ratingMeans(), before.ratingMeans()
	if len(nowMeans) == 0 || len(beforeMeans) == 0 {
		return nil, nil
	}
	is, nowErr := now.ratingHistograms()
	was, beforeErr := before.ratingHistograms()
	for _, metric := range keysOfEither(is, was) {
		contrasts := contrastUpTo(is[metric], was[metric], "levels have a "+metric+" of %.2g or less")
		if metric == row.NoGuess && contrasts != nil {
			contrasts[0].event = "levels need luck" // their no_guess is 0, the least
		}
		measures = append(measures, driftMeasure{
			subject: metric, title: cmp.Or(ratingTitles[metric], "The values of "+metric), contrasts: contrasts,
			mean: "the mean is %.3g, against %.3g", now: nowMeans[metric], before: beforeMeans[metric],
		})
	}
	return measures, cmp.Or(nowErr, beforeErr)
}

// ratingMeans returns the mean of each metric. That of win_random is the one that the summary sets beside win_careful.
func (j driftJob) ratingMeans() map[string]float64 {
	means := map[string]float64{}
	for _, r := range j.Ratings {
		means[r.Metric] = r.Mean
		if r.Metric == row.WinCareful {
			means[winRandom] = r.WinRandom
		}
	}
	return means
}

// ratingHistograms counts the values of each metric in the levels themselves, since the ratings table has no spreads.
// The first levels of a job are as good a sample as any, and reading no more than those keeps a report quick.
func (j driftJob) ratingHistograms() (map[string]histogram, error) {
	const mostLevels = 100_000
	histograms, seen := map[string]histogram{}, 0
	for metric := range j.ratingMeans() {
		histograms[metric] = histogram{}
	}
	for level, err := range j.levels {
		if seen++; err != nil || seen > mostLevels {
			return histograms, err
		}
		for metric, counts := range histograms {
			value := tally.RatingOf(level, metric)
			if metric == winRandom {
				value = level.WinRandom
			}
			if value.OK {
				counts[roundUp(value.V)]++
			}
		}
	}
	return histograms, nil
}

// roundUp keeps two significant digits, so that there are few contrasts to correct for. It takes a rounding error, such
// as 1.6e-16 bits in a run of format 2, for the exact value.
func roundUp(value float64) float64 {
	const roundingError = 1e-12
	if value < roundingError {
		return 0
	}
	value -= roundingError / 2
	scale := math.Pow(10, 1-math.Floor(math.Log10(value)))
	return math.Ceil(value*scale) / scale
}

// countBy adds up the counts of the rows that have each key.
func countBy[R any, K comparable](rows []R, keyAndCount func(R) (K, int64)) map[K]int64 {
	counts := map[K]int64{}
	for _, r := range rows {
		key, count := keyAndCount(r)
		counts[key] += count
	}
	return counts
}

func keysOfEither[M ~map[K]V, K cmp.Ordered, V any](a, b M) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
