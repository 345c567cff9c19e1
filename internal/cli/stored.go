package cli

import (
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
)

func (a *app) reportCommand() *cobra.Command {
	var againstDir string
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a run's report.html and summary.md again, from its tables",
		Long: `Report writes a run's report.html and summary.md again, from its tables. With --against they also
say what has changed since an earlier run, and whether that is more than sampling noise.`,
		Example: "  puzzlemill report runs/2026-03-02 --against runs/2026-03-01",
		Args:    wants(1, 1, "one run folder"),
		RunE: func(command *cobra.Command, args []string) error {
			run, err := datasets.Open(args[0])
			if err != nil {
				return err
			}
			if err := run.Check(); err != nil {
				return err
			}
			var against *datasets.Run
			if againstDir != "" {
				if against, err = datasets.Open(againstDir); err != nil {
					return err
				}
			}
			to, err := store.At(command.Context(), run.Dir)
			if err != nil {
				return err
			}
			report, err := a.puzzles.WriteReport(run, against, to)
			if err != nil {
				return err
			}
			return a.show(report, run.Dir)
		},
	}
	againstFlag(command, &againstDir)
	return command
}

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify DIR",
		Short: "Check that a run's files are undamaged, and replay every solution",
		Long: `Verify checks each table of a run against its manifest, each level's id against its board,
and that each solution is legal, reaches the goal and costs what its row says. It exits 1 and
names the file if anything is wrong. It does not search again for shorter solutions.`,
		Example: "  puzzlemill verify runs/0",
		Args:    wants(1, 1, "one run folder"),
	}
	resources := a.resourceFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		run, err := datasets.Open(args[0])
		if err != nil {
			return err
		}
		sound, err := pipeline.Verify(command.Context(), run, resources())
		if err != nil {
			return err
		}
		return a.print(sound, "%s is sound. Tables checked: %d. Levels: %s. Solutions replayed: %s.",
			run.Dir, sound.Tables, humanize.Comma(sound.Levels), humanize.Comma(sound.Solutions))
	}
	return command
}

func (a *app) mergeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "merge DIR... -o DIR",
		Short: "Gather shards into the run that one machine would have made",
		Long: `Merge copies the parts of all shards into one run, and leaves the shards as they are.
Shards that were all written to one folder can be finished there: merge DIR -o DIR.`,
		Example: `  puzzlemill run recipe.toml --shard 0/2 -o shard0
  puzzlemill run recipe.toml --shard 1/2 -o shard1
  puzzlemill merge shard0 shard1 -o runs/merged`,
		Args: wants(1, -1, "the folder of each shard"),
	}
	flags := a.folderFlags(command, "write the run into this `DIR` or s3://bucket/prefix")
	_ = command.MarkFlagRequired("output")
	command.RunE = func(command *cobra.Command, args []string) error {
		options, err := flags.options(command.Context(), "")
		if err != nil {
			return err
		}
		report, err := pipeline.Merge(command.Context(), args, options)
		return a.conclude(report, options.Dir, err)
	}
	return command
}
