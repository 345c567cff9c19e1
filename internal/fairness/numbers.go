package fairness

import (
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/fairness/internal/nulldist"
)

// wideShare is the least chance of a class of a number with very many values. More classes would only add noise.
const wideShare = 0.05

func (j *judge) rising() outcome {
	return j.number(j.tables[rising], nulldist.Rising(j.size), 0, "rising sequences")
}

func (j *judge) fixedPoints() outcome {
	return j.number(j.tables[fixedPoints], nulldist.FixedPoints(j.size), 0, "cards left in place")
}

func (j *judge) cycles() outcome {
	return j.number(j.tables[cycles], nulldist.Cycles(j.size), 0, "cycles")
}

func (j *judge) inversions() outcome {
	return j.number(j.tables[inversions], nulldist.Inversions(j.size), wideShare, "pairs out of order")
}

// number tests the counts of a number that each deck has against its exact law.
func (j *judge) number(counts []uint64, law nulldist.Law, share float64, things string) outcome {
	classes := law.Pool(j.decks, share)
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

// suitShape tests each player's hands apart, because the hands of one deal depend on each other: a long suit in one
// makes short ones in the others. The p-value is the least of theirs, times their number.
func (j *judge) suitShape() outcome {
	spec := j.setup.Rules.Spec()
	law, shapes := nulldist.SuitSquares(13*j.copies, j.size-52*j.copies, spec.Hand)
	classes := law.Pool(j.decks, wideShare/5)
	if len(classes) < 2 {
		return outcome{skip: "It needs more deals."}
	}
	var worst nulldist.Fit
	who := 0
	for player := range spec.Players {
		fit := nulldist.FitOf(j.tables[suitShape][player*len(law):], classes, j.decks)
		if player == 0 || fit.P < worst.P || fit.P == worst.P && fit.Statistic > worst.Statistic {
			worst, who = fit, player
		}
	}
	rarest := 1.0
	for _, class := range classes {
		rarest = min(rarest, class.Chance)
	}
	margin := nulldist.Margin(float64(spec.Players*len(classes)), j.decks*rarest, rarest)
	o := outcome{count: int64(j.decks), statistic: worst.Statistic, p: min(1, float64(spec.Players)*worst.P), margin: row.Some(margin)}
	o.pass = fmt.Sprintf("Each player's chance of each of %d classes of suit lengths is measured to ±%s with 99%% confidence.",
		len(classes), percent(margin))
	inWorst := law[worst.Worst.Low : worst.Worst.High+1]
	shape := shapes[worst.Worst.Low+slices.Index(inWorst, slices.Max(inWorst))]
	seen, fair := contrast(100*worst.Share, 100*worst.Worst.Chance)
	o.fail = fmt.Sprintf("%s has suit lengths like %d-%d-%d-%d in %s%% of deals; fair is %s%%.",
		sentence(j.player(who)), shape[0], shape[1], shape[2], shape[3], seen, fair)
	return o
}
