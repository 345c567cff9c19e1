package fairness

// The tests of independent draws. Each looks at several counts, and reports the least likely one.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Rate is how often one outcome came, beside the rate that was stated for it.
type Rate struct {
	Outcome string  `json:"outcome"`
	Count   int64   `json:"count"`
	Seen    float64 `json:"seen"`
	Stated  float64 `json:"stated"`
	Low     float64 `json:"low"` // the true rate lies from Low to High, with 99% confidence
	High    float64 `json:"high"`
}

// Rates sums up the positions table of a job that draws with replacement. It returns nil if nothing was drawn.
func Rates(positions []row.Position) (rates []Rate) {
	total := 0.0
	for i, p := range positions {
		if i == 0 || p.Piece != positions[i-1].Piece {
			rates = append(rates, Rate{Outcome: p.Piece})
		}
		r := &rates[len(rates)-1]
		r.Count, r.Stated, total = r.Count+p.Count, r.Stated+p.Expected.V, total+float64(p.Count)
	}
	if total == 0 {
		return nil
	}
	for i := range rates {
		r := &rates[i]
		r.Seen, r.Stated = float64(r.Count)/total, r.Stated/total
		r.Low, r.High = nulldist.Interval(float64(r.Count), total)
	}
	return rates
}

// drawPositions returns the rows of the outcome-by-place table.
func (j *judge) drawPositions(job string) (rows []row.Position) {
	c := j.tally.draws
	draws := make([]float64, j.size)
	for cell, count := range c.places {
		draws[cell/j.faces] += float64(count)
	}
	for outcome, rate := range c.rates {
		for place := range j.size {
			rows = append(rows, row.Position{
				Job: job, Piece: j.outcomeName(outcome), Position: int64(place + 1),
				Count: int64(c.places[place*j.faces+outcome]), Expected: row.Some(draws[place] * rate),
			})
		}
	}
	return rows
}

func (j *judge) outcomeName(outcome int) string {
	return j.setup.Name(j.setup.Rules, cards.Card(outcome))
}

// A finding is the least likely of some counts.
type finding struct {
	looks     float64 // how many counts there were
	p, errors float64 // its own p-value, and its distance from its mean in standard errors
	words     string
}

// consider takes a count into account. It calls words only if that is the least likely so far.
func (f *finding) consider(p, errors float64, words func() string) {
	f.looks++
	if f.looks == 1 || p < f.p || p == f.p && math.Abs(errors) > math.Abs(f.errors) {
		f.p, f.errors, f.words = p, errors, words()
	}
}

// considerRow holds each outcome's count against its exact binomial law. The sentence starts with the occasion.
func (j *judge) considerRow(f *finding, counts []uint64, occasion string) {
	draws := sumOf(counts)
	if draws == 0 {
		return
	}
	for outcome, rate := range j.tally.draws.rates {
		hits := float64(counts[outcome])
		f.consider(nulldist.Binomial(hits, draws, rate), (hits-draws*rate)/math.Sqrt(draws*rate*(1-rate)), func() string {
			return fmt.Sprintf("%s%s came %s", occasion, j.outcomeName(outcome), howOften(hits/draws, rate, "the stated rate is"))
		})
	}
}

// spread looks for a small bias in many cells, by Pearson's X² over all rows of counts by outcome. Few outcomes leave no
// room for such a bias. The finding borrows its words from the worst cell.
func (j *judge) spread(table []uint64, worst finding) finding {
	const fewestOutcomes = 5
	var law nulldist.ChiSquare
	statistic := 0.0
	for counts := range slices.Chunk(table, j.faces) {
		draws := sumOf(counts)
		if classes := nulldist.Law(j.tally.draws.rates).Pool(draws, 0); len(classes) >= fewestOutcomes {
			fit := nulldist.FitOf(counts, classes, draws)
			law, statistic = law.Plus(fit.Law), statistic+fit.Statistic
		}
	}
	if law.DF == 0 {
		return finding{}
	}
	if worst.p*worst.looks > 1-nulldist.Confidence {
		worst.words += " That alone could be luck, but many rates are off."
	}
	return finding{1, law.Upper(statistic), worst.errors, worst.words}
}

// weigh shares a test's level evenly among its findings, and each one's share among its counts.
func (j *judge) weigh(pass string, findings ...finding) outcome {
	findings = slices.DeleteFunc(findings, func(f finding) bool { return f.looks == 0 })
	if len(findings) == 0 {
		return outcome{skip: "It needs more draws."}
	}
	worst := findings[0]
	for _, f := range findings {
		if f.p*f.looks < worst.p*worst.looks {
			worst = f
		}
	}
	p := min(1, worst.p*worst.looks*float64(len(findings)))
	return outcome{count: j.tally.draws.total, statistic: worst.errors, p: p, pass: pass, fail: worst.words}
}

func (j *judge) rates() outcome {
	const mostListed = 8
	c := j.tally.draws
	var overall, byPlace finding
	counts := make([]uint64, j.faces)
	for cell, count := range c.places {
		counts[cell%j.faces] += count
	}
	j.considerRow(&overall, counts, "")
	if j.size > 1 { // one die may make up for another
		for place := range j.size {
			j.considerRow(&byPlace, c.places[place*j.faces:][:j.faces], fmt.Sprintf("In draw %d of a line, ", place+1))
		}
	}
	var intervals []string
	margin := 0.0
	for _, r := range Rates(j.drawPositions("")) {
		margin = max(margin, (r.High-r.Low)/2/r.Stated)
		intervals = append(intervals, fmt.Sprintf("%s at %s to %s (stated: %s)", r.Outcome, Percent(r.Low), Percent(r.High), Percent(r.Stated)))
	}
	pass := fmt.Sprintf("With 99%% confidence each, the rates are: %s.", strings.Join(intervals, "; "))
	if j.faces > mostListed {
		pass = fmt.Sprintf("Each of the %d rates is measured to ±%s of itself with 99%% confidence.", j.faces, percent(margin))
	}
	o := j.weigh(pass, overall, byPlace, j.spread(counts, overall))
	o.margin = row.Some(margin)
	return o
}

// doubles adds up the pairs of a line's draws that are alike.
func (j *judge) doubles() outcome {
	c := j.tally.draws
	var ts totals
	for draws, counts := range c.doubles {
		if sumOf(counts) > 0 {
			law := remember(j.Battery, stratumKey{test: doubles, size: draws}, func() nulldist.Law { return nulldist.PairsAlike(c.rates, draws) })
			ts.add("", 0, law, counts)
		}
	}
	if ts == nil {
		return outcome{skip: "A line holds only one draw."}
	}
	o := j.compare(ts, func(t *total, seen, fair string) string {
		if t.Draws == sumOf(c.doubles[2]) {
			return "doubles came " + howOften(t.Total/t.Draws, t.Mean/t.Draws, "the stated rates give")
		}
		return fmt.Sprintf("a line has %s doubles (pairs of draws that are alike) on average; the stated rates give %s.", seen, fair)
	})
	o.count = c.total
	return o
}

// streaks holds each draw against the one before, and against the one above it in the line before, which is the last
// throw of the same die.
func (j *judge) streaks() outcome {
	c := j.tally.draws
	findings := j.followers(c.follows, "the one before", "Straight after %s, ")
	if sumOf(c.followsAbove) > 0 {
		findings = append(findings, j.followers(c.followsAbove, "the one at its place in the line before", "Where the line before had %s, ")...)
	}
	return j.weigh(findings[0].words, findings...)
}

// followers looks at a table of earlier outcomes by later ones. Whatever came before, the next draw has the stated rates,
// so the draws that follow one outcome are a sample of their own (Anderson and Goodman, on inference about Markov chains).
// The first finding is that of repeats.
func (j *judge) followers(table []uint64, earlier, occasion string) []finding {
	var cells, again finding
	var repeats nulldist.Sum
	for before, rate := range j.tally.draws.rates {
		counts := table[before*j.faces:][:j.faces]
		j.considerRow(&cells, counts, fmt.Sprintf(occasion, j.outcomeName(before)))
		repeats.AddTotal(nulldist.Law{1 - rate, rate}, sumOf(counts), float64(counts[before]))
	}
	again.consider(repeats.P(), repeats.Z(), func() string {
		return "A draw was the same as " + earlier + " " + howOften(repeats.Total/repeats.Draws, repeats.Mean/repeats.Draws, "the stated rates give")
	})
	return []finding{again, cells, j.spread(table, cells)}
}

// gaps holds the waits for each rare outcome against the geometric law. A pity timer cuts the long ones short.
func (j *judge) gaps() outcome {
	c := j.tally.draws
	if slices.Min(c.rates) > rareRate {
		return outcome{skip: "No outcome is rare."}
	}
	var worst finding
	for outcome, g := range c.gaps {
		waits := sumOf(g.counts)
		classes := nulldist.Gaps(c.rates[outcome], g.ends).Pool(waits, 2*wideShare)
		if len(classes) < 2 {
			continue
		}
		fit := nulldist.FitOf(g.counts, classes, waits)
		chance := fit.Worst.Chance
		worst.consider(fit.P, (fit.Share-chance)/math.Sqrt(chance*(1-chance)/waits), func() string {
			return fmt.Sprintf("The wait for %s was %s draws %s",
				j.outcomeName(outcome), g.describe(fit.Worst), howOften(fit.Share, chance, "the stated rate gives"))
		})
	}
	return j.weigh("The waits for rare outcomes are as long as the stated rates make them.", worst)
}

// describe says how long the gaps of some classes are.
func (g gapCounter) describe(class nulldist.Class) string {
	switch {
	case class.Low == 0:
		return fmt.Sprint("at most ", g.ends[class.High])
	case class.High == len(g.ends):
		return fmt.Sprint("more than ", g.ends[class.Low-1])
	case g.ends[class.Low-1]+1 == g.ends[class.High]:
		return fmt.Sprint(g.ends[class.High])
	}
	return fmt.Sprint(g.ends[class.Low-1]+1, " to ", g.ends[class.High])
}

func (j *judge) replays() outcome { return j.tally.draws.window.replays("draws") }

func sumOf(counts []uint64) (sum float64) {
	for _, count := range counts {
		sum += float64(count)
	}
	return sum
}
