package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/campaign"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

func (a *app) campaignCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "campaign STAGES DIR... -o PACK",
		Short: "Choose levels from runs to follow a difficulty curve",
		Long: `Campaign gives every slot of STAGES a level of its own from the runs. It writes the pack as
JSON for a game to load, and beside it a page on which to see the curve and play the levels.

If PACK exists, every slot keeps the level that it has there, and only new slots are filled. To
change a level, name its slot with --replace. If a slot cannot be filled within its tolerance,
campaign writes nothing, says what is lacking, and exits 3. With --make it searches for the rest.

STAGES is a TOML file with one or more entries like this:

  [[stage]]
  job = ["water-8", "water-9"]     # one job of the runs, or several that take turns
  by = "difficulty"                # or any numeric column, such as "length"
  targets = [1.5, 2.0, 2.5, 1.8]   # or: curve = { from = 1, to = 4, slots = 50, tooth = 5 }
  tolerance = 0.15
  # every = [{ slots = 5, add = 3, tier = "hard" }]   # each fifth slot aims higher
  # adjust = { 4 = -1 }                               # the stage's fourth slot aims lower
  # pins = { 3 = "<id or board>" }                    # this level in the stage's third slot
  # slack = 4                                         # the least moves to spare under the limit`,
		Example: `  puzzlemill campaign stages.toml runs/0 -o game.json --make
  puzzlemill campaign stages.toml runs/1 -o game.json --replace 10,20-22
  puzzlemill campaign easier.toml runs/1 --keep game.json -o variant.json --replace off-target`,
	}
	var r campaignRequest
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&r.output, "output", "o", "", "write the pack to this `FILE`, and its page beside it, ending in .html")
	flags.Var(slotsFlag(&r.Replace, &r.ReplaceOffTarget), "replace", "choose these slots again, such as 10,20-22, or off-target for all that miss their targets")
	flags.StringVar(&r.keep, "keep", "", "start from this `PACK`, and leave it as it is")
	flags.BoolVar(&r.force, "force", false, "write over the pack at -o, and keep none of its levels")
	flags.BoolVar(&r.Make, "make", false, "search, under the jobs' own rules, for the levels that the runs lack")
	flags.StringVar(&r.model, "model", "", "a `FILE` that calibrate wrote, so that a stage may have by = \"pass_rate\"")
	exclude, resources := excludeFlag(command), a.resourceFlags(command)
	command.Args = cobra.MatchAll(wants(2, -1, "a file of stages and one or more run folders"), func(*cobra.Command, []string) error {
		if r.output == "" {
			return errors.New("campaign needs a name for the pack; add -o pack.json")
		}
		return nil
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		r.stages, r.runs, r.exclude, r.Resources = args[0], args[1:], *exclude, resources()
		return a.campaign(command.Context(), &r)
	}
	return command
}

// A campaignRequest is the command line of a campaign.
type campaignRequest struct {
	campaign.Options
	stages, output, keep, model string
	runs, exclude               []string
	force                       bool
}

func (a *app) campaign(ctx context.Context, r *campaignRequest) error {
	runs, stages, err := a.readCampaign(r.stages, r.runs)
	if err != nil {
		return err
	}
	// The output may be excluded as well as kept, unless it is about to be lost.
	others := slices.DeleteFunc(slices.Clone(r.exclude), func(path string) bool { return !r.force && store.Same(path, r.output) })
	files, err := newPagedFile(ctx, datasets.PackFile, "Campaign", r.output, append(others, r.stages, r.model))
	if err != nil {
		return err
	}
	overwritten, err := a.findKeptPack(ctx, r)
	if err != nil {
		return err
	}
	model, err := a.readModel(r.model, runs, stages)
	if err != nil {
		return err
	}
	if model != nil {
		r.PredictPassRate = model.Predictor()
	}
	if r.Exclude, err = levels.Exclude(ctx, r.exclude); err != nil {
		return err
	}
	pack, err := campaign.Build(ctx, runs, stages.List, r.Options)
	if short, ok := errors.AsType[*analyze.Shortfall](err); ok {
		return a.showShortfall(short, r.Make)
	} else if err != nil {
		return stages.Place(err)
	}
	if overwritten != nil {
		if err := checkNothingLost(overwritten, pack, r.output); err != nil {
			return err
		}
	}
	a.warnOfGuesses(pack, model)
	page, err := a.writePaged(ctx, files, pack.Write, func(w io.Writer) error { return a.puzzles.ReportOptions().Campaign(w, pack) })
	if err != nil {
		return err
	}
	return a.showPack(pack, stages.List, r.output, page)
}

// readCampaign opens the runs, and reads the stages that draw on them.
func (a *app) readCampaign(path string, dirs []string) ([]*datasets.Run, *recipe.Stages, error) {
	var runs []*datasets.Run
	var plans []*plan.Plan
	for _, dir := range dirs {
		run, err := datasets.Open(dir)
		if err != nil {
			return nil, nil, err
		}
		runs, plans = append(runs, run), append(plans, run.Plan)
	}
	stages, err := readFile(a, path, func(file io.Reader, name string) (*recipe.Stages, error) {
		return recipe.ReadStages(file, name, plans...)
	})
	return runs, stages, err
}

// readModel returns the model that a campaign names, once it is sure to suit every stage that goes by it.
func (a *app) readModel(path string, runs []*datasets.Run, stages *recipe.Stages) (*calibration.Model, error) {
	if path == "" {
		return nil, nil
	}
	model, err := readFile(a, path, calibration.ReadModel)
	if err != nil {
		return nil, err
	}
	used := false
	for i, stage := range stages.List {
		if stage.By != campaign.PassRate {
			continue
		}
		used = true
		if !stage.Untargeted && slices.Max(stage.Targets) > 1+stage.Tolerance {
			return nil, stages.Place(&analyze.StageError{Stage: i, Key: "by", Text: fmt.Sprintf(
				"a pass_rate is a share from 0 to 1, and this stage aims at %g; write 80%% as 0.8", slices.Max(stage.Targets))})
		}
		for _, job := range stage.Jobs() {
			for _, run := range runs {
				if drawnOn := run.Plan.Job(job); drawnOn != nil {
					if err := model.Suits(drawnOn); err != nil {
						return nil, inputerr.At(path, 0, err)
					}
				}
			}
		}
	}
	if !used {
		a.progress.Warnf(`No stage has by = "pass_rate", so the model is not used.`)
	}
	return model, nil
}

// warnOfGuesses names the new levels that were chosen by a prediction far outside what the model has seen.
func (a *app) warnOfGuesses(pack *datasets.Pack, model *calibration.Model) {
	var slots []string
	for _, number := range slices.Concat(pack.Changes.Replaced, pack.Changes.Added) {
		slot := &pack.Levels[number-1]
		if slot.By != campaign.PassRate {
			continue
		}
		if what := model.Outside(slot.Row()); what != "" {
			slots = append(slots, fmt.Sprintf("%d in %s", slot.Slot, what))
		}
	}
	if slots != nil {
		a.progress.Warnf("Trust the pass rates less for %s far outside what the model has seen: %s.", phrase.Count(len(slots), "level"), phrase.Some(slots))
	}
}
