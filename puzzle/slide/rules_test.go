package slide_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

type spec = slide.Spec

func goals(texts ...string) []string { return texts }

func TestBadRules(t *testing.T) {
	edge := [][2]int{{1, 2}}
	for _, c := range []struct {
		spec      spec
		key, want string
	}{
		{spec{}, "size", "needs a size"},
		{spec{Size: "4"}, "size", "rows x columns"},
		{spec{Size: "0x4"}, "size", "rows x columns"},
		{spec{Size: "1x1"}, "size", "no room"},
		{spec{Size: "12x13"}, "size", "limit of 144"},
		{spec{Size: "4294967296x4294967296"}, "size", "144"},
		{spec{Size: "2x2", Blanks: 4}, "blanks", "from 1 to 3"},
		{spec{Size: "2x2", Blanks: -1}, "blanks", "from 1 to 3"},
		{spec{Size: "12x12", Pockets: 1}, "pockets", "limit of 144"},
		{spec{Size: "2x2", Pockets: -1}, "pockets", "0 or more"},
		{spec{Size: "2x2", Move: "jump"}, "move", "step, push or glide"},
		{spec{Size: "2x2", Move: "push", Wrap: true}, "move", "with wrap"},
		{spec{Size: "2x2", Move: "glide", Edges: edge}, "move", "with edges"},
		{spec{Goal: goals("1 2/3 0+0"), Move: "push"}, "move", "with pockets"},
		{spec{Size: "2x2", Edges: edge, Wrap: true}, "edges", "with wrap"},
		{spec{Size: "2x2", Edges: edge, Pockets: 1}, "edges", "with pockets"},
		{spec{Size: "2x2", Edges: [][2]int{{2, 2}}}, "edges", "to itself"},
		{spec{Size: "2x2", Edges: [][2]int{{0, 1}}}, "edges", "from 1 to 4"},
		{spec{Goal: goals("1 #/2 0"), Edges: edge}, "edges", "is a wall"},
		{spec{Size: "2x2", Costs: []int{1, 0}}, "costs", "from 1"},
		{spec{Size: "2x2", Costs: []int{1 << 30}}, "costs", "limit of 1000000"},
		{spec{Size: "2x2", Locks: [][2]int{{5, 1}}}, "locks", "from 1 to 4"},
		{spec{Size: "2x2", Locks: [][2]int{{1, -1}}}, "locks", "from 0"},
		{spec{Size: "2x2", Locks: [][2]int{{1, 1 << 30}}}, "locks", "limit of 10000"},
		{spec{Goal: goals("1 2/3 4")}, "goal", "no blank"},
		{spec{Goal: goals("0 0/0 #")}, "goal", "no tiles"},
		{spec{Goal: goals("1 2/3")}, "goal", "row 2 has 1 cell"},
		{spec{Goal: goals("1 2/0 0+3")}, "goal", "tile in a pocket"},
		{spec{Goal: goals("1 2/3 0+0 0"), Pockets: 1}, "goal", "2 pockets"},
		{spec{Goal: goals("1 2/3 0"), Size: "1x4"}, "size", "the goal is 2x2"},
		{spec{Goal: goals("1 2/3 0"), Blanks: 2}, "blanks", "the goal has 1"},
		{spec{Goal: goals("1 2/3 0", "1 2 3 0")}, "goal", "goal 2 is 1x4"},
		{spec{Goal: goals("1 2/3 0", "1 2/4 0")}, "goal", "goal 2 has a tile 4"},
		{spec{Goal: goals("1 2/# 0", "1 #/2 0")}, "goal", "same walls"},
		{spec{Goal: make([]string, 257)}, "goal", "limit of 256"},
	} {
		_, err := slide.NewRules(c.spec)
		if inputerr.KeyOf(err) != c.key || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, blaming %q; want %q, blaming %q", c.spec, err, inputerr.KeyOf(err), c.want, c.key)
		}
	}
}

func TestBadLevels(t *testing.T) {
	six := spec{Goal: goals("1 2 3/4 5 0")}
	for _, c := range []struct {
		level string
		spec  spec
		want  string
	}{
		{" ", spec{}, "empty"},
		{"1 2/3 0/", spec{}, "row 3 is empty"},
		{"1 2 3/4 5 6/7 0", spec{}, "row 3 has 2 cells but row 1 has 3"},
		{"1,2/3,0", spec{}, `"1,2" is not a tile`},
		{"1 -2/3 0", spec{}, `"-2" is not a tile`},
		{"123456780", spec{}, "limit of 99999"},
		{"0 " + strings.Repeat("9", 40), spec{}, "limit of 99999"},
		{strings.Repeat("1 ", 144) + "0", spec{}, "limit of 144"},
		{"1 2/3 0+#", spec{}, "pockets come last"},
		{"1 2+0/3 0", spec{}, "pockets come last"},
		{"1 2/3 4", spec{}, "the level has no blank"},
		{"1 2/3 4+5 0", spec{}, "1 tile more than its board can hold"},
		{"1 2/3 0+0 0", spec{Pockets: 1}, "2 pockets but the rules have 1"},
		{"1 2 3 0", spec{Size: "2x2"}, "the level is 1x4"},
		{"1 2/3 0", spec{Blanks: 2}, "blanks is 2"},
		{"1 2 2/3 4 0", six, "2 of tile 2 instead of 1 and 0 of tile 5 instead of 1"},
		{"1 2 3/4 6 0", six, "has a tile 6"},
		{"1 2 3/4 # 0", six, "cell 5 is a wall"},
		{"1 2/3 4/5 0", six, "the level is 3x2 but the goal is 2x3"},
	} {
		if _, _, err := slide.Parse(c.level, c.spec); !inputerr.IsInput(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want an input error with %q", c.level, err, c.want)
		}
	}
}

func TestEffectiveRules(t *testing.T) {
	for _, c := range []struct {
		why, level  string
		given, want spec
	}{
		{"the goal is the level's own tiles", "7 0 #/ 2\t7 0", spec{}, spec{Goal: goals("2 7 #/7 0 0")}},
		{"pockets come from the level", "0 2/1 4+3", spec{}, spec{Goal: goals("1 2/3 4+0"), Pockets: 1}},
		{"pockets left out are empty", "0 1", spec{Pockets: 2}, spec{Goal: goals("1 0+0 0"), Pockets: 2}},
		{"a goal counts once", "0 1", spec{Goal: goals("1 0", "0 1", "1  0")}, spec{Goal: goals("1 0", "0 1")}},
		{"wrapping two cells joins nothing", "1 2/3 0", spec{Wrap: true}, spec{Goal: goals("1 2/3 0")}},
		{"edges that spell the grid", "1 2 0", spec{Edges: [][2]int{{3, 2}, {1, 2}}}, spec{Goal: goals("1 2 0")}},
		{"edges in order, once", "1 2 0", spec{Edges: [][2]int{{3, 2}, {3, 1}, {1, 3}}}, spec{Goal: goals("1 2 0"), Edges: [][2]int{{1, 3}, {2, 3}}}},
		{"a step has one cost", "1 2 0", spec{Move: "step", Costs: []int{1, 3}}, spec{Goal: goals("1 2 0")}},
		{"one blank leaves no room to glide", "1 2 0", spec{Move: "glide", Costs: []int{2, 3}}, spec{Goal: goals("1 2 0"), Costs: []int{2}}},
		{"costs end at the longest move", "1 2 3 0", spec{Move: "push", Costs: []int{1, 2, 2, 9}}, spec{Goal: goals("1 2 3 0"), Move: "push", Costs: []int{1, 2}}},
		{"the longest lock counts", "1 2 0", spec{Locks: [][2]int{{3, 1}, {1, 0}, {3, 4}, {2, 2}}}, spec{Goal: goals("1 2 0"), Locks: [][2]int{{2, 2}, {3, 4}}}},
	} {
		rules, _ := slidetest.MustParse(t, c.level, c.given)
		if diff := cmp.Diff(c.want, rules.Spec()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.why, diff)
		}
	}
}

// roundTrip checks that a level's notation and its rules' Spec are all that is needed to get it back.
func roundTrip(t *testing.T, rules *slide.Rules, board slide.Board) {
	t.Helper()
	again, same := slidetest.MustParse(t, rules.Format(board), rules.Spec())
	if !cmp.Equal(same, board) || !cmp.Equal(again.Spec(), rules.Spec()) || again.ID(same) != rules.ID(board) {
		t.Fatalf("%v under %+v came back as %v under %+v", board, rules.Spec(), same, again.Spec())
	}
}

func TestRoundTrip(t *testing.T) {
	for level := range slidetest.Levels(500, 12) {
		roundTrip(t, level.Rules, level.Board)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("1 2/3 0+0", "", "", "", 0, 0, 0)
	f.Add("1 # 2/0 3 0", "2 # 1/3 0 0", "2x3", "glide", 0, 2, 3)
	f.Add("1 2 0", "", "", "", -1, 1, 3)
	f.Fuzz(func(t *testing.T, level, goal, size, move string, pockets, a, b int) {
		given := spec{Size: size, Move: move, Pockets: max(pockets, 0), Wrap: pockets == -2}
		if goal != "" {
			given.Goal = strings.Split(goal, ";")
		}
		if pair := [][2]int{{a, b}}; pockets == -1 {
			given.Edges = pair
		} else if a != 0 {
			given.Locks, given.Costs = pair, pair[0][:]
		}
		rules, board, err := slide.Parse(level, given)
		if err != nil {
			if !inputerr.IsInput(err) {
				t.Fatalf("%v is not an input error", err)
			}
			return
		}
		roundTrip(t, rules, board)
		for _, m := range rules.Moves(nil, board, 1) {
			if rules.Narrate(board, m) == "" || rules.Describe() == "" || rules.Draw(board) == "" {
				t.Fatal("a description is empty")
			}
		}
	})
}
