package games

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve"
)

func TestAScreenTurnsAwayOnlyWhatASolverWould(t *testing.T) {
	t.Parallel()
	job := &plan.Job{Length: &plan.Range{Min: 4, Max: 5}}
	for _, spec := range []slide.Spec{
		{Size: "2x3"},
		{Size: "2x3", Move: "push"},
		{Size: "2x3", Blanks: 2, Move: "glide", Costs: []int{2, 1}},
		{Size: "2x3", Blanks: 2, Move: "push", Costs: []int{1, 3}},
		{Size: "2x2", Pockets: 1},
		{Goal: []string{"1 1 2/# 3 0", "1 2 1/# 0 3"}, Wrap: true},
	} {
		rules, err := slide.NewRules(spec)
		if err != nil {
			t.Fatal(err)
		}
		solver, err := solve.NewSlide(rules, solve.Options{})
		if err != nil {
			t.Fatal(err)
		}
		s, _ := screenedSlideBoards(job, rules)
		outcomes := map[string]int{}
		for number := range s.Size {
			outcome, err := s.Screen(t.Context(), number)
			result, solveErr := solver.Solve(t.Context(), s.At(number).Board)
			if err != nil || solveErr != nil {
				t.Fatal(err, solveErr)
			}
			outcomes[outcome]++
			if (outcome == row.Unsolvable) != (result.Status == solve.Unsolvable) ||
				outcome == row.TooLong && result.Upper <= job.Length.Max || outcome == row.TooShort && result.Upper >= job.Length.Min {
				t.Fatalf("%+v: %v is called %s, and has %+v", spec, s.At(number), outcome, result)
			}
		}
		if outcomes[row.Kept] == 0 || outcomes[row.Kept] == s.Size {
			t.Errorf("%+v: got %v", spec, outcomes)
		}
	}
}
