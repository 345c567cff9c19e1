package fairness

import (
	"fmt"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/fairness/internal/nulldist"
)

// diagnosis returns a sentence, after a space, that names the known fault which the failures resemble, or "". It is a
// hint for the reader, and no verdict rests on it. The surest signs are tried first.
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
	case j.diagonal(position, 0) == 0:
		return "Sattolo's shuffle (sattolo): a Fisher-Yates whose draw leaves out the current position"
	case j.failed(adjacency) && j.diagonal(adjacency, 1) == n:
		return "a deck that is only cut (cut)"
	case j.failed(parity) && slices.Contains(j.tables[parity], 0) && !j.failed(duplicates):
		return "a fixed number of swaps, each of two different positions"
	}
	return ""
}

func (j *judge) shortSeed() string {
	// A shuffle that hardly mixes repeats itself too, but it shows in the positions long before that.
	decks := float64(len(j.digests))
	if !j.failed(duplicates) || j.failed(position) && j.repeats < decks/100 {
		return ""
	}
	if j.repeats == decks-1 {
		return "a generator that starts from the same seed for every deck"
	}
	if j.repeats < 3 {
		return "a generator with a short seed (seeded:B), or a deal that was recorded twice"
	}
	bits := 1.0
	for nulldist.MeanRepeats(decks, math.Exp2(bits+0.5)) > j.repeats {
		bits++
	}
	return fmt.Sprintf("a generator that is seeded afresh for each deck with about %.0f bits (seeded:%.0f)", bits, bits)
}

func (j *judge) dependence() string {
	switch {
	case slices.ContainsFunc(j.found[:], func(o outcome) bool { return o.tooEven }):
		return "a generator that runs through a cycle, or deals that are balanced on purpose"
	case j.failed(serial) && j.found[position].verdict == row.Pass:
		return "an imperfect shuffle of the deck before, in place of a perfect one"
	}
	return ""
}

// residualOrder looks at what is left of the fresh order. Riffles leave too few rising sequences. A sort with tied keys is
// a riffle run backwards, so it leaves too few descents. Overhand shuffles leave neighbours together.
func (j *judge) residualOrder() string {
	if !j.traceable() || j.size < 8 {
		return ""
	}
	n := float64(j.size)
	noise := math.Sqrt((n + 1) / 12 / j.decks)
	var fewRising, fewDescents, together float64 // in standard errors
	if j.tables[rising] != nil {
		fewRising = ((n+1)/2 - j.average(j.tables[rising])) / noise
	}
	if table := j.tables[adjacency]; table != nil {
		descents := 0.0
		for i, count := range table {
			if i/j.size > i%j.size {
				descents += float64(count)
			}
		}
		fewDescents = (n/2 - descents/j.decks) / noise
		together = (j.diagonal(adjacency, 1) + j.diagonal(adjacency, j.size-1) - 2*n/(n-1)) / math.Sqrt(2/j.decks)
	}
	const plain = 4.5
	switch {
	case fewRising > max(plain, 2*math.Abs(fewDescents)):
		return "too few riffles (riffle:K)"
	case fewDescents > max(plain, 2*math.Abs(fewRising), together):
		return "a sort by random keys of which many are tied (random-key:K)"
	case together > max(plain, math.Abs(fewRising)/2) && j.failed(adjacency):
		return "a shuffle that moves cards in packets, such as too few overhand shuffles (overhand:K)"
	}
	return ""
}
