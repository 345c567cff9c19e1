package fairness

import (
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A survey looks over the cells of one test's table.
type survey struct {
	decks   float64
	cells   float64
	pearson float64
	rarest  float64 // the least of the cells' chances
	widest  float64 // the largest gap between a count and its mean, relative to the mean
	worst   cell    // the farthest from its mean, in standard errors
}

type cell struct {
	a, b          int
	count, chance float64
	errors        float64
}

// add takes the count of a cell that one deck raises by fair on average.
func (s *survey) add(a, b int, count, fair float64) {
	mean := s.decks * fair
	gap := math.Abs(count - mean)
	if s.cells++; s.cells == 1 || fair < s.rarest {
		s.rarest = fair
	}
	s.pearson += gap * gap / mean
	s.widest = max(s.widest, gap/mean)
	if errors := gap / math.Sqrt(mean); errors > s.worst.errors || s.cells == 1 {
		s.worst = cell{a, b, count, fair, errors}
	}
}

// leastInCell is the count that each cell of a table must expect before its law describes it.
const leastInCell = 5

// leastCount returns that count, which is less in a table of very many cells, where no single one weighs much.
func leastCount(law nulldist.ChiSquare) float64 {
	if law.DF >= 1000 {
		return 1.5
	}
	return leastInCell
}

// conclude tests a table. The subject says what its cells measure, as in "Each order's chance", and the event says what
// its worst cell counts, as in "As stays on top".
func (j *judge) conclude(s *survey, law nulldist.ChiSquare, statistic float64, subject, event string) outcome {
	if least := math.Ceil(leastCount(law)/s.rarest - 1e-9); s.decks < least {
		return j.needs(least + j.decks - s.decks)
	}
	p := s.rarest
	if j.faces < j.size { // a deck may raise a cell more than once, but the count still varies less than Poisson's
		p = 0
	}
	margin := nulldist.Margin(s.cells, s.decks*s.rarest, p)
	o := outcome{count: int64(s.decks), statistic: statistic, freedom: law.DF, p: law.Upper(statistic), margin: row.Some(margin)}
	if law.DF > 1 { // one degree of freedom is a coin, and an exact half is no fault
		o.lower = row.Some(law.Lower(statistic))
	}
	o.pass = fmt.Sprintf("%s is measured to ±%s with 99%% confidence, and none was seen more than %s from fair.",
		subject, percent(margin), percent(s.widest))
	seen, fair := contrast(100*s.worst.count/s.decks, 100*s.worst.chance)
	o.fail = fmt.Sprintf("%s %s%% of the time; fair is %s%%.", sentence(event), seen, fair)
	if last := event[len(event)-1]; '0' <= last && last <= '9' { // so that two figures do not touch
		o.fail = fmt.Sprintf("%s in %s%% of deals; fair is %s%%.", sentence(event), seen, fair)
	}
	if s.worst.errors < nulldist.Errors(s.cells) {
		typical := math.Sqrt(max(0, statistic-law.DF) / (s.cells * s.decks * s.rarest))
		o.fail += fmt.Sprintf(" That alone could be luck, but many cells are off, typically by %s of their chance.", percent(typical))
	}
	return o
}

func (j *judge) position() outcome {
	shown := j.setup.Shown
	columns := make([]*column, shown)
	for at := range columns {
		columns[at] = j.newColumn("")
		j.addPosition(columns[at], at)
	}
	s, top := &survey{decks: j.decks}, &survey{decks: j.decks}
	law, statistic := j.matching(s, j.withRest(columns, ""))
	// The top of the deck is the easiest place to picture, so it speaks for the table when it is nearly the worst.
	j.matching(top, columns[:1])
	if top.worst.errors >= max(0.6*s.worst.errors, nulldist.Errors(s.cells)) {
		s.worst = top.worst
	}
	card, at := j.firstCopy(s.worst.a), s.worst.b
	event := fmt.Sprintf("lands at position %d", at+1)
	switch {
	case at == shown:
		event = fmt.Sprintf("is not among the first %d cards", shown)
	case at == 0 && card == 0:
		event = "stays on top"
	case at == 0:
		event = "comes out on top"
	case at == card:
		event = fmt.Sprintf("stays at position %d", at+1)
	}
	return j.conclude(s, law, statistic, "Each card's chance of each position", j.title(card)+" "+event)
}

// square surveys a table of n by n whose cells are all equally likely, and returns the law and the statistic.
func (j *judge) square(s *survey, table []uint64) (nulldist.ChiSquare, float64) {
	n := float64(j.size)
	for i, count := range table {
		s.add(i/j.size, i%j.size, float64(count), 1/n)
	}
	singles := slices.Repeat([]float64{1}, j.size)
	return nulldist.Matching(singles, singles, s.decks), s.pearson * (n - 1) / n
}

// serial is the position test on the moves that take each deck to the next. If the decks are uniform and independent,
// then so are the moves, though neighbours share a deck.
func (j *judge) serial() outcome {
	s := &survey{}
	for _, count := range j.tables[serial][:j.size] {
		s.decks += float64(count)
	}
	law, statistic := j.square(s, j.tables[serial])
	return j.conclude(s, law, statistic, "Each move's chance from one deck to the next",
		fmt.Sprintf("the card at position %d of one deck is at position %d of the next", s.worst.b+1, s.worst.a+1))
}

func (j *judge) permutations() outcome {
	s, table := &survey{decks: j.decks}, j.tables[permutations]
	fair := 1 / float64(len(table))
	for place, count := range table {
		s.add(place, 0, float64(count), fair)
	}
	law := nulldist.Multinomial(slices.Repeat([]float64{fair}, len(table)), j.decks)
	return j.conclude(s, law, s.pearson, "Each order's chance", "the order "+j.order(s.worst.a)+" comes")
}

// adjacency splits the table of followers into its symmetric and antisymmetric parts. These are the eigenspaces of
// one deck's covariance, of n(n−3)/2 and (n−1)(n−2)/2 dimensions, with variances 1/(n−1) and n/((n−1)(n−2)).
func (j *judge) adjacency() outcome {
	s, table, n := &survey{decks: j.decks}, j.tables[adjacency], float64(j.size)
	mean, squares := j.decks/(n-1), 0.0
	for a := range j.size {
		for b := range a {
			down, up := float64(table[a*j.size+b]), float64(table[b*j.size+a])
			s.add(b, a, up, 1/(n-1))
			s.add(a, b, down, 1/(n-1))
			even, odd := up+down-2*mean, up-down
			squares += (even*even + odd*odd*(n-2)/n) / 2
		}
	}
	// Two decks' inner product is about n−1 times a centred Poisson count, of the followers that they share.
	law := nulldist.ChiSquare{DF: n*n - 3*n + 1, Skew: 2 * (n - 1) * (n - 1) / mean, Cells: s.cells, Grain: 1 / mean}
	return j.conclude(s, law, squares/mean, "Each card's chance of following each other",
		j.title(s.worst.b)+" comes straight after "+j.title(s.worst.a))
}

// pairOrder whitens the pairs' mean signs S. Their covariance is (n+1)/3 on the differences of a score for each card,
// which the row sums r pick out, and 1/3 on all else. Reversing a deck negates its signs, so there is no skew.
func (j *judge) pairOrder() outcome {
	s, table, n := &survey{decks: j.decks}, j.tables[pairOrder], float64(j.size)
	sums, squares := make([]float64, j.size), 0.0
	for b := range j.size {
		for a := range b {
			swapped := float64(table[a*j.size+b])
			s.add(a, b, j.decks-swapped, 0.5)
			sign := 1 - 2*swapped/j.decks
			sums[a], sums[b], squares = sums[a]+sign, sums[b]-sign, squares+sign*sign
		}
	}
	for _, sum := range sums {
		squares -= sum * sum / (n + 1)
	}
	s.worst.errors *= math.Sqrt2 // a coin's variance is half its mean
	law := nulldist.ChiSquare{DF: s.cells, Cells: s.cells, Grain: 12 / j.decks}
	return j.conclude(s, law, max(0, 3*j.decks*squares), "Each pair's chance of either order",
		j.title(s.worst.a)+" lies above "+j.title(s.worst.b))
}
