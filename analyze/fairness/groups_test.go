package fairness

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

type countedValue struct {
	Test, Group string
	Value       int
}

// slowGroups counts one deal's numbers straight from their definitions. Hands are by the groups' names.
func slowGroups(b *Battery, counts map[countedValue]uint64, shared []uint64, hands, before map[string]cards.Order) {
	sameRank := func(card uint16, among cards.Order) (count int) {
		for _, other := range among {
			if b.ranks.Rank[other] == b.ranks.Rank[card] {
				count++
			}
		}
		return count
	}
	var allSets, allPairs int
	for name, hand := range hands {
		var bombs, pairs, matches, points, kept int
		earlier := slices.Clone(before[name])
		for i, card := range hand {
			rank := b.ranks.Rank[card]
			if copies := b.ranks.Copies[rank]; copies > 1 && sameRank(card, hand[:i+1]) == copies {
				bombs++
			}
			pairs, points = pairs+sameRank(card, hand[:i]), points+b.ranks.Points[rank]
			for other, others := range hands {
				if other != name {
					matches += sameRank(card, others)
				}
			}
			if at := slices.IndexFunc(earlier, func(c uint16) bool { return c == card || b.setup.Alike && b.face[c] == b.face[card] }); at >= 0 {
				kept, earlier = kept+1, slices.Delete(earlier, at, at+1)
			}
			for _, other := range hand[:i] {
				shared[int(min(card, other))*b.size+int(max(card, other))]++
			}
		}
		for t, value := range map[test]int{sets: bombs, rankShape: pairs, rankMatch: matches, strength: points, overlap: kept} {
			if t != overlap || before[name] != nil {
				counts[countedValue{names[t], name, value}]++
			}
		}
		allSets, allPairs = allSets+bombs, allPairs+pairs
	}
	counts[countedValue{"sets", "", allSets}]++
	counts[countedValue{"rank_shape", "", allPairs}]++
}

func TestGroupsAgreeWithTheDefinitions(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		spec   cards.Spec
		view   cards.View
		groups func(*rand.Rand) []cards.Group
	}{
		{douDizhu, cards.View{}, nil}, {holdem, cards.View{}, nil}, {cards.Spec{Decks: 2, Players: 4, Kitty: 8}, cards.View{}, nil},
		{cards.Spec{Cards: ranksOnly, Groups: "3,9"}, cards.View{Sorted: true, Alike: true}, unevenHands(4, 7, 12)},
		{holdem, cards.View{Sorted: true}, unevenHands(6, 1, 3)},
	} {
		b := batteryOf(c.spec, Setup{View: c.view})
		draw, random, stream := b.source("1", "fisher-yates"), rand.New(rand.NewPCG(1, 2)), b.NewStream()
		want, shared := map[countedValue]uint64{}, make([]uint64, b.size*b.size)
		var before map[string]cards.Order
		for seq := range int64(200) {
			deck, groups, listed := draw(seq), b.dealtGroups, cards.Order(nil)
			if c.groups != nil {
				groups, listed = c.groups(random), slices.Clone(deck)
				stream.Add(deck, groups)
			} else {
				stream.Add(deck, nil)
				for _, position := range b.dealtFrom {
					listed = append(listed, deck[position])
				}
			}
			hands := map[string]cards.Order{}
			for _, g := range groups {
				hands[g.Name], listed = listed[:g.Size], listed[g.Size:]
			}
			slowGroups(b, want, shared, hands, before)
			before = hands
		}
		stream.tally.flush()
		got := map[countedValue]uint64{}
		for _, s := range stream.tally.groups.strata {
			for value, count := range s.counts {
				if s.test == overlap {
					value %= s.size + 1
				}
				if count > 0 && s.test >= sets && s.test != together {
					got[countedValue{names[s.test], s.group, value}] += count
				}
			}
		}
		if !maps.Equal(want, got) {
			t.Errorf("%+v: %s", c.spec, cmp.Diff(want, got))
		}
		if !c.view.Alike && !slices.Equal(stream.tally.tables[sharedPairs], shared) {
			t.Errorf("%+v: the table of pairs differs from the slow count", c.spec)
		}
	}
}

func TestRepeatsUnderUnevenCopies(t *testing.T) {
	// A hand of 2 from a, a, b, c is aa, ab, ac or bc, with chances of 1, 2, 2 and 1 in 6.
	b := batteryOf(cards.Spec{Cards: "a*2,b,c", Groups: "2"}, Setup{View: cards.View{Sorted: true, Alike: true}})
	if got := b.collision(nil); got.even || got.outcomes < 3.6-1e-9 || got.outcomes > 3.6+1e-9 {
		t.Errorf("got %+v, want once in 36/10", got)
	}
}
