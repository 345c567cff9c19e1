package puzzlemill_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

func ExampleRun() {
	dir, _ := os.MkdirTemp("", "run")
	defer func() { _ = os.RemoveAll(dir) }()
	recipe := strings.NewReader(`job = [{ name = "tubes", puzzle = "water", colors = 4, count = 2 }]`)
	run, err := puzzlemill.Run(context.Background(), recipe, puzzlemill.Options{Dir: dir, Seed: "x"})
	if err != nil {
		log.Print(err)
		return
	}
	for level, err := range run.Levels("tubes") {
		fmt.Println(level.Board, level.Status, level.Length.V, err)
	}
	// Output:
	// CABC/BADD/ADCA/CBDB/-/- optimal 12 <nil>
	// DCDA/CACC/DABA/BBBD/-/- optimal 10 <nil>
}

// A frog hops along a line to its goal, by 1 or by Hop.
type frog struct {
	Goal  int `help:"where the frog is going"`
	Hop   int `key:"long_hop"`
	Pond  int `generates:"true"`
	Crash bool
}

var errNoGoal = errors.New("goal must be 1 or more")

var frogs = puzzlemill.NewPuzzle("frog", func(f frog) (frog, error) {
	if f.Goal < 1 {
		return f, errNoGoal
	}
	return f, nil
})

func (frog) Parse(text string) (int, error)          { return strconv.Atoi(text) }
func (frog) Format(at int) string                    { return strconv.Itoa(at) }
func (frog) Play(_, _ int, m puzzle.Move) int        { return m.To }
func (f frog) Solved(at int) bool                    { return at == f.Goal }
func (frog) Pack(dst []byte, at int) []byte          { return append(dst, byte(at)) }
func (frog) Cost(m puzzle.Move) int                  { return min(m.To-m.From, 2) }
func (f frog) Deal(random puzzle.Random) (start int) { return random(max(f.Pond, 1)) }

func (f frog) Moves(dst []puzzle.Move, at int) []puzzle.Move {
	if f.Crash {
		panic("splash")
	}
	for _, hop := range []int{1, f.Hop} {
		if hop > 0 && at+hop <= f.Goal {
			dst = append(dst, puzzle.Move{From: at, To: at + hop})
		}
	}
	return dst
}

func runFrogs(t *testing.T, keys string) (levels []string, err error) {
	t.Helper()
	recipe := strings.NewReader(`job = [{ name = "f", puzzle = "frog", ` + keys + ` }]`)
	run, err := puzzlemill.Run(t.Context(), recipe, puzzlemill.Options{Dir: t.TempDir(), Puzzles: []puzzlemill.Puzzle{frogs}})
	if run != nil {
		for level, unreadable := range run.Levels("f") {
			if unreadable != nil {
				t.Fatal(unreadable)
			}
			levels = append(levels, fmt.Sprint(level.Board, " ", level.Rules, " ", level.Length.V, " ", level.Solution.V, " ", level.ID.V))
		}
	}
	return levels, err
}

func TestAPuzzleHasItsOwnKeysAndCosts(t *testing.T) {
	// The id is frozen: ledgers hold it. A key that only generates is no part of it.
	const want = `[0 {"goal":10,"long_hop":5} 4 1>6 6>11 ad8ee79dbb9b412ed12bad07d4bf3b46]`
	for _, keys := range []string{"count = 1, goal = 10, long_hop = 5", "count = 1, goal = 10, long_hop = 5, pond = 1, crash = false"} {
		if got, err := runFrogs(t, keys); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", keys, got, err)
		}
	}
}

func TestBadInputCanBeToldFromAFailure(t *testing.T) {
	for keys, want := range map[string]string{
		"count = 1":                            errNoGoal.Error(),
		"count = 1, goal = 'far'":              "goal must be a whole number",
		"count = 1, goal = 3, colors = 4":      "colors is a key of water jobs",
		"count = 1, goal = 3, hopp = 4":        `unknown key "hopp"`,
		"count = 1, goal = 3, method = 'walk'": "no Goal method",
	} {
		_, err := runFrogs(t, keys)
		if input, ok := errors.AsType[*puzzlemill.InputError](err); !ok || input.Line != 1 || !strings.Contains(input.Text, want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
	if _, err := runFrogs(t, "count = 1"); !errors.Is(err, errNoGoal) {
		t.Errorf("the cause is lost from %v", err)
	}
	_, err := puzzlemill.Run(t.Context(), io.MultiReader(strings.NewReader("seed = 1\n"), iotest.ErrReader(syscall.EIO)), puzzlemill.Options{Dir: t.TempDir()})
	if _, isInput := errors.AsType[*puzzlemill.InputError](err); isInput || !errors.Is(err, syscall.EIO) {
		t.Errorf("a failing disk gave %#v", err)
	}
}

func TestAFailedCheckComesWithItsRun(t *testing.T) {
	levels, err := runFrogs(t, "count = 5, goal = 4, pond = 4, method = 'search', length = '1..3'")
	if failures, ok := errors.AsType[puzzlemill.CheckError](err); !ok || len(levels) != 3 || !strings.Contains(failures[0], "only 3 different levels") {
		t.Errorf("got %v, %v", levels, err)
	}
}

func TestAPanicKeepsItsStack(t *testing.T) {
	_, err := runFrogs(t, "count = 1, goal = 4, crash = true")
	if err == nil || !strings.Contains(err.Error(), "splash") || !strings.Contains(err.Error(), "frog.Moves") {
		t.Errorf("got %v", err)
	}
}

// A carelessFrog keeps its place behind a pointer, which Vary forgets to copy.
type carelessFrog struct{ frog }

func (f carelessFrog) Parse(text string) (*int, error) {
	at, err := f.frog.Parse(text)
	return &at, err
}

func (f carelessFrog) Format(at *int) string                          { return f.frog.Format(*at) }
func (f carelessFrog) Moves(dst []puzzle.Move, at *int) []puzzle.Move { return f.frog.Moves(dst, *at) }
func (carelessFrog) Play(_, _ *int, m puzzle.Move) *int               { return &m.To }
func (f carelessFrog) Solved(at *int) bool                            { return f.frog.Solved(*at) }
func (f carelessFrog) Pack(dst []byte, at *int) []byte                { return f.frog.Pack(dst, *at) }
func (carelessFrog) Deal(puzzle.Random) *int                          { return new(int) }
func (carelessFrog) Vary(at *int, _ puzzle.Random) *int               { *at++; return at }

func TestAVaryThatChangesItsLevelIsAnError(t *testing.T) {
	own := puzzlemill.NewPuzzle("frog", func(f frog) (carelessFrog, error) { return carelessFrog{f}, nil })
	recipe := strings.NewReader(`job = [{ name = "f", puzzle = "frog", count = 1, goal = 4, method = "search", length = "9..9" }]`)
	_, err := puzzlemill.Run(t.Context(), recipe, puzzlemill.Options{Dir: t.TempDir(), Puzzles: []puzzlemill.Puzzle{own}})
	if err == nil || !strings.Contains(err.Error(), "Vary method is wrong") {
		t.Errorf("got %v", err)
	}
}

func TestMistakenPuzzlesAreRefused(t *testing.T) {
	for want, p := range map[string]puzzlemill.Puzzle{
		"two puzzles are named water": puzzlemill.NewPuzzle("water", func(struct{}) (frog, error) { return frog{}, nil }),
		"a puzzle's name must be":     puzzlemill.NewPuzzle("My Frog", func(struct{}) (frog, error) { return frog{}, nil }),
		`cannot be the key "count"`:   puzzlemill.NewPuzzle("p", func(struct{ Count int }) (frog, error) { return frog{}, nil }),
		"is a map[int]int":            puzzlemill.NewPuzzle("p", func(struct{ Walls map[int]int }) (frog, error) { return frog{}, nil }),
		"must be a struct":            puzzlemill.NewPuzzle("p", func(int) (frog, error) { return frog{}, nil }),
		"must come from NewPuzzle":    {},
	} {
		_, err := puzzlemill.Run(t.Context(), strings.NewReader(""), puzzlemill.Options{Puzzles: []puzzlemill.Puzzle{p}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
