package analyze

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// slideMeasurer returns a function that solves a board and measures it.
func slideMeasurer(t testing.TB, rules *slide.Rules, solving, measuring solve.Options) func(slide.Board) (solve.Result[slide.Move], Metrics) {
	t.Helper()
	solver, solverErr := solve.NewSlide(rules, solving)
	meter, meterErr := NewSlideMeter(rules, measuring)
	if err := errors.Join(solverErr, meterErr); err != nil {
		t.Fatal(err)
	}
	return func(board slide.Board) (solve.Result[slide.Move], Metrics) {
		result, solveErr := solver.Solve(t.Context(), board)
		metrics, measureErr := meter.Measure(t.Context(), board, result)
		if err := errors.Join(solveErr, measureErr); err != nil {
			t.Fatal(err)
		}
		return result, metrics
	}
}

// slideNaiveChance follows a random player forwards, cost by cost, and adds up what lands on a goal at the length.
func slideNaiveChance(rules *slide.Rules, start slide.Board, length int) (chance float64) {
	type position struct {
		board  [12]int
		played int
	}
	const opening = 7 // no random lock is longer
	var first position
	copy(first.board[:], start)
	byCost := make([]map[position]float64, length+1)
	for cost := range byCost {
		byCost[cost] = map[position]float64{}
	}
	byCost[0][first] = 1
	for cost, positions := range byCost {
		for at, share := range positions {
			if rules.Solved(at.board[:len(start)]) {
				chance += share
			}
			moves := rules.Moves(nil, at.board[:len(start)], at.played)
			for _, move := range moves {
				if next, total := (position{at.board, min(at.played+1, opening)}), cost+rules.Cost(move); total <= length {
					rules.Apply(next.board[:len(start)], move)
					byCost[total][next] += share / float64(len(moves))
				}
			}
		}
	}
	return chance
}

func TestSlideMetricsUnderRandomRules(t *testing.T) {
	for level := range slidetest.Levels(400, 7) {
		result, got := slideMeasurer(t, level.Rules, solve.Options{BFS: true}, solve.Options{})(level.Board)
		if result.Status != solve.Optimal {
			if got != (Metrics{}) {
				t.Fatalf("%v is %s but has %+v", level, result.Status, got)
			}
			continue
		}
		if want := -math.Log2(slideNaiveChance(level.Rules, level.Board, result.Upper)); !got.Difficulty.OK || math.Abs(got.Difficulty.V-want) > 1e-9 {
			t.Fatalf("%v: difficulty %v, want %v", level, got.Difficulty, want)
		}
		general := stategraph.Explorer[slide.State, slide.Move]{Rules: level.Rules.General(), Limit: 1e6}
		if want, err := general.Shortest(t.Context(), slide.State{Board: level.Board}, result.Upper); err != nil || got.Width != width(want.States, result.Upper) {
			t.Fatalf("%v: width %v, want that of %+v (%v)", level, got.Width, want, err)
		}
		length := int64(result.Upper)
		if !slices.IsSorted([]int64{0, got.Detour.V, length, max(length, got.StagedLength.V), got.ThreeStars.V, got.TwoStars.V, got.MoveLimit.V}) ||
			got.StagedLength.OK && got.StagedLength.V < length {
			t.Fatalf("%v: length %d, but %+v", level, length, got)
		}
		if _, again := slideMeasurer(t, level.Rules, solve.Options{}, solve.Options{})(level.Board); again != got {
			t.Fatalf("%v: %+v after one solver and %+v after the other", level, got, again)
		}
	}
}

func TestSlideListingAgreesWithSumming(t *testing.T) {
	for _, spec := range []slide.Spec{{Size: "2x5"}, {Goal: []string{"1 2 3 #/4 0 5 6/7 8 9 10"}, Costs: []int{3}}} {
		rules := slidetest.MustRules(t, spec)
		p, options := slidestate.Compile(rules), solve.Options{Bounds: solve.Bounds{MaxStates: 1 << 20, MaxNodes: 1 << 30}}
		listing, summing := slideChanceByListing(p, patterndb.Small, options), slideChanceBySumming(p, patterndb.None, options)
		solver, _ := solve.NewSlide(rules, solve.Options{})
		boards, _ := generate.NewSlide("listing", "", rules, &generate.Walk{Max: 45})
		for seq := range int64(100) {
			board, _ := boards.Draw(seq, 0)
			result, _ := solver.Solve(t.Context(), board)
			got, _ := listing(t.Context(), p.Import(nil, board), result.Upper)
			want, _ := summing(t.Context(), p.Import(nil, board), result.Upper)
			if math.Abs(got.Bits-want.Bits) > 1e-9 || got.States != want.States || !slices.Equal(got.first, want.first) {
				t.Fatalf("%s: listing gives %+v and summing %+v", rules.Format(board), got, want)
			}
		}
	}
}

func TestSlideMetricsByHand(t *testing.T) {
	for _, c := range []struct {
		why, level string
		spec       slide.Spec
		chance     float64
		detour     int64
		staged     row.Opt[int64]
	}{
		{"already solved", "1 2/3 0", slide.Spec{}, 1, 0, row.Some[int64](0)},
		{"one of four moves, then one of three", "1 2 3/4 0 6/7 5 8", slide.Spec{}, 1.0 / 12, 0, row.Some[int64](2)},
		{"half way round a ring, either way", "0 3/2 1", slide.Spec{}, 2.0 / 64, 0, row.Some[int64](6)},
		{"one push is worth two steps", "0 1 2", slide.Spec{Move: "push"}, 1.0 / 2, 0, row.Opt[int64]{}},
		{"a lock forces two moves of waiting, and all but the last are forced", "1 0 2", slide.Spec{Locks: [][2]int{{3, 2}}}, 1.0 / 2, 2, row.Opt[int64]{}},
		{"2,000 choices of two underflow no chance", "0 1/2 0/0 #", slide.Spec{Locks: [][2]int{{1, 2000}}}, 0, 2000, row.Opt[int64]{}},
	} {
		rules, board := slidetest.MustParse(t, c.level, c.spec)
		_, got := slideMeasurer(t, rules, solve.Options{BFS: true}, solve.Options{})(board)
		if !got.Difficulty.OK || c.chance > 0 && math.Abs(got.Difficulty.V+math.Log2(c.chance)) > 1e-12 ||
			got.Detour != row.Some(c.detour) || got.StagedLength != c.staged {
			t.Errorf("%s: got %+v", c.why, got)
		}
	}
}

// The 8-puzzle's row-by-row player needs a median of 8 extra moves, and misses 1.2 times the length 73% of the time.
func TestSlideRowByRowPlayer(t *testing.T) {
	rules := slidetest.MustRules(t, slide.Spec{Size: "3x3"})
	measure := slideMeasurer(t, rules, solve.Options{}, solve.Options{})
	boards, _ := generate.NewSlide("rows", "", rules, &generate.Walk{Min: 300, Max: 301})
	var extras []int64
	misses := 0
	for seq := range int64(400) {
		board, _ := boards.Draw(seq, 0)
		result, got := measure(board)
		extras = append(extras, got.StagedLength.V-int64(result.Upper))
		if 5*got.StagedLength.V > 6*int64(result.Upper) {
			misses++
		}
	}
	slices.Sort(extras)
	if extras[180] > 8 || extras[220] < 8 || misses < 265 || misses > 315 {
		t.Errorf("a median of %d extra moves, and %d misses in 400", extras[200], misses)
	}
}

func TestSlideMeterWithoutProof(t *testing.T) {
	rules, board := slidetest.MustParse(t, "8 6 7/2 5 4/3 0 1", slide.Spec{})
	for _, bounds := range []solve.Bounds{{MaxStates: 5}, {MaxNodes: 5}} {
		if _, got := slideMeasurer(t, rules, solve.Options{}, solve.Options{Bounds: bounds})(board); got.Difficulty.OK || got.Detour != row.Some[int64](10) || !got.MoveLimit.OK {
			t.Errorf("under %+v: got %+v", bounds, got)
		}
	}
	boards, _ := generate.NewSlide("long", "", rules, &generate.Walk{Min: 500, Max: 500})
	board, back := boards.Draw(0, 0)
	meter, _ := NewSlideMeter(rules, solve.Options{})
	result := solve.Result[slide.Move]{Status: solve.Solvable, Upper: len(back), Moves: back}

	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := meter.Measure(canceled, board, result); !errors.Is(err, context.Canceled) {
		t.Errorf("when canceled: got %v", err)
	}
	if got, err := meter.Measure(t.Context(), board, result); err != nil || got.Difficulty.OK || got.Detour.OK || !got.StagedLength.OK || got.ThreeStars.V != 500 {
		t.Errorf("with only a walk: got %+v, %v", got, err)
	}
	result.Moves = back[1:]
	if _, err := meter.Measure(t.Context(), board, result); err == nil {
		t.Error("a broken solution was accepted")
	}
}

func BenchmarkSlideMeter(b *testing.B) {
	for _, c := range []struct {
		name string
		spec slide.Spec
		walk generate.Walk
	}{
		{"3x3", slide.Spec{Size: "3x3"}, generate.Walk{Min: 300, Max: 301}},
		{"4x4", slide.Spec{Size: "4x4"}, generate.Walk{Min: 20, Max: 40}},
		{"4x4-two-blanks", slide.Spec{Size: "4x4", Blanks: 2}, generate.Walk{Min: 20, Max: 40}},
	} {
		b.Run(c.name, func(b *testing.B) {
			rules := slidetest.MustRules(b, c.spec)
			measure := slideMeasurer(b, rules, solve.Options{}, solve.Options{})
			boards, _ := generate.NewSlide("meter", "", rules, &c.walk)
			for seq := int64(0); b.Loop(); seq++ {
				board, _ := boards.Draw(seq, 0)
				measure(board)
			}
		})
	}
}
