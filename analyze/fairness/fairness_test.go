package fairness

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func batteryOf(spec cards.Spec, setup Setup) *Battery {
	setup.Rules = must(cards.NewRules(spec))
	return must(New(setup))
}

// A source gives deal number seq.
type source func(seq int64) cards.Order

func (b *Battery) source(seed, shuffle string) source {
	return must(generate.NewShuffler(seed, "test", b.setup.Rules, shuffle)).Draw
}

// sample counts what the battery is shown of so many deals.
func (b *Battery) sample(draw source, count int64) *Stream {
	stream := b.NewStream()
	for seq := range count {
		stream.Add(draw(seq)[:b.setup.Shown], nil)
	}
	return stream
}

func (b *Battery) test(draw source, count int64) []row.Test {
	return b.sample(draw, count).Judge("job")
}

func withVerdict(tests []row.Test, verdict string) (found []string) {
	for _, t := range tests {
		if t.Verdict == verdict {
			found = append(found, t.Test)
		}
	}
	return found
}

// slowCount raises the tables for one deck, straight from each test's definition.
func slowCount(b *Battery, tables [numTables][]uint64, deck, before cards.Order) {
	n, spec := b.size, b.setup.Rules.Spec()
	at := func(deck cards.Order, card int) int { return slices.Index(deck, uint16(card)) }
	runs, fixed, loops, inverted := 1, 0, 0, 0
	lengths := make([][5]int, spec.Players)
	for i, card := range deck {
		tables[position][i*n+int(card)]++
		tables[adjacency][int(card)*n+int(deck[(i+1)%n])]++
		if before != nil {
			tables[serial][i*n+at(before, int(card))]++
		}
		for _, above := range deck[:i] {
			if above > card {
				tables[pairOrder][int(card)*n+int(above)]++
				inverted++
			}
		}
		if i > 0 && at(deck, i) < at(deck, i-1) {
			runs++
		}
		if int(card) == i {
			fixed++
		}
		next := int(card)
		for next > i {
			next = int(deck[next])
		}
		if next == i {
			loops++
		}
		if seat := b.setup.Rules.Seat(i); seat >= 0 {
			lengths[seat][cards.Card(b.face[card]).Suit()]++
		}
	}
	for t, value := range map[test]int{rising: runs, fixedPoints: fixed, cycles: loops, parity: inverted % 2, inversions: inverted} {
		tables[t][value]++
	}
	for player, l := range lengths {
		tables[suitShape][player*(spec.Hand*spec.Hand+1)+l[0]*l[0]+l[1]*l[1]+l[2]*l[2]+l[3]*l[3]]++
	}
}

func TestTallyAgreesWithTheDefinitions(t *testing.T) {
	for _, spec := range []cards.Spec{
		{Deck: 3}, {Deck: 13}, {Players: 3, Kitty: 3}, {Deck: 64}, {Deck: 65}, {Decks: 2, Players: 4, Kitty: 8}, {Deck: 200},
	} {
		b := batteryOf(spec, Setup{})
		draw, slow := b.source("1", "fisher-yates"), b.NewTally().tables
		var before cards.Order
		for seq := range int64(300) {
			slowCount(b, slow, draw(seq), before)
			before = slices.Clone(draw(seq))
		}
		tally := b.sample(draw, 300).tally
		tally.flush()
		for test := range sets {
			if test != permutations && !slices.Equal(tally.tables[test], slow[test]) {
				t.Errorf("%+v: the %s table differs from the slow count", spec, names[test])
			}
		}
	}
}

func TestOrdersAreRankedAndSpelled(t *testing.T) {
	b := batteryOf(cards.Spec{Deck: 5}, Setup{})
	draw, want := b.source("1", "fisher-yates"), map[string]int64{}
	for seq := range int64(3000) {
		deck := b.setup.Rules.NewDeck()
		if err := deck.Shuffle(draw(seq)); err != nil {
			t.Fatal(err)
		}
		want[b.setup.Rules.Format(deck.Cards())]++
	}
	tally := b.sample(draw, 3000).tally
	got := map[string]int64{}
	for _, r := range b.judge(tally, nil, nil, b.alpha).orders("job") {
		got[r.Permutation] = r.Count
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnySplitMergesToTheSameTally(t *testing.T) {
	for _, spec := range []cards.Spec{{Deck: 4}, {Players: 3, Kitty: 3}, {Decks: 2}, {Cards: "a*9,b*4,c", Groups: "4,2"}} {
		b := batteryOf(spec, Setup{})
		draw := b.source("1", "riffle:3")
		whole := b.sample(draw, 500).tally
		for _, rows := range []int64{7, 64, 333} {
			direct, stored := b.NewTally(), b.NewTally()
			for first := int64(0); first < 500; first += rows {
				part := b.NewTally()
				if first > 0 {
					part.Follow(draw(first - 1))
				}
				for seq := first; seq < min(first+rows, 500); seq++ {
					part.Add(draw(seq))
				}
				direct.Merge(part)
				if err := stored.MergeEncoded(part.Encode()); err != nil {
					t.Fatal(err)
				}
			}
			if want := whole.Encode(); !bytes.Equal(direct.Encode(), want) || !bytes.Equal(stored.Encode(), want) {
				t.Errorf("%+v: parts of %d give another tally", spec, rows)
			}
		}
	}
}

func TestDamagedTalliesAreRefused(t *testing.T) {
	b := batteryOf(cards.Spec{Deck: 4}, Setup{})
	tally := b.sample(b.source("1", "cut"), 100).tally
	data := tally.Encode()
	for length := range data {
		if b.NewTally().MergeEncoded(data[:length]) == nil {
			t.Errorf("the first %d of %d bytes were taken", length, len(data))
		}
	}
	if b.NewTally().MergeEncoded(append(data, 0)) == nil || batteryOf(cards.Spec{Deck: 5}, Setup{}).NewTally().MergeEncoded(data) == nil {
		t.Error("a longer tally, or another deck's, was taken")
	}
}

// Doubling a tally again and again reaches the limit of 10¹² deals, and multiplies each statistic of a table likewise.
func TestHugeCounts(t *testing.T) {
	b := batteryOf(cards.Spec{Players: 3}, Setup{})
	stream := b.sample(b.source("1", "fisher-yates"), 1000)
	tally, small := stream.tally, stream.Judge("job")
	for range 30 {
		if err := tally.MergeEncoded(tally.Encode()); err != nil {
			t.Fatal(err)
		}
	}
	for i, huge := range stream.Judge("job") {
		switch test(i) {
		case permutations, duplicates, clumps:
		case position, seat, adjacency, pairOrder, serial, parity, together:
			if ratio := huge.Statistic.V / small[i].Statistic.V / (1 << 30); math.Abs(ratio-1) > 1e-9 {
				t.Errorf("%s is off by a factor of %v", huge.Test, ratio)
			}
			fallthrough
		default:
			if huge.Verdict != row.Fail || huge.PValue.V != 0 {
				t.Errorf("got %+v, want a failure with p = 0", huge)
			}
		}
	}
}

func TestSmallCellsDoNotOverflow(t *testing.T) {
	const decks = 3 * math.MaxUint16
	tally := batteryOf(cards.Spec{Deck: 3}, Setup{}).sample(func(int64) cards.Order { return cards.Order{1, 0, 2} }, decks).tally
	tally.flush()
	got := []uint64{tally.tables[position][1], tally.tables[adjacency][2], tally.tables[pairOrder][1], tally.tables[serial][0] + 1}
	if !slices.Equal(got, slices.Repeat([]uint64{decks}, 4)) {
		t.Errorf("got %v, want %d of each", got, decks)
	}
}

func TestWhichTestsRun(t *testing.T) {
	const wholeDecks = "position adjacency pair_order rising fixed_points cycles parity inversions duplicates serial"
	const game = " sets rank_shape rank_match strength together overlap"
	bridge := cards.Spec{Deck: 52, Players: 4}
	for _, c := range []struct {
		spec  cards.Spec
		setup Setup
		count int64
		want  string
	}{
		{bridge, Setup{}, 0, ""},
		{bridge, Setup{}, 1, ""},
		{bridge, Setup{}, minDeals - 1, ""},
		{bridge, Setup{}, minDeals, "seat pair_order rising fixed_points cycles parity inversions duplicates suit_shape" + game},
		{bridge, Setup{View: cards.View{Sorted: true}}, 300, "seat duplicates suit_shape" + game},
		{bridge, Setup{View: cards.View{Shown: 12}}, 300, "position duplicates"},
		{cards.Spec{Deck: 52}, Setup{View: cards.View{Shown: 12}}, 300, "position duplicates sets rank_shape strength together overlap"},
		{bridge, Setup{Tests: []string{"Pair-Order", "seat"}}, 300, "seat pair_order"},
		{cards.Spec{Deck: 52, Players: 6, Hand: 2}, Setup{View: cards.View{Shown: 12}}, 300, "position seat duplicates suit_shape rank_shape rank_match strength overlap"},
		{cards.Spec{}, Setup{}, 300, wholeDecks},
		{cards.Spec{Players: 1}, Setup{}, 300, wholeDecks},
		{cards.Spec{Decks: 2}, Setup{View: cards.View{Alike: true}}, 300, "position adjacency pair_order inversions duplicates serial clumps"},
		{cards.Spec{Decks: 2}, Setup{View: cards.View{Alike: true, Shown: 9}}, 300, "position duplicates sets rank_shape strength together overlap clumps"},
		{cards.Spec{Deck: 2}, Setup{}, 300, "position permutations pair_order rising fixed_points cycles parity inversions serial"},
	} {
		b := batteryOf(c.spec, c.setup)
		tests := b.test(b.source("1", "fisher-yates"), c.count)
		if got := strings.Join(withVerdict(tests, row.Pass), " "); got != c.want || withVerdict(tests, row.Fail) != nil {
			t.Errorf("%+v, %+v, %d deals: passed %q, want %q", c.spec, c.setup, c.count, got, c.want)
		}
		for _, r := range tests {
			if r.Reason.V == "" || r.PValue.OK == (r.Verdict == row.Skipped) || strings.Contains(r.Reason.V, "NaN") {
				t.Errorf("%+v: malformed row %+v", c.spec, r)
			}
		}
	}
}

func TestOneRepeatFailsAHandfulOfDeals(t *testing.T) {
	b := batteryOf(cards.Spec{}, Setup{})
	draw := b.source("1", "fisher-yates")
	tests := b.test(func(seq int64) cards.Order { return draw(min(seq, 12-seq)) }, 8)
	if r := tests[duplicates]; r.Verdict != row.Fail || r.Statistic.V != 1 || !strings.HasPrefix(r.Reason.V, "Deal 8 is deal 6 again") {
		t.Errorf("got %+v", r)
	}
}

func TestDigestsCountRepeatsExactly(t *testing.T) {
	for _, spec := range []cards.Spec{{Deck: 8}, {Deck: 300}} {
		b := batteryOf(spec, Setup{Tests: []string{"duplicates"}})
		draw, distinct := b.source("1", "seeded:12"), map[[8]uint16]bool{}
		digests := b.sample(draw, 5000).digests
		for seq := range int64(5000) {
			distinct[[8]uint16(draw(seq))] = true
		}
		if got, _, _ := digests.repeats(); got != 5000-len(distinct) {
			t.Errorf("%+v: %d repeats, want %d", spec, got, 5000-len(distinct))
		}
	}
}

func TestTooEvenFails(t *testing.T) {
	for _, n := range []int{3, 54} {
		b := batteryOf(cards.Spec{Deck: n}, Setup{Tests: []string{"position"}})
		turned := b.source("1", "fisher-yates")
		r := b.test(func(seq int64) cards.Order {
			deck, at := turned(seq/int64(n)), seq%int64(n)
			return slices.Concat(deck[at:], deck[:at])
		}, 2700)[0]
		if r.Verdict != row.Fail || r.PValue.V > 1e-3 || !strings.Contains(r.Reason.V, "too even") {
			t.Errorf("%d cards: got %+v", n, r)
		}
	}
}

func TestAnExactHalfIsNoFault(t *testing.T) {
	b := batteryOf(cards.Spec{Deck: 2}, Setup{Tests: []string{"parity", "position"}})
	for _, r := range b.test(func(seq int64) cards.Order { return cards.Order{uint16(seq % 2), uint16(1 - seq%2)} }, 10_000) {
		if r.Verdict != row.Pass || r.PValue.V != 1 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestMarginOfAPass(t *testing.T) {
	b := batteryOf(cards.Spec{}, Setup{Tests: []string{"position"}})
	if r := b.test(b.source("1", "fisher-yates"), 10_000)[0]; math.Abs(r.Margin.V-0.338) > 0.001 || !strings.Contains(r.Reason.V, "±34%") {
		t.Errorf("got %+v, want a margin of 34%%", r)
	}
}

func TestBadSetupsBlameTheirKey(t *testing.T) {
	rules := must(cards.NewRules(cards.Spec{}))
	for _, c := range []struct {
		setup Setup
		key   string
	}{{Setup{Alpha: 1}, "alpha"}, {Setup{Alpha: -0.1}, "alpha"}, {Setup{Alpha: math.NaN()}, "alpha"}, {Setup{Tests: []string{"poker"}}, "tests"}} {
		c.setup.Rules = rules
		if _, err := New(c.setup); inputerr.KeyOf(err) != c.key {
			t.Errorf("%+v: got %v", c.setup, err)
		}
	}
}

func BenchmarkTally(b *testing.B) {
	for _, test := range append([]string{"all"}, names[:rates]...) {
		b.Run(test, func(b *testing.B) {
			battery := batteryOf(cards.Spec{Players: 3, Kitty: 3}, Setup{Tests: []string{test}})
			draw, tally := battery.source("1", "fisher-yates"), battery.NewTally()
			for seq := int64(0); b.Loop(); seq++ {
				tally.Add(draw(seq))
			}
		})
	}
}

func BenchmarkDraws(b *testing.B) {
	battery := batteryOf(cards.Spec{Deck: 6, Hand: 2, WithReplacement: true}, Setup{})
	draw, tally := battery.source("1", "fisher-yates"), battery.NewTally()
	for seq := int64(0); b.Loop(); seq++ {
		tally.Add(draw(seq))
	}
}

func TestCountPositionsAgreesWithItsPortableForm(t *testing.T) {
	for _, n := range []int{2, 4, 7, 54, 1024} {
		deck := batteryOf(cards.Spec{Deck: n}, Setup{}).source("1", "fisher-yates")(0)
		for _, shown := range []int{1, n / 2, n} {
			fast, portable := make([]uint16, shown*n), make([]uint16, shown*n)
			countPositions(fast, deck[:shown], n)
			countPositionsGo(portable, deck[:shown], n)
			if !slices.Equal(fast, portable) {
				t.Errorf("the first %d of %d cards are counted differently", shown, n)
			}
		}
	}
}
