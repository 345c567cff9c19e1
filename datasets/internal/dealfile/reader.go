// Package dealfile reads people's records of card deals.
//
// A file's first few thousand records settle its layout: which cells hold the cards, what the deck is, and whether
// the order within a hand means anything. Every record, those first ones too, is then held strictly to that layout,
// so a wrong inference ends in an error that names a line, and memory does not grow with the file.
package dealfile

import (
	"io"
	"slices"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Reader gives a file's deals one by one.
type Reader struct {
	Rules *cards.Rules
	View  cards.View

	records *records
	format  format
	order   cards.Order
	copies  []int // of each face, in the deal at hand
	places  []int // the position in the deck of each card of a record of hands, then of the cards left over
}

// A format turns records into deals.
type format interface {
	// next returns the faces of the next deal and its line, or io.EOF. Hands come one after another, then the kitty.
	next() (faces []cards.Card, line int, err error)
}

// Open reads enough of a file to settle its layout. The nonzero fields of given are what the user says of the table;
// name is for errors. A file with no deals is not an error.
func Open(r io.Reader, name string, given cards.Spec) (*Reader, error) {
	records, err := newRecords(r, name)
	if err != nil {
		return nil, err
	}
	reader := &Reader{records: records}
	var spec cards.Spec
	if isPBN(records.sample) {
		reader.format, reader.View = newPBN(records), cards.View{Sorted: true, Seats: compass}
		spec, err = handsSpec(given, 52, 1, []int{13, 13, 13, 13})
	} else {
		reader.format, spec, reader.View, err = newRows(records, given)
	}
	if err == nil {
		reader.Rules, err = cards.NewRules(spec)
	}
	if err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	spec = reader.Rules.Spec()
	reader.View.Alike = spec.Decks > 1
	reader.order, reader.copies = make(cards.Order, reader.Rules.Size()), make([]int, spec.Deck)
	if reader.View.Sorted {
		reader.places = placesBySeat(reader.Rules)
	}
	return reader, nil
}

// handsSpec returns the table at which hands of these sizes are dealt, unless the user gave another.
func handsSpec(given cards.Spec, deck, decks int, sizes []int) (cards.Spec, error) {
	spec := cards.Spec{Deck: deck, Decks: decks, Players: len(sizes), Hand: sizes[0]}
	if last := sizes[len(sizes)-1]; last != spec.Hand {
		spec.Players, spec.Kitty = spec.Players-1, last
	}
	if slices.ContainsFunc(sizes[:spec.Players], func(size int) bool { return size != spec.Hand }) {
		return spec, inputerr.Inputf("the hands hold %v cards, but only a last one, the kitty, may differ from the others; "+
			"record each deck in its shuffled order instead", sizes)
	}
	for _, key := range []struct {
		name         string
		given, found int
	}{
		{"deck", given.Deck, deck}, {"decks", given.Decks, decks}, {"players", given.Players, spec.Players},
		{"hand", given.Hand, spec.Hand}, {"kitty", given.Kitty, spec.Kitty},
	} {
		if key.given != 0 && key.given != key.found {
			return spec, inputerr.Inputf("the hands here mean --%s %d, not %d; leave the flag out", key.name, key.found, key.given)
		}
	}
	return spec, nil
}

// placesBySeat lists the deck's positions: each player's in turn, then the kitty's, then the stock's.
func placesBySeat(rules *cards.Rules) []int {
	places := make([]int, rules.Size())
	for i := range places {
		places[i] = i
	}
	turn := func(position int) int {
		if seat := rules.Seat(position); seat >= 0 {
			return seat
		}
		return len(places) - rules.Seat(position)
	}
	slices.SortStableFunc(places, func(a, b int) int { return turn(a) - turn(b) })
	return places
}

// Next returns the next deal, which lasts until the next call, or io.EOF after the last.
func (r *Reader) Next() (cards.Order, error) {
	faces, line, err := r.format.next()
	if err != nil {
		return nil, err
	}
	spec := r.Rules.Spec()
	clear(r.copies)
	order := r.order[:0]
	for _, face := range faces {
		if r.copies[face] == spec.Decks {
			return nil, r.records.errorAt(line, r.repeated(face))
		}
		order = append(order, uint16(int(face)+spec.Deck*r.copies[face]))
		r.copies[face]++
	}
	if r.View.Sorted {
		return r.dealBack(order), nil
	}
	return order, nil
}

func (r *Reader) repeated(face cards.Card) error {
	name := r.View.Name(r.Rules, face)
	if decks := r.Rules.Spec().Decks; decks > 1 {
		return inputerr.Inputf("the card %s is repeated more than the %d times that %d decks hold it", phrase.Quote(name), decks, decks)
	}
	return inputerr.Inputf("the card %s is repeated; a deck holds each card once (--decks is for several decks)", phrase.Quote(name))
}

// dealBack turns a list of hands into the one deck that deals them, and leaves the stock, each in the fresh order.
func (r *Reader) dealBack(held cards.Order) cards.Order {
	spec := r.Rules.Spec()
	var buffer [cards.MaxCards]uint16
	listed := append(buffer[:0], held...)
	for hand := range slices.Chunk(listed[:spec.Players*spec.Hand], spec.Hand) {
		slices.Sort(hand)
	}
	slices.Sort(listed[spec.Players*spec.Hand:])
	for card := range r.order {
		if card/spec.Deck >= r.copies[card%spec.Deck] {
			listed = append(listed, uint16(card))
		}
	}
	for i, card := range listed {
		r.order[r.places[i]] = card
	}
	return r.order
}
