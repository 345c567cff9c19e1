package cardrank

import (
	"maps"
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

func TestRanksAndPoints(t *testing.T) {
	for _, c := range []struct {
		spec   cards.Spec
		ranks  int
		suits  bool
		points map[string]int // of some cards
	}{
		{cards.Spec{Deck: 52}, 13, true, map[string]int{"As": 4, "Kh": 3, "Qd": 2, "Jc": 1, "Ts": 0, "2s": 0}},
		{cards.Spec{}, 15, true, map[string]int{"RJ": 4, "BJ": 3, "2h": 2, "Ac": 1, "Ks": 0}},
		{cards.Spec{Cards: "9s*2,As*2,9h*2,Ah*2"}, 2, true, map[string]int{"Ah": 4, "9s": 3}},
		{cards.Spec{Cards: "2*4,A*4,K*4,10*4,X,D"}, 6, false, map[string]int{"D": 4, "X": 3, "2": 2, "A": 1, "10": 0}},
		{cards.Spec{Cards: "30,3*4,17*4,14*4,20"}, 5, false, map[string]int{"30": 4, "14": 1, "3": 0}},
		{cards.Spec{Cards: "Land*24,Bolt*4"}, 2, false, nil},
		{cards.Spec{Deck: 49}, 0, false, nil},
	} {
		rules, err := cards.NewRules(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		d, points := Of(rules, cards.View{}), map[string]int{}
		for card, rank := range d.Rank {
			name := rules.Name(rules.Face(card))
			if _, listed := c.points[name]; listed {
				points[name] = d.Points[rank]
			}
		}
		if len(d.Copies) != c.ranks || (d.Suit != nil) != c.suits || (d.Points == nil) != (c.points == nil) || !maps.Equal(points, c.points) {
			t.Errorf("%+v: got %+v", c.spec, d)
		}
	}
}
