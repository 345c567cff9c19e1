// Package cardrank says what a game sees in a deck: each card's rank, suit and high-card points.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package cardrank

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Deck describes the cards by their positions in the fresh deck.
type Deck struct {
	Rank   []int        // by card, from the lowest if ranks have an order; nil if ranks are unknown
	Suit   []cards.Suit // by card; nil if the cards have none
	Copies []int        // by rank
	Points []int        // by rank: 4, 3, 2 and 1 for the four highest; nil if ranks have no order
}

// Of describes a deck. Playing cards have their ranks, and each joker is one of its own. Where other labels repeat,
// the label is the rank. Ranks have an order if they are those of playing cards, or numbers.
func Of(rules *cards.Rules, view cards.View) Deck {
	var d Deck
	names := make([]string, rules.Size())
	for i := range names {
		names[i] = view.Name(rules, rules.Face(i))
	}
	suited := func(name string) bool { _, playing := playingCards[name]; return playing && Value(name) == 0 }
	if slices.ContainsFunc(names, suited) && !slices.ContainsFunc(names, func(name string) bool { return !suited(name) && Value(name) <= ace }) {
		d.Suit = slices.Repeat([]cards.Suit{cards.NoSuit}, len(names))
		for i, name := range names {
			if suited(name) {
				names[i], d.Suit[i] = playingCards[name].Rank(), playingCards[name].Suit()
			}
		}
	} else if rules.Faces() == rules.Size() {
		return d
	}
	var ranks []string
	for _, name := range names {
		if !slices.Contains(ranks, name) {
			ranks = append(ranks, name)
		}
	}
	d.Copies = make([]int, len(ranks))
	if sortRanks(ranks) {
		d.Points = make([]int, len(ranks))
		for i := range min(4, len(ranks)) {
			d.Points[len(ranks)-1-i] = 4 - i
		}
	}
	for _, name := range names {
		rank := slices.Index(ranks, name)
		d.Rank = append(d.Rank, rank)
		d.Copies[rank]++
	}
	return d
}

var playingCards = func() map[string]cards.Card {
	byName := map[string]cards.Card{}
	for card := range cards.BigJoker + 1 {
		byName[card.String()] = card
	}
	return byName
}()

const ace = 14

// Value returns 2 to 14 for a rank written alone, such as "7", "10", "T" or "A", 15 and 16 for the usual names of the
// small and the big joker, and 0 for anything else.
func Value(name string) int { return values[strings.ToUpper(name)] }

var values = func() map[string]int {
	byName := map[string]int{}
	for i, names := range []string{"2", "3", "4", "5", "6", "7", "8", "9", "T 10", "J", "Q", "K", "A", "BJ B X JOKER JK JO 小王", "RJ R D 大王"} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = i + 2
		}
	}
	return byName
}()

// sortRanks puts the lowest first, and reports whether they have an order.
func sortRanks(ranks []string) bool {
	number := func(name string) int { n, _ := strconv.Atoi(name); return n }
	if !slices.ContainsFunc(ranks, func(name string) bool { return strconv.Itoa(number(name)) != name }) {
		slices.SortFunc(ranks, func(a, b string) int { return cmp.Compare(number(a), number(b)) })
		return true
	}
	if slices.ContainsFunc(ranks, func(name string) bool { return Value(name) == 0 }) {
		return false
	}
	jokers := slices.ContainsFunc(ranks, func(name string) bool { return Value(name) > ace })
	height := func(name string) int {
		if jokers && name == "2" { // between the ace and the jokers, as in Dou Dizhu
			return 2*ace + 1
		}
		return 2 * Value(name)
	}
	slices.SortStableFunc(ranks, func(a, b string) int { return height(a) - height(b) })
	return true
}
