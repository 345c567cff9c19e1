package fairness

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

var effort = flag.Int("effort", 1, "multiplies the fair samples that TestFalseAlarms draws")

// inOrderOfComing numbers the copies of each face as a reader of files must.
func (b *Battery) inOrderOfComing(draw source) source {
	return func(seq int64) cards.Order {
		deck, seen := slices.Clone(draw(seq)), make([]int, b.faces)
		for i, card := range deck {
			face := int(card) % b.faces
			deck[i] = uint16(face + b.faces*seen[face])
			seen[face]++
		}
		return deck
	}
}

func TestFalseAlarms(t *testing.T) {
	const alpha = 0.05
	levels := []float64{0.2, 0.05, 0.01, 1e-3, 1e-4}
	for _, c := range []struct {
		spec           cards.Spec
		setup          Setup
		count, samples int
	}{
		{cards.Spec{Deck: 2}, Setup{}, 50, 1000},
		{cards.Spec{Deck: 3, Players: 1, Kitty: 1}, Setup{}, 50, 2000},
		{cards.Spec{Deck: 3, Players: 3}, Setup{}, 2000, 500},
		{cards.Spec{Deck: 5, Players: 2}, Setup{}, 50, 2000},
		{cards.Spec{Deck: 5, Players: 2}, Setup{}, 600, 500},
		{cards.Spec{Deck: 5}, Setup{}, 5000, 200},
		{cards.Spec{Deck: 8}, Setup{}, 2000, 200},
		{cards.Spec{Deck: 13, Players: 3}, Setup{}, 66, 2000},
		{cards.Spec{Deck: 13, Players: 3}, Setup{}, 3000, 200},
		{cards.Spec{Players: 3, Kitty: 3}, Setup{}, 90, 500},
		{cards.Spec{Players: 3, Kitty: 3}, Setup{}, 3000, 150},
		{cards.Spec{Deck: 52, Players: 6, Hand: 2}, Setup{View: cards.View{Shown: 12}}, 260, 500},
		{cards.Spec{Deck: 3, Decks: 2, Players: 2}, Setup{View: cards.View{Alike: true}}, 50, 1000},
		{cards.Spec{Decks: 2, Players: 4, Kitty: 8}, Setup{View: cards.View{Alike: true}}, 170, 100},
	} {
		t.Run(fmt.Sprintf("%d of %d", c.count, must(cards.NewRules(c.spec)).Size()), func(t *testing.T) {
			samples := c.samples * *effort
			if testing.Short() {
				samples /= 50
			}
			c.setup.Alpha = alpha
			b := batteryOf(c.spec, c.setup)
			draw := b.source("fair", "fisher-yates")
			if c.setup.Alike {
				draw = b.inOrderOfComing(draw)
			}
			tails, alarms := map[string][]float64{}, 0
			for sample := range samples {
				j := b.judge(b.sample(draw, int64(sample*c.count), int64(c.count)))
				for test, o := range j.found {
					if o.skip == "" {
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
			tooOften := func(times int, level float64) bool {
				return float64(times) > level*float64(samples) && nulldist.Binomial(float64(times), float64(samples), level) < 1e-4
			}
			for name, ps := range tails {
				slices.Sort(ps)
				var ratios []string
				for _, level := range levels {
					below, _ := slices.BinarySearch(ps, level)
					ratios = append(ratios, fmt.Sprintf("%.2f", float64(below)/level/float64(samples)))
					if tooOften(below, level) {
						t.Errorf("%s fell below %v in %d of %d samples", name, level, below, samples)
					}
				}
				if *effort > 1 {
					t.Logf("%-20s rate over level at %v: %s", name, levels, strings.Join(ratios, " "))
				}
			}
			t.Logf("false alarms at alpha %v: %d in %d", alpha, alarms, samples)
			if tooOften(alarms, alpha) {
				t.Error("that is too many")
			}
		})
	}
}
