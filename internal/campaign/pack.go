package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

// A placement is a chosen level on its way into the pack.
type placement struct {
	into   *datasets.PackLevel
	slack  [3]int64
	index  int64   // of its row in the pool
	source poolRow // only a pinned level has its row before the pool is read again
}

// fill chooses a level and alternates for each slot that has none, and copies them into the pack.
func (b *builder) fill(ctx context.Context) error {
	if len(b.pack.Changes.Kept) < len(b.pack.Levels) {
		b.rememberSpent()
	}
	var stages []analyze.Stage
	firstSlots := []int{0} // of each stage
	for i, stage := range b.stages {
		stages, firstSlots = append(stages, stage.Stage), append(firstSlots, firstSlots[i]+len(stage.Targets))
	}
	choices, err := analyze.FillCampaign(ctx, stages, b.supply)
	if err != nil {
		return err
	}
	byJob := map[string][]*placement{}
	for _, choice := range choices {
		stage, slot := &b.stages[choice.Stage], &b.pack.Levels[firstSlots[choice.Stage]+choice.Slot]
		place := func(level analyze.Candidate, into *datasets.PackLevel, pinned *row.Level) {
			into.Value = level.Value
			source := poolRow{Level: pinned, job: b.pool[level.Job].first().job}
			byJob[level.Job] = append(byJob[level.Job], &placement{into, stage.Slack, level.Index, source})
		}
		slot.Job, slot.Alternates = choice.Level.Job, make([]datasets.PackLevel, len(choice.Alternates))
		place(choice.Level, &slot.PackLevel, stage.Given[choice.Slot])
		for i, alternate := range choice.Alternates {
			place(alternate, &slot.Alternates[i], nil)
		}
	}
	for _, job := range slices.Sorted(maps.Keys(byJob)) {
		if err := b.packJob(ctx, b.pool[job], byJob[job]); err != nil {
			return err
		}
	}
	return nil
}

// packJob copies one job's chosen levels into the pack. The choice kept only their numbers, so it reads the job again.
func (b *builder) packJob(ctx context.Context, job *poolJob, placements []*placement) error {
	unread := map[int64]*placement{}
	for _, p := range placements {
		if p.source.Level == nil {
			unread[p.index] = p
		}
	}
	index := int64(0)
	for r, err := range job.rows() {
		if len(unread) == 0 {
			break
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if p := unread[index]; p != nil {
			p.source, p.source.Level = r, r.Clone()
			delete(unread, index)
		}
		index++
	}
	// A job's own options give the metrics that its run would have given.
	solvers, err := b.solversOf(job.sources, func(*plan.Job) {})
	if err != nil {
		return err
	}
	return b.runEach(ctx, len(placements), func(ctx context.Context, i int) error {
		defer b.Progress.Add("packing "+job.name, 1, int64(len(placements)))
		return placements[i].pack(ctx, solvers[placements[i].source.job])
	}, nil)
}

// solversOf returns a solver for the job of each source, under that job's keys as change leaves them.
func (b *builder) solversOf(sources []poolSource, change func(*plan.Job)) (solvers map[*plan.Job]levels.Solver, err error) {
	solvers = map[*plan.Job]levels.Solver{}
	for _, source := range sources {
		job := *source.job
		change(&job)
		if solvers[source.job], err = b.SolverFor(&job); err != nil {
			return nil, err
		}
	}
	return solvers, nil
}

// pack writes the level into its place. It first replays the solution, because players will meet this one.
func (p *placement) pack(ctx context.Context, solver levels.Solver) (err error) {
	level, into := p.source.Level, p.into
	if err := solver.Verify(level); err != nil {
		return fmt.Errorf("%s of job %s is damaged: %v", levels.Name(level), level.Job, err) //nolint:errorlint // not the fault of any input
	}
	if p.source.unmeasured {
		if err := solver.Measure(ctx, level); err != nil {
			return err
		}
	}
	if err := solver.PlayBlind(ctx, level); err != nil {
		return err
	}
	into.ID, into.Puzzle, into.Rules, into.Board = level.ID.V, level.Puzzle, level.Rules, level.Board
	into.Length, into.Solution, into.Made = level.Length, level.Solution.V, p.source.made
	into.Difficulty, into.CarefulDifficulty, into.Width = level.Difficulty, level.CarefulDifficulty, level.Width
	into.WinBlind, into.NoGuess = level.WinBlind, level.NoGuess
	if level.MoveLimit.OK || p.slack != [3]int64{} {
		into.Stars = []int64{level.ThreeStars.V, level.TwoStars.V, level.MoveLimit.V}
		for i, slack := range p.slack {
			into.Stars[i] = max(into.Stars[i], level.UpperBound.V+slack)
		}
		into.MoveLimit = row.Some(into.Stars[2])
	}
	into.PlainBoard, err = solver.Arrays(level)
	return err
}
