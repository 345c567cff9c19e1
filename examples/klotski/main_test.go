package main

import (
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve"
)

const classic = "ABBC/ABBC/DEEF/DGHF/I..J"

// endless plays on past the goal.
type endless struct{ rules }

func (endless) Solved(board) bool { return false }

func TestKnownAnswers(t *testing.T) {
	start, err := rules{}.Parse(classic)
	if err != nil {
		t.Fatal(err)
	}
	result, err := solve.NewGeneral(rules{}, solve.Options{}).Solve(t.Context(), start)
	if err != nil || result.Status != solve.Optimal || result.Upper != 116 {
		t.Errorf("got %s in %d moves (%v), want 116", result.Status, result.Upper, err)
	}
	all, err := solve.NewGeneral(endless{}, solve.Options{}).Solve(t.Context(), start)
	if err != nil || all.Nodes != 25_955 {
		t.Errorf("got %d states (%v), want 25,955", all.Nodes, err)
	}
}

func TestBadBoardsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":               "no 2x2 block",
		"ABB/ABB":        "one even length",
		"BB/BB/A":        "one even length",
		"BB/BB/A.1.":     "one even length",
		"BB/BB/1.":       "write a letter",
		"BB/BB/AA/A.":    "block A is not one rectangle",
		"ABBA/.BB.":      "block A is not one rectangle",
		"AAAA/AAAA/....": "no 2x2 block",
	} {
		if _, err := (rules{}).Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestARunsSolutionsReplay(t *testing.T) {
	const recipe = `job = [
		{ name = "dealt", puzzle = "klotski", count = 3, goal = "ACDE/ACF./GBBH/.BB.", metrics = true },
		{ name = "walked", puzzle = "klotski", count = 3, steps = 60 },
		{ name = "tiles", puzzle = "slide", count = 3, goal = "1 2/3 0", steps = 3 },
	]`
	run, err := puzzlemill.Run(t.Context(), strings.NewReader(recipe), puzzlemill.Options{Dir: t.TempDir(), Puzzles: []puzzlemill.Puzzle{klotski}})
	if err != nil {
		t.Fatal(err)
	}
	levels := 0
	for _, job := range []string{"dealt", "walked"} {
		for level, err := range run.Levels(job) {
			if err != nil {
				t.Fatal(err)
			}
			levels++
			start, _ := rules{}.Parse(level.Board)
			cost, err := puzzle.Replay(rules{}, start, level.Solution.V)
			if err != nil || int64(cost) != level.Length.V || level.Rules != "{}" || level.Difficulty.OK != (job == "dealt") {
				t.Errorf("%+v replays at %d: %v", level, cost, err)
			}
		}
	}
	if levels != 6 {
		t.Errorf("got %d levels, want 6", levels)
	}
}
