// Package campaign builds a game's pack: it gathers candidates from runs, has analyze choose among them, and searches
// for the levels that the runs lack.
package campaign

import (
	"context"
	"fmt"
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

	// Keep, if set, is a pack whose slots keep their levels, but for those that are to be replaced.
	Keep             *datasets.Pack
	Replace          []int // slots, from 1
	ReplaceOffTarget bool

	// PredictPassRate, if set, lets a stage go by PassRate. It is safe for concurrent use.
	PredictPassRate func(*row.Level) (rate float64, ok bool)
}

// PassRate is the column that a model of players gives a campaign's stages.
const PassRate = "pass_rate"

// A builder is a pack in the making. Its slots that are still to be filled have no id.
type builder struct {
	Options
	stages []recipe.Stage
	pool   levelPool
	supply analyze.Supply
	pack   *datasets.Pack
	spent  map[[16]byte]*datasets.Slot // the kept and the retired levels

	solvers map[string]levels.Solver     // by puzzle, for levels of any rules
	seen    analyze.NearCopies[[16]byte] // the spent levels, and those that have been inspected
}

// Build fills the stages from the runs. Its errors are those of analyze.FillCampaign, and of reading the runs.
func Build(ctx context.Context, runs []*datasets.Run, stages []recipe.Stage, options Options) (*datasets.Pack, error) {
	ctx = options.Share(ctx)
	b := &builder{
		Options: options, stages: slices.Clone(stages), pool: newLevelPool(runs, stages, options.Progress),
		pack: emptyPack(stages), spent: map[[16]byte]*datasets.Slot{}, solvers: map[string]levels.Solver{},
	}
	for _, p := range b.Puzzles {
		if p.Levels != nil {
			job := &plan.Job{Puzzle: p.Name, Metrics: true}
			b.solvers[p.Name] = p.Levels.NewLevelSolver(job, levels.SearchOptions(job, b.Progress.Tables))
		}
	}
	b.supply = analyze.Supply{
		Levels:   b.pool.levels,
		Excluded: b.excluded,
		Inspect:  b.inspect,
		Derived:  map[string]func(*row.Level) (float64, bool){PassRate: b.passRate},
		Progress: func(n, total int64) { b.Progress.Add("choosing levels", n, total) },
	}
	if b.Make {
		b.supply.Make = newMaker(b).make
	}
	if b.Keep == nil {
		b.Keep = new(datasets.Pack)
	}
	for _, step := range []func(context.Context) error{b.keep, b.checkStages, b.findPins, b.retire, b.checkPins, b.fill} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	b.dropSpentAlternates()
	for i := range b.pack.Levels {
		if slot := &b.pack.Levels[i]; b.stageOf(slot).Untargeted {
			slot.Target = slot.Value
		}
	}
	return b.pack, nil
}

// emptyPack returns the slots that the stages ask for.
func emptyPack(stages []recipe.Stage) *datasets.Pack {
	pack := &datasets.Pack{Format: plan.Format, Retired: []datasets.Slot{}}
	for number, stage := range stages {
		for i := range stage.Targets {
			target, rule := stage.Slot(i)
			_, pinned := stage.Pins[i]
			pack.Levels = append(pack.Levels, datasets.Slot{
				Slot: len(pack.Levels) + 1, Stage: number + 1, StageSlot: i + 1, Pinned: pinned,
				By: stage.By, Target: target, Adjust: stage.Adjust[i], Tolerance: stage.Tolerance,
				Tier: row.Opt[string]{V: rule.Tier, OK: rule.Tier != ""},
			})
		}
	}
	return pack
}

func (b *builder) stageOf(slot *datasets.Slot) *recipe.Stage { return &b.stages[slot.Stage-1] }

func (b *builder) excluded(id [16]byte) bool { return b.spent[id] != nil || b.Exclude.Has(id) }

// runEach calls work for each number below count, on all the workers. If then is set, it is called for each number
// whose work is done, one at a time and in order. The error returned is the first in that order.
func (b *builder) runEach(ctx context.Context, count int, work func(ctx context.Context, i int) error, then func(i int)) error {
	return pipeline.RunTasks(ctx, b.Workers, func(add func(pipeline.Task) bool) error {
		for i := range count {
			inTurn := func(ctx context.Context) (deliver func() error, _ error) {
				err := work(ctx, i)
				return func() error {
					if err == nil && then != nil {
						then(i)
					}
					return err
				}, nil
			}
			if !add(pipeline.Task{Work: inTurn}) {
				break
			}
		}
		return nil
	})
}

func (b *builder) passRate(level *row.Level) (float64, bool) {
	if b.PredictPassRate == nil {
		return 0, false
	}
	return b.PredictPassRate(level)
}

// checkStages returns an error for a stage that lacks a job or a model that it needs, or whose curve ignores hiding.
func (b *builder) checkStages(context.Context) error {
	for i, stage := range b.stages {
		if len(stage.Kept) < len(stage.Targets) {
			if stage.Lacking != nil {
				return stage.Lacking
			}
			if stage.By == PassRate && b.PredictPassRate == nil {
				return noModel(i)
			}
		}
		if !stage.DefaultBy || stage.Untargeted {
			continue
		}
		for _, job := range stage.Jobs() {
			hides, err := b.pool[job].hidesUnits(b.Puzzles)
			if err != nil {
				return err
			}
			if hides {
				return &analyze.StageError{Stage: i, Key: "job", Text: fmt.Sprintf(
					`job %s has hidden units, so this stage must say what its targets measure; add by = "careful_difficulty", which rates a player `+
						`who cannot see them, or by = "difficulty", which is the same with and without them; a by at the top of the file holds for every stage`,
					phrase.Quote(job))}
			}
		}
	}
	return nil
}

func noModel(stage int) error {
	return &analyze.StageError{Stage: stage, Key: "by", Text: "pass_rate needs a model of your players; make one with calibrate, and pass it as --model"}
}
