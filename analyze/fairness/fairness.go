// Package fairness tests whether decks were shuffled fairly, and whether independent draws keep to their stated rates.
//
// A [Tally] counts decks into tables of integers, so that tallies of any split of the decks merge into exactly the same
// one. [Battery.AppendTo] derives every float from the merged tally, once. Only the duplicates test needs more than
// sums; the [Digests] of the first decks serve it.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package fairness

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/puzzlemill/puzzlemill/puzzle/cardrank"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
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
	sets
	rankShape
	rankMatch
	strength
	together
	overlap
	clumps
	rates // this and all after it are for draws with replacement
	doubles
	streaks
	gaps
	replays
	numTests
)

// ofHands reports whether a test looks at groups of cards, and not at the order of the deck.
func (t test) ofHands() bool { return t == seat || t >= suitShape && t <= overlap }

var names = [numTests]string{
	"position", "seat", "permutations", "adjacency", "pair_order", "rising", "fixed_points", "cycles", "parity",
	"inversions", "duplicates", "serial", "suit_shape", "sets", "rank_shape", "rank_match", "strength", "together", "overlap",
	"clumps", "rates", "doubles", "streaks", "gaps", "replays",
}

// DefaultAlpha is the usual chance that the whole battery fails a fair shuffle.
const DefaultAlpha = 0.001

// Limits of single tests.
const (
	maxOrders      = 6  // cards whose whole orders are listed
	maxPermutation = 8  // cards whose whole orders are tested
	maxGroup       = 64 // cards in a group whose suits, ranks and overlap are tested
)

// A Setup says what to test, and what is known of each deck.
type Setup struct {
	Rules *cards.Rules
	Tests []string // all of them if empty
	Alpha float64  // DefaultAlpha if 0
	Look  int      // which look at a growing log this is, or 0 for the only one
	Log   bool     // the deals are a user's, and play may have chosen among them
	cards.View
}

// A Battery is a checked Setup. It is safe for concurrent use.
type Battery struct {
	setup       Setup
	alpha       float64 // that this look spends
	size, faces int     // cards in all decks, and different ones
	face        []int   // by card
	copies      []int   // by face
	ranks       cardrank.Deck
	mostOfARank int
	traits      []trait // by card

	dealtGroups []cards.Group
	dealtFrom   []int // the positions of their cards, group by group

	chosen      [numTests]bool
	skipped     [numTests]string // why decks like these cannot support the test
	countsRanks bool
	memo        sync.Map // of exact laws
}

// New checks a Setup.
func New(setup Setup) (*Battery, error) {
	b := &Battery{size: setup.Rules.Size(), faces: setup.Rules.Faces()}
	setup.Alpha, setup.Shown = cmp.Or(setup.Alpha, DefaultAlpha), cmp.Or(setup.Shown, b.size)
	setup.Alike = setup.Alike && b.faces < b.size
	b.setup, b.alpha = setup, Spend(setup.Alpha, setup.Look)
	if setup.Shown < 0 || setup.Shown > b.size || setup.Labels != nil && len(setup.Labels) != b.faces {
		return nil, inputerr.Inputf("the view does not fit a deck of %d cards", b.size)
	}
	if !(setup.Alpha > 0 && setup.Alpha < 1) {
		return nil, inputerr.Keyf("alpha", "alpha is %v; it is the chance of a false alarm, so it must be above 0 and below 1", setup.Alpha)
	}
	chosen, err := Choose(setup.Tests, b.replaces())
	if err != nil {
		return nil, err
	}
	for t := range numTests {
		b.chosen[t] = slices.Contains(chosen, names[t])
	}
	if b.replaces() {
		return b, nil
	}
	b.describeCards()
	b.describeGroups()
	for t := range rates {
		b.skipped[t] = b.skipReason(t)
	}
	b.countsRanks = b.runs(sets) || b.runs(rankShape) || b.runs(rankMatch) || b.runs(strength)
	return b, nil
}

// Spend returns the part of alpha that the look-th look at a growing log may spend, or all of it for look 0. The parts
// are 6/(π²k²), which add up to 1.
func Spend(alpha float64, look int) float64 {
	if look <= 0 {
		return alpha
	}
	return alpha * 6 / (math.Pi * math.Pi * float64(look) * float64(look))
}

func (b *Battery) describeCards() {
	b.ranks, b.copies = cardrank.Of(b.setup.Rules, b.setup.View), make([]int, b.faces)
	b.face, b.traits = make([]int, b.size), make([]trait, b.size)
	for card := range b.size {
		b.face[card] = int(b.setup.Rules.Face(card))
		b.copies[b.face[card]]++
		t := trait{kind: uint16(card), others: math.MaxUint8}
		if b.setup.Alike {
			t.kind = uint16(b.face[card])
		}
		if b.ranks.Suit != nil {
			t.suit = 1 << (8 * b.ranks.Suit[card]) // a joker shifts out
		}
		if b.ranks.Rank != nil {
			t.rank = uint16(b.ranks.Rank[card])
			copies := b.ranks.Copies[t.rank]
			b.mostOfARank = max(b.mostOfARank, copies)
			if copies > 1 && copies <= maxGroup {
				t.others = uint8(copies - 1)
			}
		}
		if b.ranks.Points != nil {
			t.points = uint8(b.ranks.Points[t.rank])
		}
		b.traits[card] = t
	}
}

// describeGroups takes the first cards of a deck that is not dealt for one group, as a lottery's balls are.
func (b *Battery) describeGroups() {
	b.dealtGroups = b.setup.Groups(b.setup.Rules)
	if len(b.dealtGroups) == 0 && b.setup.Shown < b.size {
		b.dealtGroups = []cards.Group{{Name: "the draw", Size: b.setup.Shown}}
	}
	dealt := 0
	for _, g := range b.dealtGroups {
		dealt += g.Size
	}
	b.dealtFrom = b.setup.Rules.Dealt()[:dealt]
}

// Choose returns the tests that a user's list names, in the battery's order. An empty list, or "all", names every one.
// Decks and draws with replacement have separate tests.
func Choose(list []string, withReplacement bool) ([]string, error) {
	offered := names[:rates]
	if withReplacement {
		offered = names[rates:]
	}
	wanted := map[string]bool{"all": len(list) == 0}
	for _, name := range list {
		key := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
		if key != "all" && !slices.Contains(offered, key) {
			return nil, inputerr.Keyf("tests", "tests has %q, which is not a test; choose from %s", name, strings.Join(offered, ", "))
		}
		wanted[key] = true
	}
	return slices.DeleteFunc(slices.Clone(offered), func(name string) bool { return !wanted[name] && !wanted["all"] }), nil
}

func (b *Battery) replaces() bool { return b.setup.Rules.Spec().WithReplacement }

func (b *Battery) runs(t test) bool { return b.chosen[t] && b.skipped[t] == "" }

// whole reports whether every card's position is known.
func (b *Battery) whole() bool { return b.setup.Shown == b.size && !b.setup.Sorted }

func (b *Battery) skipReason(t test) string {
	if t.ofHands() {
		return b.skipReasonForHands(t)
	}
	if t == duplicates {
		if chance := b.collision(nil); chance.outcomes < minOutcomes {
			return fmt.Sprintf("Two fair deals are the same about once in %.0f tries, so repeats mean nothing.", chance.outcomes)
		}
		return ""
	}
	shown := b.setup.Shown
	switch {
	case b.setup.Sorted:
		return "Only the hands are known, not the order of the deck."
	case t == clumps && b.faces == b.size:
		return "No card has copies."
	case t == clumps && shown < 2:
		return "It needs at least 2 cards of each deck."
	case t != position && t != clumps && shown < b.size:
		return fmt.Sprintf("It needs whole decks, and only the first %d of %d cards are known.", shown, b.size)
	case t == permutations && b.size > maxPermutation:
		return fmt.Sprintf("It is for decks of up to %d cards.", maxPermutation)
	case t == adjacency && b.size < 3:
		return "It needs at least 3 cards."
	case b.setup.Alike && (t == rising || t == fixedPoints || t == cycles || t == parity):
		return "It follows single cards, and the copies of each cannot be told apart."
	}
	return ""
}

func (b *Battery) skipReasonForHands(t test) string {
	groups, ofRanks := b.dealtGroups, t >= sets && t <= strength
	switch {
	case len(groups) == 0 || t < sets && len(b.setup.Rules.Groups()) == 0:
		return "Nothing is dealt; set players or groups to test the hands."
	case slices.Max(b.dealtFrom) >= b.setup.Shown:
		return fmt.Sprintf("The first %d cards do not show all that is dealt; set hand or groups to fit them, and no kitty.", b.setup.Shown)
	case groups[0].Size == b.size:
		return "One hand holds every card."
	case t == suitShape && b.ranks.Suit == nil:
		return "The cards have no suits."
	case t == suitShape && b.setup.Rules.Spec().Players > 0 && (groups[0].Size < 2 || groups[0].Size > maxGroup):
		return fmt.Sprintf("It is for hands of 2 to %d cards.", maxGroup)
	case ofRanks && b.ranks.Rank == nil:
		return "The cards have no known ranks."
	case t == strength && b.ranks.Points == nil:
		return "The ranks have no known order."
	case t == together && b.size < 4:
		return "It needs at least 4 cards."
	}
	return ""
}

// name returns the name of the card that starts at a position of the fresh deck.
func (b *Battery) name(card int) string { return b.setup.Name(b.setup.Rules, cards.Card(b.face[card])) }

// title names a card in a sentence, where a bare number would be hard to read.
func (b *Battery) title(card int) string {
	if b.ranks.Suit != nil {
		return b.name(card)
	}
	return "item " + b.name(card)
}

// firstCopy returns the position of a face's first card in the fresh deck.
func (b *Battery) firstCopy(face int) int { return slices.Index(b.face, face) }
