package patterndb

import (
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

func mustBound(t testing.TB, p *slidestate.Puzzle, size Size) *Bound {
	t.Helper()
	bound, err := NewBound(t.Context(), p, size, nil)
	if err != nil {
		t.Fatal(err)
	}
	return bound
}

// checkAdmissible compares bounds of two sizes with the true cost of every board that can be solved, and a cursor that
// has played a move with one that was set there.
func checkAdmissible(t *testing.T, rules *slide.Rules) {
	t.Helper()
	p := slidestate.Compile(rules)
	bounds := []*Bound{mustBound(t, p, None), mustBound(t, p, Tiny)}
	cursors := make([][2]Cursor, len(bounds))
	for text, cost := range slidetest.Distances(rules) {
		board, err := rules.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		for size, bound := range bounds {
			at, fresh := &cursors[size][0], &cursors[size][1]
			at.Set(bound, p.Import(nil, board))
			if lower := at.Lower(p.Opening); lower > cost {
				t.Fatalf("%s under %+v costs %d, but size %d bounds it by %d", text, rules.Spec(), cost, size, lower)
			}
			if moves := p.Legal(nil, at.Board, p.Opening); len(moves) > 0 {
				m := moves[cost%len(moves)]
				at.Play(m)
				fresh.Set(bound, at.Board)
				if at.Lower(0) != fresh.Lower(0) {
					t.Fatalf("%s under %+v: %v leads to a bound of %d, want %d", text, rules.Spec(), m.Move, at.Lower(0), fresh.Lower(0))
				}
			}
		}
	}
}

func TestBoundsAreAdmissible(t *testing.T) {
	for level := range slidetest.Levels(200, 7) {
		checkAdmissible(t, level.Rules)
	}
}

func TestBoundsAreAdmissibleWithLongMoves(t *testing.T) {
	for _, spec := range []slide.Spec{
		{Goal: []string{"1 2 3 4/5 0 0 0"}, Move: "glide", Costs: []int{1_000_000, 7, 999_999}}, // costs far past a byte
		{Goal: []string{"1 2 3 4/5 0 0 0"}, Move: "glide", Costs: []int{10, 13, 17}},            // and that no unit measures
		{Goal: []string{"1 2 3 4/0 5 5 0"}, Move: "push", Costs: []int{5, 1, 400}},
		{Goal: []string{"1 1 2 2 2/3 3 3 4 0"}, Move: "push"}, // more lines than colours
		{Goal: []string{"1 1 # 2 2/1 0 3 0 3"}, Move: "push", Costs: []int{2, 3}},
		{Goal: []string{"1 2/3 4/5 6/7 0"}, Move: "push", Costs: []int{3, 4, 4}},
		{Goal: []string{"1 2 3/4 5 0", "0 1 2/3 4 5", "2 1 3/4 5 0", "5 4 3/2 1 0", "1 0 2/3 4 5"}, Move: "push"}, // goals that share tables
	} {
		rules := slidetest.MustRules(t, spec)
		if !testing.Short() || rules.Cells() == 6 {
			checkAdmissible(t, rules)
		}
	}
}

func TestBoundsKnowTheirCases(t *testing.T) {
	for _, c := range []struct {
		why, level string
		spec       slide.Spec
		size       Size
		want       int
	}{
		{"with no tables it is the Manhattan bound", "2 1 3/4 5 6/8 7 0", slide.Spec{}, None, 4},
		{"a table sees that tiles cannot pass in a row", "2 1/0 0", slide.Spec{}, Tiny, 4},
		{"costs multiply it", "2 1 3/4 5 6/8 7 0", slide.Spec{Costs: []int{7}}, None, 28},
		{"a wrong cell must wait for its lock", "1 2 3/4 0 5", slide.Spec{Locks: [][2]int{{6, 40}}}, None, 41},
		{"wrong cells in different lines need a push each", "1 3 2 4 5/6 7 8 10 9/12 11 13 14 0", slide.Spec{Move: "push"}, None, 3},
	} {
		rules, board := slidetest.MustParse(t, c.level, c.spec)
		p := slidestate.Compile(rules)
		var at Cursor
		at.Set(mustBound(t, p, c.size), p.Import(nil, board))
		if at.Lower(0) != c.want {
			t.Errorf("%s: got %d, want %d", c.why, at.Lower(0), c.want)
		}
	}
}

func TestPartitionsHoldEachTileOnce(t *testing.T) {
	for level := range slidetest.Levels(200, 12) {
		p := slidestate.Compile(level.Rules)
		groups := partition(p, p.Goals[0], scan(p, p.Goals[0], true), 3)
		all := slices.Sorted(slices.Values(slices.Concat(groups...)))
		if len(all) != p.Tiles || len(slices.Compact(all)) != p.Tiles || all[0] != 1 {
			t.Fatalf("%v: got groups %v", level, groups)
		}
	}
}
