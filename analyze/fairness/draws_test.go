package fairness

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

func TestClumpsAgreeWithTheDefinition(t *testing.T) {
	for _, shown := range []int{9, 60} {
		b := batteryOf(cards.Spec{Cards: "Land*24,Spell*35,Lotus"}, Setup{Tests: []string{"clumps"}, View: cards.View{Shown: shown, Alike: true}})
		draw, pairs := b.source("1", "fisher-yates"), [3]float64{}
		for seq := range int64(200) {
			deck := draw(seq)[:shown]
			for i, card := range deck[1:] {
				if b.face[card] == b.face[deck[i]] {
					pairs[b.face[card]]++
				}
			}
		}
		want := 0.0
		for face, copies := range []int{24, 35} {
			mean, variance := nulldist.Neighbors(60, shown, copies).Moments()
			if z := (pairs[face] - 200*mean) / math.Sqrt(200*variance); math.Abs(z) > math.Abs(want) {
				want = z
			}
		}
		if got := b.test(draw, 200)[0].Statistic.V; math.Abs(got-want) > 1e-9 {
			t.Errorf("%d cards shown: got %v standard errors, want %v", shown, got, want)
		}
	}
}

func TestAReplayIsFoundWhereverItStarts(t *testing.T) {
	b := batteryOf(cards.Spec{Deck: 6, WithReplacement: true}, Setup{Tests: []string{"replays"}})
	draw := b.source("1", "fisher-yates")
	for _, from := range []int64{0, 333, 1234} {
		r := b.test(func(seq int64) cards.Order {
			if seq >= 2000 {
				seq += from - 2000
			}
			return draw(seq)
		}, 2400)[0]
		if r.Verdict != row.Fail {
			t.Errorf("from draw %d: got %+v", from, r)
		}
	}
}

func TestOneDieCannotMakeUpForAnother(t *testing.T) {
	b := batteryOf(cards.Spec{Deck: 6, Hand: 2, WithReplacement: true}, Setup{})
	draw := b.source("1", "fisher-yates")
	_, reason := Verdict(b.test(func(seq int64) cards.Order {
		line := slices.Clone(draw(seq))
		if line[1] == 5 && seq%2 == 0 {
			slices.Reverse(line)
		}
		return line
	}, 3000))
	if !strings.Contains(reason, "of a line, 6 came") {
		t.Errorf("got %s", reason)
	}
}

func TestAWideMarginSaysThatItShowsAlmostNothing(t *testing.T) {
	b := batteryOf(cards.Spec{Cards: "5*6,4*51,3*943", WithReplacement: true}, Setup{})
	if verdict, reason := Verdict(b.test(b.source("1", "fisher-yates"), 100)); verdict != row.Pass || !strings.Contains(reason, "So few draws show almost nothing") {
		t.Errorf("got %s: %s", verdict, reason)
	}
}
