package dealfile

// Games sort a hand for display, in many orders, and a log may have a few lines that were not sorted. Testing that
// order would condemn the sorting and not the shuffle. But a deck that was hardly shuffled is nearly in order too, and
// must fail. The difference is in the cards: those of a sorted hand are any of the deck's, from line to line.

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/puzzlemill/puzzlemill/puzzle/cardrank"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// unlikely is a distance from the mean, in standard errors, that chance reaches once in 10¹⁰ tries.
const unlikely = 6.5

// A slope counts, for each place in a line, the steps from the card before that go with some order and against it.
type slope struct{ with, against []int }

// slopesOf returns the slope of each usual order, in both directions. The deals are all of one length.
func slopesOf(deals [][]cards.Card, d deck) (slopes []slope) {
	for _, keys := range displayOrders(deals, d) {
		rises, falls := make([]int, len(deals[0])), make([]int, len(deals[0]))
		for _, deal := range deals {
			for i := 1; i < len(deal); i++ {
				if step := keys[deal[i]] - keys[deal[i-1]]; step > 0 {
					rises[i]++
				} else if step < 0 {
					falls[i]++
				}
			}
		}
		slopes = append(slopes, slope{rises, falls}, slope{falls, rises})
	}
	return slopes
}

// mostlyInOrder reports whether about nine steps in ten or more go with the order at a place.
func (s slope) mostlyInOrder(at int) bool { return 9*s.against[at] <= s.with[at]+9 }

func beyondChance(with, against int) bool {
	return float64(with-against) > unlikely*math.Sqrt(float64(with+against))
}

// distinct leaves out each deal whose first cards are the same as those of an earlier one.
func distinct(deals [][]cards.Card, first int) [][]cards.Card {
	seen := map[string]bool{}
	return those(deals, func(deal []cards.Card) bool {
		again := seen[keyOf(deal[:first])]
		seen[keyOf(deal[:first])] = true
		return !again
	})
}

// findSorting returns the sizes of the hands, if every line is the same runs of exactly sorted cards, which chance does
// not give. It also returns the sizes of a line's stretches, end to end, if any of them is nearly always sorted.
func findSorting(all [][]cards.Card, d deck) (hands, stretches []int) {
	deals, most := distinct(all, len(all[0])), 0
	for _, s := range slopesOf(deals, d) {
		if sizes, steps := stretchesOf(deals, d, s); steps > most {
			stretches, most = sizes, steps
		}
		sizes, kept := []int{1}, 0
		for at := 1; at < len(s.with); at++ {
			if s.against[at] > 0 {
				sizes = append(sizes, 0)
			} else {
				kept += s.with[at]
			}
			sizes[len(sizes)-1]++
		}
		players, hand, _ := playersOf(sizes)
		if players > 0 && hand > 1 && hand < d.size()-1 && beyondChance(kept, 0) && (hands == nil || len(sizes) < len(hands)) {
			hands = sizes
		}
	}
	// A shuffle that only moves fixed packets leaves sorted runs too, but deals the same few over and over.
	if hands != nil && (2*len(deals) < len(all) && len(all[0]) == d.size() || len(distinct(deals, hands[0]))*hands[0] < d.size()+hands[0]) {
		hands = nil
	}
	return hands, stretches
}

// stretchesOf cuts a line where its steps often go against an order. It also counts the steps that keep to that order
// in the stretches that look sorted.
func stretchesOf(deals [][]cards.Card, d deck, s slope) (sizes []int, steps int) {
	with, against := s.with, s.against
	// A hand ends at a fixed place. The runs that a poor shuffle leaves end anywhere, so their order fades step by step.
	sharp := func(at int) bool { return at == 0 || at == len(with) || 4*against[at] >= with[at] }
	var unsorted []int // places
	for start, end := 0, 1; start < len(with); start, end = end, end+1 {
		kept, broken := 0, 0
		for ; end < len(with) && s.mostlyInOrder(end); end++ {
			kept, broken = kept+with[end], broken+against[end]
		}
		if beyondChance(kept, broken) && sharp(start) && sharp(end) && wellMixed(deals, d, start, end) {
			sizes, steps = append(sizes, end-start), steps+kept
		} else {
			for at := start; at < end; at++ {
				sizes, unsorted = append(sizes, 1), append(unsorted, at)
			}
		}
	}
	// A few cards in order, in a whole deck that is plainly biased elsewhere, are one more sign of that bias.
	if steps > 0 && len(with) == d.size() && 4*len(unsorted) > 3*len(with) && biasedAt(deals, d, unsorted) {
		return nil, 0
	}
	return sizes, steps
}

// biasedAt reports whether the cards at some places are far from even, by Pearson's X² over them all.
func biasedAt(deals [][]cards.Card, d deck, places []int) bool {
	each, pearson, counts := float64(len(deals))/float64(d.size()), 0.0, make([]float64, len(d.faces))
	for _, at := range places {
		clear(counts)
		for _, deal := range deals {
			counts[deal[at]]++
		}
		for face, count := range counts {
			expected := each * float64(d.copies[face])
			pearson += (count - expected) * (count - expected) / expected
		}
	}
	freedom := float64(len(places) * (len(d.faces) - 1))
	return pearson > freedom+5*math.Sqrt(2*freedom)
}

// wellMixed reports whether a stretch holds every card about as often as any other, and neighbours of the fresh deck
// hardly more often than chance would have it.
func wellMixed(deals [][]cards.Card, d deck, start, end int) bool {
	n, faces, k, rows := float64(d.size()), float64(len(d.faces)), float64(end-start), float64(len(deals))
	counts, held, neighbors := make([]float64, len(d.faces)), make([]float64, len(d.faces)+1), 0.0
	for _, deal := range deals {
		clear(held)
		for _, face := range deal[start:end] {
			counts[face]++
			held[face]++
		}
		for _, face := range deal[start:end] {
			neighbors += held[face+1]
		}
	}
	pearson, byChance := 0.0, 0.0
	for face, count := range counts {
		expected := rows * k * float64(d.copies[face]) / n
		pearson += (count - expected) * (count - expected) / expected
		if face > 0 {
			byChance += rows * k * (k - 1) * float64(d.copies[face-1]*d.copies[face]) / n / (n - 1)
		}
	}
	noise := faces + 6*math.Sqrt(2*faces) // the mean of Pearson's X², and six standard errors
	slack := rows * k * (1 - k/n) / 4     // what X² gains if each card's chance is off by about a half
	return k < n-1 && pearson < noise+slack && neighbors < byChance*(1+(1-k/n)/2)+4*math.Sqrt(byChance)
}

// displayOrders returns the ways in which programs sort cards, each as a key for every face.
func displayOrders(deals [][]cards.Card, d deck) (orders [][]float64) {
	add := func(key func(face int, l label) float64) {
		keys := make([]float64, len(d.faces))
		for face, l := range d.faces {
			keys[face] = key(face, l)
		}
		orders = append(orders, keys)
	}
	add(func(face int, _ label) float64 { return float64(face) })
	add(func(_ int, l label) (before float64) {
		for _, other := range d.faces {
			before += float64(strings.Compare(l.text, other.text))
		}
		return before
	})
	// Numbers may be codes for playing cards, suit by suit or rank by rank.
	for _, card := range []func(face int, l label) (value, suit int){
		func(_ int, l label) (int, int) {
			if l.kind == playing {
				return cards.Card(l.value).Value(), int(cards.Card(l.value).Suit())
			}
			return cardrank.Value(l.text), 0
		},
		func(face int, _ label) (int, int) { return cards.Card(face).Value(), int(cards.Card(face).Suit()) },
		func(face int, _ label) (int, int) { return 2 + face/4, face % 4 },
	} {
		for _, lowest := range []int{2, 3, 14} { // the ace high, the two above it, or the ace low
			add(func(face int, l label) float64 {
				value, _ := card(face, l)
				if value > 14 {
					return float64(value)
				}
				return float64((value - lowest + 13) % 13)
			})
		}
		for _, suits := range combin.Permutations(4, 4) {
			if suits[0] < suits[3] { // the others are these reversed
				add(func(face int, l label) float64 { _, suit := card(face, l); return float64(append(suits, 4)[suit]) })
			}
		}
		if d.playing {
			break
		}
	}
	if len(deals)*len(deals[0]) >= 40*len(d.faces) { // enough to learn an order of the file's own
		places, counts := make([]float64, len(d.faces)), make([]float64, len(d.faces))
		for _, deal := range deals {
			for at, face := range deal {
				places[face], counts[face] = places[face]+float64(at), counts[face]+1
			}
		}
		add(func(face int, _ label) float64 { return places[face] / max(1, counts[face]) })
	}
	return orders
}
