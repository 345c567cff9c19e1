package analyze

import (
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// The ratings table has means but no spreads, so ratings are compared on the levels themselves. The first levels of
// a job are as good a sample as any, and reading no more than these keeps a report quick.
const maxRatedLevels = 100_000

// ratingDrifts compares each metric that both jobs have in their ratings tables.
func ratingDrifts(now, before driftJob) ([]driftMeasure, error) {
	nowMeans, beforeMeans := ratingMeans(now.Ratings), ratingMeans(before.Ratings)
	metrics := slices.DeleteFunc(keysOfEither(nowMeans, beforeMeans), func(metric string) bool {
		return !nowMeans[metric].OK || !beforeMeans[metric].OK
	})
	if len(metrics) == 0 {
		return nil, nil
	}
	is, err := now.ratingHistograms(metrics)
	if err != nil {
		return nil, err
	}
	was, err := before.ratingHistograms(metrics)
	if err != nil {
		return nil, err
	}
	var measures []driftMeasure
	for i, metric := range metrics {
		m, cuts := orderedDrift(is[i], was[i])
		m.now, m.before = nowMeans[metric].V, beforeMeans[metric].V
		m.subject, m.title, m.mean = metric, "The values of "+metric, "the mean is %.3g, against %.3g"
		if title, known := ratingTitles[metric]; known {
			m.title = title
		}
		m.event = func(i int) string { return fmt.Sprintf("levels have a %s of %.2g or less", metric, cuts[i]) }
		if metric == row.NoGuess {
			m.event = func(int) string { return "levels need luck" }
		}
		measures = append(measures, m)
	}
	return measures, nil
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

// ratingMeans returns the mean of each metric. That of win_random is the one that the summary sets beside win_careful.
func ratingMeans(ratings []row.Rating) map[string]row.Opt[float64] {
	means := map[string]row.Opt[float64]{}
	for _, r := range ratings {
		means[r.Metric] = row.Some(r.Mean)
		if r.Metric == row.WinCareful {
			means[winRandom] = row.Some(r.WinRandom)
		}
	}
	return means
}

// ratingHistograms counts the values of each metric in the job's first levels.
func (j driftJob) ratingHistograms(metrics []string) ([]histogram, error) {
	histograms := make([]histogram, len(metrics))
	for i := range histograms {
		histograms[i] = histogram{}
	}
	seen := 0
	for level, err := range j.levels {
		if err != nil {
			return nil, err
		}
		for i, metric := range metrics {
			value := tally.RatingOf(level, metric)
			if metric == winRandom {
				value = level.WinRandom
			}
			if value.OK {
				histograms[i][roundUp(value.V)]++
			}
		}
		if seen++; seen == maxRatedLevels {
			break
		}
	}
	return histograms, nil
}

// roundUp keeps two significant digits, so that there are few cuts to correct for. It takes a rounding error, such as
// 1.6e-16 bits in a run of format 2, for the exact value.
func roundUp(value float64) float64 {
	const roundingError = 1e-12
	if value < roundingError {
		return 0
	}
	value -= roundingError / 2
	scale := math.Pow(10, 1-math.Floor(math.Log10(value)))
	return math.Ceil(value*scale) / scale
}
