package fairness

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

var effort = flag.Int("effort", 1, "multiplies the samples that the simulations draw")

const (
	landsAndSpells = "Land*24,A*4,B*4,C*4,D*4,E*4,F*4,G*4,H*4,I*3,J"
	ranksOnly      = "3*4,4*4,5*4,6*4,7*4,8*4,9*4,10*4,11*4,12*4,13*4,14*4,17*4,20,30"
)

// logged returns a deck as a reader of files gives it: with the copies of each face numbered as they come and, if the
// view is sorted, with each group in order. Groups are nil for those of the rules.
func (b *Battery) logged(drawn cards.Order, groups []cards.Group) cards.Order {
	deck, positions := slices.Clone(drawn[:b.setup.Shown]), b.setup.Rules.Dealt()
	if !b.setup.Sorted || groups != nil {
		slices.Sort(positions)
	}
	if b.setup.Sorted {
		listed, start := make(cards.Order, b.size), 0
		for i, position := range positions {
			listed[i] = deck[position]
		}
		byFace := func(x, y uint16) int { return b.face[x] - b.face[y] }
		if groups == nil {
			groups = b.dealtGroups
		}
		for _, g := range groups {
			slices.SortFunc(listed[start:start+g.Size], byFace)
			start += g.Size
		}
		slices.SortFunc(listed[start:], byFace)
		for i, position := range positions {
			deck[position] = listed[i]
		}
	}
	if b.setup.Alike {
		copies := make([][]uint16, b.faces)
		for card, face := range b.face {
			copies[face] = append(copies[face], uint16(card))
		}
		for _, position := range positions[:len(deck)] {
			face := b.face[deck[position]]
			deck[position], copies[face] = copies[face][0], copies[face][1:]
		}
	}
	return deck
}

// unevenHands returns up to so many hands, of which some are missing and the others hold from least to most cards.
func unevenHands(seats, least, most int) func(*rand.Rand) []cards.Group {
	return func(r *rand.Rand) []cards.Group {
		groups := []cards.Group{{Name: "board", Size: 3}}
		for seat := range seats {
			if r.IntN(seats+1) >= seat {
				groups = append(groups, cards.Group{Name: fmt.Sprint("seat ", seat), Size: least + r.IntN(most-least+1)})
			}
		}
		return groups
	}
}

func samplesFor(samples int) int {
	if testing.Short() {
		return max(1, samples/20)
	}
	return samples * *effort
}

func tooOften(times, samples int, level float64) bool {
	return float64(times) > level*float64(samples) && nulldist.Binomial(float64(times), float64(samples), level) < 1e-4
}

// TestFalseAlarms checks that fair deals and draws of every kind fail no more often than alpha. With -effort 10 -v it
// prints the shares. internal/tools/power measures how many deals each test needs to catch each biased shuffler.
func TestFalseAlarms(t *testing.T) {
	t.Parallel()
	const alpha = 0.05
	levels := []float64{0.2, 0.05, 0.01, 1e-3, 1e-4}
	hands, alike := cards.View{Sorted: true, Alike: true}, cards.View{Alike: true}
	for _, c := range []struct {
		name           string
		spec           cards.Spec
		view           cards.View
		groups         func(*rand.Rand) []cards.Group
		count, samples int
	}{
		{"2 items", cards.Spec{Deck: 2}, cards.View{}, nil, 50, 1000},
		{"3 items", cards.Spec{Deck: 3, Players: 1, Kitty: 1}, cards.View{}, nil, 50, 2000},
		{"3 items", cards.Spec{Deck: 3, Players: 3}, cards.View{}, nil, 2000, 300},
		{"4 items", cards.Spec{Deck: 4, Players: 2}, cards.View{}, nil, 50, 1000},
		{"5 items", cards.Spec{Deck: 5, Players: 2}, cards.View{}, nil, 50, 2000},
		{"5 items", cards.Spec{Deck: 5, Players: 2}, cards.View{}, nil, 600, 300},
		{"5 items", cards.Spec{Deck: 5}, cards.View{}, nil, 5000, 100},
		{"8 items", cards.Spec{Deck: 8}, cards.View{}, nil, 2000, 100},
		{"13 items", cards.Spec{Deck: 13, Players: 3}, cards.View{}, nil, 66, 1000},
		{"13 items", cards.Spec{Deck: 13, Players: 3}, cards.View{}, nil, 3000, 100},
		{"Dou Dizhu", cards.Spec{Players: 3, Kitty: 3}, cards.View{}, nil, 90, 300},
		{"Dou Dizhu", cards.Spec{Players: 3, Kitty: 3}, cards.View{}, nil, 3000, 80},
		{"hole cards", cards.Spec{Deck: 52, Players: 6, Hand: 2}, cards.View{Shown: 12}, nil, 260, 300},
		{"hold'em", cards.Spec{Deck: 52, Groups: "2,2,3,1,1"}, hands, nil, 50, 500},
		{"lottery", cards.Spec{Deck: 49, Groups: "6"}, hands, nil, 150, 300},
		{"2 decks of 3", cards.Spec{Deck: 3, Decks: 2, Players: 2}, alike, nil, 50, 1000},
		{"2 decks", cards.Spec{Decks: 2, Players: 4, Kitty: 8}, alike, nil, 170, 50},
		{"ranks only", cards.Spec{Cards: ranksOnly, Players: 3, Kitty: 3}, hands, nil, 100, 200},
		{"uneven deck", cards.Spec{Cards: landsAndSpells}, alike, nil, 300, 50},
		{"opening hands", cards.Spec{Cards: landsAndSpells, Groups: "7"}, hands, nil, 50, 500},
		{"opening hands", cards.Spec{Cards: landsAndSpells, Groups: "7"}, hands, nil, 1000, 40},
		{"empty seats", cards.Spec{Deck: 52, Groups: "3,2,2"}, hands, unevenHands(6, 2, 2), 60, 200},
		{"empty seats", cards.Spec{Deck: 52, Groups: "3,2,2"}, hands, unevenHands(6, 2, 2), 2000, 15},
		{"uneven hands and copies", cards.Spec{Cards: "1*7,2*4,3*4,4*2,5*2,6", Groups: "3,2"}, hands, unevenHands(2, 2, 5), 200, 150},
		{"first draws", cards.Spec{Cards: landsAndSpells}, cards.View{Alike: true, Shown: 10}, nil, 50, 200},
		{"a coin", cards.Spec{Deck: 2, WithReplacement: true}, cards.View{}, nil, 50, 1000},
		{"a die", cards.Spec{Deck: 6, WithReplacement: true}, cards.View{}, nil, 150, 1000},
		{"two dice", cards.Spec{Deck: 6, Hand: 2, WithReplacement: true}, cards.View{}, nil, 900, 300},
		{"five sorted dice", cards.Spec{Deck: 6, Hand: 5, WithReplacement: true}, cards.View{Sorted: true}, nil, 100, 300},
		{"a wheel", cards.Spec{Deck: 37, WithReplacement: true}, cards.View{}, nil, 4000, 60},
		{"loot", cards.Spec{Cards: "5*6,4*51,3*943", WithReplacement: true}, cards.View{}, nil, 5000, 200},
		{"loot by tens", cards.Spec{Cards: "a*1,b*9,c*40,d*150,e*300,f*500", Hand: 10, WithReplacement: true}, cards.View{}, nil, 300, 200},
	} {
		t.Run(fmt.Sprintf("%s, %d deals", c.name, c.count), func(t *testing.T) {
			b, samples := batteryOf(c.spec, Setup{View: c.view}), samplesFor(c.samples)
			draw, random := b.source("fair", "fisher-yates"), rand.New(rand.NewPCG(1, 2))
			tails, alarms := map[string][]float64{}, 0
			for sample := range samples {
				stream := b.NewStream()
				for seq := range c.count {
					deck, groups := draw(int64(sample*c.count + seq))[:b.setup.Shown], []cards.Group(nil)
					if c.groups != nil {
						groups = c.groups(random)
					}
					if c.view.Alike {
						deck = b.logged(deck, groups)
					}
					if c.view.Sorted && c.spec.WithReplacement {
						slices.Sort(deck)
					}
					stream.Add(deck, groups)
				}
				j := stream.judge(alpha)
				for test, o := range j.found {
					if o.skip == "" && !o.tooEven {
						tails[names[test]] = append(tails[names[test]], o.p)
					}
					if o.lower.OK {
						tails[names[test]+", lower"] = append(tails[names[test]+", lower"], o.lower.V)
					}
				}
				if slices.ContainsFunc(j.found[:], func(o outcome) bool { return o.verdict == row.Fail }) {
					alarms++
				}
			}
			for _, name := range slices.Sorted(maps.Keys(tails)) {
				slices.Sort(tails[name])
				var ratios []string
				for _, level := range levels {
					below, _ := slices.BinarySearch(tails[name], level)
					ratios = append(ratios, fmt.Sprintf("%.2f", float64(below)/level/float64(samples)))
					if tooOften(below, samples, level) {
						t.Errorf("%s fell below %v in %d of %d samples", name, level, below, samples)
					}
				}
				if *effort > 1 {
					t.Logf("%-20s rate over level at %v: %s", name, levels, strings.Join(ratios, " "))
				}
			}
			t.Logf("false alarms at alpha %v: %d in %d", alpha, alarms, samples)
			if tooOften(alarms, samples, alpha) {
				t.Error("that is too many")
			}
		})
	}
}

func TestSplitsShareOneAlpha(t *testing.T) {
	const alpha, deals = 0.2, 600
	b, samples, alarms := batteryOf(cards.Spec{Deck: 5, Decks: 2, Players: 2, Hand: 3}, Setup{Alpha: alpha}), samplesFor(100), 0
	draw := b.source("fair", "fisher-yates")
	for sample := range samples {
		log, tables := b.NewLog(), new(row.Tables)
		log.Split("by", "table")
		log.Split("windows", "window")
		for seq := range deals {
			if err := log.Add(draw(int64(sample*deals+seq)), nil, []string{fmt.Sprint(seq % 8), fmt.Sprint(seq / 150)}); err != nil {
				t.Fatal(err)
			}
		}
		log.AppendTo(tables, "job", row.Dropped{})
		if len(tables.Subsets) != 12 {
			t.Fatalf("got %+v", tables.Subsets)
		}
		if verdict, _ := Verdict(tables.Fairness); verdict != row.Pass {
			alarms++
		}
	}
	t.Logf("false alarms at alpha %v: %d in %d", alpha, alarms, samples)
	if tooOften(alarms, samples, alpha) {
		t.Error("that is too many")
	}
}

func TestGrowingLooksShareOneAlpha(t *testing.T) {
	const alpha, looks = 0.05, 20
	b, samples, alarms := batteryOf(cards.Spec{Deck: 6, Players: 2}, Setup{}), samplesFor(80), 0
	draw, seq := b.source("fair", "fisher-yates"), int64(0)
	for range samples {
		stream, alarmed := b.NewStream(), false
		for look := 1; look <= looks; look++ {
			for range 100 {
				stream.Add(draw(seq), nil)
				seq++
			}
			alarmed = alarmed || stream.judge(alpha).overall < Spend(alpha, look)
		}
		if alarmed {
			alarms++
		}
	}
	t.Logf("logs with a false alarm at alpha %v: %d in %d", alpha, alarms, samples)
	if tooOften(alarms, samples, alpha) {
		t.Error("that is too many")
	}
}
