package fairness

import (
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// minDeals is the fewest deals that can pass. With fewer, even a gross fault would slip through every test.
const minDeals = 50

// An outcome is what one test found.
type outcome struct {
	skip       string // why it could not run; if set, all else is zero
	count      int64
	statistic  float64
	p          float64          // the upper tail
	lower      row.Opt[float64] // the lower tail, where a table that is too even also fails
	margin     row.Opt[float64]
	pass, fail string // the reason for either verdict
	verdict    string
	tooEven    bool
}

// A judge turns one job's tally into outcomes.
type judge struct {
	*Battery
	tables  [numTests][]uint64
	digests Digests
	decks   float64
	repeats float64
	found   [numTests]outcome
}

// Judge returns a row for each chosen test. The digests list the first DigestLimit decks, or all if there are fewer.
//
// A test fails when its p-value is below alpha over the number of tests that ran (Bonferroni's correction, which
// holds however they depend on each other). A test that watches both tails gives each half of its share.
func (b *Battery) Judge(job string, tally *Tally, digests Digests) []row.Test {
	j := b.judge(tally, digests)
	var rows []row.Test
	hint := j.diagnosis()
	for t, o := range j.found {
		if !b.chosen[t] {
			continue
		}
		r := row.Test{Job: job, Test: names[t], Count: o.count, Verdict: o.verdict}
		switch o.verdict {
		case row.Skipped:
			r.Count, r.Reason = tally.decks, row.Some(o.skip)
		case row.Pass:
			r.Margin, r.Reason = o.margin, row.Some(o.pass)
		case row.Fail:
			r.Reason, hint = row.Some(o.fail+hint), "" // the first failure speaks for the job
		}
		if o.verdict != row.Skipped {
			r.Statistic, r.PValue = row.Some(o.statistic), row.Some(o.p)
		}
		rows = append(rows, r)
	}
	return rows
}

func (b *Battery) judge(tally *Tally, digests Digests) *judge {
	tally.flush()
	j := &judge{Battery: b, tables: tally.tables, digests: digests, decks: float64(tally.decks)}
	tooFew := outcome{verdict: row.Skipped, skip: fmt.Sprintf("A verdict needs at least %d deals, not %d.", minDeals, tally.decks)}
	ran := 0.0
	for t := range numTests {
		switch o := &j.found[t]; {
		case !b.chosen[t]:
			*o = outcome{skip: "It was not chosen."}
		case j.decks < minDeals && (t != duplicates || len(digests) < 2): // one repeat can condemn a handful of deals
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
		j.found[t].decide(b.setup.Alpha / ran)
		if j.decks < minDeals && j.found[t].verdict == row.Pass {
			j.found[t] = tooFew
		}
	}
	return j
}

func (o *outcome) decide(level float64) {
	if o.lower.OK {
		level /= 2
	}
	switch {
	case o.skip != "":
		o.verdict = row.Skipped
	case o.p < level:
		o.verdict = row.Fail
	case o.lower.OK && o.lower.V < level:
		o.verdict, o.tooEven = row.Fail, true
		o.fail = fmt.Sprintf("The counts are too even for chance, which would match them %s.", rarely(o.lower.V))
	default:
		o.verdict = row.Pass
	}
}

func (j *judge) run(t test) outcome {
	return [numTests]func() outcome{
		position: j.position, seat: j.seat, permutations: j.permutations, adjacency: j.adjacency, pairOrder: j.pairOrder,
		rising: j.rising, fixedPoints: j.fixedPoints, cycles: j.cycles, parity: j.parity, inversions: j.inversions,
		duplicates: j.duplicates, serial: j.serial, suitShape: j.suitShape,
	}[t]()
}

func (j *judge) failed(t test) bool { return j.found[t].verdict == row.Fail }

// needs is the outcome of a test that needs so many deals.
func (j *judge) needs(deals float64) outcome {
	return outcome{skip: fmt.Sprintf("It needs at least %s deals, not %s.", amount(deals, 0), amount(j.decks, 0))}
}
