package slide_test

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

func TestNarrate(t *testing.T) {
	for _, c := range []struct {
		level    string
		spec     spec
		from, to int
		want     string
	}{
		{"1/0", spec{}, 1, 2, "slide 1 down"},
		{"1 1/0 2", spec{}, 1, 3, "slide 1 down from cell 1"},
		{"1 2 0", spec{Wrap: true}, 1, 3, "slide 1 left round the edge"},
		{"0 1/2 3/4 5", spec{Wrap: true}, 5, 1, "slide 4 down round the edge"},
		{"0 1/2 3/4 5", spec{Wrap: true}, 3, 1, "slide 2 up"},
		{"1 2 3 0", spec{Move: "push"}, 1, 4, "push 1, 2 and 3 right"},
		{"0/0/1", spec{Move: "glide"}, 3, 1, "glide 1 2 cells up"},
		{"1 2+0", spec{}, 2, 3, "move 2 from cell 2 to the pocket"},
		{"1 0+0 2", spec{}, 4, 2, "move 2 from pocket 2 to cell 2"},
		{"1 2 0", spec{Edges: [][2]int{{1, 3}}}, 1, 3, "move 1 from cell 1 to cell 3"},
	} {
		rules, board := slidetest.MustParse(t, c.level, c.spec)
		if got := rules.Narrate(board, slide.Move{From: c.from - 1, To: c.to - 1}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.level, got, c.want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for want, given := range map[string]spec{
		"The board is 2×3, with 4 tiles of 2 kinds, 1 blank and 1 wall. A move pushes a straight run of tiles one cell into a blank. " +
			"A move costs 2 for 1 tile and 3 for 2 tiles or more. Locks close cell 1 for the first 3 moves. The goal is 2 1 1/# 2 0.": {
			Goal: goals("2 1 1/# 2 0"), Move: "push", Costs: []int{2, 3}, Locks: [][2]int{{1, 3}},
		},
		"The board is 1×3, with 2 tiles and 1 blank. Only these cells are neighbours: 1-3 and 2-3. " +
			"A move slides a tile into a neighbouring blank. Any of these boards wins: 1 2 0; 0 1 2.": {
			Goal: goals("1 2 0", "0 1 2"), Edges: [][2]int{{1, 3}, {2, 3}},
		},
	} {
		if got := slidetest.MustRules(t, given).Describe(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDraw(t *testing.T) {
	rules, board := slidetest.MustParse(t, "10 #/0 2+3", spec{})
	if got, want := rules.Draw(board), "10  #\n .  2\n+  3"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	rules, board = slidetest.MustParse(t, "3 1/0 2", spec{Edges: [][2]int{{1, 4}, {2, 3}, {3, 4}}})
	if got, want := rules.Draw(board), "3 1    cells: 1 2\n. 2           3 4"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
