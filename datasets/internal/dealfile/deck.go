package dealfile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A deck is the faces that a file's cards may have, in their unshuffled order.
type deck struct {
	faces   []label
	copies  int
	playing bool // the faces are those of a fresh deck of 52 or 54
}

func playingDeck(size, copies int) deck {
	d := deck{copies: copies, playing: true}
	for face := range size {
		d.faces = append(d.faces, labelOf(cards.Card(face).String()))
	}
	return d
}

// labels returns the names of the faces, or nil for playing cards.
func (d deck) labels() (names []string) {
	for _, l := range d.faces {
		if !d.playing {
			names = append(names, l.text)
		}
	}
	return names
}

// deckOf works out the deck from the sample's deals, which are all of one length. Whole says that most hold the same cards.
func deckOf(deals [][]label, whole bool, given cards.Spec) (deck, error) {
	shown, all := len(deals[0]), slices.Concat(deals...)
	mostly := func(k kind) bool { return share(all, func(l label) bool { return l.kind == k }) > 0.9 }
	copies := cmp.Or(given.Decks, 1)
	if given.Deck > cards.MaxCards || shown > cards.MaxCards || copies > cards.MaxCards {
		return deck{}, inputerr.Inputf("the deck is past the limit of 1,024 cards; if this line holds many decks, give each a line of its own")
	}
	if mostly(playing) {
		for _, size := range []int{52, 54} {
			if given.Deck == 0 && given.Decks == 0 && shown%size == 0 {
				copies = shown / size
			}
			if given.Deck == size || given.Deck == 0 && shown == size*copies {
				return playingDeck(size, copies), nil
			}
		}
		if given.Deck == 0 && (!whole || len(deals) == 1) {
			return deck{}, inputerr.Inputf("a line holds %d cards, which is not a whole deck; if they are the first cards of each, "+
				"add --deck 52 or --deck 54", shown)
		}
	}
	if given.Deck*copies > shown {
		return partlyShown(all, mostly(number), given.Deck, copies)
	}
	d := usualDeck(deals, given.Decks)
	if given.Deck != 0 && given.Deck != len(d.faces) && whole {
		return deck{}, inputerr.Inputf("a line holds %d different cards, but --deck is %d; mend the flag or leave it out", len(d.faces), given.Deck)
	}
	if whole && len(d.faces)*d.copies > shown && len(deals) > 1 {
		return deck{}, inputerr.Inputf("a line does not hold each card %d times, as --decks says; mend the flag or leave it out", d.copies)
	}
	if len(d.faces) < 2 && shown < 2 {
		return deck{}, inputerr.Inputf("a line holds only %s; write a deck a line, with spaces or commas between its cards", phrase.Quote(d.faces[0].text))
	}
	return d, nil
}

// usualDeck returns the cards that most of the deals hold, among those that hold each equally often.
func usualDeck(deals [][]label, copies int) deck {
	type candidate struct {
		deck
		key string
	}
	var even, uneven []candidate
	for _, deal := range deals[:min(len(deals), 200)] {
		counts := map[label]int{}
		for _, l := range deal {
			counts[l]++
		}
		c := candidate{deck: deck{faces: slices.Collect(maps.Keys(counts)), copies: cmp.Or(copies, counts[deal[0]])}}
		slices.SortFunc(c.faces, func(a, b label) int { return cmp.Compare(a.text, b.text) })
		for _, l := range c.faces {
			c.key += l.text + "\n"
		}
		if len(c.faces) > 1 && !slices.ContainsFunc(deal, func(l label) bool { return counts[l] != c.copies }) {
			even = append(even, c)
		} else {
			c.copies = cmp.Or(copies, 1)
			uneven = append(uneven, c)
		}
	}
	if len(even) == 0 {
		even = uneven // whose first line will be refused for its repeated card
	}
	key := commonest(even, func(c candidate) string { return c.key })
	d := even[slices.IndexFunc(even, func(c candidate) bool { return c.key == key })].deck
	sortFaces(d.faces)
	return d
}

// sortFaces puts part of a deck of playing cards in the fresh order, and any other labels in their natural one.
func sortFaces(faces []label) {
	if slices.ContainsFunc(faces, func(l label) bool { return l.kind != playing }) {
		slices.SortFunc(faces, naturally)
	} else {
		slices.SortFunc(faces, func(a, b label) int { return a.value - b.value })
	}
}

// partlyShown returns the deck of a given size whose first cards these are.
func partlyShown(all []label, numbers bool, size, copies int) (deck, error) {
	d, seen := deck{copies: copies}, map[label]int{}
	for _, l := range all {
		seen[l]++
	}
	if d.faces = slices.Collect(maps.Keys(seen)); len(d.faces) == size && !numbers {
		sortFaces(d.faces)
		return d, nil
	}
	if !numbers {
		return deck{}, inputerr.Inputf("the first lines hold %d different cards, but --deck is %d; mend the flag, or number the cards from 1",
			len(d.faces), size)
	}
	first := 1
	if seen[labelOf("0")] > seen[labelOf(strconv.Itoa(size))] {
		first = 0
	}
	d.faces = nil
	for i := range size {
		d.faces = append(d.faces, labelOf(strconv.Itoa(first+i)))
	}
	return d, nil
}

// handOrders are the ways in which programs sort a hand; each also serves reversed. They give 0 for a tie.
var handOrders = []func(a, b cards.Card) int{
	func(a, b cards.Card) int { return int(a) - int(b) },
	func(a, b cards.Card) int { return a.Value() - b.Value() },
	func(a, b cards.Card) int { return cmp.Or(int(a.Suit()-b.Suit()), b.Value()-a.Value()) },
}

// distinct counts the deals that differ in their first cards.
func distinct(deals [][]cards.Card, first int) int {
	seen, key := map[string]bool{}, make([]rune, first)
	for _, deal := range deals {
		for i, card := range deal[:first] {
			key[i] = rune(card)
		}
		seen[string(key)] = true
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
			if _, uneven := handsSpec(cards.Spec{}, 0, 0, sizes); uneven == nil && sizes[0] > 1 && sizes[0] < len(d.faces)*d.copies-1 {
				return sizes
			}
		}
	}
	return sortedInAnyOrder(deals, d)
}

// sortedInAnyOrder finds hands that are sorted in an order of the file's own, such as that of their text. Each of the
// n! orders fits a fair hand of h distinct cards with chance 1/h!, so the deals must be enough to outweigh them all.
func sortedInAnyOrder(deals [][]cards.Card, d deck) []int {
	bits := func(n int) float64 { ln, _ := math.Lgamma(float64(n + 1)); return ln / math.Ln2 }
	shown := len(deals[0])
	for hand := min(shown, len(d.faces)-2); hand > 1 && d.copies == 1; hand-- {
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
