package generate_test

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

func openLayout(t *testing.T, spec water.Spec, layout generate.WaterLayout, walk *generate.Walk) (*water.Rules, *generate.Water) {
	t.Helper()
	rules, _ := water.NewRules(spec)
	g, err := layout.Generator("7", "job", rules, walk)
	if err != nil {
		t.Fatal(err)
	}
	return rules, g
}

var markedLayout = generate.WaterLayout{
	Colors: 4, Fills: []int{2}, Hidden: 0.5,
	Marks: []water.Marks{{LockCount: 1}, {}, {LockColors: 2, In: true}},
	Empty: []water.Tube{{Capacity: 4}, {Capacity: 4, Marks: water.Marks{Only: 'C'}}, {Capacity: 2, Marks: water.Marks{Spare: true}}},
}

// A seed gives the same levels in every version: these must never change.
func TestWaterLayoutsAreFrozen(t *testing.T) {
	spread := markedLayout
	spread.Spread = 1
	for _, c := range []struct {
		layout generate.WaterLayout
		walk   *generate.Walk
		want   string
	}{
		{markedLayout, nil, "C?A?CB:lock=1/?ADDD/?BC?CA:lock=B:in/?AA?AD/?B?A?BA/-/-:only=C/-:2:spare"},
		{spread, nil, "?CA?CB:lock=1/DD/?BCC:lock=B:in/A?A?AD/?B?AB/A?DAA/-:only=C/-:2:spare"},
		{markedLayout, &generate.Walk{Min: 12, Max: 12}, "?A?AAD:lock=1/AC/?BD:lock=B:in/?C?DDA/-/?AA?AC/?B?B?BC:only=C/-:2:spare"},
	} {
		rules, g := openLayout(t, water.Spec{}, c.layout, c.walk)
		g.Draw(0, 0) // what came before must not matter
		if board, _ := g.Draw(3, 1); rules.Format(board) != c.want {
			t.Errorf("got %s, want %s", rules.Format(board), c.want)
		}
	}
}

// Marks and hiding are laid over the tubes that the job gives without them, and a walk leads back once they are gone.
func TestWaterMarksAndHidingChangeNoUnit(t *testing.T) {
	plain := generate.WaterLayout{Colors: 4, Fills: []int{2}, Empty: []water.Tube{{Capacity: 4}, {Capacity: 4}, markedLayout.Empty[2]}}
	for _, walk := range []*generate.Walk{nil, {Max: 20}} {
		for _, finish := range watertest.Finishes {
			rules, marked := openLayout(t, water.Spec{Finish: finish, Reveal: water.RevealOne}, markedLayout, walk)
			_, bare := openLayout(t, rules.Spec(), plain, walk)
			var hidden, covered float64
			for seq := range int64(300) {
				board, back := marked.Draw(seq, 0)
				want, _ := bare.Draw(seq, 0)
				if err := rules.Check(board); err != nil || !slices.EqualFunc(board, want, func(t, u water.Tube) bool { return t.Units == u.Units }) {
					t.Fatalf("%s, and without marks %s: %v", rules.Format(board), rules.Format(want), err)
				}
				if _, err := rules.Replay(want, string(movetext.Append(nil, back))); walk != nil && err != nil {
					t.Fatalf("%s: %v", rules.Format(want), err)
				}
				for _, tube := range board {
					hidden, covered = hidden+float64(bits.OnesCount16(tube.Hidden)), covered+float64(max(len(tube.Units)-1, 0))
				}
			}
			if math.Abs(hidden/covered-markedLayout.Hidden) > 0.04 {
				t.Errorf("%v of %v covered units are hidden", hidden, covered)
			}
		}
	}
}

// The law is worked out from every way to give the units and the air their places.
func TestWaterSpreadIsUniformOverPlaces(t *testing.T) {
	law, places := map[string]float64{}, waterBoards(water.Board{{Capacity: 7}}, "AAAABB.")
	for _, board := range places {
		p := board[0].Units
		law[strings.ReplaceAll(fmt.Sprint(p[:2], "/", p[2:4], "/", p[4:6], "/", p[6:], "//"), ".", "")] += 1 / float64(len(places))
	}
	layout := generate.WaterLayout{Colors: 2, Fills: []int{2}, Empty: []water.Tube{{Capacity: 1}, {Capacity: 2}}, Spread: 1}
	_, g := openLayout(t, water.Spec{Capacity: 2}, layout, nil)
	waterFollows(t, g, law, func(b water.Board) (key string) {
		for _, tube := range b {
			key += tube.Units + "/"
		}
		return key
	})
}

func TestWaterLayoutRefuses(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{})
	marked := []water.Tube{{Capacity: 4, Marks: water.Marks{Only: 'C'}}}
	for _, c := range []struct {
		layout    generate.WaterLayout
		key, want string
	}{
		{generate.WaterLayout{Colors: 2, Marks: make([]water.Marks, 3)}, "marks", "3 entries, but a level has only 2 filled tubes"},
		{generate.WaterLayout{Colors: 2, Marks: []water.Marks{{LockColors: 4}}}, "marks", "tube 1 has lock=C, but the level has no unit of C"},
		{generate.WaterLayout{Colors: 2, Marks: []water.Marks{{Spare: true}}}, "marks", "a spare tube is empty"},
		{generate.WaterLayout{Colors: 2, Empty: marked}, "empty", "tube 3 has only=C"},
		{generate.WaterLayout{Colors: 2, Empty: []water.Tube{{Capacity: 4, Units: "A"}}}, "empty", "holds A"},
		{generate.WaterLayout{Colors: 2, Fills: []int{1, 1, 1}}, "fills", "3 entries"},
		{generate.WaterLayout{Colors: 2, Fills: []int{0}}, "fills", "1 tube or more"},
		{generate.WaterLayout{Colors: 2, Fills: []int{32}}, "fills", "limit of 32"},
		{generate.WaterLayout{Colors: 2, Hidden: math.NaN()}, "hidden", "from 0 to 1"},
		{generate.WaterLayout{Colors: 3, Empty: marked, Spread: 2}, "spread", "empty tubes, 1, not 2"},
		{generate.WaterLayout{Colors: 3, Empty: marked, Spread: 1}, "spread", "must have no marks"},
	} {
		if _, err := c.layout.Generator("", "", rules, nil); inputerr.KeyOf(err) != c.key || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.layout, err, c.want)
		}
	}
}
