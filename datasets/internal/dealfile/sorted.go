package dealfile

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// handOrders are the ways in which programs sort a hand; each also serves reversed. They give 0 for a tie.
var handOrders = []func(a, b cards.Card) int{
	func(a, b cards.Card) int { return int(a) - int(b) },
	func(a, b cards.Card) int { return a.Value() - b.Value() },
	func(a, b cards.Card) int { return cmp.Or(int(a.Suit()-b.Suit()), b.Value()-a.Value()) },
}

// distinct counts the deals that differ in their first cards.
func distinct(deals [][]cards.Card, first int) int {
	seen := map[string]bool{}
	for _, deal := range deals {
		seen[keyOf(deal[:first])] = true
	}
	return len(seen)
}

// sortedHands returns the sizes of the hands if every deal is the same runs of sorted cards, one after another.
// Shuffled decks are so with a chance below 2⁻⁴⁰, and testing their order would condemn the sorting, not the shuffle.
func sortedHands(deals [][]cards.Card, d deck) []int {
	if len(deals) == 0 {
		return nil
	}
	if different := distinct(deals, len(deals[0])); different < 50 || 2*different < len(deals) {
		return nil
	}
	sizes := sortedInAKnownOrder(deals, d)
	if sizes == nil {
		sizes = sortedInAnyOrder(deals, d)
	}
	// A shuffle that only moves fixed packets leaves sorted runs too, but deals the same few over and over.
	if sizes != nil && distinct(deals, sizes[0])*sizes[0] < d.size()+sizes[0] {
		return nil
	}
	return sizes
}

func sortedInAKnownOrder(deals [][]cards.Card, d deck) []int {
	orders := handOrders
	if !d.playing {
		orders = orders[:1]
	}
	for _, order := range orders {
		for _, direction := range []int{1, -1} {
			sizes := []int{1}
			for i := 1; i < len(deals[0]); i++ {
				if slices.ContainsFunc(deals, func(deal []cards.Card) bool { return direction*order(deal[i-1], deal[i]) > 0 }) {
					sizes = append(sizes, 0)
				}
				sizes[len(sizes)-1]++
			}
			if players, hand, _ := playersOf(sizes); players > 0 && hand > 1 && hand < d.size()-1 {
				return sizes
			}
		}
	}
	return nil
}

// sortedInAnyOrder finds hands that are sorted in an order of the file's own, such as that of their text. Each of the
// n! orders fits a fair hand of h distinct cards with chance 1/h!, so the deals must be enough to outweigh them all.
func sortedInAnyOrder(deals [][]cards.Card, d deck) []int {
	bits := func(n int) float64 { ln, _ := math.Lgamma(float64(n + 1)); return ln / math.Ln2 }
	shown := len(deals[0])
	for hand := min(shown, len(d.faces)-2); hand > 1 && d.size() == len(d.faces); hand-- {
		if float64(len(deals)*(shown/hand))*bits(hand) > bits(len(d.faces))+50 && oneOrderFits(deals, hand) {
			sizes := slices.Repeat([]int{hand}, shown/hand)
			if kitty := shown % hand; kitty > 0 {
				sizes = append(sizes, kitty)
			}
			return sizes
		}
	}
	return nil
}

// oneOrderFits reports whether some order of the cards sorts every run of so many in each deal.
func oneOrderFits(deals [][]cards.Card, hand int) bool {
	before := simple.NewDirectedGraph()
	for _, deal := range deals {
		for i := 1; i < len(deal); i++ {
			switch a, b := simple.Node(deal[i-1]), simple.Node(deal[i]); {
			case i%hand == 0:
			case a == b || before.HasEdgeFromTo(b.ID(), a.ID()):
				return false
			default:
				before.SetEdge(simple.Edge{F: a, T: b})
			}
		}
	}
	_, cycles := topo.Sort(before)
	return cycles == nil
}
