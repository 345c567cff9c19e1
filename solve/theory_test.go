package solve

import (
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

func TestTheoryAgreesWithSearch(t *testing.T) {
	verdicts := map[Status]int{}
	for level := range slidetest.Levels(1500, 7) {
		got := slideTheory(level.Rules)(level.Board)
		if _, solvable := slidetest.Shortest(level.Rules, level.Board); solvable != (got == Solvable) {
			t.Fatalf("%v: theory says %s, but search says solvable = %t", level, got, solvable)
		}
		verdicts[got]++
	}
	if len(verdicts) != 2 || verdicts[Unsolvable] < verdicts[Solvable]/10 {
		t.Errorf("the verdicts were %v; want plenty of both, and no other", verdicts)
	}
}

func TestTheoryOnCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "slide", "slide.jsonl", "field.jsonl") {
		if c.Status == "invalid" {
			continue
		}
		rules, board := slidetest.MustParse(t, c.Level, slidetest.CaseSpec(t, c))
		if got := slideTheory(rules)(board); (got == Solvable) != (c.Status == "optimal") {
			t.Errorf("%q under %s: theory says %s, want %s", c.Level, c.Rules, got, c.Status)
		}
	}
}

// Boards that no search could exhaust, scrambled by a fixed pattern of moves, with and without two tiles swapped.
func TestTheoryOnLargeBoards(t *testing.T) {
	for _, c := range []struct {
		spec    slide.Spec
		swapped Status
	}{
		{slide.Spec{Size: "10x10"}, Unsolvable},
		{slide.Spec{Size: "12x12", Move: "push"}, Unsolvable},
		{slide.Spec{Size: "12x12", Wrap: true}, Unsolvable}, // even sides keep the chessboard
		{slide.Spec{Size: "12x11", Wrap: true}, Solvable},
		{slide.Spec{Size: "12x12", Blanks: 2}, Solvable},
		{slide.Spec{Size: "11x11", Pockets: 1}, Solvable},
		{slide.Spec{Size: "1x144", Blanks: 70}, Unsolvable},
		{slide.Spec{Size: "1x144", Blanks: 70, Wrap: true}, Unsolvable},
	} {
		rules := slidetest.MustRules(t, c.spec)
		theory, board := slideTheory(rules), rules.Goals()[0]
		for i := range 3000 {
			moves := rules.Moves(nil, board, 0)
			rules.Apply(board, moves[i*i/7%len(moves)])
		}
		if got := theory(board); got != Solvable {
			t.Errorf("%+v: a scrambled goal is %s", c.spec, got)
		}
		a, b := slices.Index(board, 3), slices.Index(board, 72)
		board[a], board[b] = board[b], board[a]
		if got := theory(board); got != c.swapped {
			t.Errorf("%+v: with two tiles swapped it is %s, want %s", c.spec, got, c.swapped)
		}
	}
}

func BenchmarkTheory(b *testing.B) {
	rules, board := slidetest.MustParse(b, "1 2 3 4/5 6 7 8/9 10 11 0/13 14 15 12", slide.Spec{})
	theory := slideTheory(rules)
	for b.Loop() {
		theory(board)
	}
}
