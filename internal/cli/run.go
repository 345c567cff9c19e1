package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/reports"
)

// runCommand makes the parts here, unless it is given a way to spread them.
func (a *app) runCommand(spread func(context.Context, *folder.Draft) error) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [RECIPE]",
		Short: "Make a recipe's levels and deals, with their tables and a report",
		Long: `Run makes what a recipe asks for, and writes the tables and report.html into a folder.
Without a recipe it runs the one that init prints. The same command resumes a run that
was stopped, and rebuilds any file that has been damaged.`,
		Example: `  puzzlemill run
  puzzlemill run recipe.toml --seed 2026-03-02 --exclude shipped.txt --against runs/2026-03-01
  puzzlemill run recipe.toml --seed 2026-03-02 -o s3://levels/runs/2026-03-02`,
		Args: wants(0, 1, "at most one recipe"),
	}
	var seed string
	var shard *folder.Shard
	seedFlag(command, &seed, "a number or any text, in place of the recipe's seed; the word secret draws one that nobody can guess")
	flags, exclude, format := a.folderFlags(command, "write the run into this `DIR` or s3://bucket/prefix (default runs/SEED)"), excludeFlag(command), formatFlag(command)
	if spread == nil {
		command.Flags().Var(parsed{"I/N", func(text string) (err error) {
			shard, err = pipeline.ParseShard(text)
			return err
		}}, "shard", "make only share I of N, counted from 0, for merge to gather")
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		p, err := a.readRecipe(args)
		if err != nil {
			return err
		}
		p.SetSeed(cmp.Or(seed, p.Seed))
		p.TableFormat = *format
		options, err := flags.options(ctx, pipeline.DefaultDir(p.ShownSeed()), *exclude...)
		if err != nil {
			return err
		}
		if p.SeedDrawn && flags.dir == "" && shard == nil {
			a.progress.Warnf("This run has a new secret seed. If it is stopped, resume it by adding -o %s.", options.Dir)
		}
		options.Spread = spread
		if shard != nil {
			return a.runShard(ctx, p, *shard, options)
		}
		report, err := pipeline.Run(ctx, p, options)
		return a.conclude(report, options.Dir, err)
	}
	return command
}

func formatFlag(command *cobra.Command) *string {
	format := columnar.Parquet
	command.Flags().Var(parsed{"parquet|arrow", func(text string) error {
		if format = strings.ToLower(text); format != columnar.Parquet && format != columnar.Arrow {
			return errors.New("it must be parquet or arrow; export writes JSON and CSV from either")
		}
		return nil
	}}, "format", "the format of the tables (default parquet)")
	return &format
}

func (a *app) readRecipe(args []string) (*plan.Plan, error) {
	if len(args) == 0 {
		return a.puzzles.ReadRecipe(strings.NewReader(recipe.Builtin), "the built-in recipe")
	}
	return readFile(a, args[0], a.puzzles.ReadRecipe)
}

func (a *app) runShard(ctx context.Context, p *plan.Plan, shard folder.Shard, options pipeline.Options) error {
	if options.Against != nil {
		a.progress.Warnf("A shard has no report; give --against to merge.")
	}
	parts, err := pipeline.RunShard(ctx, p, shard, options)
	if err != nil {
		return err
	}
	return a.print(map[string]any{"shard": shard.Index, "shards": shard.Of, "parts": parts, "dir": options.Dir},
		"Shard %v is in %s (parts: %d). When all are made, gather them with: puzzlemill merge DIR... -o DIR", shard, options.Dir, parts)
}

// show prints a run's summary.
func (a *app) show(report *reports.Report, dir string) error {
	a.progress.Stop()
	if a.json {
		return report.JSON(a.stdout)
	}
	if err := report.Terminal(a.stdout); err != nil {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, "\nReport: %s\n", store.Join(dir, folder.ReportFile))
	return err
}

// conclude ends a command that has written a run folder, or has failed to.
func (a *app) conclude(report *reports.Report, dir string, err error) error {
	if err != nil {
		return err
	}
	if err := a.show(report, dir); err != nil {
		return err
	}
	return pipeline.Check(report)
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Print a commented recipe to start from",
		Example: "  puzzlemill init > recipe.toml",
		Args:    wants(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			return a.print(map[string]string{"recipe": recipe.Builtin}, "%s", strings.TrimSpace(recipe.Builtin))
		},
	}
}
