package campaign

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
)

// A packPlace is where in a pack a chosen level goes.
type packPlace struct {
	*datasets.PackLevel
	slack [3]int64
	given *row.Level // the level, if it is a pinned board
}

// packPlaces holds the places of each job's levels.
type packPlaces map[string]*jobPlaces

type jobPlaces struct {
	pooled map[int64]packPlace // by the index of the row in the pool
	given  []packPlace
}

func (p packPlaces) add(chosen analyze.Candidate, place packPlace) {
	places := p[chosen.Job]
	if places == nil {
		places = &jobPlaces{pooled: map[int64]packPlace{}}
		p[chosen.Job] = places
	}
	place.Value = chosen.Value
	if place.given != nil {
		places.given = append(places.given, place)
	} else {
		places.pooled[chosen.Index] = place
	}
}

// fill reads the job again for the chosen rows, of which the choice kept no more than their numbers.
func (p *jobPlaces) fill(ctx context.Context, pool *poolJob, resources pipeline.Resources) error {
	// A job's own options give the metrics that its run would have given.
	solvers := map[*plan.Job]levels.Solver{}
	for _, source := range pool.sources {
		solver, err := resources.SolverFor(source.job)
		if err != nil {
			return err
		}
		solvers[source.job] = solver
	}
	first := pool.first().job
	packing := func(level row.Level, stored *plan.Job, place packPlace) pipeline.Task {
		return pipeline.Task{Work: func(ctx context.Context) (func() error, error) {
			defer resources.Progress.Add("packing "+first.Name, 1, int64(len(p.pooled)+len(p.given)))
			return nil, place.fill(ctx, solvers[cmp.Or(stored, first)], &level, stored != nil && !stored.Metrics)
		}}
	}
	return pipeline.RunTasks(ctx, resources.Workers, func(add func(pipeline.Task) bool) error {
		for _, place := range p.given {
			if !add(packing(*place.given, nil, place)) {
				return nil
			}
		}
		index, left := int64(0), len(p.pooled)
		for r, err := range pool.rows() {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if place, chosen := p.pooled[index]; chosen {
				place.Made, left = r.job == nil, left-1
				if !add(packing(*r.Level, r.job, place)) {
					return nil
				}
			}
			if left == 0 {
				break
			}
			index++
		}
		return nil
	})
}

// fill completes the place from a row, whose solution it first replays: players will meet this one.
func (p packPlace) fill(ctx context.Context, solver levels.Solver, level *row.Level, measure bool) (err error) {
	if err := solver.Verify(level); err != nil {
		return fmt.Errorf("%s of job %s is damaged: %v", levels.Name(level), level.Job, err) //nolint:errorlint // not the fault of any input
	}
	if measure {
		if err := solver.Measure(ctx, level); err != nil {
			return err
		}
	}
	if err := solver.PlayBlind(ctx, level); err != nil {
		return err
	}
	// A row's texts are slices of those of thousands read with it, which the pack must not keep in memory.
	p.ID, p.Puzzle, p.Rules = strings.Clone(level.ID.V), strings.Clone(level.Puzzle), row.JSON(strings.Clone(string(level.Rules)))
	p.Board, p.Solution = strings.Clone(level.Board), strings.Clone(level.Solution.V)
	p.Length, p.Difficulty, p.CarefulDifficulty, p.Width = level.Length, level.Difficulty, level.CarefulDifficulty, level.Width
	p.WinBlind, p.NoGuess = level.WinBlind, level.NoGuess
	if level.MoveLimit.OK || p.slack != [3]int64{} {
		p.Stars = []int64{level.ThreeStars.V, level.TwoStars.V, level.MoveLimit.V}
		for i, slack := range p.slack {
			p.Stars[i] = max(p.Stars[i], level.UpperBound.V+slack)
		}
		p.MoveLimit = row.Some(p.Stars[2])
	}
	p.PlainBoard, err = solver.Arrays(level)
	return err
}
