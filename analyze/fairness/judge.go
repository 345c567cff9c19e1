package fairness

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// minDeals is the fewest deals that can pass. With fewer, even a gross fault would slip through every test.
const minDeals = 50

// An outcome is what one test found.
type outcome struct {
	skip       string // why it could not run; if set, all else is zero
	count      int64
	statistic  float64
	freedom    float64          // the degrees of freedom of a table
	p          float64          // the upper tail
	lower      row.Opt[float64] // the lower tail, where a table that is too even also fails
	margin     row.Opt[float64]
	pass, fail string // the reason for either verdict
	verdict    string
	tooEven    bool
}

// A judge turns one tally into outcomes.
type judge struct {
	*Battery
	tally   *Tally
	tables  [numTables][]uint64
	strata  []*stratum
	digests Digests
	layouts []*layoutDigests
	decks   float64
	repeats float64
	found   [numTests]outcome
	overall float64 // the least alpha at which any test would fail
}

// rows returns a row for each chosen test.
func (j *judge) rows(job string) []row.Test {
	var rows []row.Test
	for t, o := range j.found {
		if !j.chosen[t] {
			continue
		}
		r := row.Test{Job: job, Test: names[t], Count: o.count, Verdict: o.verdict}
		switch o.verdict {
		case row.Skipped:
			r.Count, r.Reason = j.tally.decks, row.Some(o.skip)
		case row.Pass:
			r.Margin, r.Reason = o.margin, row.Some(o.pass)
			if o.margin.V >= 1 {
				r.Reason.V = fmt.Sprintf("So few %s show almost nothing here. %s", j.unit(), o.pass)
			}
		case row.Fail:
			r.Reason = row.Some(o.fail)
		}
		if o.verdict != row.Skipped {
			r.Statistic, r.PValue = row.Some(o.statistic), row.Some(o.p)
		}
		rows = append(rows, r)
	}
	if at := leading(rows); at >= 0 && !j.replaces() {
		if j.failed(duplicates) && rows[at].Test != names[duplicates] && j.shortSeed() != "" { // the repeats explain the rest
			rows[at].Reason.V = j.found[duplicates].fail + " " + rows[at].Reason.V
		}
		rows[at].Reason.V += j.diagnosis()
		if j.setup.Log && test(slices.Index(names[:], rows[at].Test)).ofHands() {
			rows[at].Reason.V += " Hands that play has chosen (the landlord first, showdowns only) fail under a fair deal too."
			if j.setup.Alike && j.ranks.Suit == nil && len(j.dealtFrom) < j.size {
				rows[at].Reason.V += " So do dice, which need --with-replacement."
			}
		}
	}
	return rows
}

// judge runs the tests. One fails when its p-value is below alpha over the number of tests that ran (Bonferroni's
// correction, which holds however they depend on each other). A test that watches both tails gives each half of its share.
func (b *Battery) judge(tally *Tally, digests Digests, layouts []*layoutDigests, alpha float64) *judge {
	tally.flush()
	j := &judge{Battery: b, tally: tally, tables: tally.tables, digests: digests, layouts: layouts, decks: float64(tally.decks), overall: 1}
	if tally.groups != nil {
		j.strata = tally.groups.strata
	}
	seen := tally.decks
	if tally.draws != nil {
		seen = tally.draws.total
	}
	tooFew := outcome{verdict: row.Skipped, skip: fmt.Sprintf("A verdict needs at least %d %s, not %d.", minDeals, b.unit(), seen)}
	ran := 0.0
	for t := range numTests {
		switch o := &j.found[t]; {
		case !b.chosen[t]:
			*o = outcome{skip: "It was not chosen."}
		case seen < minDeals && (t != duplicates || len(digests) < 2): // one repeat can condemn a handful of deals
			*o = tooFew
		case b.skipped[t] != "":
			*o = outcome{skip: b.skipped[t]}
		default:
			*o = j.run(t)
			if o.skip == "" {
				ran++
			}
		}
	}
	for t := range j.found {
		o := &j.found[t]
		if o.skip == "" {
			j.overall = min(j.overall, ran*o.chance())
		}
		o.decide(alpha / ran)
		if seen < minDeals && o.verdict == row.Pass {
			*o = tooFew
		}
	}
	return j
}

// chance returns the p-value of all the tails that the test watches.
func (o *outcome) chance() float64 {
	if o.lower.OK {
		return 2 * min(o.p, o.lower.V)
	}
	return o.p
}

func (o *outcome) decide(level float64) {
	switch {
	case o.skip != "":
		o.verdict = row.Skipped
	case o.chance() >= level:
		o.verdict = row.Pass
	case o.lower.OK && o.lower.V < o.p:
		o.verdict, o.tooEven, o.p = row.Fail, true, o.lower.V
		o.fail = fmt.Sprintf("The counts are too even for chance, which would match them %s.", rarely(o.p))
	default:
		o.verdict = row.Fail
	}
}

func (j *judge) run(t test) outcome {
	switch t {
	case rising:
		return j.number(t, nulldist.Rising(j.size), 0, "rising sequences")
	case fixedPoints:
		return j.number(t, nulldist.FixedPoints(j.size), 0, "cards left in place")
	case cycles:
		return j.number(t, nulldist.Cycles(j.size), 0, "cycles")
	case inversions:
		return j.number(t, nulldist.Inversions(j.size), wideShare, "pairs out of order")
	}
	return [numTests]func() outcome{
		position: j.position, seat: j.seat, permutations: j.permutations, adjacency: j.adjacency, pairOrder: j.pairOrder,
		parity: j.parity, duplicates: j.duplicates, serial: j.serial, suitShape: j.suitShape, sets: j.sets, rankShape: j.rankShape,
		rankMatch: j.rankMatch, strength: j.strength, together: j.together, overlap: j.overlap,
		clumps: j.clumps, rates: j.rates, doubles: j.doubles, streaks: j.streaks, gaps: j.gaps, replays: j.replays,
	}[t]()
}

// unit names what the battery counts.
func (b *Battery) unit() string {
	if b.replaces() {
		return "draws"
	}
	return "deals"
}

func (j *judge) failed(t test) bool { return j.found[t].verdict == row.Fail }

// needs is the outcome of a test that needs so many deals.
func (j *judge) needs(deals float64) outcome {
	return outcome{skip: fmt.Sprintf("It needs at least %s deals, not %s.", amount(deals, 0), amount(j.decks, 0))}
}
