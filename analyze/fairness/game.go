package fairness

// The tests here know the game. A dealer can add bombs or favour a seat and still give each card its fair chance of
// each seat, so they look at what hands are worth. Each adds up a number over the deals, for each group or for the
// whole deal, and holds the totals against that number's exact law.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// law returns the exact law of a stratum's number, or nil if it takes too long to work out.
func (b *Battery) law(key stratumKey) nulldist.Law {
	key.group = ""
	return remember(b, key, func() nulldist.Law {
		copies := b.ranks.Copies
		deal := nulldist.Deal{Copies: copies, Sizes: key.sizes(), Symmetric: true}
		if key.layout == "" {
			deal.Sizes = []int{key.size}
		}
		switch key.test {
		case sets:
			return deal.Law(func(rank int, held []int) int {
				if copies[rank] > 1 && slices.Contains(held, copies[rank]) {
					return 1
				}
				return 0
			})
		case rankShape:
			return deal.Law(func(_ int, held []int) (pairs int) {
				for _, n := range held {
					pairs += n * (n - 1) / 2
				}
				return pairs
			})
		case rankMatch:
			deal = nulldist.Deal{Copies: copies, Sizes: []int{key.size, key.other}}
			return deal.Law(func(_ int, held []int) int { return held[0] * held[1] })
		case strength:
			return deal.Law(func(rank int, held []int) int { return b.ranks.Points[rank] * held[0] })
		}
		if b.setup.Alike {
			deal = nulldist.Deal{Copies: b.copies, Sizes: []int{key.size, key.other}, Separate: true}
			return deal.Law(func(_ int, held []int) int { return min(held[0], held[1]) })
		}
		deal.Copies = []int{b.size - key.other, key.other}
		return deal.Law(func(wasHeld int, held []int) int { return wasHeld * held[0] })
	})
}

// remember returns what compute gives for a key, which it calls about once.
func remember[V any](b *Battery, key any, compute func() V) V {
	value, known := b.memo.Load(key)
	if !known {
		value, _ = b.memo.LoadOrStore(key, compute())
	}
	return value.(V)
}

// A total adds up one number, such as a hand's bombs, over all the deals.
type total struct {
	nulldist.Sum
	group string // or "" for the whole deal
	part  int    // tells apart a group's totals in one test
}

type totals []*total

func (ts *totals) add(group string, part int, law nulldist.Law, counts []uint64) {
	if law == nil {
		return
	}
	at := slices.IndexFunc(*ts, func(t *total) bool { return t.group == group && t.part == part })
	if at < 0 {
		at, *ts = len(*ts), append(*ts, &total{group: group, part: part})
	}
	(*ts)[at].Add(law, counts)
}

// rareLayout is the share of the deals below which a layout's law for the whole deal is not worth working out.
const rareLayout = 0.01

// strataOf returns a test's strata that hold any deals, but for those of rare layouts.
func (j *judge) strataOf(t test) []*stratum {
	return slices.DeleteFunc(slices.Clone(j.strata), func(s *stratum) bool {
		return s.test != t || s.total() == 0 || s.layout != "" && s.total() < rareLayout*j.decks
	})
}

func (j *judge) totalsOf(t test) (ts totals) {
	for _, s := range j.strataOf(t) {
		ts.add(s.group, 0, j.law(s.stratumKey), s.counts)
	}
	return ts
}

// compare tests totals. The p-value is the least of theirs times their number, and the statistic is that total's
// distance from fair in standard errors. describe says in a sentence how far a total's average is from the fair one.
func (j *judge) compare(ts totals, describe func(t *total, seen, fair string) string) outcome {
	ts = slices.DeleteFunc(ts, func(t *total) bool { return t.Variance == 0 })
	if len(ts) == 0 {
		return outcome{skip: "In groups of these sizes its number cannot vary, or has no law that can be worked out."}
	}
	chances, margin := map[*total]float64{}, 0.0
	for _, t := range ts {
		chances[t] = t.P()
		margin = max(margin, nulldist.Errors(float64(len(ts)))*math.Sqrt(t.Variance)/t.Mean)
	}
	worst := slices.MinFunc(ts, func(a, b *total) int {
		return cmp.Or(cmp.Compare(chances[a], chances[b]), cmp.Compare(math.Abs(b.Z()), math.Abs(a.Z())))
	})
	o := outcome{count: int64(j.decks), statistic: worst.Z(), p: min(1, float64(len(ts))*chances[worst]), margin: row.Some(margin)}
	seen, fair := contrast(worst.Total/worst.Draws, worst.Mean/worst.Draws)
	o.fail = sentence(describe(worst, seen, fair))
	o.pass = fmt.Sprintf("%s Such averages are measured to ±%s with 99%% confidence.", o.fail, percent(margin))
	return o
}

func (j *judge) sets() outcome {
	ts := j.totalsOf(sets)
	if at := slices.IndexFunc(ts, func(t *total) bool { return t.group == "" }); at >= 0 {
		ts = ts[at : at+1] // the groups' own totals only stand in for this one
	}
	return j.compare(ts, func(t *total, seen, fair string) string {
		return fmt.Sprintf("%s %.2f times as many bombs as a fair deal gives: %s a deal, against %s. A bomb is every copy of a rank in one group.",
			holder(t, "gets", "there are"), t.Total/t.Mean, seen, fair)
	})
}

// holder starts a sentence about a total: with its group and a verb, or with the words for the whole deal.
func holder(t *total, verb, wholeDeal string) string {
	if t.group == "" {
		return wholeDeal
	}
	return t.group + " " + verb
}

// rankShape counts pairs of one rank, which in a group of k cards is half of the sum of the squared rank counts less k.
func (j *judge) rankShape() outcome {
	return j.compare(j.totalsOf(rankShape), func(t *total, seen, fair string) string {
		return fmt.Sprintf("%s %.2f times as many pairs of one rank as a fair deal gives: %s a deal, against %s.",
			holder(t, "holds", "the groups hold"), t.Total/t.Mean, seen, fair)
	})
}

func (j *judge) rankMatch() outcome {
	return j.compare(j.totalsOf(rankMatch), func(t *total, seen, fair string) string {
		return fmt.Sprintf("%s pairs the ranks of the other groups %.2f times as often as a fair deal gives: %s times a deal, against %s.",
			t.group, t.Total/t.Mean, seen, fair)
	})
}

// strength also tests how far the points stray, since a dealer who evens out the hands leaves their average fair.
func (j *judge) strength() outcome {
	const spread = 1
	ts := j.totalsOf(strength)
	for _, s := range j.strataOf(strength) {
		law := j.law(s.stratumKey)
		mean, _ := law.Moments()
		distances, counts := make(nulldist.Law, len(law)), make([]uint64, len(law))
		for points, p := range law {
			distance := int(math.Abs(float64(points) - math.Round(mean)))
			distances[distance] += p
			counts[distance] += s.counts[points]
		}
		if s.size > 2 && law != nil {
			ts.add(s.group, spread, distances, counts)
		}
	}
	return j.compare(ts, func(t *total, seen, fair string) string {
		if t.part == spread {
			return fmt.Sprintf("%s is %s high-card points from an average hand in a typical deal; fair is %s.", t.group, seen, fair)
		}
		return fmt.Sprintf("%s holds %s high-card points on average; fair is %s.", t.group, seen, fair)
	})
}

// overlap has independent terms if all cards differ, because the law is then the same after any hand. With copies it
// is not, so the terms are taken in two alternate sets, within each of which no two share a deal.
func (j *judge) overlap() outcome {
	var ts totals
	for _, s := range j.strataOf(overlap) {
		for turn := range 2 {
			ts.add(s.group, turn, j.law(s.stratumKey), s.counts[turn*(s.size+1):][:s.size+1])
		}
	}
	return j.compare(ts, func(t *total, seen, fair string) string {
		return fmt.Sprintf("%s has %s of its cards of the deal before, on average; fair is %s.", t.group, seen, fair)
	})
}

// together leaves each card's own chance of each group to the seat test, and looks at what remains.
func (j *judge) together() outcome {
	sharing, s, n := nulldist.Sharing{Cards: float64(j.size)}, &survey{}, j.size
	for _, layout := range j.strata {
		if layout.test == together {
			sharing.Add(layout.sizes(), layout.total())
			s.decks += layout.total()
		}
	}
	if sharing.Variance() < 1e-9*s.decks {
		return outcome{skip: "In groups of these sizes, which cards lie together follows from where each goes."}
	}
	rows, table, squares := make([]float64, n), j.tables[sharedPairs], 0.0
	for b := range n {
		for a := range b {
			count := float64(table[a*n+b])
			rows[a], rows[b] = rows[a]+count, rows[b]+count
			s.add(a, b, count, sharing.Pairs/s.decks/float64(n*(n-1)/2))
		}
	}
	for b := range n {
		for a := range b {
			left := sharing.Center(float64(table[a*n+b]), rows[a], rows[b], 2*sharing.Pairs)
			squares += left * left
		}
	}
	law := sharing.Law()
	// Where nearly all pairs share a group, it is the cells' complements that are rare.
	if least := math.Ceil(leastCount(law) * s.decks / sharing.Variance()); s.decks < least {
		return j.needs(least)
	}
	o := j.conclude(s, law, squares/sharing.Variance(), "Each two cards' chance of sharing a group",
		j.title(s.worst.a)+" and "+j.title(s.worst.b)+" share a group")
	o.lower = row.Opt[float64]{}
	return o
}
