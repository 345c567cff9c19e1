package levels

// What a recipe alone tells about the lengths and difficulties that a job can give.

import (
	"context"
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A ReachCheck says in sentences why no level of a job can be in its bands, if the recipe alone tells.
type ReachCheck func(ctx context.Context, job *plan.Job) (string, error)

// WalkTooShort is for rules under which the way back along a walk is a solution, and no move costs more than dearest.
func WalkTooShort(job *plan.Job, dearest int) string {
	if job.Steps == nil || job.Length == nil || job.Steps.Max*dearest >= job.Length.Min {
		return ""
	}
	return fmt.Sprintf(`A walk of at most %d steps makes no level longer than %d, and length is %v. Raise steps, or use method = "search".`,
		job.Steps.Max, job.Steps.Max*dearest, job.Length)
}

// generalReach knows only that a walk is no longer than its steps, unless moves have costs.
func generalReach[S any](rules puzzle.Rules[S, puzzle.Move]) ReachCheck {
	return func(_ context.Context, job *plan.Job) (string, error) {
		if _, priced := rules.(interface{ Cost(puzzle.Move) int }); priced {
			return "", nil
		}
		return WalkTooShort(job, 1), nil
	}
}
