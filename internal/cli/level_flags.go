package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// levelFlags say how a user's levels are to be read and solved.
type levelFlags struct {
	puzzle  *pipeline.Puzzle
	keys    *recipe.Flags
	forFile *pflag.FlagSet        // the flags that are no keys of a job
	given   datasets.LevelOptions // and their values
}

func addLevelFlags(command *cobra.Command, puzzle *pipeline.Puzzle) *levelFlags {
	var apart cobra.Command
	f := &levelFlags{puzzle: puzzle, keys: recipe.AddFlags(command.Flags(), puzzle.Puzzle, recipe.Rules, recipe.Search, recipe.Bounds), forFile: apart.Flags()}
	f.forFile.SortFlags = false
	if puzzle.ReaderFlags != nil {
		puzzle.ReaderFlags(f.forFile, &f.given)
	}
	f.forFile.StringVar(&f.given.Select, "select", "", "a `JQ` expression that turns each document, or each row of a table, into levels")
	addFileFlags(&apart, &f.given.FileOptions)
	command.Flags().AddFlagSet(f.forFile)
	return f
}

func (f *levelFlags) options(job *plan.Job) datasets.LevelOptions {
	options := f.given
	options.Puzzle = job.Puzzle
	f.puzzle.Reader(job, &options)
	return options
}

// parCheckNodes bounds the search of each level that is solved only to check the reading against the file's pars.
const parCheckNodes = 300_000

func (a *app) levelFiles(ctx context.Context, paths []string, flags *levelFlags, job *plan.Job) *datasets.LevelFiles {
	check := &plan.Job{Puzzle: job.Puzzle, Tables: "small", MaxNodes: parCheckNodes}
	quick := flags.puzzle.Levels.NewLevelSolver(check, levels.SearchOptions(check, a.progress.Tables))
	options := flags.options(job)
	options.Solve = func(level row.Level) row.Level {
		var out levels.Batch
		if quick.Solve(ctx, &level, &out) != nil {
			return level // A search that fails proves nothing about the par, and will fail again where that is reported.
		}
		return out.Rows[0]
	}
	return &datasets.LevelFiles{Paths: paths, Options: options, Open: func(path string) (io.ReadCloser, error) {
		file, _, err := a.open(path)
		return file, err
	}}
}

// unreadLevels reports invalid levels. A reason is printed once, and later lines with the same reason are listed at the end.
type unreadLevels struct {
	warn    func(format string, args ...any)
	file    string // the one file; "" for a pack of files, or for arguments
	pack    bool
	count   int
	reasons map[string]bool
	repeats []string // the first few places whose reason was not printed again
}

const maxRepeats = 12

// advisedFlag matches the flag that settles a reason. Reasons with the same advice have one cause.
var advisedFlag = regexp.MustCompile(`pass --.*`)

// unreadLevels starts a report on the levels of some files, or on arguments if that is nil.
func (a *app) unreadLevels(files *datasets.LevelFiles) *unreadLevels {
	u := &unreadLevels{warn: a.progress.Warnf, reasons: map[string]bool{}}
	if files == nil {
		return u
	}
	switch info, err := os.Stat(files.Paths[0]); {
	case len(files.Paths) > 1 || err == nil && info.IsDir():
		u.pack = true
	case files.Paths[0] == "-":
		u.file = "standard input"
	default:
		u.file = files.Paths[0]
	}
	return u
}

// problem returns what is wrong with an invalid level, and where.
func (u *unreadLevels) problem(level *row.Level) error {
	switch {
	case u.file != "":
		return inputerr.At(u.file, int(level.Line.V), inputerr.Inputf("%s", level.Reason.V))
	case u.pack: // the reason has its place
		return inputerr.Inputf("%s", level.Reason.V)
	}
	return inputerr.Inputf("%.80q: %s", level.Board, level.Reason.V)
}

func (u *unreadLevels) add(level *row.Level) {
	u.count++
	reason, place := level.Reason.V, "line "+strconv.FormatInt(level.Line.V, 10)
	if u.pack {
		place, reason, _ = strings.Cut(reason, ": ")
		reason = strings.TrimPrefix(reason, fmt.Sprintf("line %d: ", level.Line.V))
	}
	reason = cmp.Or(advisedFlag.FindString(reason), reason)
	switch {
	case !u.reasons[reason] || u.file == "" && !u.pack:
		u.warn("%s", printable(u.problem(level).Error()))
		if len(u.reasons) < 1000 {
			u.reasons[reason] = true
		}
	case slices.Contains(u.repeats, printable(place)):
	case len(u.repeats) < maxRepeats:
		u.repeats = append(u.repeats, printable(place))
	case len(u.repeats) == maxRepeats:
		u.repeats = append(u.repeats, "more")
	}
}

// err returns the error that ends a command which was given so many levels, or nil.
func (u *unreadLevels) err(levels int) error {
	switch {
	case u.count == 0:
		return nil
	case len(u.repeats) == 0:
		return inputerr.Inputf("%d of %d levels could not be read", u.count, levels)
	}
	return inputerr.Inputf("%d of %d levels could not be read; for a reason above, also %s", u.count, levels, phrase.List(u.repeats))
}
