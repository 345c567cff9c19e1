package pipeline

import (
	"context"
	"iter"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

// SolverFor returns a solver that works under a job's keys.
func (r Resources) SolverFor(job *plan.Job) (levels.Solver, error) {
	p, err := r.Puzzles.LevelsOf(job.Puzzle)
	if err != nil {
		return nil, err
	}
	return p.NewLevelSolver(job, levels.SearchOptions(job, r.Progress.Tables)), nil
}

// SolveEach solves levels that the user gives, without a run folder. It hands each to emit with its answer, in order,
// as soon as it has that. An error in reading the levels is returned once those before it are done. The job's Count is
// how many levels there are, or 0 if that is not known.
func (r Resources) SolveEach(ctx context.Context, solver levels.Solver, job *plan.Job, rows iter.Seq2[row.Level, error], emit func(*row.Level) error) error {
	ctx = r.Share(ctx)
	return RunTasks(ctx, r.Workers, func(add func(Task) bool) error {
		seq := int64(0)
		for level, err := range rows {
			if err != nil {
				return err
			}
			level.Seq = seq
			seq++
			work := func(ctx context.Context) (func() error, error) {
				out := levels.NewBatch()
				err := solver.Solve(ctx, &level, out)
				if level.Seq < job.Count {
					r.Progress.Add("solving", 1, job.Count)
				}
				return func() error {
					defer out.Recycle()
					return emit(&out.Rows[0])
				}, err
			}
			if !add(Task{Work: work, weight: 2}) { // a level with a batch to itself takes the room of two
				break
			}
		}
		return nil
	})
}

// SolveSurprises finds a solution, for the page to play, of each level that comes from a slim pack and so has none.
func (r Resources) SolveSurprises(ctx context.Context, surprises []calibration.Surprise) (err error) {
	var solver levels.Solver // a calibration is of one puzzle
	for i, s := range surprises {
		if s.Solution != "" || !s.Slot.OK || s.Board == "" {
			continue
		}
		if solver == nil {
			if solver, err = r.SolverFor(&plan.Job{Puzzle: s.Puzzle}); err != nil {
				return err
			}
		}
		var out levels.Batch
		if err := solver.Solve(ctx, &row.Level{Rules: s.Rules, Board: s.Board}, &out); err != nil {
			return err
		}
		surprises[i].Solution = out.Rows[0].Solution.V
	}
	return nil
}
