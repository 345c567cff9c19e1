package deals

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A seating stores deals so that each group has the same place among the hands of every row.
type seating struct {
	rules *cards.Rules
	view  cards.View
	usual []cards.Group
	hands []string // the groups' names, in the order of a row's hands
	kitty string   // its name, or "" if there is none
}

// newSeating seats the rules' groups, and those of any deals that have their own.
func newSeating(rules *cards.Rules, view cards.View, own ...[]cards.Group) *seating {
	s := &seating{rules: rules, view: view, usual: view.Groups(rules)}
	if rules.Spec().Kitty > 0 {
		s.kitty = s.usual[len(s.usual)-1].Name
	}
	deals := append([][]cards.Group{s.usual}, own...)
	slices.SortStableFunc(deals, func(a, b []cards.Group) int { return len(b) - len(a) }) // the fullest table shows the order best
	for _, groups := range deals {
		s.admit(groups)
	}
	return s
}

// admit gives each new group a place, straight before the group that follows it in this deal.
func (s *seating) admit(groups []cards.Group) {
	next := len(s.hands)
	for _, g := range slices.Backward(groups) {
		if at := slices.Index(s.hands, g.Name); at >= 0 {
			next = at
		} else if g.Name != s.kitty && len(s.hands) < cards.MaxCards {
			s.hands = slices.Insert(s.hands, next, g.Name)
		}
	}
}

// names returns those of the hands, and then that of any kitty.
func (s *seating) names() []string {
	if s.kitty == "" {
		return s.hands
	}
	return append(slices.Clip(s.hands), s.kitty)
}

// row returns the row of a deal, with as much as the view shows of it. Unless groups is nil, they are the deal's own,
// which lie one after another from the top and have been admitted. An empty seat has an empty hand.
func (s *seating) row(job string, seq int64, order cards.Order, groups []cards.Group) row.Deal {
	deck := make([]string, len(order))
	for position, card := range order { // a stored list has spaces only between its cards
		deck[position] = strings.ReplaceAll(s.view.Name(s.rules, s.rules.Face(int(card))), " ", "_")
	}
	deal, listed := row.Deal{Job: job, Seq: seq}, deck
	deal.Hands = append(deal.Hands, make([]string, len(s.hands))...)
	if !s.view.Sorted || s.rules.Spec().WithReplacement {
		deal.Deck = strings.Join(deck, " ")
	}
	if groups == nil {
		groups, listed = s.usual, make([]string, s.rules.Size())
		for i, position := range s.rules.Dealt() {
			if position < len(deck) {
				listed[i] = deck[position]
			}
		}
	}
	for _, g := range groups {
		text := strings.TrimSpace(strings.Join(listed[:g.Size], " "))
		if at := slices.Index(s.hands, g.Name); at >= 0 {
			deal.Hands[at] = text
		} else if g.Name == s.kitty {
			deal.Kitty = row.Opt[string]{V: text, OK: text != ""}
		}
		listed = listed[g.Size:]
	}
	return deal
}
