package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
)

// loneTile matches what the shell makes of a board without quotes.
var loneTile = regexp.MustCompile(`^\d\d?$`)

// levelFlags say how a user's levels are to be read and solved.
type levelFlags struct {
	puzzle   *pipeline.Puzzle
	keys     *recipe.Flags
	topFirst bool
}

func addLevelFlags(command *cobra.Command, puzzle *pipeline.Puzzle) *levelFlags {
	f := &levelFlags{puzzle: puzzle, keys: recipe.AddFlags(command.Flags(), puzzle.Puzzle, recipe.Rules, recipe.Search, recipe.Bounds)}
	if puzzle.Puzzle == recipe.Water {
		command.Flags().BoolVar(&f.topFirst, "top-first", false, "the file lists each tube from the top down")
	}
	return f
}

func (f *levelFlags) read(r io.Reader, name string, job *plan.Job) iter.Seq2[row.Level, error] {
	options := f.puzzle.ReadOptions(job)
	options.TopFirst = f.topFirst
	return datasets.ReadLevels(r, name, options)
}

func (a *app) solveCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "solve",
		Short: "Find the shortest solutions of your own levels",
		Long: `Solve takes levels in the notation, or a file of them in any common shape, and prints a shortest
solution of each. An unsolvable level is an answer, and exits 0. A level that cannot be read is
reported while the others are still solved, and exits 2.

A board is rows of tiles, with 0 for a blank and # for a wall: "1 2 3/4 5 6/7 8 0".
Tubes are letters from the bottom up, with - for an empty one: ABAB/BABA/-/-.`,
	}
	for _, puzzle := range a.puzzles.WithLevels() {
		parent.Example = strings.TrimPrefix(parent.Example+"\n"+puzzle.Examples, "\n")
	}
	return perPuzzle(parent, a.puzzles.WithLevels(), func(puzzle *pipeline.Puzzle) *cobra.Command {
		command := &cobra.Command{Use: puzzle.Name + " (LEVEL... | -f FILE)", Short: "Solve " + puzzle.Name + " levels", Example: puzzle.Examples}
		path := command.Flags().StringP("file", "f", "", "read the levels from this `FILE`, or - for standard input")
		flags, resources := addLevelFlags(command, puzzle), a.resourceFlags(command)
		command.Args = func(_ *cobra.Command, args []string) error {
			if (len(args) == 0) == (*path == "") {
				return errors.New("give either levels as arguments, each in quotes, or a file of them with -f")
			}
			if puzzle.Puzzle == recipe.Slide && len(args) > 1 && slices.ContainsFunc(args, loneTile.MatchString) {
				return errors.New(`put each level in quotes, as in "1 2 3/4 0 5", or the shell cuts it at its spaces`)
			}
			if flags.topFirst && *path == "" {
				return errors.New("--top-first is for a file; an argument is the notation, which lists each tube from the bottom up")
			}
			return nil
		}
		command.RunE = func(command *cobra.Command, args []string) error {
			job, err := flags.keys.Given("solve")
			if err != nil {
				return err
			}
			if len(args) == 1 && args[0] == "-" {
				*path = "-"
			}
			if *path != "" {
				return a.solveFile(command.Context(), *path, flags, job, resources())
			}
			return a.solveArguments(command.Context(), args, puzzle, job, resources())
		}
		return command
	})
}

func (a *app) solveArguments(ctx context.Context, args []string, puzzle *pipeline.Puzzle, job *plan.Job, resources pipeline.Resources) error {
	job.Count = int64(len(args))
	solver := pipeline.NewSolver(puzzle, job, resources)
	return a.solve(ctx, solver, "", true, func(yield func(row.Level, error) bool) {
		for _, arg := range args {
			level := solver.Read(strings.TrimSpace(arg))
			if _, err := os.Stat(arg); err == nil && level.Status == row.Invalid {
				level.Reason.V = "this names a file; read it with -f"
			}
			if !yield(level, nil) {
				return
			}
		}
	})
}

// lookAhead is how many levels of a file are read before any is solved. They decide which tables pay.
const lookAhead = 20_000

func (a *app) solveFile(ctx context.Context, path string, flags *levelFlags, job *plan.Job, resources pipeline.Resources) error {
	file, name, err := a.open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	next, stop := iter.Pull2(flags.read(file, name, job))
	defer stop()

	// Whoever writes to a pipe may be waiting for one answer before they send the next level.
	info, err := os.Stat(path)
	piped := path == "-" || err != nil || !info.Mode().IsRegular()
	var ahead []row.Level
	var unreadable error
	for more := !piped; more && unreadable == nil && len(ahead) < lookAhead; {
		var level row.Level
		if level, unreadable, more = next(); more && unreadable == nil {
			ahead = append(ahead, level)
		}
	}
	flags.puzzle.Preview(job, ahead)
	return a.solve(ctx, pipeline.NewSolver(flags.puzzle, job, resources), name, piped, func(yield func(row.Level, error) bool) {
		for _, level := range ahead {
			if !yield(level, nil) {
				return
			}
		}
		ahead = nil
		if unreadable != nil {
			yield(row.Level{}, unreadable)
			return
		}
		for level, err, more := next(); more && yield(level, err); level, err, more = next() {
			continue
		}
	})
}

// solve prints each level's answer: at once if prompt, else in good time. The levels come from the named file, if any.
func (a *app) solve(ctx context.Context, solver *pipeline.Solver, file string, prompt bool, levels iter.Seq2[row.Level, error]) error {
	out, flushed, watched := bufio.NewWriterSize(a.stdout, 64<<10), time.Now(), progress.IsTerminal(a.stdout)
	answer := a.answerWriter(out, solver)
	var count, invalid int
	var first error
	err := solver.Solve(ctx, levels, func(level *row.Level) (err error) {
		count++
		if level.Status == row.Invalid {
			problem := inputerr.At(file, int(level.Line.V), inputerr.Inputf("%s", level.Reason.V))
			if file == "" {
				problem = inputerr.Inputf("%.80q: %s", level.Board, level.Reason.V)
			}
			invalid++
			if solver.Alone() {
				first = problem
			} else {
				a.progress.Warnf("%s", printable(problem.Error()))
			}
		}
		if err = answer(level); err != nil || !prompt && !watched && time.Since(flushed) < time.Second {
			return err
		}
		flushed = time.Now()
		a.progress.Above(func() { err = out.Flush() })
		return err
	})
	a.progress.Stop()
	if err = cmp.Or(err, out.Flush(), first); err != nil || invalid == 0 {
		return err
	}
	return inputerr.Inputf("%d of %d levels could not be read", invalid, count)
}
