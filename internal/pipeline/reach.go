package pipeline

// What a recipe alone tells about the lengths that a job can give.

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// walkTooShort is for rules under which the way back along a walk is a solution, and no move costs more than dearest.
func walkTooShort(job *plan.Job, dearest int) string {
	if job.Steps == nil || job.Steps.Max*dearest >= job.Length.Min {
		return ""
	}
	return fmt.Sprintf(`A walk of at most %d steps makes no level longer than %d, and length is %v. Raise steps, or use method = "search".`,
		job.Steps.Max, job.Steps.Max*dearest, job.Length)
}

func slideOutOfReach(ctx context.Context, job *plan.Job, rules *slide.Rules) (string, error) {
	if len(job.Locks) > 0 {
		return "", nil
	}
	longest, err := slideLongest(ctx, rules)
	steps, length := job.Steps, job.Length
	switch {
	case err != nil:
		return "", err
	case longest < length.Min:
		return fmt.Sprintf("No board under these rules has a length above %d, and length is %v. Lower length, or use a larger board.", longest, length), nil
	case steps != nil && steps.Min == steps.Max && length.Min == length.Max && length.Min > 0 &&
		rules.KeepsParity() && dearestMove(job) == 1 && (steps.Min-length.Min)%2 != 0:
		return fmt.Sprintf("On this board a length is even or odd as the steps are, so %v steps cannot give the length %v. Give steps a range.", steps, length), nil
	}
	return walkTooShort(job, dearestMove(job)), nil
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

func waterOutOfReach(_ context.Context, job *plan.Job, _ *water.Rules) (string, error) {
	plain := water.Spec{Capacity: job.Capacity, Pour: job.Pour, Finish: job.Finish, Reveal: job.Reveal}
	if job.Water != plain || job.Marks != nil || job.EmptyMarks != nil || job.Hidden > 0 && job.Reveal == water.RevealOne {
		return "", nil
	}
	return walkTooShort(job, 1), nil
}

func customOutOfReach[S any](_ context.Context, job *plan.Job, rules *customRules[S]) (string, error) {
	if _, priced := rules.Rules.(interface{ Cost(puzzle.Move) int }); priced {
		return "", nil
	}
	return walkTooShort(job, 1), nil
}
