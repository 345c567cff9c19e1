package generate

import (
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func riggedShuffler(t *testing.T, spec cards.Spec, shuffle string) (*Shuffler, error) {
	t.Helper()
	rules, err := cards.NewRules(spec)
	if err != nil {
		t.Fatal(err)
	}
	return NewShuffler("1", "rig", rules, shuffle)
}

func TestRiggedDealers(t *testing.T) {
	const deals = 300
	ranksOf := func(table *cardTable, deck cards.Order, positions []int) (counts [15]int, points int) {
		for _, position := range positions {
			counts[table.Rank[deck[position]]]++
			points += table.Points[table.Rank[deck[position]]]
		}
		return counts, points
	}
	for _, c := range []struct {
		spec    cards.Spec
		shuffle string
		least   int // of the deals that show the rig
		shows   func(table *cardTable, deck cards.Order) bool
	}{
		{cards.Spec{Players: 3, Kitty: 3}, "bombs:100", deals, func(table *cardTable, deck cards.Order) bool {
			return slices.ContainsFunc(table.hands, func(hand []int) bool {
				counts, _ := ranksOf(table, deck, hand)
				return slices.Contains(counts[:], 4)
			})
		}},
		{cards.Spec{Deck: 52, Players: 4}, "riffle:7+favoured-seat:100", deals, func(table *cardTable, deck cards.Order) bool {
			_, first := ranksOf(table, deck, table.hands[0])
			return !slices.ContainsFunc(table.hands, func(hand []int) bool {
				_, points := ranksOf(table, deck, hand)
				return points > first
			})
		}},
		// A fair flop pairs one hand about a third of the time.
		{cards.Spec{Deck: 52, Groups: "2,3,1,1"}, "action-flop:100", deals * 2 / 3, func(table *cardTable, deck cards.Order) bool {
			counts, _ := ranksOf(table, deck, table.groups[1])
			return counts[table.Rank[deck[0]]]+counts[table.Rank[deck[1]]] > 0
		}},
	} {
		s, err := riggedShuffler(t, c.spec, c.shuffle)
		if err != nil {
			t.Fatal(err)
		}
		shown := 0
		for seq := range int64(deals) {
			if err := s.Draw(seq).Check(len(s.fresh)); err != nil {
				t.Fatal(err)
			}
			if c.shows(s.table, s.Draw(seq)) {
				shown++
			}
		}
		if shown < c.least {
			t.Errorf("%s shows in %d of %d deals", c.shuffle, shown, deals)
		}
	}
}

func TestRiggedDealersNeedAGame(t *testing.T) {
	for _, shuffle := range []string{"bombs:5", "action-flop:5", "favoured-seat:5"} {
		for _, spec := range []cards.Spec{{}, {Deck: 40, Players: 2, Hand: 5}, {Deck: 52, Groups: "2"}} {
			if _, err := riggedShuffler(t, spec, shuffle); inputerr.KeyOf(err) != "shuffle" {
				t.Errorf("%s with %+v: got %v", shuffle, spec, err)
			}
		}
	}
}
