package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Campaign fills the stages from a run. Its errors are those of analyze.FillCampaign, and of reading the run.
func Campaign(ctx context.Context, run *datasets.Run, stages []analyze.Stage, excluded *Exclusion, resources Resources) (*datasets.Pack, error) {
	ctx = resources.share(ctx)
	choices, err := analyze.FillCampaign(ctx, stages, analyze.Supply{Levels: run.Levels, Excluded: excluded.Has})
	if err != nil {
		return nil, err
	}
	pack := &datasets.Pack{Format: plan.Format, Levels: make([]datasets.Slot, len(choices))}
	places := map[string]packPlaces{}
	for i, choice := range choices {
		stage, slot := stages[choice.Stage], &pack.Levels[i]
		_, pinned := stage.Pins[choice.Slot]
		*slot = datasets.Slot{
			Slot: i + 1, Stage: choice.Stage + 1, Job: stage.Job, By: stage.By,
			Target: stage.Targets[choice.Slot], Tolerance: stage.Tolerance, Pinned: pinned,
			Alternates: make([]datasets.PackLevel, len(choice.Alternates)),
		}
		if places[stage.Job] == nil {
			places[stage.Job] = packPlaces{}
		}
		places[stage.Job].add(choice.Level, &slot.PackLevel)
		for k, alternate := range choice.Alternates {
			places[stage.Job].add(alternate, &slot.Alternates[k])
		}
	}
	for i := range run.Plan.Jobs {
		if job := &run.Plan.Jobs[i]; places[job.Name] != nil {
			if err := places[job.Name].fill(ctx, run, job, resources); err != nil {
				return nil, err
			}
		}
	}
	return pack, nil
}

// packPlaces says where in a pack each chosen row of one job goes, by its seq.
type packPlaces map[int64]*datasets.PackLevel

func (p packPlaces) add(chosen analyze.Candidate, place *datasets.PackLevel) {
	place.Value, p[chosen.Seq] = chosen.Value, place
}

// fill reads the job again for the chosen rows, of which the choice kept no more than their numbers.
func (p packPlaces) fill(ctx context.Context, run *datasets.Run, job *plan.Job, resources Resources) error {
	// The job's own options give the metrics that the run would have given.
	solver, err := resources.solverFor(job)
	if err != nil {
		return err
	}
	return runTasks(ctx, resources.Workers, func(yield func(task, error) bool) {
		order, left := new(orderedQueue), len(p)
		for stored, err := range run.Levels(job.Name) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(task{}, err)
				return
			}
			place := p[stored.Seq]
			if place == nil {
				continue
			}
			level := *stored
			work := func(ctx context.Context) (func() error, error) {
				defer resources.Progress.Add("packing "+job.Name, 1, int64(len(p)))
				return func() error { return nil }, packLevel(ctx, solver, &level, !job.Metrics, place)
			}
			if left--; !yield(task{order, 1, work}, nil) || left == 0 {
				return
			}
		}
	})
}

// packLevel completes a place in the pack from a row, whose solution it first replays: players will meet this one.
func packLevel(ctx context.Context, solver levelSolver, level *row.Level, measure bool, place *datasets.PackLevel) (err error) {
	if err := solver.verify(level); err != nil {
		return fmt.Errorf("%s of job %s is damaged: %v", describe(level), level.Job, err) //nolint:errorlint // not the fault of any input
	}
	if measure {
		if err := solver.measure(ctx, level); err != nil {
			return err
		}
	}
	// A row's texts are slices of those of thousands read with it, which the pack must not keep in memory.
	place.ID, place.Puzzle, place.Rules = strings.Clone(level.ID.V), strings.Clone(level.Puzzle), row.JSON(strings.Clone(string(level.Rules)))
	place.Board, place.Solution = strings.Clone(level.Board), strings.Clone(level.Solution.V)
	place.Length, place.Difficulty, place.MoveLimit = level.Length, level.Difficulty, level.MoveLimit
	if level.MoveLimit.OK {
		place.Stars = []int64{level.ThreeStars.V, level.TwoStars.V, level.MoveLimit.V}
	}
	place.PlainBoard, err = solver.arrays(level)
	return err
}
