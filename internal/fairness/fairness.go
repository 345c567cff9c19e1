// Package fairness tests whether decks were shuffled fairly.
//
// A [Tally] counts decks into tables of integers, so that tallies of any split of the decks merge into exactly the same
// one. [Battery.Judge] derives every float from the merged tally, once. Only the duplicates test needs more than
// sums; the [Digests] of the first decks serve it.
package fairness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A test is one of the battery's, and the index of its table in a Tally.
type test int

const (
	position test = iota
	seat
	permutations
	adjacency
	pairOrder
	rising
	fixedPoints
	cycles
	parity
	inversions
	duplicates
	serial
	suitShape
	numTests
)

var names = [numTests]string{
	"position", "seat", "permutations", "adjacency", "pair_order", "rising", "fixed_points", "cycles", "parity",
	"inversions", "duplicates", "serial", "suit_shape",
}

// DefaultAlpha is the usual chance that the whole battery fails a fair shuffle.
const DefaultAlpha = 0.001

// Limits of single tests.
const (
	maxOrders      = 6 // cards whose whole orders are listed
	maxPermutation = 8 // cards whose whole orders are tested
	maxShapeHand   = 64
)

// A Setup says what to test, and what is known of each deck.
type Setup struct {
	Rules *cards.Rules
	Tests []string // all of them if empty
	Alpha float64  // DefaultAlpha if 0
	cards.View
}

// A Battery is a checked Setup. It is immutable and safe for concurrent use.
type Battery struct {
	setup         Setup
	size          int // cards in all decks
	faces, copies int
	chosen        [numTests]bool
	skipped       [numTests]string // why decks like these cannot support the test
}

// New checks a Setup.
func New(setup Setup) (*Battery, error) {
	spec := setup.Rules.Spec()
	b := &Battery{size: setup.Rules.Size(), faces: spec.Deck, copies: spec.Decks}
	setup.Alpha, setup.Shown = cmp.Or(setup.Alpha, DefaultAlpha), cmp.Or(setup.Shown, b.size)
	setup.Alike = setup.Alike && b.copies > 1
	b.setup = setup
	if setup.Shown < 0 || setup.Shown > b.size || setup.Labels != nil && len(setup.Labels) != b.faces {
		return nil, inputerr.Inputf("the view does not fit a deck of %d cards", b.size)
	}
	if !(setup.Alpha > 0 && setup.Alpha < 1) {
		return nil, inputerr.Keyf("alpha", "alpha is %v; it is the chance of a false alarm, so it must be above 0 and below 1", setup.Alpha)
	}
	chosen, err := Choose(setup.Tests)
	if err != nil {
		return nil, err
	}
	for t := range numTests {
		b.chosen[t], b.skipped[t] = slices.Contains(chosen, names[t]), b.skipReason(t)
	}
	return b, nil
}

// Choose returns the tests that a user's list names, in the battery's order. An empty list, or "all", names every one.
func Choose(list []string) ([]string, error) {
	wanted := map[string]bool{"all": len(list) == 0}
	for _, name := range list {
		key := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
		if key != "all" && !slices.Contains(names[:], key) {
			return nil, inputerr.Keyf("tests", "tests has %q, which is not a test; choose from %s", name, strings.Join(names[:], ", "))
		}
		wanted[key] = true
	}
	return slices.DeleteFunc(slices.Clone(names[:]), func(name string) bool { return !wanted[name] && !wanted["all"] }), nil
}

func (b *Battery) runs(t test) bool { return b.chosen[t] && b.skipped[t] == "" }

// whole reports whether every card's position is known.
func (b *Battery) whole() bool { return b.setup.Shown == b.size && !b.setup.Sorted }

func (b *Battery) skipReason(t test) string {
	spec, shown := b.setup.Rules.Spec(), b.setup.Shown
	switch t {
	case seat, suitShape:
		return b.skipReasonForHands(t)
	case duplicates:
		if b.setup.Alike && !b.whole() {
			return "With several decks, the deals that can be seen are not all equally likely."
		}
		if outcomes := b.outcomes(); outcomes < minOutcomes {
			return fmt.Sprintf("There are only %.0f possible deals, so repeats mean nothing.", outcomes)
		}
		return ""
	}
	switch {
	case b.setup.Sorted:
		return "Only the hands are known, not the order of the deck."
	case t != position && shown < b.size:
		return fmt.Sprintf("It needs whole decks, and only the first %d of %d cards are known.", shown, b.size)
	case t == permutations && b.size > maxPermutation:
		return fmt.Sprintf("It is for decks of up to %d cards.", maxPermutation)
	case t == adjacency && b.size < 3:
		return "It needs at least 3 cards."
	case b.setup.Alike && (t == rising || t == fixedPoints || t == cycles || t == parity):
		return fmt.Sprintf("It follows single cards, and the %d copies of each cannot be told apart.", spec.Decks)
	}
	return ""
}

func (b *Battery) skipReasonForHands(t test) string {
	spec := b.setup.Rules.Spec()
	switch {
	case spec.Players == 0:
		return "Nothing is dealt; set players to test the hands."
	case spec.Players*spec.Hand > b.setup.Shown || spec.Kitty > 0 && b.setup.Shown < b.size:
		return fmt.Sprintf("The first %d cards do not show all that is dealt; set hand to fit them, and no kitty.", b.setup.Shown)
	case spec.Hand == b.size:
		return "One hand holds every card."
	case t == suitShape && (!b.setup.Rules.Playing() || b.setup.Labels != nil):
		return "The cards have no suits."
	case t == suitShape && (spec.Hand < 2 || spec.Hand > maxShapeHand):
		return fmt.Sprintf("It is for hands of 2 to %d cards.", maxShapeHand)
	}
	return ""
}

// name returns the name of the card that starts at a position of the fresh deck.
func (b *Battery) name(card int) string { return b.setup.Name(b.setup.Rules, cards.Card(card%b.faces)) }

// title names a card in a sentence, where a bare number would be hard to read.
func (b *Battery) title(card int) string {
	if b.setup.Labels == nil && b.setup.Rules.Playing() {
		return b.name(card)
	}
	return "item " + b.name(card)
}

func (b *Battery) player(p int) string {
	if p < len(b.setup.Seats) {
		return b.setup.Seats[p]
	}
	return fmt.Sprint("player ", p+1)
}
