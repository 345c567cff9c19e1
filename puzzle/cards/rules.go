package cards

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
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

	// Cards lists a deck with uneven copies, from the top: "Land*24,Bolt*4,Lotus". Deck is then their number.
	Cards string `json:"cards,omitempty"`
	// Groups deals the top of the deck in packets, in place of Players: "2,2,3,1,1" or "hole:2,flop:3".
	Groups string `json:"groups,omitempty"`

	// WithReplacement makes every card an independent draw, as with dice or loot. Deck is then the number of outcomes,
	// the numbers in Cards are their weights, and a deal is Hand draws for each of the Players, or one draw.
	WithReplacement bool `json:"with_replacement,omitempty"`
}

// Rules are a checked Spec. They are immutable and safe for concurrent use.
type Rules struct {
	spec   Spec
	names  []string // of the faces
	fresh  []Card   // one deck, from the top
	groups []Group
	seats  []int // by position
	dealt  []int
	size   int
	rates  []float64 // by face, with replacement
}

// NewRules checks a Spec and fills in its defaults.
func NewRules(spec Spec) (*Rules, error) {
	r := &Rules{spec: spec}
	list := r.listCards
	if spec.WithReplacement {
		list = r.listOutcomes
	}
	if err := list(); err != nil {
		return nil, err
	}
	if err := r.assignSeats(); err != nil {
		return nil, err
	}
	r.sortBySeat()
	return r, nil
}

func (r *Rules) listCards() (err error) {
	s := &r.spec
	if s.Cards != "" {
		var copies []int
		if r.names, copies, err = parseCards(s.Cards, parseCopies); err != nil {
			return err
		}
		for face, count := range copies {
			if count > MaxCards-len(r.fresh) {
				return inputerr.Keyf("cards", "cards is past the limit of 1,024 cards")
			}
			r.fresh = append(r.fresh, slices.Repeat([]Card{Card(face)}, count)...)
		}
		if s.Deck != 0 && s.Deck != len(r.fresh) {
			return inputerr.Keyf("deck", "deck is %d, but cards lists %d; leave deck out", s.Deck, len(r.fresh))
		}
	}
	s.Deck, s.Decks = cmp.Or(s.Deck, len(r.fresh), 54), cmp.Or(s.Decks, 1)
	if err := s.check(); err != nil {
		return err
	}
	r.size = s.Deck * s.Decks
	r.numberCards()
	return nil
}

// numberCards names the cards of a deck that was not listed.
func (r *Rules) numberCards() {
	for face := len(r.fresh); face < r.spec.Deck; face++ {
		name := strconv.Itoa(face + 1)
		if r.Playing() {
			name = Card(face).String()
		}
		r.names, r.fresh = append(r.names, name), append(r.fresh, Card(face))
	}
}

func (r *Rules) assignSeats() (err error) {
	s := &r.spec
	r.seats = slices.Repeat([]int{Stock}, r.Size())
	if s.Groups != "" {
		r.groups, err = parseGroups(s.Groups, r.Size())
		top := r.seats[:0]
		for seat, g := range r.groups {
			top = append(top, slices.Repeat([]int{seat}, g.Size)...)
		}
		return err
	}
	if s.Players > 0 && s.Hand == 0 {
		s.Hand = (r.Size() - s.Kitty) / s.Players
	}
	for position := range s.Players * s.Hand {
		r.seats[position] = position % s.Players
	}
	for player := range s.Players {
		r.groups = append(r.groups, Group{fmt.Sprint("player ", player+1), s.Hand})
	}
	if s.Kitty > 0 {
		copy(r.seats[r.Size()-s.Kitty:], slices.Repeat([]int{Kitty}, s.Kitty))
		r.groups = append(r.groups, Group{"the kitty", s.Kitty})
	}
	return nil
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
	case s.Groups != "" && (s.Players != 0 || s.Kitty != 0 || s.Hand != 0):
		return inputerr.Keyf("groups", "groups says all that is dealt; leave out players, hand and kitty")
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

// Size returns the number of cards in all the decks together, or with replacement the draws in a deal.
func (r *Rules) Size() int { return r.size }

// Playing reports whether the deck is playing cards rather than numbered items or a list of Cards.
func (r *Rules) Playing() bool { return r.spec.Cards == "" && (r.spec.Deck == 52 || r.spec.Deck == 54) }

// Faces returns the number of different cards.
func (r *Rules) Faces() int { return len(r.names) }

// Face returns the card that lies at a position of the fresh deck.
func (r *Rules) Face(position int) Card { return r.fresh[position%len(r.fresh)] }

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

// Seat returns where the card at a position from the top goes: to a player or one of the Spec's Groups, counted from 0,
// to the Kitty or to the Stock.
func (r *Rules) Seat(position int) int { return r.seats[position] }

// Groups returns what is dealt: the players' hands and then any kitty, or the Spec's Groups.
func (r *Rules) Groups() []Group { return slices.Clone(r.groups) }

// Dealt returns the positions from the top of the cards of each group in turn, and then those of the stock.
func (r *Rules) Dealt() []int { return slices.Clone(r.dealt) }

func (r *Rules) sortBySeat() {
	for position := range r.seats {
		r.dealt = append(r.dealt, position)
	}
	turn := func(position int) int {
		if seat := r.seats[position]; seat >= 0 {
			return seat
		}
		return r.Size() - r.seats[position]
	}
	slices.SortStableFunc(r.dealt, func(a, b int) int { return turn(a) - turn(b) })
}

// Describe returns the rules in a plain sentence.
func (r *Rules) Describe() string {
	s := r.spec
	if s.WithReplacement {
		return fmt.Sprintf("%s at a time from %d outcomes, each independent of all others.", phrase.Count(r.size, "draw"), r.Faces())
	}
	text := fmt.Sprintf("%d items", s.Deck)
	if r.Playing() {
		text = fmt.Sprintf("%d playing cards", s.Deck)
	} else if s.Cards != "" {
		text = fmt.Sprintf("%d cards of %d kinds", s.Deck, r.Faces())
	}
	if s.Decks > 1 {
		text = fmt.Sprintf("%d decks of %s", s.Decks, text)
	}
	stock, sizes := r.Size(), make([]string, len(r.groups))
	for i, g := range r.groups {
		stock, sizes[i] = stock-g.Size, strconv.Itoa(g.Size)
	}
	switch {
	case s.Groups != "":
		text += fmt.Sprintf(", dealt from the top as %s of %s", phrase.Count(len(sizes), "group"), phrase.List(sizes))
	case s.Players == 0:
		return text + ", shuffled and not dealt."
	case s.Players == 1:
		text += fmt.Sprintf(", dealt as one hand of %d", s.Hand)
	default:
		text += fmt.Sprintf(", dealt round as %d hands of %d", s.Players, s.Hand)
	}
	if s.Kitty > 0 {
		text += fmt.Sprintf(" and a kitty of %d", s.Kitty)
	}
	if stock > 0 {
		text += fmt.Sprintf(", leaving %d in the stock", stock)
	}
	return text + "."
}
