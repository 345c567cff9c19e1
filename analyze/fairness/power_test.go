package fairness

import (
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// unreset names swap-any applied to the deck before, in place of a fresh one.
const unreset = "swap-any on the deck before"

// Two rigs that no shuffler models, for a deck that deals one group from its top.
const (
	noNeighbors = "never neighbours"
	keepsCards  = "two cards kept"
)

// faulty returns a shuffler's deals, or those of one of the faults named above. They must be drawn in order.
func (b *Battery) faulty(seed, shuffle string) source {
	fair, next := b.source(seed, "fisher-yates"), int64(0)
	deck := slices.Clone(fair(0))
	switch shuffle {
	case unreset:
		draw := b.source(seed, "swap-any")
		return func(seq int64) cards.Order {
			before := slices.Clone(deck)
			for i, from := range draw(seq) {
				deck[i] = before[from]
			}
			return deck
		}
	case noNeighbors:
		return func(int64) cards.Order {
			for {
				next++
				balls := fair(next)[:len(b.dealtFrom)]
				if !slices.ContainsFunc(balls, func(ball uint16) bool { return slices.Contains(balls, (ball+1)%uint16(b.size)) }) {
					return fair(next)
				}
			}
		}
	case keepsCards:
		return func(seq int64) cards.Order {
			kept := slices.Clone(deck[len(b.dealtFrom)-2:][:2])
			copy(deck, fair(seq))
			for i, card := range kept {
				at := slices.Index(deck, card)
				deck[i], deck[at] = deck[at], deck[i]
			}
			return deck
		}
	}
	return b.source(seed, shuffle)
}

var (
	douDizhu = cards.Spec{Players: 3, Kitty: 3}
	holdem   = cards.Spec{Deck: 52, Groups: "2,2,2,2,2,2,flop:3"}
)

// rigs lists for each rigged dealer the test that must speak for its failure, within how many deals, and in what words.
var rigs = []struct {
	spec    cards.Spec
	shuffle string
	test    test
	count   int64
	words   string
}{
	{douDizhu, "bombs:5", sets, 10_000, "times as many bombs"},
	{douDizhu, "bombs:1", sets, 200_000, "times as many bombs"},
	{holdem, "action-flop:5", rankMatch, 10_000, "Flop pairs the ranks of the other groups 1.0"},
	{douDizhu, "favoured-seat:5", strength, 20_000, "Player 1 holds"},
	{cards.Spec{Deck: 49, Groups: "6"}, noNeighbors, together, 1000, "share a group"},
	{cards.Spec{Cards: landsAndSpells, Groups: "7"}, keepsCards, overlap, 100, "of its cards of the deal before"},
}

func TestRigsAreCaughtAndToldInTheGamesWords(t *testing.T) {
	for _, c := range rigs {
		if c.count > 20_000 || testing.Short() && c.count > 1000 {
			continue
		}
		b := batteryOf(c.spec, Setup{View: cards.View{Sorted: true}})
		tests := b.test(b.faulty("1", c.shuffle), c.count)
		if verdict, reason := Verdict(tests); verdict != row.Fail || leading(tests) != int(c.test) || !strings.Contains(reason, c.words) {
			t.Errorf("%s: got %s: %s", c.shuffle, verdict, reason)
		}
	}
}

func TestKeptCardsShowThroughTheirCopies(t *testing.T) {
	b := batteryOf(cards.Spec{Cards: landsAndSpells, Groups: "7"}, Setup{View: cards.View{Sorted: true, Alike: true}})
	draw := b.faulty("1", keepsCards)
	if r := b.test(func(seq int64) cards.Order { return b.logged(draw(seq), nil) }, 200)[overlap]; r.Verdict != row.Fail {
		t.Errorf("got %+v", r)
	}
}

// faults lists for each faulty shuffler a test that must reach p < 10⁻⁶ on 54 cards, within how many deals, and what
// the whole battery must then say that it resembles.
var faults = []struct {
	shuffle   string
	test      test
	count     int64
	resembles string
}{
	{"sort-v8", position, 1000, "(sort-v8)"},
	{"sort-insertion", position, 100, "(sort-insertion)"},
	{"swap-any", position, 5000, "(swap-any)"},
	{"swaps:100", position, 5000, "(swaps:K)"},
	{"sattolo", parity, 100, "(sattolo)"},
	{"sattolo", position, 1000, "(sattolo)"},
	{"riffle:7", rising, 100, "(riffle:K)"},
	{"riffle:7", position, 50_000, "(riffle:K)"},
	{"riffle:10", rising, 10_000, "(riffle:K)"},
	{"riffle:14", rising, 2_000_000, ""},
	{"overhand:20", adjacency, 1000, "(overhand:K)"},
	{"cut", adjacency, 100, "(cut)"},
	{"riffle:7+cut", rising, 500, "(riffle:K)"},
	{"swap-any+cut", pairOrder, 200_000, ""},
	{"random-key:100", adjacency, 5000, "(random-key:K)"},
	{"random-key:100", position, 50_000, "(random-key:K)"},
	{"modulo:8", position, 50_000, "(modulo:8)"},
	{"seeded:20", duplicates, 20_000, "(seeded:20)"},
	{"seeded:32", duplicates, 1_000_000, ""},
	{unreset, serial, 5000, "the deck before"},
}

func TestFaultsAreCaughtAndNamed(t *testing.T) {
	t.Parallel()
	for _, c := range faults {
		if testing.Short() && c.count > 1000 {
			continue
		}
		var setup Setup
		if c.resembles == "" {
			setup.Tests = []string{names[c.test]}
		}
		b := batteryOf(cards.Spec{}, setup)
		tests := b.test(b.faulty("1", c.shuffle), c.count)
		named := tests[slices.IndexFunc(tests, func(r row.Test) bool { return r.Test == names[c.test] })]
		if named.Verdict != row.Fail || named.PValue.V >= 1e-6 {
			t.Errorf("%s: %d deals gave %+v", c.shuffle, c.count, named)
			continue
		}
		first := tests[slices.IndexFunc(tests, func(r row.Test) bool { return r.Verdict == row.Fail })]
		t.Log(c.shuffle, ": ", first.Reason.V)
		if !strings.Contains(first.Reason.V, c.resembles) {
			t.Errorf("%s: the reason lacks %q", c.shuffle, c.resembles)
		}
	}
}

func TestPatternsMatchTheShufflers(t *testing.T) {
	const n, decks = 7, 20_000
	b := batteryOf(cards.Spec{Deck: n}, Setup{Tests: []string{"position"}})
	for shuffle, want := range map[string]pattern{
		"swap-any": swapAnyPattern(n), "sort-insertion": insertionPattern(n), "sort-v8": v8Pattern(n), "modulo:3": moduloPattern(n, 8),
	} {
		tally := b.sample(b.source("1", shuffle), decks).tally
		tally.flush()
		for i, count := range tally.tables[position] {
			if mean := decks * want[i/n][i%n]; (float64(count)-mean)*(float64(count)-mean) > 20*mean {
				t.Errorf("%s: card %d lay at %d in %d decks, want about %.0f", shuffle, i%n, i/n, count, mean)
			}
		}
	}
}
