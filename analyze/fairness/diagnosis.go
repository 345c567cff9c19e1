package fairness

import (
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// diagnosis returns a sentence, after a space, that names the known fault which the failures resemble, or "". No
// verdict rests on it, but a wrong hint costs more than none: so each fault must account for the counts, and not just
// lean the same way. A user whose fresh deck is in another order then gets no hint. The surest signs are tried first.
func (j *judge) diagnosis() string {
	for _, sign := range []func() string{j.invariants, j.faultPattern, j.shortSeed, j.dependence, j.residualOrder} {
		if fault := sign(); fault != "" {
			return " This resembles " + fault + "."
		}
	}
	return ""
}

// diagonal returns how often, in an average deck, a cell is raised that lies so many to the right of a table's diagonal.
func (j *judge) diagonal(t test, offset int) float64 {
	sum := 0.0
	for a := range j.size {
		sum += float64(j.tables[t][a*j.size+(a+offset)%j.size])
	}
	return sum / j.decks
}

// traceable reports whether each card can be followed from the fresh deck.
func (j *judge) traceable() bool { return j.whole() && !j.setup.Alike && j.decks >= minDeals }

// invariants looks for what holds in every single deck.
func (j *judge) invariants() string {
	if !j.traceable() {
		return ""
	}
	switch n := float64(j.size); {
	case j.diagonal(position, 0) == n:
		return "a deck that is never shuffled"
	case j.failed(adjacency) && j.diagonal(adjacency, 1) == n && (j.size > 3 || j.diagonal(position, 0) > 0): // Sattolo's only cuts 3 cards
		return "a deck that is only cut (cut)"
	case j.failed(duplicates):
		return ""
	case j.diagonal(position, 0) == 0 && (j.tables[cycles] == nil || j.average(j.tables[cycles]) == 1):
		return "Sattolo's shuffle (sattolo): a Fisher-Yates whose draw leaves out the current position"
	case j.failed(parity) && slices.Contains(j.tables[parity], 0):
		return "a fixed number of swaps, each of two different positions"
	}
	return ""
}

func (j *judge) shortSeed() string {
	decks := float64(len(j.digests))
	switch {
	case !j.failed(duplicates):
		return ""
	case j.repeats == decks-1:
		return "a generator that starts from the same seed for every deck"
	}
	inARow := 0.0
	for i, digest := range j.digests[1:] {
		if digest == j.digests[i] {
			inARow++
		}
	}
	if inARow > 0.9*j.repeats { // a short seed would scatter them
		return "deals that were recorded twice, or a generator that is seeded from the clock for each deck"
	}
	const stretch = 8
	if _, earlier, later := j.digests.repeats(); later+stretch <= len(j.digests) &&
		slices.Equal(j.digests[earlier:][:stretch], j.digests[later:][:stretch]) {
		return "a generator that starts again from the same seed, as after a restart or at another table"
	}
	bits := 1.0
	for nulldist.MeanRepeats(decks, math.Exp2(bits+0.5)) > j.repeats {
		bits++
	}
	// A shuffle that hardly mixes repeats itself too. But good decks that come again swell each χ² by a known factor.
	swell := 1 + j.decks/math.Exp2(bits-0.5)
	for _, t := range []test{position, seat, adjacency, together} {
		if o := j.found[t]; o.freedom > 0 && o.statistic > swell*(o.freedom+5*math.Sqrt(2*o.freedom)) {
			return ""
		}
	}
	if j.repeats < 10 || j.setup.Log && j.repeats < decks/100 {
		return fmt.Sprintf("deals that were recorded twice, or a generator with a short seed (seeded:%.0f)", bits)
	}
	return fmt.Sprintf("a generator that is seeded afresh for each deck with about %.0f bits (seeded:%.0f)", bits, bits)
}

func (j *judge) dependence() string {
	switch {
	case j.failed(adjacency): // cuts alone move the counts together, which can look like either
		return ""
	case j.found[position].tooEven || j.found[seat].tooEven || j.found[permutations].tooEven:
		return "a generator that runs through a cycle or is given consecutive seeds, or deals that are balanced on purpose"
	case j.failed(serial) && j.found[position].verdict == row.Pass:
		return "decks that follow from one another, by seeds that are related or an imperfect shuffle of the deck before"
	}
	return ""
}

// residualOrder looks at what is left of the fresh order. After riffles, cards that were close tend to keep their
// order. A sort with tied keys is a riffle run backwards, which does so for all pairs alike. Overhand shuffles leave
// neighbours together, though no card in its place.
func (j *judge) residualOrder() string {
	if !j.traceable() || j.size < 8 || j.tables[pairOrder] == nil || j.tables[adjacency] == nil {
		return ""
	}
	const plain = 4.5 // standard errors
	n := float64(j.size)
	near, far, nearEven, allEven := j.pairProfile()
	nearNoise := math.Sqrt(1 / (3 * n * j.decks))
	descents := 0.0
	for i, count := range j.tables[adjacency] {
		if i/j.size > i%j.size {
			descents += float64(count)
		}
	}
	fewDescents := 1 - 2*descents/j.decks/n // on the scale of a pair's mean sign
	tied := 6 * fewDescents / n             // the chance of a tie that would leave so few
	neighbors := (j.diagonal(adjacency, 1)+j.diagonal(adjacency, j.size-1))/n - 2/(n-1)
	likeliest := float64(slices.Max(j.tables[position]))/j.decks - 1/n
	switch {
	case nearEven && near > plain*nearNoise && math.Abs(far) < near/2 && near > 2*math.Abs(fewDescents):
		return "too few riffles (riffle:K)"
	case allEven && fewDescents > max(plain*nearNoise, 2*math.Abs(near)) && math.Abs(far-tied) < tied/3+1/math.Sqrt(j.decks):
		return "a sort by random keys of which many are tied (random-key:K)"
	case j.failed(adjacency) && !j.failed(duplicates) && neighbors*n > plain*math.Sqrt(2/j.decks) && neighbors > 3*likeliest*likeliest &&
		min(j.diagonal(adjacency, 1), j.diagonal(adjacency, j.size-1)) > n/(n-1) && j.endsAlike():
		return "a shuffle that moves cards in packets, such as too few overhand shuffles (overhand:K)"
	}
	return ""
}

// pairProfile returns the mean sign of the pairs that were neighbours in the fresh deck, and of those that were a
// quarter to a half of it apart. It also says whether, but for noise, a pair's sign depends on its distance alone:
// among those neighbours, and among all pairs.
func (j *judge) pairProfile() (near, far float64, nearEven, allEven bool) {
	var explained, left float64
	for distance := 1; distance < j.size; distance++ {
		var sum, squares float64
		pairs := float64(j.size - distance)
		for a := range j.size - distance {
			sign := 1 - 2*float64(j.tables[pairOrder][a*j.size+a+distance])/j.decks
			sum, squares = sum+sign, squares+sign*sign
		}
		explained, left = explained+sum*sum/pairs, left+squares-sum*sum/pairs
		if distance == 1 {
			near, nearEven = sum/pairs, left < 2*pairs/j.decks+explained/10
		} else if distance > j.size/4 && distance <= j.size/2 {
			far += sum / pairs / float64(j.size/2-j.size/4)
		}
	}
	cells := float64(j.size * (j.size - 1) / 2)
	return near, far, nearEven, left < 1.5*cells/j.decks+explained/10
}

// endsAlike reports whether the position table is, but for noise, the same counted from the bottom of the deck.
func (j *judge) endsAlike() bool {
	table, squares, cells := j.tables[position], 0.0, 0.0
	for i, count := range table[:len(table)/2] {
		if a, b := float64(count), float64(table[len(table)-1-i]); a+b > 0 {
			squares, cells = squares+(a-b)*(a-b)/(a+b), cells+1
		}
	}
	return squares < cells+4*math.Sqrt(2*cells)
}
