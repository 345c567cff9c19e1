// Package campaign builds a game's pack: it gathers candidates from runs, has analyze choose among them, and searches
// for the levels that the runs lack.
package campaign

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// Options are all that a campaign takes besides its runs and its stages.
type Options struct {
	pipeline.Resources
	Exclude *levels.Exclusion
	Make    bool // search for the levels that the runs lack

	// PredictPassRate, if set, lets a stage go by PassRate. It is safe for concurrent use.
	PredictPassRate func(*row.Level) (rate float64, ok bool)
}

// PassRate is the column that a model of players gives a campaign's stages.
const PassRate = "pass_rate"

// Build fills the stages from the runs. Its errors are those of analyze.FillCampaign, and of reading the runs.
func Build(ctx context.Context, runs []*datasets.Run, stages []recipe.Stage, options Options) (*datasets.Pack, error) {
	ctx = options.Share(ctx)
	pool := newLevelPool(runs, stages, options.Progress)
	wanted := make([]analyze.Stage, len(stages))
	for i, stage := range stages {
		given, err := solvePins(ctx, i, stage.Boards, pool[stage.Job].first().job, options.Resources)
		if err != nil {
			return nil, err
		}
		wanted[i] = stage.Stage
		wanted[i].Given = given
	}
	supply := analyze.Supply{
		Levels:   pool.levels,
		Excluded: options.Exclude.Has,
		Progress: func(n, total int64) { options.Progress.Add("choosing levels", n, total) },
	}
	if options.PredictPassRate != nil {
		supply.Derived = map[string]func(*row.Level) (float64, bool){PassRate: options.PredictPassRate}
	}
	if options.Make {
		supply.Make = newCampaignMaker(pool, options).Make
	}
	choices, err := analyze.FillCampaign(ctx, wanted, supply)
	if err != nil {
		return nil, err
	}

	pack := &datasets.Pack{Format: plan.Format, Levels: make([]datasets.Slot, len(choices)), Retired: []datasets.Slot{}}
	places := packPlaces{}
	for i, choice := range choices {
		stage, slot := &stages[choice.Stage], &pack.Levels[i]
		given := wanted[choice.Stage].Given[choice.Slot]
		_, pinned := stage.Pins[choice.Slot]
		*slot = datasets.Slot{
			Slot: i + 1, Stage: choice.Stage + 1, StageSlot: choice.Slot + 1, Job: choice.Level.Job, By: stage.By,
			Target: choice.Target, Adjust: stage.Adjust[choice.Slot], Tolerance: stage.Tolerance, Pinned: pinned || given != nil,
			Tier:       row.Opt[string]{V: choice.Tier, OK: choice.Tier != ""},
			Alternates: make([]datasets.PackLevel, len(choice.Alternates)),
		}
		if stage.Untargeted {
			slot.Target = choice.Level.Value
		}
		places.add(choice.Level, packPlace{&slot.PackLevel, stage.Slack, given})
		for k := range slot.Alternates {
			places.add(choice.Alternates[k], packPlace{&slot.Alternates[k], stage.Slack, nil})
		}
	}
	for _, job := range slices.Sorted(maps.Keys(places)) {
		if err := places[job].fill(ctx, pool[job], options.Resources); err != nil {
			return nil, err
		}
	}
	return pack, nil
}

// solvePins returns the boards that a stage pins, by slot, solved and measured under a job's rules.
func solvePins(ctx context.Context, stage int, boards map[int]string, job *plan.Job, resources pipeline.Resources) (map[int]*row.Level, error) {
	if len(boards) == 0 {
		return nil, nil
	}
	puzzle, err := resources.Puzzles.Find(job.Puzzle)
	if err != nil {
		return nil, err
	}
	// A pin need not be like the job's own levels, so what bounds those must not bound it.
	unbounded := *job
	unbounded.Count, unbounded.Metrics = int64(len(boards)), true
	unbounded.Method, unbounded.Steps, unbounded.Length, unbounded.MaxDepth = "", nil, nil, 0
	solver := pipeline.NewSolver(puzzle, &unbounded, resources)

	slots, solved := slices.Sorted(maps.Keys(boards)), map[int]*row.Level{}
	levels := func(yield func(row.Level, error) bool) {
		for _, slot := range slots {
			if !yield(solver.Read(boards[slot]), nil) {
				return
			}
		}
	}
	err = solver.Solve(ctx, levels, func(level *row.Level) error {
		slot := slots[level.Seq]
		if level.Status == row.Invalid {
			return &analyze.StageError{Stage: stage, Key: fmt.Sprintf("pins.%d", slot+1), Text: fmt.Sprintf(
				"the pin of slot %d must be a level's id, which is 32 hex digits, or a board under the rules of job %s; %s is neither: %s",
				slot+1, phrase.Quote(job.Name), phrase.Quote(boards[slot]), level.Reason.V)}
		}
		solved[slot] = new(*level)
		return nil
	})
	return solved, err
}
