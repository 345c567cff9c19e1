package games

import (
	"errors"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve"
)

func TestAScreenTurnsAwayOnlyWhatIsOutsideTheBands(t *testing.T) {
	t.Parallel()
	for _, spec := range []slide.Spec{
		{Size: "2x3"},
		{Size: "2x3", Move: "push"},
		{Size: "2x3", Blanks: 2, Move: "glide", Costs: []int{2, 1}},
		{Size: "2x3", Blanks: 2, Move: "push", Costs: []int{1, 3}},
		{Size: "2x2", Pockets: 1},
		{Goal: []string{"1 1 2/# 3 0", "1 2 1/# 0 3"}, Wrap: true},
		{Goal: []string{"1 1 2/2 3 0"}, Locks: [][2]int{{5, 3}}},
	} {
		rules := slidetest.MustRules(t, spec)
		solver, _ := solve.NewSlide(rules, solve.Options{})
		meter, _ := analyze.NewSlideMeter(rules, solve.Options{})
		byLength, _ := screenedSlideBoards(&plan.Job{Length: &plan.Range{Min: 4, Max: 5}}, rules)
		kept := 0
		for number := range byLength.Size {
			board := byLength.At(number).Board
			outcome, screenErr := byLength.Screen(t.Context(), number)
			result, solveErr := solver.Solve(t.Context(), board)
			metrics, measureErr := meter.Measure(t.Context(), board, result)
			if err := errors.Join(screenErr, solveErr, measureErr); err != nil {
				t.Fatal(err)
			}
			solved := result.Status == solve.Optimal
			if outcome == row.TooLongOrUnsolvable && solved && result.Upper <= 5 || outcome == row.TooShort && (!solved || result.Upper >= 4) {
				t.Fatalf("%+v: %v is called %s, and has %+v", spec, board, outcome, result)
			}
			if solved && len(result.Moves) > slideMostMoves(rules, metrics.Difficulty.V) {
				t.Fatalf("%+v: %v has %v bits, and more moves than that allows: %v", spec, board, metrics.Difficulty, result.Moves)
			}
			if outcome == row.Kept {
				kept++
			}
		}
		if kept == 0 || kept == byLength.Size {
			t.Errorf("%+v: %d of %d boards were kept", spec, kept, byLength.Size)
		}
	}
}
