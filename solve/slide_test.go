package solve

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

func slideSolver(t testing.TB, rules *slide.Rules, options Options) *Slide {
	t.Helper()
	s, err := NewSlide(rules, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// slideSolve returns a result whose solution, if it has one, replays at the cost that it claims.
func slideSolve(t testing.TB, s *Slide, rules *slide.Rules, board slide.Board) Result[slide.Move] {
	t.Helper()
	got, err := s.Solve(t.Context(), board)
	if err != nil {
		t.Fatal(err)
	}
	if got.Status == Optimal || got.Status == Solvable {
		cost, err := rules.Replay(board, string(movetext.Append(nil, got.Moves)))
		if err != nil || cost != got.Upper || got.Lower > cost || got.Status == Optimal && got.Lower != cost {
			t.Fatalf("%s under %+v: %+v replays at cost %d: %v", rules.Format(board), rules.Spec(), got, cost, err)
		}
	}
	return got
}

// slideWant checks that a board's length is proved to be the one given, or that it is proved to have none.
func slideWant(t testing.TB, s *Slide, rules *slide.Rules, board slide.Board, length int, solvable bool) {
	t.Helper()
	want := Unsolvable
	if solvable {
		want = Optimal
	}
	if got := slideSolve(t, s, rules, board); got.Status != want || got.Upper != length {
		t.Fatalf("%s under %+v: got %+v, want %s with length %d", rules.Format(board), rules.Spec(), got, want, length)
	}
}

// slideWalks returns boards that are so many steps from a goal.
func slideWalks(t testing.TB, rules *slide.Rules, count int, walk generate.Walk) (boards []slide.Board) {
	t.Helper()
	g, err := generate.NewSlide("0", "test", rules, &walk)
	if err != nil {
		t.Fatal(err)
	}
	for seq := range count {
		board, _ := g.Draw(int64(seq), 0)
		boards = append(boards, slices.Clone(board))
	}
	return boards
}

// slidePublic returns the boards of a public file with their lengths.
func slidePublic(t testing.TB, name string) (rules *slide.Rules, boards []slide.Board, lengths []int) {
	t.Helper()
	return slideRows(t, testfiles.PublicRows(t, name))
}

func slideRows(t testing.TB, rows []map[string]string) (rules *slide.Rules, boards []slide.Board, lengths []int) {
	t.Helper()
	for _, row := range rows {
		length, err := strconv.Atoi(row["length"])
		if err != nil {
			t.Fatal(err)
		}
		var board slide.Board
		rules, board = slidetest.MustParse(t, row["board"], slide.Spec{})
		boards, lengths = append(boards, board), append(lengths, length)
	}
	return rules, boards, lengths
}

func TestSlideCases(t *testing.T) {
	t.Parallel()
	for _, c := range testfiles.Cases(t, "slide", "slide.jsonl", "field.jsonl") {
		if c.Status == "invalid" {
			continue
		}
		rules, board := slidetest.MustParse(t, c.Level, slidetest.CaseSpec(t, c))
		solvable := c.Status == string(Optimal)
		slideWant(t, slideSolver(t, rules, Options{Levels: 1}), rules, board, c.Length, solvable)
		if !testing.Short() && (solvable || rules.Cells() < 16) {
			slideWant(t, slideSolver(t, rules, Options{BFS: true}), rules, board, c.Length, solvable)
		}
	}
}

func TestSlideAgreesWithOracle(t *testing.T) {
	t.Parallel()
	for level := range slidetest.Levels(400, 7) {
		length, solvable := slidetest.Shortest(level.Rules, level.Board)
		for _, options := range []Options{{BFS: true}, {Levels: 1}, {Levels: 1e9}} {
			slideWant(t, slideSolver(t, level.Rules, options), level.Rules, level.Board, length, solvable)
		}
	}
}

func TestSlideSolvesEvery2x3(t *testing.T) {
	rules := slidetest.MustRules(t, slide.Spec{Size: "2x3"})
	distances, board := slidetest.Distances(rules), rules.Goals()[0]
	for _, options := range []Options{{BFS: true}, {Levels: 1}, {Levels: 720}} {
		s := slideSolver(t, rules, options)
		var arrange func(fixed int)
		arrange = func(fixed int) {
			if fixed == len(board) {
				length, solvable := distances[rules.Format(board)]
				slideWant(t, s, rules, board, length, solvable)
			}
			for i := fixed; i < len(board); i++ {
				board[fixed], board[i] = board[i], board[fixed]
				arrange(fixed + 1)
				board[fixed], board[i] = board[i], board[fixed]
			}
		}
		arrange(0)
	}
}

// The oracle cannot reach these sizes, at which the tables no longer hold the whole board.
func TestSlideAgreesWithBFSOnLargerBoards(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tables for many rules")
	}
	for level := range slidetest.Levels(80, 12) {
		want := slideSolve(t, slideSolver(t, level.Rules, Options{BFS: true, Bounds: Bounds{MaxStates: 30_000}}), level.Rules, level.Board)
		if want.Status == Optimal || want.Status == Unsolvable {
			slideWant(t, slideSolver(t, level.Rules, Options{Steps: 30, Levels: 1e9}), level.Rules, level.Board, want.Upper, want.Status == Optimal)
		}
	}
}

func TestSlideShortScramblesAgreeWithAndWithoutPerimeter(t *testing.T) {
	for _, spec := range []slide.Spec{{Size: "4x4", Blanks: 2}, {Size: "4x4", Blanks: 3, Costs: []int{4}}, {Size: "3x5", Wrap: true}, {Size: "4x4"}} {
		rules := slidetest.MustRules(t, spec)
		many, one := slideSolver(t, rules, Options{Levels: 20_000, Steps: 30}), slideSolver(t, rules, Options{Levels: 1})
		for _, board := range slideWalks(t, rules, 150, generate.Walk{Min: 1, Max: 30, Backtrack: true}) {
			slideWant(t, many, rules, board, slideSolve(t, one, rules, board).Upper, true)
		}
	}
}

func TestSlideKorf100(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("takes a second or two")
	}
	rules, boards, lengths := slidePublic(t, "korf100.tsv")
	s := slideSolver(t, rules, Options{Levels: 100, Tables: "small"})
	for i, board := range boards {
		slideWant(t, s, rules, board, lengths[i], true)
	}
}

// The first few boards get the default bounds, and the rest a sliver of them. The benchmark gives all the defaults.
func TestSlideBracketsKorfFelner50(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("takes several seconds")
	}
	const few = 3
	rules, boards, lengths := slidePublic(t, "korf-felner50.tsv")
	full, brief := slideSolver(t, rules, Options{}), slideSolver(t, rules, Options{Bounds: Bounds{MaxNodes: 5000}})
	for i, board := range boards {
		s, most := brief, math.MaxInt
		if i < few {
			s, most = full, lengths[i]*14/10
		}
		got := slideSolve(t, s, rules, board)
		if got.Status != Solvable || got.Reason != MaxNodes || got.Lower > lengths[i] || got.Upper < lengths[i] || got.Upper > most {
			t.Errorf("board %d has length %d, but got %+v", i+1, lengths[i], got)
		}
	}
}

func TestSlideProvesLightScramblesOfBigBoards(t *testing.T) {
	for _, c := range []struct {
		spec  slide.Spec
		steps int
	}{
		{slide.Spec{Size: "12x12"}, 30},
		{slide.Spec{Size: "9x9", Blanks: 3}, 24},
		{slide.Spec{Size: "6x6", Blanks: 18}, 24},
		{slide.Spec{Size: "8x8", Move: "push"}, 5},
		{slide.Spec{Size: "7x7", Blanks: 4, Move: "glide"}, 16},
		{slide.Spec{Size: "7x7", Pockets: 1}, 16},
		{slide.Spec{Size: "7x7", Wrap: true}, 24},
	} {
		rules := slidetest.MustRules(t, c.spec)
		s := slideSolver(t, rules, Options{Levels: 1})
		for _, board := range slideWalks(t, rules, 3, generate.Walk{Min: c.steps, Max: c.steps}) {
			if got := slideSolve(t, s, rules, board); got.Status != Optimal || got.Upper > c.steps {
				t.Errorf("%s under %+v: got %+v", rules.Format(board), c.spec, got)
			}
		}
	}
}

// slideHard is the first of Korf's 100, with slideHardLength.
const (
	slideHard       = "13 6 8 12/15 14 0 10/11 7 4 5/9 1 3 2"
	slideHardLength = 57
)

func TestSlideNamesTheBoundThatWasHit(t *testing.T) {
	const crowded = "1 1 1 1 1 1/2 2 2 2 2 2/2 0 0 0 0 0" // so many paths meet that it takes the search that stores states
	for _, c := range []struct {
		level, goal string
		options     Options
		status      Status
		reason      Reason
	}{
		{slideHard, "", Options{Bounds: Bounds{MaxNodes: 500}}, Solvable, MaxNodes},
		{slideHard, "", Options{Bounds: Bounds{MaxNodes: 500}, ProofOnly: true}, Unknown, MaxNodes},
		{slideHard, "", Options{Bounds: Bounds{MaxNodes: 500, MaxDepth: 58}}, Unknown, MaxNodes},
		{slideHard, "", Options{Bounds: Bounds{MaxDepth: 44}}, Unknown, MaxDepth},
		{slideHard, "", Options{Bounds: Bounds{Timeout: time.Nanosecond}, ProofOnly: true}, Unknown, Timeout},
		{slideHard, "", Options{Bounds: Bounds{MaxStates: 500}, BFS: true}, Unknown, MaxStates},
		{"2 1 2 0 1 2/1 2 0 2 1 0/0 1 2 1 0 2", crowded, Options{Bounds: Bounds{MaxStates: 500}, ProofOnly: true}, Unknown, MaxStates},
		{"8 6 7/2 5 4/3 0 1", "", Options{Bounds: Bounds{MaxDepth: 30}, Levels: 1e6}, Unknown, MaxDepth},
		{"8 6 7/2 5 4/3 0 1", "", Options{Bounds: Bounds{MaxDepth: 31}, Levels: 1e6}, Optimal, ""},
	} {
		var spec slide.Spec
		if c.goal != "" {
			spec.Goal = []string{c.goal}
		}
		c.options.Levels = max(c.options.Levels, 1)
		rules, board := slidetest.MustParse(t, c.level, spec)
		got, limit := slideSolve(t, slideSolver(t, rules, c.options), rules, board), c.options.Bounds
		switch {
		case got.Status != c.status || got.Reason != c.reason,
			c.level == slideHard && got.Lower > slideHardLength,
			limit.MaxNodes > 0 && got.Nodes > limit.MaxNodes,
			got.Reason == MaxDepth && got.Lower <= limit.MaxDepth:
			t.Errorf("%s with %+v: got %+v, want %s because of %q", c.level, c.options, got, c.status, c.reason)
		}
	}
}

func TestSlideAnswersUnsolvableBoardsWithoutSearch(t *testing.T) {
	rules := slidetest.MustRules(t, slide.Spec{Size: "10x10"})
	board := rules.Goals()[0]
	board[0], board[1] = board[1], board[0]
	if got := slideSolve(t, slideSolver(t, rules, Options{}), rules, board); got.Reason != Invariant || got.Nodes != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestSlideResultsDependOnTheBoardAlone(t *testing.T) {
	cache := testfiles.OwnCache(t)
	for _, spec := range []slide.Spec{{Size: "2x5"}, {Size: "2x4", Blanks: 2}, {Size: "3x3", Move: "push"}} {
		rules := slidetest.MustRules(t, spec)
		boards := slideWalks(t, rules, 24, generate.Walk{Min: 1, Max: 200})
		options := Options{Tables: "large", Levels: 1e6}
		alone, want := slideSolver(t, rules, options), make([]Result[slide.Move], len(boards))
		for i, board := range slices.Backward(boards) {
			want[i] = slideSolve(t, alone, rules, board)
		}
		// This one finds its tables in the cache, and meets the boards in another order and all at once.
		options.Progress = func(int64, int64) { t.Error("a cached table was built again") }
		shared := slideSolver(t, rules, options)
		var workers sync.WaitGroup
		for i, board := range boards {
			workers.Go(func() {
				if got, err := shared.Solve(membudget.With(t.Context(), 1), board); err != nil || !reflect.DeepEqual(got, want[i]) {
					t.Errorf("%s: got %+v, then %+v (error %v)", rules.Format(board), want[i], got, err)
				}
			})
		}
		workers.Wait()
	}
	if files, err := os.ReadDir(cache); len(files) == 0 {
		t.Errorf("nothing was cached (error %v)", err)
	}
}

func TestSlideChoosesTablesFromTheJob(t *testing.T) {
	rules, easy := slidetest.MustParse(t, "1 2 3 4/5 6 7 8/0 9 10 11/13 14 15 12", slide.Spec{})
	if got := slideSolve(t, slideSolver(t, rules, Options{Levels: 1, Tables: "large"}), rules, easy); got.Solver != "sleep" {
		t.Errorf("one easy board was solved by %s, want no tables", got.Solver)
	}
	for _, c := range []struct {
		size    string
		options Options
		want    string
	}{
		{"4x4", Options{Levels: 100}, "sleep sleep-tiny batch-small batch-large"},
		{"4x4", Options{Levels: 100, Tables: "small"}, "sleep sleep-tiny batch-small"},
		{"4x4", Options{Levels: 100, Tables: "large"}, "sleep batch-large"},
		{"4x4", Options{Levels: 2000}, "sleep sleep-tiny batch-small batch-large"}, // they may all be easy
		{"4x4", Options{Levels: 1e6, Steps: math.MaxInt}, "batch-large"},
		{"4x4", Options{Levels: 1e6, Steps: 30}, "sleep-perimeter batch-small batch-large"},
		{"5x5", Options{Levels: 1e6}, "ida-tiny batch-small"},
		{"5x5", Options{Levels: 40, Steps: 100}, "ida ida-tiny batch-small"},
		{"5x5", Options{Levels: 1000, Steps: 100}, "ida ida-tiny batch-small batch-large"},
		{"5x5", Options{Levels: 40, Tables: "large"}, "ida batch-large"},
	} {
		s := slideSolver(t, slidetest.MustRules(t, slide.Spec{Size: c.size}), c.options)
		var names []string
		for _, stage := range s.schedule.stages {
			names = append(names, stage.name)
			if stage.nodes >= s.options.MaxNodes {
				break
			}
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s with %+v: got the searches %q, want %q", c.size, c.options, got, c.want)
		}
	}
}

func TestSlideWaitsOutLongLocks(t *testing.T) {
	// Once the lock opens, tile 1 is at least 9 moves from home, whichever way the others lie.
	for moves, want := range map[int]int{100: 109, 10_000: 10_009} {
		rules, board := slidetest.MustParse(t, "10 2 3 6/5 1 8 4/9 11 7 12/0 13 14 15", slide.Spec{Locks: [][2]int{{6, moves}}})
		slideWant(t, slideSolver(t, rules, Options{Levels: 1}), rules, board, want, true)
	}
	for _, locks := range [][][2]int{{{5, 30}}, {{1, 21}, {9, 12}}} {
		rules, board := slidetest.MustParse(t, "8 6 7/2 5 4/3 0 1", slide.Spec{Locks: locks})
		want := slideSolve(t, slideSolver(t, rules, Options{BFS: true}), rules, board)
		slideWant(t, slideSolver(t, rules, Options{Levels: 1}), rules, board, want.Upper, true)
	}
}

// The lengths are those that fuzxxl/24puzzle gives.
func TestSlideProves5x5Walks(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second or two")
	}
	rules, boards, lengths := slideRows(t, testfiles.Rows(t, testfiles.Path(t, "testdata/cases/slide-5x5.tsv")))
	s := slideSolver(t, rules, Options{Levels: 40})
	for i, board := range boards {
		if lengths[i] <= 56 {
			slideWant(t, s, rules, board, lengths[i], true)
		}
	}
}

func TestSlideStopsWhenCanceled(t *testing.T) {
	testfiles.OwnCache(t)
	rules, board := slidetest.MustParse(t, slideHard, slide.Spec{})
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, options := range []Options{{BFS: true}, {Levels: 1}, {Levels: 1e6, Tables: "small"}, {Bounds: Bounds{MaxNodes: 10}}} {
		if _, err := slideSolver(t, rules, options).Solve(canceled, board); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got the error %v", options, err)
		}
	}
}

func TestSlideRefusesBadInput(t *testing.T) {
	rules := slidetest.MustRules(t, slide.Spec{Size: "2x2"})
	if _, err := NewSlide(rules, Options{Tables: "huge"}); inputerr.KeyOf(err) != "tables" {
		t.Errorf("got the error %v, want one about tables", err)
	}
	if _, err := slideSolver(t, rules, Options{}).Solve(t.Context(), slide.Board{1, 1, 2, 0}); !inputerr.IsInput(err) {
		t.Errorf("got the error %v, want one about the board", err)
	}
}
