package games

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// What a recipe alone tells about the lengths and difficulties of its sliding boards.

// slideReach finds the longest length once, since a campaign asks about each of its slots.
func slideReach(rules *slide.Rules) levels.ReachCheck {
	longest := lazy.New(func(ctx context.Context) (int, error) { return slideLongest(ctx, rules) })
	return func(ctx context.Context, job *plan.Job) (string, error) {
		if len(job.Locks) > 0 || job.Length == nil && job.Difficulty == nil {
			return "", nil
		}
		longest, err := longest.Get(ctx)
		if err != nil {
			return "", err
		}
		return cmp.Or(slideLengthOutOfReach(job, rules, longest), slideDifficultyOutOfReach(job, rules, longest)), nil
	}
}

func slideLengthOutOfReach(job *plan.Job, rules *slide.Rules, longest int) string {
	steps, length, unit := job.Steps, job.Length, costUnit(rules.Spec().Costs)
	switch {
	case length == nil:
		return ""
	case longest < length.Min:
		return fmt.Sprintf("No board under these rules has a length above %d, and length is %v. Lower length, or use a larger board.", longest, length)
	case length.Max/unit*unit < length.Min:
		return fmt.Sprintf("Under these costs every length is a multiple of %d, and length is %v. Change length.", unit, length)
	case steps != nil && steps.Min == steps.Max && length.Min == length.Max && length.Min > 0 &&
		rules.KeepsParity() && dearestMove(job) == 1 && (steps.Min-length.Min)%2 != 0:
		return fmt.Sprintf("On this board a length is even or odd as the steps are, so %v steps cannot give the length %v. Give steps a range.", steps, length)
	}
	return levels.WalkTooShort(job, dearestMove(job))
}

// costUnit returns the greatest common divisor of the costs of moves.
func costUnit(costs []int) (unit int) {
	for _, cost := range costs {
		for cost > 0 {
			unit, cost = cost, unit%cost
		}
	}
	return max(unit, 1)
}

// slideDifficultyOutOfReach rests on one shortest solution alone: each of its moves costs at least 1, and is one of at
// most so many choices.
func slideDifficultyOutOfReach(job *plan.Job, rules *slide.Rules, longest int) string {
	if job.Length != nil {
		longest = min(longest, job.Length.Max)
	}
	if job.Steps != nil {
		longest = min(longest, job.Steps.Max*dearestMove(job))
	}
	if job.Difficulty == nil || longest == math.MaxInt || !slidestate.Knows(rules.Spec()) {
		return ""
	}
	bits := math.Ceil(float64(longest) * math.Log2(float64(mostChoices(rules))))
	if job.Difficulty.Min <= bits {
		return ""
	}
	return fmt.Sprintf("This job has no level longer than %d, and so none with a difficulty above %.0f bits. Lower difficulty, or allow longer levels.", longest, bits)
}

// mostChoices bounds the legal moves of any board.
func mostChoices(rules *slide.Rules) int {
	rows, columns := rules.Size()
	blanks, intoOneBlank := 0, 1
	for cell, tile := range rules.Goals()[0] {
		intoOneBlank = max(intoOneBlank, len(rules.Neighbors(cell)))
		if tile == slide.Blank {
			blanks++
		}
	}
	if move := rules.Spec().Move; move == "push" || move == "glide" {
		intoOneBlank = rows + columns - 2
	}
	return max(1, blanks*intoOneBlank)
}

// slideLongest returns a length that no board has more than, or MaxInt.
func slideLongest(ctx context.Context, rules *slide.Rules) (int, error) {
	if _, small := slideBoards(rules); small {
		all, err := solve.Explore(ctx, rules, solve.Options{})
		if err != nil || !all.Complete {
			return math.MaxInt, ctx.Err()
		}
		return len(all.Depths) - 1, nil
	}
	// No 15-puzzle needs more than 80 moves to a goal with its blank in a corner, and any goal is near one of those.
	spec, goals := rules.Spec(), rules.Goals()
	rows, columns := rules.Size()
	blank := slices.Index(goals[0], slide.Blank)
	plain := reflect.DeepEqual(spec, slide.Spec{Size: spec.Size, Blanks: spec.Blanks, Goal: spec.Goal, Move: spec.Move})
	if !plain || rows != 4 || columns != 4 || len(goals) > 1 || slices.Contains(goals[0], slide.Wall) || slices.Contains(goals[0][blank+1:], slide.Blank) {
		return math.MaxInt, nil
	}
	return 80 + min(blank/4, 3-blank/4) + min(blank%4, 3-blank%4), nil
}
