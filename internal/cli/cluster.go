package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
)

// A Cluster carries orders for parts from a run to its workers.
type Cluster interface {
	// AddFlags adds the flags of both sides to shared, and the others to run.
	AddFlags(shared, run *pflag.FlagSet)

	// CheckFlags refuses bad values before a folder is touched.
	CheckFlags() error

	// Spread returns when the workers have made all the parts.
	Spread(ctx context.Context, draft *folder.Draft, display *progress.Display) error

	// Work makes parts until ctx ends.
	Work(ctx context.Context, resources pipeline.Resources) error
}

// ClusterMain runs puzzlemill-cluster as the process was asked to, and returns the exit code.
func ClusterMain(cluster Cluster, own ...games.Own) int {
	return process(own, func(a *app) *cobra.Command {
		root := &cobra.Command{
			Use:   "puzzlemill-cluster",
			Short: "Spread a run over Temporal workers that share a folder or a bucket",
			Long: `puzzlemill-cluster spreads a run's parts over Temporal workers. The run and every worker must
be the same build of the program, and see the output folder at the same path or the same
s3:// bucket under their own AWS settings.

The server is found as Temporal's own tools find it: by TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE,
TEMPORAL_API_KEY and TEMPORAL_TLS_*, or by a profile in temporal.toml.`,
			Example: "  puzzlemill-cluster worker &\n  puzzlemill-cluster run recipe.toml --seed 2026-03-01 -o /shared/runs/2026-03-01",
		}
		run := a.runCommand(func(ctx context.Context, draft *folder.Draft) error { return cluster.Spread(ctx, draft, a.progress) })
		run.Example = "  puzzlemill-cluster run recipe.toml --seed 2026-03-01 -o /shared/runs/2026-03-01"
		run.Example += "\n  puzzlemill-cluster run recipe.toml --seed 2026-03-01 -o s3://levels/runs/2026-03-01"
		run.PreRunE = func(*cobra.Command, []string) error { return cluster.CheckFlags() }
		worker := &cobra.Command{
			Use:     "worker",
			Short:   "Make parts for any run on the task queue, until stopped",
			Example: "  TEMPORAL_ADDRESS=127.0.0.1:7233 puzzlemill-cluster worker --memory 16GB",
			Args:    wants(0, 0, "no arguments"),
		}
		resources := a.resourceFlags(worker)
		worker.RunE = func(command *cobra.Command, _ []string) error { return cluster.Work(command.Context(), resources()) }
		cluster.AddFlags(root.PersistentFlags(), run.Flags())
		root.AddCommand(run, worker)
		return root
	})
}
