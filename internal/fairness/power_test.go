package fairness

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

var powerTable = flag.Bool("power", false, "print the table of docs/fairness.md, which takes minutes")

// unreset names swap-any applied to the deck before, in place of a fresh one.
const unreset = "swap-any on the deck before"

func (b *Battery) faulty(seed, shuffle string) source {
	if shuffle != unreset {
		return b.source(seed, shuffle)
	}
	draw, deck := b.source(seed, "swap-any"), slices.Clone(b.source(seed, "fisher-yates")(0))
	return func(seq int64) cards.Order {
		before := slices.Clone(deck)
		for i, from := range draw(seq) {
			deck[i] = before[from]
		}
		return deck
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
		tally, _ := b.sample(b.source("1", shuffle), 0, decks)
		tally.flush()
		for i, count := range tally.tables[position] {
			if mean := decks * want[i/n][i%n]; (float64(count)-mean)*(float64(count)-mean) > 20*mean {
				t.Errorf("%s: card %d lay at %d in %d decks, want about %.0f", shuffle, i%n, i/n, count, mean)
			}
		}
	}
}

// TestPowerTable finds the least power of ten at which each test reaches p < 10⁻⁶ for at least two of three seeds.
func TestPowerTable(t *testing.T) {
	if !*powerTable {
		t.Skip("run with -power")
	}
	b := batteryOf(cards.Spec{}, Setup{})
	for i, c := range faults {
		if i > 0 && faults[i-1].shuffle == c.shuffle {
			continue
		}
		const most = 6
		var caught [most + 1][numTests]int
		for seed := range 3 {
			for power, count := 2, int64(100); power <= most; power, count = power+1, count*10 {
				for test, r := range b.test(b.faulty(fmt.Sprint(seed), c.shuffle), count) {
					if r.PValue.OK && r.PValue.V < 1e-6 {
						caught[power][test]++
					}
				}
			}
		}
		line := "| `" + c.shuffle + "` |"
		for test := range numTests {
			if !b.runs(test) {
				continue
			}
			if power := slices.IndexFunc(caught[:], func(seeds [numTests]int) bool { return seeds[test] >= 2 }); power >= 0 {
				line += fmt.Sprint(" ", power)
			}
			line += " |"
		}
		fmt.Println(line)
	}
}
