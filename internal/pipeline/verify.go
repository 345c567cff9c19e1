package pipeline

import (
	"context"
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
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
	ctx = resources.share(ctx)
	for i := range run.Plan.Jobs {
		job := &run.Plan.Jobs[i]
		if job.Dealt() {
			continue
		}
		p, err := resources.Puzzles.levels(job.Puzzle)
		if err != nil {
			return Verified{}, inputerr.At(run.Dir, 0, err)
		}
		v := verifier{run, job, p.newLevelSolver(job, solve.Options{}), new(orderedQueue), &sound, stored[job.Name], resources}
		if err := runTasks(ctx, resources.Workers, v.tasks); err != nil {
			return Verified{}, err
		}
	}
	return sound, nil
}

type verifier struct {
	run         *datasets.Run
	job         *plan.Job
	levelSolver levelSolver
	order       *orderedQueue // so that the first bad level is the one reported
	sound       *Verified
	levels      int64 // fewer than the job's count, if rows were given up
	Resources
}

func (v verifier) tasks(yield func(task, error) bool) {
	var levels []row.Level
	for level, err := range v.run.Levels(v.job.Name) {
		if err != nil {
			yield(task{}, err)
			return
		}
		if levels = append(levels, *level); len(levels) == maxWeight {
			if !yield(v.task(levels), nil) {
				return
			}
			levels = make([]row.Level, 0, maxWeight)
		}
	}
	yield(v.task(levels), nil)
}

func (v verifier) task(levels []row.Level) task {
	return task{v.order, maxWeight, func(context.Context) (func() error, error) {
		solutions, err := v.replay(levels)
		return func() error {
			v.sound.Levels += int64(len(levels))
			v.sound.Solutions += solutions
			v.Progress.Add(v.job.Name, int64(len(levels)), v.levels)
			return err
		}, nil
	}}
}

func (v verifier) replay(levels []row.Level) (solutions int64, err error) {
	for i := range levels {
		level := &levels[i]
		if err := v.levelSolver.verify(level); err != nil {
			file := folder.Part{Job: v.job, Number: level.Seq / v.job.PartRows}.File(v.run.Plan.TableFormat)
			return 0, fmt.Errorf("%s: %s: %s is wrong: %s", v.run.Dir, file, describe(level), err.Error())
		}
		if level.Solution.OK {
			solutions++
		}
	}
	return solutions, nil
}
