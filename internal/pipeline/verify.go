package pipeline

import (
	"context"
	"fmt"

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
	stored := map[string]int64{}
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
		v := verifier{run, job, p.NewLevelSolver(job, solve.Options{}), new(OrderedQueue), &sound, stored[job.Name], resources}
		if err := RunTasks(ctx, resources.Workers, v.tasks); err != nil {
			return Verified{}, err
		}
	}
	return sound, nil
}

type verifier struct {
	run         *datasets.Run
	job         *plan.Job
	levelSolver levels.Solver
	order       *OrderedQueue // so that the first bad level is the one reported
	sound       *Verified
	levels      int64 // fewer than the job's count, if rows were given up
	Resources
}

func (v verifier) tasks(yield func(Task, error) bool) {
	var rows []row.Level
	for level, err := range v.run.Levels(v.job.Name) {
		if err != nil {
			yield(Task{}, err)
			return
		}
		if rows = append(rows, *level); len(rows) == maxWeight {
			if !yield(v.task(rows), nil) {
				return
			}
			rows = make([]row.Level, 0, maxWeight)
		}
	}
	yield(v.task(rows), nil)
}

func (v verifier) task(rows []row.Level) Task {
	return Task{v.order, maxWeight, func(context.Context) (func() error, error) {
		solutions, err := v.replay(rows)
		return func() error {
			v.sound.Levels += int64(len(rows))
			v.sound.Solutions += solutions
			v.Progress.Add(v.job.Name, int64(len(rows)), v.levels)
			return err
		}, nil
	}}
}

func (v verifier) replay(rows []row.Level) (solutions int64, err error) {
	for i := range rows {
		level := &rows[i]
		if err := v.levelSolver.Verify(level); err != nil {
			file := folder.Part{Job: v.job, Number: level.Seq / v.job.PartRows}.File(v.run.Plan)
			return 0, fmt.Errorf("%s: %s: %s is wrong: %s", v.run.Dir, file, levels.Name(level), err.Error())
		}
		if level.Solution.OK {
			solutions++
		}
	}
	return solutions, nil
}
