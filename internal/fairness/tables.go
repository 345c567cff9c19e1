package fairness

import (
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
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

// leastDecks returns how many decks a table needs before law describes it. Each cell must expect 5, or in a table of
// very many cells, where no single one weighs much, one and a half.
func (s *survey) leastDecks(law nulldist.ChiSquare) float64 {
	if law.DF >= 1000 {
		return math.Ceil(1.5/s.rarest - 1e-9)
	}
	return math.Ceil(5/s.rarest - 1e-9)
}

// conclude tests a table. Subject says what its cells measure, and event what happened in its worst one.
func (j *judge) conclude(s *survey, law nulldist.ChiSquare, statistic float64, subject, event string) outcome {
	if least := s.leastDecks(law); s.decks < least {
		return j.needs(least + j.decks - s.decks)
	}
	p := s.rarest
	if j.copies > 1 { // a deck may raise a cell more than once, but the count still varies less than Poisson's
		p = 0
	}
	margin := nulldist.Margin(s.cells, s.decks*s.rarest, p)
	o := outcome{count: int64(s.decks), statistic: statistic, p: law.Upper(statistic), margin: row.Some(margin)}
	if law.DF > 1 { // one degree of freedom is a coin, and an exact half is no fault
		o.lower = row.Some(law.Lower(statistic))
	}
	o.pass = fmt.Sprintf("%s is measured to ±%s with 99%% confidence, and none was seen more than %s from fair.",
		subject, percent(margin), percent(s.widest))
	seen, fair := contrast(100*s.worst.count/s.decks, 100*s.worst.chance)
	o.fail = fmt.Sprintf("%s %s%% of the time; fair is %s%%.", sentence(event), seen, fair)
	if s.worst.errors < nulldist.Errors(s.cells) {
		typical := math.Sqrt(max(0, statistic-law.DF) / (s.cells * s.decks * s.rarest))
		o.fail += fmt.Sprintf(" That alone could be luck, but many cells are off, typically by %s of their chance.", percent(typical))
	}
	return o
}

// byFace adds up the position table by face, and by group of positions. The positions that are not shown must all be
// in the last group. It returns counts[group*faces+face] and each group's size.
func (b *Battery) byFace(table []uint64, decks float64, groups int, group func(position int) int) ([]float64, []int) {
	counts, sizes := make([]float64, groups*b.faces), make([]int, groups)
	last := counts[(groups-1)*b.faces:]
	for face := range last {
		last[face] = decks * float64(b.copies)
	}
	for at := range b.size {
		g := group(at)
		sizes[g]++
		if g == groups-1 {
			continue
		}
		for card, count := range table[at*b.size:][:b.size] {
			counts[g*b.faces+card%b.faces] += float64(count)
			last[card%b.faces] -= float64(count)
		}
	}
	return counts, sizes
}

// matching surveys faces by groups of positions, and returns the law and the statistic.
func (j *judge) matching(s *survey, counts []float64, sizes []int) (nulldist.ChiSquare, float64) {
	for i, count := range counts {
		s.add(i%j.faces, i/j.faces, count, float64(sizes[i/j.faces])/float64(j.faces))
	}
	law := nulldist.Matching(slices.Repeat([]int{j.copies}, j.faces), sizes, s.decks)
	return law, s.pearson * float64(j.size-1) / float64(j.size)
}

func (j *judge) position() outcome {
	shown := j.setup.Shown
	counts, sizes := j.byFace(j.tables[position], j.decks, min(shown+1, j.size), func(at int) int { return min(at, shown) })
	s, top := &survey{decks: j.decks}, &survey{decks: j.decks}
	law, statistic := j.matching(s, counts, sizes)
	// The top of the deck is the easiest place to picture, so it speaks for the table when it is nearly the worst.
	j.matching(top, counts[:j.faces], sizes)
	if top.worst.errors >= max(0.6*s.worst.errors, nulldist.Errors(s.cells)) {
		s.worst = top.worst
	}
	face, at := s.worst.a, s.worst.b
	event := fmt.Sprintf("lands at position %d", at+1)
	switch {
	case at == shown:
		event = fmt.Sprintf("is not among the first %d cards", shown)
	case at == 0 && face == 0:
		event = "stays on top"
	case at == 0:
		event = "comes out on top"
	case at == face:
		event = fmt.Sprintf("stays at position %d", at+1)
	}
	return j.conclude(s, law, statistic, "Each card's chance of each position", j.title(face)+" "+event)
}

func (j *judge) seat() outcome {
	spec := j.setup.Rules.Spec()
	var seats []string
	for player := range spec.Players {
		seats = append(seats, j.player(player))
	}
	if spec.Kitty > 0 {
		seats = append(seats, "the kitty")
	}
	if spec.Players*spec.Hand+spec.Kitty < j.size {
		seats = append(seats, "the stock")
	}
	counts, sizes := j.byFace(j.tables[position], j.decks, len(seats), func(at int) int {
		switch seat := j.setup.Rules.Seat(at); seat {
		case cards.Kitty:
			return spec.Players
		case cards.Stock:
			return len(seats) - 1
		default:
			return seat
		}
	})
	s := &survey{decks: j.decks}
	law, statistic := j.matching(s, counts, sizes)
	o := j.conclude(s, law, statistic, "Each card's chance of each seat", j.title(s.worst.a)+" goes to "+seats[s.worst.b])
	if j.copies > 1 && o.skip == "" {
		seen, fair := contrast(s.worst.count/j.decks, s.worst.chance)
		o.fail = fmt.Sprintf("%s gets %s copies of %s in a deal on average; fair is %s.", sentence(seats[s.worst.b]), seen, j.title(s.worst.a), fair)
	}
	return o
}

// square surveys a table of n by n whose cells are all equally likely, and returns the law and the statistic.
func (j *judge) square(s *survey, table []uint64) (nulldist.ChiSquare, float64) {
	n := float64(j.size)
	for i, count := range table {
		s.add(i/j.size, i%j.size, float64(count), 1/n)
	}
	singles := slices.Repeat([]int{1}, j.size)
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
