package cards

import (
	"errors"
	"fmt"
	"slices"
)

// An Order is the outcome of a shuffle: for each position from the top, the position from which its card came. Both
// count from 0. Unlike a list of faces, it tells apart the copies of a card in several decks.
type Order []uint16

// Check returns an error unless the order holds different positions of a deck of that size, though not necessarily all.
func (o Order) Check(size int) error {
	var seen [MaxCards]bool
	for _, from := range o {
		if int(from) >= min(size, MaxCards) {
			return fmt.Errorf("the order holds %d, but the positions of %d cards run from 0 to %d", from, size, size-1)
		}
		if seen[from] {
			return fmt.Errorf("the order holds %d twice", from)
		}
		seen[from] = true
	}
	return nil
}

// ErrNotShuffled is the error of dealing from a fresh deck.
var ErrNotShuffled = errors.New("the deck is still in its fresh order; shuffle it before dealing")

// A Deck is the cards on one table.
type Deck struct {
	rules    *Rules
	cards    []Card
	shuffled bool
}

// NewDeck returns a fresh deck.
func (r *Rules) NewDeck() *Deck {
	d := &Deck{rules: r, cards: make([]Card, r.Size())}
	for i := range d.cards {
		d.cards[i] = r.Face(i)
	}
	return d
}

// Cards returns the cards from the top.
func (d *Deck) Cards() []Card { return slices.Clone(d.cards) }

// Shuffle rearranges the deck by an order of all its cards.
func (d *Deck) Shuffle(order Order) error {
	if len(order) != len(d.cards) {
		return fmt.Errorf("the order has %d positions, but the deck has %d cards", len(order), len(d.cards))
	}
	if err := order.Check(len(d.cards)); err != nil {
		return err
	}
	before := d.Cards()
	for i, from := range order {
		d.cards[i] = before[from]
	}
	d.shuffled = true
	return nil
}

// A Deal is where the cards went, each list in the order in which its cards lay in the deck.
type Deal struct {
	Hands        [][]Card
	Kitty, Stock []Card
}

// Deal deals round one card at a time, or a hand for each of the Spec's Groups. It leaves the deck as it is, and returns ErrNotShuffled for a fresh one.
func (d *Deck) Deal() (Deal, error) {
	if !d.shuffled {
		return Deal{}, ErrNotShuffled
	}
	deal := Deal{Hands: make([][]Card, len(d.rules.groups)-min(d.rules.spec.Kitty, 1))}
	for position, c := range d.cards {
		switch seat := d.rules.Seat(position); seat {
		case Kitty:
			deal.Kitty = append(deal.Kitty, c)
		case Stock:
			deal.Stock = append(deal.Stock, c)
		default:
			deal.Hands[seat] = append(deal.Hands[seat], c)
		}
	}
	return deal, nil
}
