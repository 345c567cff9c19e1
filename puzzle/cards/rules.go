package cards

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// MaxCards is the most cards that all the decks together may hold.
const MaxCards = 1024

// A Spec describes a card table. A zero field takes its default.
type Spec struct {
	Deck    int `json:"deck,omitempty"`    // cards in one deck; 54 by default
	Decks   int `json:"decks,omitempty"`   // decks shuffled together; 1 by default
	Players int `json:"players,omitempty"` // none by default, and then nothing is dealt
	Kitty   int `json:"kitty,omitempty"`   // cards set aside from the bottom
	Hand    int `json:"hand,omitempty"`    // cards for each player; by default as many as go round
}

// Rules are a checked Spec. They are immutable and safe for concurrent use.
type Rules struct {
	spec  Spec
	names []string
}

// NewRules checks a Spec and fills in its defaults.
func NewRules(spec Spec) (*Rules, error) {
	spec.Deck, spec.Decks = cmp.Or(spec.Deck, 54), cmp.Or(spec.Decks, 1)
	if err := spec.check(); err != nil {
		return nil, err
	}
	if spec.Players > 0 && spec.Hand == 0 {
		spec.Hand = (spec.Deck*spec.Decks - spec.Kitty) / spec.Players
	}
	r := &Rules{spec: spec, names: make([]string, spec.Deck)}
	for face := range r.names {
		r.names[face] = strconv.Itoa(face + 1)
		if r.Playing() {
			r.names[face] = Card(face).String()
		}
	}
	return r, nil
}

func (s Spec) check() error {
	size := s.Deck * s.Decks
	switch {
	case s.Deck < 2 || s.Deck > MaxCards:
		return inputerr.Keyf("deck", "deck is %d; it must be from 2 up to the limit of 1,024 cards", s.Deck)
	case s.Decks < 1:
		return inputerr.Keyf("decks", "decks is %d; it must be at least 1", s.Decks)
	case s.Decks > MaxCards/s.Deck:
		return inputerr.Keyf("decks", "%d decks of %d are past the limit of 1,024 cards; use at most %d",
			s.Decks, s.Deck, MaxCards/s.Deck)
	case s.Kitty < 0 || s.Kitty >= size:
		return inputerr.Keyf("kitty", "kitty is %d; with %d cards it must be from 0 to %d", s.Kitty, size, size-1)
	case s.Players < 0 || s.Players > size-s.Kitty:
		return inputerr.Keyf("players", "players is %d; with %d cards to deal it must be from 1 to %d",
			s.Players, size-s.Kitty, size-s.Kitty)
	case s.Players == 0 && s.Kitty != 0:
		return inputerr.Keyf("kitty", "kitty needs players; say how many there are")
	case s.Players == 0 && s.Hand != 0:
		return inputerr.Keyf("hand", "hand needs players; say how many there are")
	case s.Players > 0 && (s.Hand < 0 || s.Hand > (size-s.Kitty)/s.Players):
		return inputerr.Keyf("hand", "hand is %d; with %d cards for %d players it must be from 1 to %d",
			s.Hand, size-s.Kitty, s.Players, (size-s.Kitty)/s.Players)
	}
	return nil
}

// Spec returns the rules with every default filled in.
func (r *Rules) Spec() Spec { return r.spec }

// Size returns the number of cards in all the decks together.
func (r *Rules) Size() int { return r.spec.Deck * r.spec.Decks }

// Playing reports whether the deck is playing cards rather than numbered items.
func (r *Rules) Playing() bool { return r.spec.Deck == 52 || r.spec.Deck == 54 }

// Name returns a card of this deck in the notation: "As", or for an item its number from 1.
func (r *Rules) Name(c Card) string { return r.names[c] }

// Format returns cards in the notation, with spaces between.
func (r *Rules) Format(cards []Card) string {
	names := make([]string, len(cards))
	for i, c := range cards {
		names[i] = r.names[c]
	}
	return strings.Join(names, " ")
}

// The seats that are not players.
const (
	Kitty = -1
	Stock = -2
)

// Seat returns where the card at a position from the top goes: to a player, counted from 0, the Kitty or the Stock.
func (r *Rules) Seat(position int) int {
	switch {
	case position < r.spec.Players*r.spec.Hand:
		return position % r.spec.Players
	case position >= r.Size()-r.spec.Kitty:
		return Kitty
	}
	return Stock
}

// Describe returns the rules in a plain sentence.
func (r *Rules) Describe() string {
	s := r.spec
	text := fmt.Sprintf("%d items", s.Deck)
	if r.Playing() {
		text = fmt.Sprintf("%d playing cards", s.Deck)
	}
	if s.Decks > 1 {
		text = fmt.Sprintf("%d decks of %s", s.Decks, text)
	}
	switch s.Players {
	case 0:
		return text + ", shuffled and not dealt."
	case 1:
		text += fmt.Sprintf(", dealt as one hand of %d", s.Hand)
	default:
		text += fmt.Sprintf(", dealt round as %d hands of %d", s.Players, s.Hand)
	}
	if s.Kitty > 0 {
		text += fmt.Sprintf(" and a kitty of %d", s.Kitty)
	}
	if stock := r.Size() - s.Players*s.Hand - s.Kitty; stock > 0 {
		text += fmt.Sprintf(", leaving %d in the stock", stock)
	}
	return text + "."
}
