package fairness

import (
	"fmt"
	"math"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// wideShare is the least chance of a class of a number with very many values. More classes would only add noise.
const wideShare = 0.05

// clumps adds up, for each card with copies, the places where two of them lie side by side. The table of followers has
// counted those, along with the last card and the first, which are taken out again.
func (j *judge) clumps() outcome {
	neighbors := make([]float64, j.faces)
	for cell, count := range j.tables[adjacency] {
		if face := j.face[cell/j.size]; face == j.face[cell%j.size] {
			neighbors[face] += float64(count)
		}
	}
	var ts totals
	for face, copies := range j.copies {
		law := remember(j.Battery, stratumKey{test: clumps, size: copies}, func() nulldist.Law {
			return nulldist.Neighbors(j.size, j.setup.Shown, copies)
		})
		t := &total{group: j.name(j.firstCopy(face))}
		t.AddTotal(law, j.decks, neighbors[face]-float64(j.tables[clumps][face]))
		ts = append(ts, t)
	}
	return j.compare(ts, func(t *total, seen, fair string) string {
		return fmt.Sprintf("two copies of %s lie side by side %s times in a deal, on average; fair is %s.", t.group, seen, fair)
	})
}

// number tests the counts of a number that each deck has against its exact law.
func (j *judge) number(t test, law nulldist.Law, share float64, things string) outcome {
	counts, classes := j.tables[t], law.Pool(j.decks, share)
	if len(classes) < 2 {
		return outcome{skip: "It needs more deals."}
	}
	fit := nulldist.FitOf(counts, classes, j.decks)
	mean, variance := law.Moments()
	average, margin := j.average(counts), nulldist.Errors(1)*math.Sqrt(variance/j.decks)
	o := outcome{count: int64(j.decks), statistic: fit.Statistic, p: fit.P, margin: row.Some(margin / mean)}
	seen, fair := contrast(average, mean)
	o.fail = fmt.Sprintf("A deck has %s %s on average; fair is %s.", seen, things, fair)
	o.pass = fmt.Sprintf("%s The average is measured to ±%s with 99%% confidence.", o.fail, percent(margin/mean))
	if math.Abs(average-mean) < 2*margin {
		values := fmt.Sprintf("%d to %d", fit.Worst.Low, fit.Worst.High)
		if fit.Worst.Low == fit.Worst.High {
			values = fmt.Sprint(fit.Worst.Low)
		}
		seen, fair := contrast(100*fit.Share, 100*fit.Worst.Chance)
		o.fail = fmt.Sprintf("The number of %s is %s in %s%% of decks; fair is %s%%.", things, values, seen, fair)
	}
	return o
}

func (j *judge) average(counts []uint64) float64 {
	sum := 0.0
	for value, count := range counts {
		sum += float64(value) * float64(count)
	}
	return sum / j.decks
}

func (j *judge) parity() outcome {
	fit := nulldist.FitOf(j.tables[parity], nulldist.Law{0.5, 0.5}.Pool(j.decks, 0), j.decks)
	margin := nulldist.Margin(1, j.decks/2, 0.5)
	seen, fair := contrast(100*j.average(j.tables[parity]), 50)
	o := outcome{count: int64(j.decks), statistic: fit.Statistic, p: fit.P, margin: row.Some(margin)}
	o.fail = fmt.Sprintf("A deck is an odd number of swaps from fresh %s%% of the time; fair is %s%%.", seen, fair)
	o.pass = fmt.Sprintf("%s That chance is measured to ±%s with 99%% confidence.", o.fail, percent(margin))
	return o
}
