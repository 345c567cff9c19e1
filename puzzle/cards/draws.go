package cards

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Rates returns the chance of each face in a draw with replacement, or nil for a deck that is dealt.
func (r *Rules) Rates() []float64 { return slices.Clone(r.rates) }

// listOutcomes is listCards for draws with replacement. The fresh deck holds each outcome once.
func (r *Rules) listOutcomes() (err error) {
	s := &r.spec
	if s.Cards != "" {
		if r.names, r.rates, err = parseCards(s.Cards, parseWeight); err != nil {
			return err
		}
		for face := range r.names {
			r.fresh = append(r.fresh, Card(face))
		}
		if s.Deck != 0 && s.Deck != len(r.names) {
			return inputerr.Keyf("deck", "deck is %d, but cards lists %d outcomes; leave deck out", s.Deck, len(r.names))
		}
	}
	s.Deck, s.Decks = cmp.Or(s.Deck, len(r.names)), cmp.Or(s.Decks, 1)
	switch {
	case s.Deck == 0:
		return inputerr.Keyf("with_replacement", `draws with replacement need their outcomes: a number as deck, such as 6, or weights as cards, such as "5*6,4*51,3*943"`)
	case s.Deck < 2 || s.Deck > MaxCards:
		return inputerr.Keyf("deck", "deck is %d; it must be from 2 up to the limit of 1,024 outcomes", s.Deck)
	case s.Decks != 1 || s.Kitty != 0:
		return inputerr.Keyf("with_replacement", "draws with replacement have no decks and no kitty; leave them out")
	}
	r.numberCards()
	if r.rates == nil {
		r.rates = slices.Repeat([]float64{1}, s.Deck)
	}
	total := 0.0
	for _, weight := range r.rates {
		total += weight
	}
	for face := range r.rates {
		r.rates[face] /= total
	}
	if slices.Min(r.rates) < 1e-12 {
		return inputerr.Keyf("cards", "cards has an outcome that is rarer than the limit of one in 10¹²")
	}
	if strings.HasSuffix(strings.TrimSpace(s.Cards), "%") && (total < 99.5 || total > 100.5) {
		return inputerr.Keyf("cards", "the percentages in cards add up to %.4g; list every outcome, so that they make 100", total)
	}
	return r.countDraws()
}

// parseWeight reads a number such as 6, 0.6 or 0.6%.
func parseWeight(text string) (float64, bool) {
	weight, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	return weight, err == nil && weight > 0 && weight < 1e18
}

// countDraws works out how many draws make a deal.
func (r *Rules) countDraws() error {
	s := &r.spec
	if s.Groups == "" {
		players, hand := cmp.Or(s.Players, 1), cmp.Or(s.Hand, 1)
		if players < 1 || hand < 1 || hand > MaxCards/players {
			return inputerr.Keyf("hand", "a deal must be from 1 up to the limit of 1,024 draws")
		}
		r.size = players * hand
		return nil
	}
	if s.Players != 0 || s.Hand != 0 {
		return inputerr.Keyf("groups", "groups says all that is drawn; leave out players and hand")
	}
	groups, err := parseGroups(s.Groups, MaxCards)
	for _, g := range groups {
		r.size += g.Size
	}
	return err
}
