package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/campaign"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
)

func (a *app) campaignCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "campaign STAGES DIR... -o PACK",
		Short: "Choose levels from runs to follow a difficulty curve",
		Long: `Campaign fills every slot of STAGES with a level of its own from the runs, with the best fit
overall. It writes the pack as JSON for a game to load, and beside it a page on which to see
the curve and play the levels. If a slot cannot be filled within its tolerance, it writes
nothing, says what is lacking, and exits 3. With --make it searches for what is lacking.

STAGES is a TOML file with one or more entries like this:

  [[stage]]
  job = ["water-8", "water-9"]     # one job of the runs, or several that take turns
  by = "difficulty"                # or any numeric column, such as "length"
  targets = [1.5, 2.0, 2.5, 1.8]   # or: curve = { from = 1, to = 4, slots = 50, tooth = 5 }
  tolerance = 0.15
  # every = [{ slots = 5, add = 3, tier = "hard" }]   # each fifth slot aims higher
  # pins = { 3 = "<id or board>" }                    # this level in the stage's third slot
  # slack = 4                                         # the least moves to spare under the limit`,
		Example: "  puzzlemill campaign stages.toml runs/0 -o pack.json --make --exclude shipped.txt",
	}
	var options campaign.Options
	command.Flags().SortFlags = false
	output := command.Flags().StringP("output", "o", "", "write the pack to this `FILE`, and its page beside it, ending in .html")
	command.Flags().BoolVar(&options.Make, "make", false, "search, under the jobs' own rules, for the levels that the runs lack")
	modelPath := command.Flags().String("model", "", "a `FILE` that calibrate wrote, so that a stage may have by = \"pass_rate\"")
	exclude, resources := excludeFlag(command), a.resourceFlags(command)
	command.Args = cobra.MatchAll(wants(2, -1, "a file of stages and one or more run folders"), func(*cobra.Command, []string) error {
		if *output == "" {
			return errors.New("campaign needs a name for the pack; add -o pack.json")
		}
		return nil
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		runs, stages, err := a.readCampaign(args[0], args[1:])
		if err != nil {
			return err
		}
		files, err := newPagedFile(ctx, datasets.PackFile, "Campaign", *output, slices.Concat(args[:1], *exclude, []string{*modelPath}))
		if err != nil {
			return err
		}
		model, err := a.readModel(*modelPath, runs, stages)
		if err != nil {
			return err
		}
		if options.Exclude, err = levels.Exclude(ctx, *exclude); err != nil {
			return err
		}
		options.Resources = resources()
		if model != nil {
			options.PredictPassRate = model.Predictor()
		}
		pack, err := campaign.Build(ctx, runs, stages.List, options)
		if short, ok := errors.AsType[*analyze.Shortfall](err); ok {
			return a.showShortfall(short, options.Make)
		} else if err != nil {
			return stages.Place(err)
		}
		a.warnOfGuesses(pack, model)
		written, err := a.writePaged(ctx, files, pack.Write, func(w io.Writer) error { return a.puzzles.ReportOptions().Campaign(w, pack) })
		if err != nil {
			return err
		}
		return a.showPack(pack, stages.List, *output, written)
	}
	return command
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
	file, name, err := a.open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	stages, err := recipe.ReadStages(file, name, plans...)
	return runs, stages, err
}
