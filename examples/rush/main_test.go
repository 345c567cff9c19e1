package main

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

// shifts returns the boards that sliding one vehicle gives, worked out on the letters alone.
func shifts(text string) (boards []string) {
	letters := strings.ReplaceAll(text, "/", "")
	for letter := byte('A'); letter <= 'Z'; letter++ {
		first, last, step := strings.IndexByte(letters, letter), strings.LastIndexByte(letters, letter), 1
		if first < 0 {
			continue
		}
		if last-first >= side {
			step = side
		}
		for _, way := range [][3]int{{first, last, -step}, {last, first, step}} {
			cells := []byte(letters)
			for head, tail := way[0]+way[2], way[1]; head >= 0 && head < len(cells) && cells[head] == gap &&
				(step == side || head/side == first/side); head, tail = head+way[2], tail+way[2] {
				cells[head], cells[tail] = letter, gap
				b, _ := rules{}.Parse(string(cells))
				boards = append(boards, rules{}.Format(b))
			}
		}
	}
	return boards
}

func TestMovesAgreeWithTheLetters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)).IntN
	byPack := map[string]board{}
	for i := range 500 {
		r := rules{1 + i%14}
		b := r.Vary(r.Deal(random), random)
		wall := (1 << random(side*side)) &^ (b.across | b.down)
		b.across, b.down, b.firsts = b.across|wall, b.down|wall, b.firsts|wall
		text := r.Format(b)
		var got []string
		for _, move := range r.Moves(nil, b) {
			after := r.Play(board{}, b, move)
			got = append(got, r.Format(after))
			packed := string(r.Pack(nil, after))
			if other, seen := byPack[packed]; seen && other != after {
				t.Fatalf("%s and %s pack alike", r.Format(other), r.Format(after))
			}
			byPack[packed] = after
		}
		want := shifts(text)
		slices.Sort(got)
		slices.Sort(want)
		if again, err := r.Parse(text); err != nil || again != b || !slices.Equal(got, want) {
			t.Fatalf("%s (%v) leads to %v, want %v", text, err, got, want)
		}
	}
}

func TestBadBoardsAreRefused(t *testing.T) {
	const rest = "/....../....../....../....../......"
	for text, want := range map[string]string{
		"AA":                       "six rows of six",
		"AA.1.." + rest:            "write a letter",
		"AA.B.." + rest:            "vehicle B must be",
		"AA.B.B" + rest:            "vehicle B must be",
		"BB...." + rest:            "needs a car A",
		"AA...B/B....." + rest[7:]: "vehicle B must be",
	} {
		if _, err := (rules{}).Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestASearchFindsHardLevels(t *testing.T) {
	const recipe = `job = [
		{ name = "long", puzzle = "rush", count = 2, method = "search", length = "17..18" },
		{ name = "rated", puzzle = "rush", count = 2, difficulty = "30..33" },
	]`
	run, err := puzzlemill.Run(t.Context(), strings.NewReader(recipe), puzzlemill.Options{Dir: t.TempDir(), Puzzles: []puzzlemill.Puzzle{rush}})
	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, job := range []string{"long", "rated"} {
		for level, err := range run.Levels(job) {
			if err != nil {
				t.Fatal(err)
			}
			ids[level.ID.V] = true
			start, _ := rules{}.Parse(level.Board)
			cost, err := puzzle.Replay(rules{}, start, level.Solution.V)
			inBand := job == "long" && cost >= 17 && cost <= 18 || level.Difficulty.V >= 30 && level.Difficulty.V <= 33
			if err != nil || int64(cost) != level.Length.V || !inBand || bits.OnesCount64(start.firsts) != 13 {
				t.Errorf("%+v replays at %d: %v", level, cost, err)
			}
		}
	}
	if len(ids) != 4 {
		t.Errorf("got %d different levels, want 4", len(ids))
	}
}
