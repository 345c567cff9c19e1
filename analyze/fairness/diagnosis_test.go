package fairness

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// byIndex returns a Fisher-Yates from the bottom up, whose generator for each deal gives the index to swap with.
func byIndex(size int, generator func(seq int64) func(i int) int) source {
	return func(seq int64) cards.Order {
		deck, index := make(cards.Order, size), generator(seq)
		for i := range deck {
			deck[i] = uint16(i)
		}
		for i := size - 1; i > 0; i-- {
			other := index(i)
			deck[i], deck[other] = deck[other], deck[i]
		}
		return deck
	}
}

// A suspect is a faulty source, and words that a right hint holds. If they are empty, any hint is wrong.
type suspect struct {
	name, hint string
	draw       source
}

func suspects(b *Battery, seed uint64) []suspect {
	random := rand.New(rand.NewPCG(seed, 0))
	index := func(pick func(i int) int) source {
		return byIndex(b.size, func(int64) func(int) int { return pick })
	}
	list := []suspect{
		{"rounded index", "rounds its random index", index(func(i int) int { return int(math.Round(random.Float64() * float64(i))) })},
		{"top card never drawn", "", index(func(i int) int { return 1 + random.IntN(i) })},
		{"low of two indexes", "", index(func(i int) int { return min(random.IntN(i+1), random.IntN(i+1)) })},
		{"half a shuffle", "", index(func(i int) int { return max(random.IntN(i+1), i*min(1, max(0, b.size/2-i))) })},
		{"consecutive seeds", "seeds that are related", byIndex(b.size, func(seq int64) func(int) int {
			state := uint32(seq) + uint32(seed)<<20
			return func(i int) int {
				state = state*214013 + 2531011
				return int(uint64(state) * uint64(i+1) >> 32)
			}
		})},
	}
	for _, c := range [][2]string{
		{"sort-v8", "(sort-v8)"}, {"sort-insertion", "(sort-insertion)"}, {"swap-any", "(swap-any)"}, {"swaps:60", "(swaps:K)"},
		{"swaps:1", "(swaps:K)"}, {"sattolo", "(sattolo)"}, {"riffle:3", "(riffle:K)"}, {"riffle:7", "(riffle:K)"},
		{"overhand:8", "(overhand:K)"}, {"cut", "(cut)"}, {"random-key:30", "(random-key:K)"}, {"modulo:8", "(modulo:8)"},
		{"seeded:12", "short seed|seeded afresh"},
	} {
		draw, fresh := b.source(fmt.Sprint(seed), c[0]), random.Perm(b.size)
		if c[0] == "sattolo" {
			c[1] += "|a fixed number of swaps"
		}
		list = append(list, suspect{c[0], c[1], draw}, suspect{c[0] + " from another fresh order", c[1], func(seq int64) cards.Order {
			deck := slices.Clone(draw(seq))
			for i, card := range deck {
				deck[i] = uint16(fresh[card])
			}
			return deck
		}})
	}
	return list
}

func TestHintsAreRightOrAbsent(t *testing.T) {
	b, counts := batteryOf(cards.Spec{Deck: 52}, Setup{}), []int64{300, 3000}
	if *effort > 1 {
		counts = append(counts, 30_000)
	} else if testing.Short() {
		counts = counts[:1]
	}
	failures, right, wrong := 0, 0, 0
	for seed := range uint64(*effort) {
		for _, s := range suspects(b, seed) {
			for _, count := range counts {
				verdict, reason := Verdict(b.test(s.draw, count))
				_, hint, hinted := strings.Cut(reason, "This resembles ")
				if verdict == row.Fail {
					failures++
				}
				switch fits := func(words string) bool { return words != "" && strings.Contains(hint, words) }; {
				case slices.ContainsFunc(strings.Split(s.hint, "|"), fits):
					right++
				case hinted:
					wrong++
					t.Errorf("%s, %d deals: %s", s.name, count, reason)
				case verdict == row.Fail && s.hint != "" && !strings.Contains(s.name, "another"):
					t.Logf("no hint for %s, %d deals", s.name, count)
				}
			}
		}
	}
	t.Logf("%d failures: %d right hints, %d wrong ones", failures, right, wrong)
	if right < failures/3 {
		t.Error("that is too few hints")
	}
}

func TestHintsForLookalikes(t *testing.T) {
	full, three := batteryOf(cards.Spec{Deck: 52}, Setup{}), batteryOf(cards.Spec{Deck: 3}, Setup{})
	fair, riffled := full.source("1", "fisher-yates"), full.source("1", "riffle:5")
	for _, c := range []struct {
		*Battery
		suspect
	}{
		{full, suspect{"three deals a second", "seeded from the clock", func(seq int64) cards.Order { return fair(seq / 3) }}},
		{three, suspect{"Sattolo's of three", "(sattolo)", three.source("1", "sattolo")}},
		{full, suspect{"riffles, listed from the bottom", "", func(seq int64) cards.Order {
			deck := slices.Clone(riffled(seq))
			slices.Reverse(deck)
			return deck
		}}},
	} {
		verdict, reason := Verdict(c.test(c.draw, 3000))
		if _, hint, hinted := strings.Cut(reason, "This resembles "); verdict != row.Fail || hinted != (c.hint != "") || !strings.Contains(hint, c.hint) {
			t.Errorf("%s: %s", c.suspect.name, reason)
		}
	}
}
