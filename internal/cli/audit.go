package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
)

func (a *app) auditCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "audit",
		Short: "Find what is wrong with a file of levels",
		Long: `Audit solves and measures the levels of some files, a folder or a pack, and writes a report that
lists its findings by name and line. Run it before every release.

It exits 3 if a level is unsolvable, is solved already, repeats another, has a wrong par, or has
a move limit or a star limit that no solution can meet. It exits 2 if a level cannot be read, or
if a pack's arrays disagree with its board. Near copies, spikes, dips and levels that cannot be
lost are only advice.`,
		Example: "  puzzlemill audit water levels.json -o runs/audit",
	}
	return perPuzzle(parent, a.puzzles.WithLevels(), func(puzzle *pipeline.Puzzle) *cobra.Command {
		command := &cobra.Command{
			Use:     puzzle.Name + " FILE...",
			Short:   "Audit " + puzzle.Name + " levels",
			Example: "  puzzlemill audit " + puzzle.Name + " levels.csv -o runs/audit",
			Args:    wants(1, -1, "one file of levels or more, or a folder"),
		}
		levelFlags, format := addLevelFlags(command, puzzle), formatFlag(command)
		folderFlags := a.folderFlags(command, "write the audit into this `DIR` (default runs/audit-NAME, replacing the last audit there)")
		metrics := command.Flags().Lookup("metrics")
		metrics.Usage = "also measure difficulty; --metrics=false is quicker and gives less advice"
		_ = metrics.Value.Set("true")
		command.RunE = func(command *cobra.Command, args []string) error {
			job, err := levelFlags.keys.Given("audit")
			if err != nil {
				return err
			}
			files := a.levelFiles(command.Context(), args, levelFlags, job)
			aims := collectAims(files)
			levels, unread, err := a.spoolLevels(command.Context(), files, job)
			if err != nil {
				return err
			}
			defer levels.Close()
			options, err := folderFlags.options(command.Context(), pipeline.DefaultDir("audit-"+strings.TrimSuffix(job.Source.File, filepath.Ext(job.Source.File))))
			if err != nil {
				return err
			}
			// Mending a file and auditing it again is the usual round, so that needs no --force.
			options.Force = options.Force || folderFlags.dir == "" && pipeline.HoldsAuditOf(command.Context(), options.Dir, job)
			options.Aims = aims
			p := plan.New(recipe.DefaultSeed, *job)
			p.TableFormat = *format
			report, err := pipeline.Audit(command.Context(), p, levels, options)
			err = a.conclude(report, options.Dir, err)
			if report == nil {
				return err
			}
			a.askAboutUnsolvable(options.Dir, puzzle, job)
			return errors.Join(err, unread.err(int(levels.Len())))
		}
		return command
	})
}

// spoolLevels puts the levels of some files aside, says what was read, and records that in the job.
func (a *app) spoolLevels(ctx context.Context, files *datasets.LevelFiles, job *plan.Job) (*pipeline.Spool, *unreadLevels, error) {
	unread := a.unreadLevels(files)
	levels, err := pipeline.NewSpool(func(yield func(row.Level, error) bool) {
		for level, err := range files.All(ctx) {
			if level.Status == row.Invalid {
				unread.add(&level)
			}
			if !yield(level, err) {
				return
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	job.Source = new(files.Source())
	a.progress.Warnf("%s", printable(job.Source.Read))
	return levels, unread, nil
}

// askAboutUnsolvable reads an audit's levels back, as far as the first unsolvable one that raises a question.
func (a *app) askAboutUnsolvable(dir string, puzzle *pipeline.Puzzle, job *plan.Job) {
	run, err := datasets.Open(dir)
	if err != nil || puzzle.Unsolvable == nil {
		return // the audit is done, and at most a hint is lost
	}
	for level, err := range run.Levels(job.Name) {
		if err != nil {
			return
		}
		if _, question := puzzle.Explain(job, level); question != "" {
			a.progress.Warnf("%s", question)
			return
		}
	}
}

// packStart matches how a campaign's pack begins, so that no other file is held in memory.
var packStart = regexp.MustCompile(`^\W*"format"\s*:\s*\d+\s*,\s*"(slim|levels)"`)

// maxPackBytes is more than a pack of the most slots takes.
const maxPackBytes = 128 << 20

// collectAims returns what a campaign asked of each level, by id. The map starts empty, and is filled as the files are
// read, from those that are packs. A pipe can be read only once, so they cannot be opened again for it.
func collectAims(files *datasets.LevelFiles) map[string]analyze.Aim {
	aims, open := map[string]analyze.Aim{}, files.Open
	files.Open = func(path string) (io.ReadCloser, error) {
		file, err := open(path)
		if err != nil {
			return nil, err
		}
		rest, seen := bufio.NewReader(file), new(bytes.Buffer)
		// What is wrong with a file is for the reader of levels to say.
		if start, _ := rest.Peek(128); packStart.Match(start) {
			if pack, err := datasets.ReadPack(io.TeeReader(io.LimitReader(rest, maxPackBytes), seen), path); err == nil {
				addAims(aims, pack)
			}
		}
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(seen, rest), file}, nil
	}
	return aims
}

func addAims(aims map[string]analyze.Aim, pack *datasets.Pack) {
	for _, slot := range pack.Levels {
		if slot.Slot > 0 {
			aims[strings.ToLower(slot.ID)] = analyze.Aim{By: slot.By, Target: slot.Target, Missed: !slot.WithinTolerance(), Tier: slot.Tier.V}
		}
	}
}
