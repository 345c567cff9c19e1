package fairness

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A column counts the faces that went to some positions of the deck.
type column struct {
	name   string
	size   float64 // cards in a deal, on average
	counts []float64
}

func (j *judge) newColumn(name string) *column { return &column{name, 0, make([]float64, j.faces)} }

// addCards adds counts by card.
func (j *judge) addCards(c *column, counts []uint64) {
	for card, count := range counts {
		c.counts[j.face[card]] += float64(count)
	}
}

func (j *judge) addPosition(c *column, at int) {
	c.size++
	j.addCards(c, j.tables[position][at*j.size:][:j.size])
}

// withRest appends a column for the cards that are in none of the others, if there are any.
func (j *judge) withRest(columns []*column, name string) []*column {
	rest := j.newColumn(name)
	rest.size = float64(j.size)
	for face, copies := range j.copies {
		rest.counts[face] = j.decks * float64(copies)
	}
	for _, c := range columns {
		rest.add(c, -1)
	}
	if rest.size*j.decks < 0.5 {
		return columns
	}
	return append(columns, rest)
}

func (c *column) add(other *column, times float64) {
	c.size += times * other.size
	for face, count := range other.counts {
		c.counts[face] += times * count
	}
}

// matching surveys faces by columns, and returns the law and the statistic.
func (j *judge) matching(s *survey, columns []*column) (nulldist.ChiSquare, float64) {
	var copies, sizes []float64
	for _, n := range j.copies {
		copies = append(copies, float64(n))
	}
	for at, c := range columns {
		sizes = append(sizes, c.size)
		for face, count := range c.counts {
			s.add(face, at, count, c.size*copies[face]/float64(j.size))
		}
	}
	return nulldist.Matching(copies, sizes, s.decks), s.pearson * float64(j.size-1) / float64(j.size)
}

// seats returns a column for each group and the stock, and whether any differs in size from deal to deal.
func (j *judge) seats() (columns []*column, uneven bool) {
	if !j.setup.Sorted {
		positions := j.dealtFrom
		for _, g := range j.dealtGroups {
			c := j.newColumn(g.Name)
			for _, at := range positions[:g.Size] {
				j.addPosition(c, at)
			}
			columns, positions = append(columns, c), positions[g.Size:]
		}
		return j.withRest(columns, "the stock"), false
	}
	for _, s := range j.strataOf(seat) {
		at := slices.IndexFunc(columns, func(c *column) bool { return c.name == s.group })
		if at < 0 {
			at, columns = len(columns), append(columns, j.newColumn(s.group))
		}
		columns[at].size += s.total() / j.decks
		j.addCards(columns[at], s.counts)
		uneven = uneven || s.total() != float64(s.size)*j.decks
	}
	return j.withRest(columns, "the stock"), uneven
}

// seat takes each group at its average size. Where sizes differ from deal to deal, the counts then vary less than the
// law says, so the upper tail still holds and the lower one does not.
func (j *judge) seat() outcome {
	columns, uneven := j.seats()
	if uneven { // a seat that is seldom taken joins the largest
		largest := slices.MaxFunc(columns, func(a, b *column) int { return cmp.Compare(a.size, b.size) })
		columns = slices.DeleteFunc(columns, func(c *column) bool {
			rare := c != largest && j.decks*c.size*float64(slices.Min(j.copies)) < leastInCell*float64(j.size)
			if rare {
				largest.add(c, 1)
			}
			return rare
		})
	}
	if len(columns) < 2 {
		return outcome{skip: "It needs more deals."}
	}
	s := &survey{decks: j.decks}
	law, statistic := j.matching(s, columns)
	name := columns[s.worst.b].name
	o := j.conclude(s, law, statistic, "Each card's chance of each seat", j.title(j.firstCopy(s.worst.a))+" goes to "+name)
	if j.faces < j.size && o.skip == "" {
		seen, fair := contrast(s.worst.count/j.decks, s.worst.chance)
		o.fail = fmt.Sprintf("%s gets %s copies of %s in a deal on average; fair is %s.", sentence(name), seen, j.title(j.firstCopy(s.worst.a)), fair)
	}
	if uneven {
		o.lower = row.Opt[float64]{}
	}
	return o
}

type suitLaw struct {
	law    nulldist.Law
	shapes [][4]int
}

// suitShape tests each group apart, because the hands of one deal depend on each other: a long suit in one makes short
// ones in the others. The p-value is the least of theirs, times their number.
func (j *judge) suitShape() outcome {
	var worst nulldist.Fit
	var o outcome
	tested, cells, fewest, rarest := 0.0, 0.0, j.decks, 1.0
	for _, s := range j.strataOf(suitShape) {
		suits := remember(j.Battery, stratumKey{test: suitShape, size: s.size}, func() suitLaw {
			var lengths [5]int
			for _, suit := range j.ranks.Suit {
				lengths[suit]++
			}
			law, shapes := nulldist.SuitSquares([4]int(lengths[:4]), lengths[4], s.size)
			return suitLaw{law, shapes}
		})
		classes := suits.law.Pool(s.total(), wideShare/5)
		if len(classes) < 2 {
			continue
		}
		tested, cells = tested+1, cells+float64(len(classes))
		for _, class := range classes {
			fewest, rarest = min(fewest, s.total()*class.Chance), min(rarest, class.Chance)
		}
		fit := nulldist.FitOf(s.counts, classes, s.total())
		if tested == 1 || fit.P < worst.P || fit.P == worst.P && fit.Statistic > worst.Statistic {
			inWorst := suits.law[fit.Worst.Low : fit.Worst.High+1]
			shape := suits.shapes[fit.Worst.Low+slices.Index(inWorst, slices.Max(inWorst))]
			seen, fair := contrast(100*fit.Share, 100*fit.Worst.Chance)
			worst, o.fail = fit, fmt.Sprintf("%s has suit lengths like %d-%d-%d-%d in %s%% of deals; fair is %s%%.",
				sentence(s.group), shape[0], shape[1], shape[2], shape[3], seen, fair)
		}
	}
	if tested == 0 {
		return outcome{skip: "It needs more deals."}
	}
	margin := nulldist.Margin(cells, fewest, rarest)
	o.count, o.statistic, o.p, o.margin = int64(j.decks), worst.Statistic, min(1, tested*worst.P), row.Some(margin)
	o.pass = fmt.Sprintf("Each hand's chance of each class of suit lengths is measured to ±%s with 99%% confidence.", percent(margin))
	return o
}
