package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve"
)

func TestKnownAnswers(t *testing.T) {
	for text, want := range map[string]solve.Status{
		"ABC/BCA,AC,B":            solve.Optimal,
		"A,B,C,A,B,C,A,B,C":       solve.Optimal,    // six tiles wait, and the seventh makes three
		"A,B,C,D,A,B,C,D,A,B,C,D": solve.Unsolvable, // the seventh fills the tray
		"A.B+AABB":                solve.Optimal,
	} {
		level, err := rules{}.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		got, err := solve.NewGeneral(rules{}, solve.Options{}).Solve(t.Context(), level)
		if err != nil || got.Status != want || (rules{}).Format(level) != text {
			t.Errorf("%s, read as %s: got %+v, %v; want %s", text, rules{}.Format(level), got, err, want)
		}
	}
}

func TestBadLevelsAreRefused(t *testing.T) {
	for text, want := range map[string]string{"": "write 1 to 128", "AA1A": "write 1 to 128", "AAAB": "marked B"} {
		if _, err := (rules{}).Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestBothSolversAgreeOnSmallDeals(t *testing.T) {
	r, err := newRules(keys{Layers: []int{2, 2, 2, 2, 2, 2}, Kinds: 8})
	if err != nil {
		t.Fatal(err)
	}
	random, met := rand.New(rand.NewPCG(1, 2)), map[solve.Status]bool{}
	auto, bfs := solve.NewGeneral(r, solve.Options{}), solve.NewGeneral(r, solve.Options{BFS: true})
	for range 100 {
		level := r.Deal(random.IntN)
		got, err := auto.Solve(t.Context(), level)
		want, _ := bfs.Solve(t.Context(), level)
		if met[got.Status] = true; err != nil || got.Status != want.Status || got.Upper != want.Upper {
			t.Fatalf("%s: got %+v, %v; want %+v", r.Format(level), got, err, want)
		}
	}
	if len(met) != 2 {
		t.Errorf("the deals should be both solvable and not: %v", met)
	}
}

func TestLargeDealsAreProved(t *testing.T) {
	const recipe = `job = [{ name = "pyramid", puzzle = "tray", count = 3 }]`
	run, err := puzzlemill.Run(t.Context(), strings.NewReader(recipe), puzzlemill.Options{Dir: t.TempDir(), Puzzles: []puzzlemill.Puzzle{tray}})
	if err != nil {
		t.Fatal(err)
	}
	var lengths []int
	for level, err := range run.Levels("pyramid") {
		if err != nil {
			t.Fatal(err)
		}
		start, _ := rules{}.Parse(level.Board)
		cost, err := puzzle.Replay(rules{}, start, level.Solution.V)
		if lengths = append(lengths, int(level.Length.V)); err != nil || cost != 90 {
			t.Errorf("%+v replays at %d: %v", level, cost, err)
		}
	}
	if !slices.Equal(lengths, []int{90, 90, 90}) {
		t.Errorf("got the lengths %v", lengths)
	}
}

// faulty panics in the middle of a search.
type faulty struct{ rules }

func (faulty) LowerBound(s state) int { return int(s.tiles[maxTiles]) }

func TestAPanicInTheRulesIsReportedAsTheirs(t *testing.T) {
	own := puzzlemill.NewPuzzle("tray", func(k keys) (faulty, error) {
		r, err := newRules(k)
		return faulty{r}, err
	})
	const recipe = `job = [{ name = "x", puzzle = "tray", count = 1 }]`
	_, err := puzzlemill.Run(t.Context(), strings.NewReader(recipe), puzzlemill.Options{Dir: t.TempDir(), Puzzles: []puzzlemill.Puzzle{own}})
	if err == nil || !strings.Contains(err.Error(), "the puzzle's own rules, in the method LowerBound") || strings.Contains(err.Error(), "report it") {
		t.Errorf("got the error %v", err)
	}
}
