package dealfile

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// parse reads a deal into faces, North's first. One hand may be "-", since the others settle it.
func (p *pbn) parse(deal string) error {
	first, deal := 0, strings.ToUpper(deal)
	if seat, hands, named := strings.Cut(deal, ":"); named {
		if first, deal = strings.Index("NESW", seat), hands; first < 0 || len(seat) != 1 {
			return inputerr.Inputf("the deal starts with %s, which is no seat; write N:, E:, S: or W:", phrase.Quote(seat+":"))
		}
	}
	hands := strings.Fields(deal)
	if len(hands) != 4 {
		return inputerr.Inputf("a deal needs four hands like AKQ.J32.T98.7654, and this line has %d; mend or remove it", len(hands))
	}
	var held [52]bool
	var unknown []cards.Card
	for i, hand := range hands {
		seat := (first + i) % 4
		faces := p.faces[13*seat:][:13]
		if hand == "-" && unknown == nil {
			unknown = faces
			continue
		}
		if err := parseHand(faces, hand, &held); err != nil {
			return inputerr.Inputf("%s's hand %s %v; mend or remove the deal", compass[seat].Name, phrase.Quote(hand), err)
		}
		slices.Sort(faces)
	}
	for card := range held {
		if !held[card] {
			unknown[0], unknown = cards.Card(card), unknown[1:]
		}
	}
	return nil
}

func parseHand(faces []cards.Card, hand string, held *[52]bool) error {
	suits := strings.Split(strings.ReplaceAll(hand, "10", "T"), ".")
	if len(suits) != 4 {
		return inputerr.Inputf("is not four suits with dots between")
	}
	count := 0
	for suit, ranks := range suits {
		for _, rank := range strings.Trim(ranks, "-") {
			value := strings.IndexRune("23456789TJQKA", rank)
			if value < 0 {
				return inputerr.Inputf("holds the unknown card %s", phrase.Quote(string(rank)))
			}
			card := cards.Suit(suit).Of(value + 2)
			if held[card] {
				return inputerr.Inputf("holds the repeated card %v", card)
			}
			held[card] = true
			if count < len(faces) {
				faces[count] = card
			}
			count++
		}
	}
	if count != len(faces) {
		return inputerr.Inputf("holds %d cards, not 13", count)
	}
	return nil
}
