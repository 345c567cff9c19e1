package solve_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

func ExampleWater() {
	rules, board, err := water.Parse("ABAB/BABA/-/-", water.Spec{})
	if err != nil {
		panic(err)
	}
	solver, _ := solve.NewWater(rules, solve.Options{})
	result, _ := solver.Solve(context.Background(), board)
	fmt.Println(result.Status, result.Upper)
	// Output: optimal 7
}

// waterT is what testing and rapid have in common.
type waterT interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// waterSolve also checks that the result is at one with itself, and that its solution replays.
func waterSolve(t waterT, rules *water.Rules, b water.Board, options solve.Options) solve.Result[water.Move] {
	t.Helper()
	solver, err := solve.NewWater(rules, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	r, err := solver.Solve(t.Context(), b)
	if err == nil && (r.Status == solve.Optimal || r.Status == solve.Solvable) {
		_, err = rules.Replay(b, string(movetext.Append(nil, r.Moves)))
	}
	if err != nil || r.Upper != len(r.Moves) || (r.Status == solve.Optimal) != (r.Reason == "") ||
		r.Status == solve.Optimal && r.Lower != r.Upper || r.Status == solve.Solvable && r.Lower >= r.Upper {
		t.Fatalf("%s under %+v: %+v, %v", rules.Format(b), rules.Spec(), r, err)
	}
	return r
}

// waterProves wants a proof of the given length, or of -1 for none.
func waterProves(t waterT, rules *water.Rules, b water.Board, options solve.Options, length int) {
	t.Helper()
	r := waterSolve(t, rules, b, options)
	if length < 0 && r.Status != solve.Unsolvable || length >= 0 && (r.Status != solve.Optimal || r.Upper != length) {
		t.Fatalf("%s under %+v: got %+v, want length %d", rules.Format(b), rules.Spec(), r, length)
	}
}

type waterJob struct {
	spec   water.Spec
	colors int
	empty  []int
}

func (j waterJob) deals(t testing.TB) (*water.Rules, func(seq int) water.Board) {
	t.Helper()
	rules, err := water.NewRules(j.spec)
	if err != nil {
		t.Fatal(err)
	}
	deals, err := generate.NewWater("1", "a", rules, j.colors, j.empty, nil)
	if err != nil {
		t.Fatal(err)
	}
	return rules, func(seq int) water.Board {
		board, _ := deals.Draw(int64(seq), 0)
		return append(water.Board(nil), board...)
	}
}

func TestWaterCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "water", "water.jsonl", "field.jsonl", "metrics.jsonl", "mechanics.jsonl") {
		if c.Status == "invalid" {
			continue // they never reach a solver
		}
		if c.Status == "unsolvable" {
			c.Length = -1
		}
		rules, board := watertest.Parse(t, c.Level, watertest.Spec(t, c))
		waterProves(t, rules, board, solve.Options{}, c.Length)
		waterProves(t, rules, board, solve.Options{BFS: true}, c.Length)
	}
}

func TestWaterPublishedLevels(t *testing.T) {
	rows := testfiles.PublicRows(t, "water-levels.tsv")
	for _, row := range rows[:watertest.Scale(len(rows))] {
		for _, pour := range watertest.Pours {
			capacity, _ := strconv.Atoi(row["capacity"])
			length, err := strconv.Atoi(row[pour])
			if err != nil {
				length = -1
			}
			rules, board := watertest.Parse(t, row["board"], water.Spec{Capacity: capacity, Pour: pour})
			waterProves(t, rules, board, solve.Options{}, length)
		}
	}
}

// Every state of a level is a level, so one slow search checks many quick ones.
func TestWaterAgreesWithNaiveSearch(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		for size := range watertest.Scale(4) {
			units := 6 + 2*size
			rules, board := watertest.Level(rand.New(rand.NewPCG(seed, uint64(units))), units)
			states := watertest.Explore(rules, board)
			waterProves(t, rules, board, solve.Options{BFS: true}, states[0].Distance)
			for at := 0; at < len(states); at += 1 + at/16 {
				waterProves(t, rules, states[at].Board, solve.Options{}, states[at].Distance)
			}
		}
	})
}

// Vacating, splitting and the forced moves come into their own only on levels past the naive search.
func TestWaterAgreesWithBFS(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range watertest.Scale(300 * *waterRounds) {
		rules, board := watertest.Level(random, 16+random.IntN(10))
		waterAgrees(t, rules, board)
	}
}

func TestWaterInvariant(t *testing.T) {
	for level, finish := range map[string]string{
		"ABC/CBA":              water.FinishUniform, // three colours in two tubes
		"ABAB:in/BABA/-/-":     water.FinishFull,    // a mixed tube that only fills
		"ABAB:lock=A/BABA/-/-": water.FinishFull,    // a lock on a colour that is behind it
		"AAA:lock=2/A/BBBB/-":  water.FinishFull,    // a count that cannot be reached
		"AAAA/BB/-/-:2:spare":  water.FinishFull,    // a colour that only a spare tube would fit
	} {
		rules, board := watertest.Parse(t, level, water.Spec{Finish: finish})
		if r := waterSolve(t, rules, board, solve.Options{}); r.Status != solve.Unsolvable || r.Reason != solve.Invariant {
			t.Errorf("%s: %+v", level, r)
		}
	}
}

func TestWaterBounds(t *testing.T) {
	const level, length = "CGDH/KAEI/DIJF/KLCF/ADFL/BAJJ/DIJB/IHLF/BCHH/EKGL/BCEE/GAKG/-/-", 40
	rules, board := watertest.Parse(t, level, water.Spec{})
	for reason, bounds := range map[solve.Reason]solve.Bounds{
		solve.MaxDepth:  {MaxDepth: length - 1},
		solve.MaxNodes:  {MaxNodes: 30},
		solve.MaxStates: {MaxStates: 30},
		solve.Timeout:   {Timeout: time.Nanosecond},
	} {
		for _, bfs := range []bool{false, true} {
			r := waterSolve(t, rules, board, solve.Options{Bounds: bounds, BFS: bfs})
			if r.Status != solve.Unknown || r.Reason != reason || r.Lower > length || bounds.MaxNodes > 0 && r.Nodes > bounds.MaxNodes {
				t.Errorf("%s, bfs %v: %+v", reason, bfs, r)
			}
		}
	}
	waterProves(t, rules, board, solve.Options{Bounds: solve.Bounds{MaxDepth: length}}, length)
}

func TestWaterStaysTrueUnderAnyBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range watertest.Scale(1500) {
		rules, board := watertest.MarkedLevel(random, 8+random.IntN(11))
		truth := waterSolve(t, rules, board, solve.Options{})
		bounds := solve.Bounds{MaxNodes: random.Int64N(100), MaxStates: random.Int64N(300), MaxDepth: random.IntN(40)}
		r := waterSolve(t, rules, board, solve.Options{Bounds: bounds})
		if r.Status == solve.Unsolvable && truth.Status != solve.Unsolvable || truth.Status == solve.Optimal && r.Lower > truth.Upper ||
			bounds.MaxDepth > 0 && r.Upper > bounds.MaxDepth {
			t.Fatalf("%s under %+v and %+v: %+v, but in truth %+v", rules.Format(board), rules.Spec(), bounds, r, truth)
		}
	}
}

func TestWaterPastTheBounds(t *testing.T) {
	for _, job := range []waterJob{
		{water.Spec{Capacity: 12}, 26, []int{12, 12, 12, 12, 12}},
		{water.Spec{Capacity: 6, Pour: water.PourOne}, 20, []int{6, 6, 6, 6}},
		{water.Spec{Capacity: 5, Pour: water.PourOne, Finish: water.FinishUniform}, 20, []int{5, 5, 5, 2}},
	} {
		rules, deal := job.deals(t)
		options := solve.Options{Bounds: solve.Bounds{MaxNodes: 2000}, ProofOnly: true}
		proof := waterSolve(t, rules, deal(0), options)
		options.ProofOnly = false
		r := waterSolve(t, rules, deal(0), options)
		if proof.Upper > 0 && proof.Upper < r.Upper || r.Status != solve.Solvable || r.Reason != solve.MaxNodes || r.Lower != proof.Lower {
			t.Errorf("%+v: %s %d..%d, and by proof alone %s from %d", job, r.Status, r.Lower, r.Upper, proof.Status, proof.Lower)
		}
	}
}

// Levels of every size pass through the same buffers, in two orders and from several goroutines.
func TestWaterForgetsEarlierLevels(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	solves := make([]func() solve.Result[water.Move], watertest.Scale(200))
	want := make([]solve.Result[water.Move], len(solves))
	ctx := membudget.With(t.Context(), 1)
	for i := range solves {
		rules, board := watertest.Level(random, 4+random.IntN(40))
		solver, _ := solve.NewWater(rules, solve.Options{Bounds: solve.Bounds{MaxNodes: 1 << random.IntN(12)}})
		solves[i] = func() solve.Result[water.Move] {
			r, _ := solver.Solve(ctx, board)
			return r
		}
		want[i] = solves[i]()
	}
	var group sync.WaitGroup
	for _, order := range [][]int{random.Perm(len(solves)), random.Perm(len(solves))} {
		group.Go(func() {
			for _, i := range order {
				if got := solves[i](); !reflect.DeepEqual(got, want[i]) {
					t.Errorf("level %d: %+v, but at first %+v", i, got, want[i])
				}
			}
		})
	}
	group.Wait()
}

func TestWaterWaitsForMemory(t *testing.T) {
	rules, deal := waterJob{water.Spec{Capacity: 6, Pour: water.PourOne}, 20, []int{6, 6, 6, 6}}.deals(t)
	solver, _ := solve.NewWater(rules, solve.Options{})
	ctx := membudget.With(t.Context(), 1)
	release, _ := membudget.Reserve(ctx, 1)
	defer release()
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	if _, err := solver.Solve(ctx, deal(0)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a large search with no memory to be had ended with %v", err)
	}
}

func TestWaterRefusesABadBoard(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{})
	solver, _ := solve.NewWater(rules, solve.Options{})
	for _, board := range []water.Board{nil, {{Capacity: 4, Units: "AAA"}}, {{Capacity: 1, Units: "?"}}, {{Capacity: 99}}} {
		if _, err := solver.Solve(t.Context(), board); !inputerr.IsInput(err) {
			t.Errorf("%v: got %v", board, err)
		}
	}
}

func BenchmarkWater(b *testing.B) {
	for _, bench := range []struct {
		name string
		waterJob
	}{
		{"12", waterJob{water.Spec{}, 12, []int{4, 4}}},
		{"12-uniform", waterJob{water.Spec{Finish: water.FinishUniform}, 12, []int{4, 4}}},
		{"12-small-tube", waterJob{water.Spec{}, 12, []int{4, 4, 1}}},
		{"12-balls", waterJob{water.Spec{Pour: water.PourOne}, 12, []int{4, 4}}},
		{"16x5", waterJob{water.Spec{Capacity: 5}, 16, []int{5, 5}}},
		{"20x6-balls-past-the-bounds", waterJob{water.Spec{Capacity: 6, Pour: water.PourOne}, 20, []int{6, 6, 6}}},
	} {
		b.Run(bench.name, func(b *testing.B) {
			rules, deal := bench.deals(b)
			solver, _ := solve.NewWater(rules, solve.Options{})
			for seq := 0; b.Loop(); seq++ {
				if _, err := solver.Solve(b.Context(), deal(seq)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
