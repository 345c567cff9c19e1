package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// levelFlags say how a user's levels are to be read and solved.
type levelFlags struct {
	puzzle *pipeline.Puzzle
	keys   *recipe.Flags
	given  datasets.LevelOptions // those that are no keys of a job
}

func addLevelFlags(command *cobra.Command, puzzle *pipeline.Puzzle) *levelFlags {
	flags := command.Flags()
	f := &levelFlags{puzzle: puzzle, keys: recipe.AddFlags(flags, puzzle.Puzzle, recipe.Rules, recipe.Search, recipe.Bounds)}
	if puzzle.ReaderFlags != nil {
		puzzle.ReaderFlags(flags, &f.given)
	}
	flags.StringVar(&f.given.Select, "select", "", "a `JQ` expression that turns each JSON or YAML document into levels")
	addFileFlags(command, &f.given.FileOptions)
	return f
}

func (f *levelFlags) options(job *plan.Job) datasets.LevelOptions {
	options := f.given
	options.Puzzle = job.Puzzle
	f.puzzle.Reader(job, &options)
	return options
}

func (a *app) levelFiles(paths []string, flags *levelFlags, job *plan.Job) *datasets.LevelFiles {
	return &datasets.LevelFiles{Paths: paths, Options: flags.options(job), Open: func(path string) (io.ReadCloser, error) {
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
	switch {
	case !u.reasons[reason] || u.file == "" && !u.pack:
		u.warn("%s", printable(u.problem(level).Error()))
		if len(u.reasons) < 1000 {
			u.reasons[reason] = true
		}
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

// goalsOf returns the goals of a sliding puzzle, or nil for any other level.
func goalsOf(level *row.Level) []string {
	var spec slide.Spec
	if level.Puzzle != games.Slide.Name || json.Unmarshal([]byte(level.Rules), &spec) != nil {
		return nil
	}
	return spec.Goal
}

// askAboutGoal is for when every level, such as this one, is unsolvable. Any unsolvable 3x3 board can reach the spiral,
// and any 4x4 the blank-first goal, so that a level can is no sign that it was meant to.
func (a *app) askAboutGoal(level *row.Level, job *plan.Job) {
	if goals := goalsOf(level); goals != nil && len(job.Goal) == 0 {
		if rules, _, err := slide.Parse(level.Board, slide.Spec{}); err == nil && slices.Equal(rules.Spec().Goal, goals) {
			a.progress.Warnf("no board given can reach the default goal, %s. Was another meant? --goal takes a board, spiral or blank-first", goals[0])
		}
	}
}
