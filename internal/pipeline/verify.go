package pipeline

import (
	"context"
	"fmt"
	"iter"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/solve"
)

// Verified counts what Verify has found sound.
type Verified struct {
	Tables    int   `json:"tables"`
	Levels    int64 `json:"levels"`
	Solutions int64 `json:"solutions"`
}

// Verify checks every table against the manifest, and every level's id and solution against its board. It does not
// search again, so it does not show that a solution is a shortest one.
func Verify(ctx context.Context, run *datasets.Run, resources Resources) (Verified, error) {
	sound := Verified{Tables: len(run.Manifest.Tables)}
	if err := run.Check(); err != nil {
		return Verified{}, err
	}
	tables, err := run.Summary()
	if err != nil {
		return Verified{}, err
	}
	stored := map[string]int64{} // fewer than a job's count, if rows were given up
	for _, total := range tables.Totals {
		stored[total.Job] = total.Count
	}
	ctx = resources.Share(ctx)
	for i := range run.Plan.Jobs {
		job := &run.Plan.Jobs[i]
		if job.Dealt() {
			continue
		}
		p, err := resources.Puzzles.LevelsOf(job.Puzzle)
		if err != nil {
			return Verified{}, inputerr.At(run.Dir, 0, err)
		}
		solver := p.NewLevelSolver(job, solve.Options{})
		err = inBatches(ctx, resources.Workers, run.Levels(job.Name), func(rows []row.Level) (deliver func() error) {
			solutions, err := replay(run, job, solver, rows)
			return func() error { // in its turn, so that the first bad level is the one reported
				sound.Levels, sound.Solutions = sound.Levels+int64(len(rows)), sound.Solutions+solutions
				resources.Progress.Add(job.Name, int64(len(rows)), stored[job.Name])
				return err
			}
		})
		if err != nil {
			return Verified{}, err
		}
	}
	return sound, nil
}

// inBatches shares some levels among the workers, a few hundred at a time.
func inBatches(ctx context.Context, workers int, all iter.Seq2[*row.Level, error], work func([]row.Level) (deliver func() error)) error {
	task := func(rows []row.Level) Task {
		return Task{weight: maxWeight, Work: func(context.Context) (func() error, error) { return work(rows), nil }}
	}
	return RunTasks(ctx, workers, func(add func(Task) bool) error {
		var rows []row.Level
		for level, err := range all {
			if err != nil {
				return err
			}
			if rows = append(rows, *level); len(rows) == maxWeight {
				if !add(task(rows)) {
					return nil
				}
				rows = make([]row.Level, 0, maxWeight)
			}
		}
		add(task(rows))
		return nil
	})
}

// replay checks some of a job's levels, and counts those that have a solution.
func replay(run *datasets.Run, job *plan.Job, solver levels.Solver, rows []row.Level) (solutions int64, err error) {
	for i := range rows {
		level := &rows[i]
		if err := solver.Verify(level); err != nil {
			file := folder.Part{Job: job, Number: level.Seq / job.PartRows}.File(run.Plan)
			return 0, fmt.Errorf("%s: %s: %s is wrong: %s", run.Dir, file, levels.Name(level), err.Error())
		}
		if level.Solution.OK {
			solutions++
		}
	}
	return solutions, nil
}
