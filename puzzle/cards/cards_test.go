package cards

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func TestFaces(t *testing.T) {
	for _, want := range []struct {
		card       Card
		name, rank string
		suit       Suit
		value      int
	}{
		{0, "2s", "2", Spades, 2}, {12, "As", "A", Spades, 14}, {21, "Th", "T", Hearts, 10},
		{26, "2d", "2", Diamonds, 2}, {51, "Ac", "A", Clubs, 14}, {52, "BJ", "BJ", NoSuit, 15}, {53, "RJ", "RJ", NoSuit, 16},
	} {
		c := want.card
		if c.String() != want.name || c.Rank() != want.rank || c.Suit() != want.suit || c.Value() != want.value {
			t.Errorf("card %d is %v, %s of %v, worth %d; want %v", c, c, c.Rank(), c.Suit(), c.Value(), want)
		}
		if c.Suit() != NoSuit && c.Suit().Of(c.Value()) != c {
			t.Errorf("%v is not its suit's card of its value", c)
		}
	}
}

func TestDeal(t *testing.T) {
	for _, c := range []struct {
		spec               Spec
		hand, stock        int
		firstThree, bottom string
	}{
		{Spec{Players: 3, Kitty: 3}, 17, 0, "2s 5s 8s", "Ac BJ RJ"},
		{Spec{Players: 3}, 18, 0, "2s 5s 8s", ""},
		{Spec{Decks: 2, Players: 4, Kitty: 8}, 25, 0, "2s 6s Ts", "9c Tc Jc Qc Kc Ac BJ RJ"},
		{Spec{Deck: 52, Players: 5, Kitty: 1}, 10, 1, "2s 7s Qs", "Ac"},
		{Spec{Deck: 10, Players: 2, Hand: 3}, 3, 4, "1 3 5", ""},
	} {
		rules, err := NewRules(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		deck := rules.NewDeck()
		if _, err := deck.Deal(); !errors.Is(err, ErrNotShuffled) {
			t.Errorf("%+v: dealing a fresh deck gave %v", c.spec, err)
		}
		same := make(Order, rules.Size())
		if deck.Shuffle(same) == nil || deck.Shuffle(Order{0}) == nil {
			t.Errorf("%+v: an order that is no permutation was taken", c.spec)
		}
		for i := range same {
			same[i] = uint16(i)
		}
		if err := deck.Shuffle(same); err != nil {
			t.Fatal(err)
		}
		deal, err := deck.Deal()
		if err != nil || len(deal.Hands) != c.spec.Players || len(deal.Hands[c.spec.Players-1]) != c.hand ||
			len(deal.Stock) != c.stock || rules.Format(deal.Hands[0][:3]) != c.firstThree || rules.Format(deal.Kitty) != c.bottom {
			t.Errorf("%+v: dealt %v, %v", c.spec, deal, err)
		}
	}
}

func TestBadSpecsBlameTheirKey(t *testing.T) {
	for spec, key := range map[Spec]string{
		{Deck: 1}: "deck", {Deck: 1025}: "deck", {Decks: -1}: "decks", {Decks: 19}: "decks", {Decks: math.MaxInt}: "decks",
		{Players: 55}: "players", {Players: -1}: "players", {Kitty: 3}: "kitty", {Players: 1, Kitty: 54}: "kitty",
		{Hand: 2}: "hand", {Players: 3, Kitty: 3, Hand: 18}: "hand",
		{Cards: "a*4"}: "cards", {Cards: "a,b*x"}: "cards", {Cards: "a,a"}: "cards", {Cards: "a,b*1024"}: "cards", {Cards: "a,b", Deck: 3}: "deck",
		{Groups: "2,0"}: "groups", {Groups: "50,5"}: "groups", {Groups: "2", Players: 2}: "groups", {Groups: "a:1,a:1,a 1:1"}: "groups",
	} {
		if _, err := NewRules(spec); inputerr.KeyOf(err) != key {
			t.Errorf("%+v: got %v, want an error about %s", spec, err, key)
		}
	}
}

func TestListedCardsAndGroups(t *testing.T) {
	rules, err := NewRules(Spec{Cards: `Land*3, "Jace, the Wise*2", Lotus`, Decks: 2, Groups: "hole:2,hole:2,3,river:1"})
	if err != nil {
		t.Fatal(err)
	}
	want := []Group{{"hole 1", 2}, {"hole 2", 2}, {"group 3", 3}, {"river", 1}}
	if rules.Size() != 12 || rules.Faces() != 3 || rules.Name(rules.Face(9)) != "Jace, the Wise" || !slices.Equal(rules.Groups(), want) {
		t.Errorf("got %s %v", rules.Describe(), rules.Groups())
	}
	deck := rules.NewDeck()
	if err := deck.Shuffle(Order{11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}); err != nil {
		t.Fatal(err)
	}
	if deal, err := deck.Deal(); err != nil || len(deal.Hands) != 4 || rules.Format(deal.Hands[2]) != "Land Land Lotus" || len(deal.Stock) != 4 {
		t.Errorf("dealt %v, %v", deal, err)
	}
	if again, err := NewRules(rules.Spec()); err != nil || again.Spec() != rules.Spec() {
		t.Errorf("the filled-in spec gives %v", err)
	}
}
