package generate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve"
)

func mustSlide(t testing.TB, rules *slide.Rules, walk *Walk) *Slide {
	t.Helper()
	g, err := NewSlide("2026-03-01", "job", rules, walk)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// A seed gives the same boards in every release. Never change these.
func TestSlideGolden(t *testing.T) {
	for _, c := range []struct {
		spec slide.Spec
		walk *Walk
		want string
	}{
		{slide.Spec{Size: "3x3"}, &Walk{Min: 20, Max: 40}, "4 5 3/0 6 1/7 8 2"},
		{slide.Spec{Size: "4x4", Blanks: 2}, &Walk{Min: 30, Max: 30, Backtrack: true}, "0 1 2 4/5 6 3 8/9 10 7 12/13 11 0 14"},
		{slide.Spec{Size: "3x4", Move: "push"}, &Walk{Min: 15, Max: 15}, "1 6 2 8/5 10 4 3/9 0 7 11"},
		{slide.Spec{Size: "3x4", Move: "glide", Blanks: 4}, &Walk{Min: 15, Max: 15}, "0 1 2 3/0 5 6 8/0 7 0 4"},
		{slide.Spec{Goal: []string{"1 2 #/3 4 0", "0 1 #/2 3 4"}, Wrap: true, Pockets: 1}, &Walk{Min: 9, Max: 12}, "2 0 #/4 1 0+3"},
		{slide.Spec{Size: "4x4"}, nil, "12 2 10 6/7 15 8 0/1 13 14 3/11 4 9 5"},
		{slide.Spec{Goal: []string{"1 1 #/2 3 0"}, Pockets: 2}, nil, "0 2 #/1 0 0+3 1"},
	} {
		rules := slidetest.MustRules(t, c.spec)
		if board, _ := mustSlide(t, rules, c.walk).Draw(7, 2); rules.Format(board) != c.want {
			t.Errorf("%+v: got %q, want %q", c.spec, rules.Format(board), c.want)
		}
	}
}

// slideNaiveWalk is the definition of a walk, with no layout cache: a step picks evenly among the distinct boards one move
// away, less the one that it came from unless it may backtrack or has no other choice.
func slideNaiveWalk(rules *slide.Rules, walk Walk, seq int64) (board slide.Board, steps int) {
	random, goals := randstream.New("2026-03-01", "job"), rules.Goals()
	random.Start(seq, 0)
	wanted := walk.Min + random.Below(walk.Max-walk.Min+1)
	board = goals[0]
	if len(goals) > 1 {
		board = goals[random.Below(len(goals))]
	}
	for before := slide.Board(nil); steps < wanted; steps++ {
		var choices []slide.Board
		for _, move := range rules.Moves(nil, board, math.MaxInt) {
			next := slices.Clone(board)
			rules.Apply(next, move)
			if !slices.ContainsFunc(choices, func(b slide.Board) bool { return slices.Equal(b, next) }) {
				choices = append(choices, next)
			}
		}
		if !walk.Backtrack && len(choices) > 1 {
			choices = slices.DeleteFunc(choices, func(b slide.Board) bool { return slices.Equal(b, before) })
		}
		if len(choices) == 0 {
			break
		}
		before, board = board, choices[random.Below(len(choices))]
	}
	return board, steps
}

func slideCheckWalks(t *testing.T, spec slide.Spec, walk Walk, rows int64) {
	t.Helper()
	rules := slidetest.MustRules(t, spec)
	spec.Locks = nil
	g, unlocked := mustSlide(t, rules, &walk), slidetest.MustRules(t, spec)
	for seq := range rows {
		board, back := g.Draw(seq, 0)
		if want, steps := slideNaiveWalk(rules, walk, seq); !slices.Equal(board, want) || len(back) != steps {
			t.Fatalf("%+v, %+v, row %d: %v in %d steps, want %v in %d", spec, walk, seq, board, len(back), want, steps)
		}
		if _, err := unlocked.Replay(board, string(movetext.Append(nil, back))); err != nil {
			t.Fatalf("%+v, %+v, row %d: %v", spec, walk, seq, err)
		}
	}
}

func TestSlideWalksFollowTheirDefinition(t *testing.T) {
	for level := range slidetest.Levels(300, 12) {
		slideCheckWalks(t, level.Spec, Walk{Max: 25}, 4)
		slideCheckWalks(t, level.Spec, Walk{Min: 3, Max: 25, Backtrack: true}, 4)
	}
	slideCheckWalks(t, slide.Spec{Goal: []string{"1 # 0"}}, Walk{Min: 5, Max: 5}, 1)
	if !testing.Short() {
		slideCheckWalks(t, slide.Spec{Size: "9x9", Blanks: 30}, Walk{Min: 1200, Max: 1200}, 2) // overflows the layout cache
	}
}

// slideFit returns the p-value of Pearson's test.
func slideFit(counts, expected []float64) float64 {
	sum := 0.0
	for i, count := range counts {
		sum += (count - expected[i]) * (count - expected[i]) / expected[i]
	}
	return distuv.ChiSquared{K: float64(len(counts) - 1)}.Survival(sum)
}

func TestSlideDealsAreUniform(t *testing.T) {
	const arrangements, each = 30, 400 // 5! / (2! 2!)
	rules := slidetest.MustRules(t, slide.Spec{Goal: []string{"1 1 #/2 # 0+0"}})
	g, seen := mustSlide(t, rules, nil), map[string]float64{}
	for seq := range int64(arrangements * each) {
		board, _ := g.Draw(seq, 0)
		seen[rules.Format(board)]++
	}
	var counts []float64
	for text, count := range seen {
		if _, err := rules.Parse(text); err != nil {
			t.Fatal(err)
		}
		counts = append(counts, count)
	}
	if len(counts) != arrangements || slideFit(counts, slices.Repeat([]float64{each}, arrangements)) < 0.001 {
		t.Errorf("the deals are uneven: %v", seen)
	}
}

// The reference is an independent program's million walks of 30 steps, with backtracking, on a 4x4 with two blanks.
func TestSlideTwoBlankLengths(t *testing.T) {
	if testing.Short() {
		t.Skip("solves 20,000 boards")
	}
	const walks = 20_000
	reference := []float64{388, 5183, 22377, 60632, 119553, 173906, 199375, 180045, 127960, 70031, 29349, 9006, 1907 + 264 + 24}
	rules := slidetest.MustRules(t, slide.Spec{Size: "4x4", Blanks: 2})
	solver, err := solve.NewSlide(rules, solve.Options{Levels: walks, Steps: 30})
	if err != nil {
		t.Fatal(err)
	}
	g, counts := mustSlide(t, rules, &Walk{Min: 30, Max: 30, Backtrack: true}), make([]float64, len(reference))
	for seq := range int64(walks) {
		board, _ := g.Draw(seq, 0)
		result, err := solver.Solve(t.Context(), board)
		if err != nil || result.Status != solve.Optimal || result.Upper%2 != 0 {
			t.Fatalf("%s: %+v, %v", rules.Format(board), result, err)
		}
		counts[min(result.Upper/2, len(counts)-1)]++
	}
	for i := range reference {
		reference[i] *= walks / 1e6
	}
	if p := slideFit(counts, reference); p < 0.001 {
		t.Errorf("lengths 0, 2, ... came %v times, against %v: p = %g", counts, reference, p)
	}
}

func TestSlideRefusesBadSteps(t *testing.T) {
	rules := slidetest.MustRules(t, slide.Spec{Size: "2x2"})
	for _, walk := range []Walk{{Min: -1}, {Min: 3, Max: 2}, {Max: maxSteps + 1}} {
		if _, err := NewSlide("", "", rules, &walk); inputerr.KeyOf(err) != "steps" {
			t.Errorf("%+v: got %v", walk, err)
		}
	}
}

func BenchmarkSlideWalk(b *testing.B) {
	g := mustSlide(b, slidetest.MustRules(b, slide.Spec{Size: "4x4", Blanks: 2}), &Walk{Min: 30, Max: 30, Backtrack: true})
	for seq := int64(0); b.Loop(); seq++ {
		g.Draw(seq, 0)
	}
}
