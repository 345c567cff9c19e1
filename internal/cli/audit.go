package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
)

func (a *app) auditCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "audit",
		Short: "Find what is wrong with a file of levels",
		Long: `Audit solves and measures the levels of a file, and writes a run folder whose report lists its
findings by name and line. A level that is unsolvable, already solved, a duplicate or has a wrong
par exits 3. One that cannot be read exits 2. Spikes, dips and levels that cannot be lost are advice.`,
		Example: "  puzzlemill audit water levels.json -o runs/audit",
	}
	return perPuzzle(parent, a.puzzles.WithLevels(), func(puzzle *pipeline.Puzzle) *cobra.Command {
		command := &cobra.Command{
			Use:     puzzle.Name + " FILE",
			Short:   "Audit " + puzzle.Name + " levels",
			Example: "  puzzlemill audit " + puzzle.Name + " levels.csv -o runs/audit",
			Args:    wants(1, 1, "one file of levels"),
		}
		levelFlags, format := addLevelFlags(command, puzzle), formatFlag(command)
		folderFlags := a.folderFlags(command, "write the audit into this `DIR` (default runs/audit-NAME, replacing the last audit there)")
		metrics := command.Flags().Lookup("metrics")
		metrics.Usage = "on by default; --metrics=false is quicker and gives less advice"
		_ = metrics.Value.Set("true")
		command.RunE = func(command *cobra.Command, args []string) error {
			job, err := levelFlags.keys.Given("audit")
			if err != nil {
				return err
			}
			levels, unreadable, err := a.readAll(args[0], levelFlags, job)
			if err != nil {
				return err
			}
			options, err := folderFlags.options(command.Context(), pipeline.DefaultDir("audit-"+strings.TrimSuffix(job.Source.File, filepath.Ext(job.Source.File))))
			if err != nil {
				return err
			}
			// Mending a file and auditing it again is the usual round, so that needs no --force.
			options.Force = options.Force || folderFlags.dir == "" && pipeline.HoldsAuditOf(options.Dir, job)
			p := plan.New(recipe.DefaultSeed, *job)
			p.TableFormat = *format
			report, err := pipeline.Audit(command.Context(), p, levels, options)
			err = a.conclude(report, options.Dir, err)
			if report != nil && unreadable > 0 {
				return errors.Join(err, inputerr.Inputf("%d of %d levels could not be read", unreadable, len(levels)))
			}
			return err
		}
		return command
	})
}

// readAll returns a file's levels and how many of them are invalid, and records in the job where they came from.
func (a *app) readAll(path string, flags *levelFlags, job *plan.Job) (levels []row.Level, invalid int, err error) {
	file, name, err := a.open(path)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	for level, err := range flags.read(io.TeeReader(file, sum), name, job) {
		if err != nil {
			return nil, 0, err
		}
		if level.Status == row.Invalid {
			invalid++
			a.progress.Warnf("%s", printable(inputerr.At(name, int(level.Line.V), inputerr.Inputf("%s", level.Reason.V)).Error()))
		}
		levels = append(levels, level)
	}
	if len(levels) == 0 {
		return nil, 0, inputerr.Inputf("%s has no levels", name)
	}
	job.Source = &plan.Source{File: filepath.Base(name), SHA256: hex.EncodeToString(sum.Sum(nil)), TopFirst: flags.topFirst}
	return levels, invalid, nil
}
