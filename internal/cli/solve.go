package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
)

func (a *app) solveCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "solve",
		Short: "Find the shortest solutions of your own levels",
		Long: `Solve takes levels in the notation, or files or folders of them in any common shape, and prints a
shortest solution of each. An unsolvable level is an answer, and exits 0. A level that cannot be
read is reported while the others are still solved, and exits 2.

A board is rows of tiles, with 0 for a blank and # for a wall: "1 2 3/4 5 6/7 8 0".
Tubes are letters from the bottom up, with - for an empty one: ABAB/BABA/-/-.`,
	}
	for _, puzzle := range a.puzzles.WithLevels() {
		parent.Example = strings.TrimPrefix(parent.Example+"\n"+puzzle.Examples, "\n")
	}
	return perPuzzle(parent, a.puzzles.WithLevels(), func(puzzle *pipeline.Puzzle) *cobra.Command {
		command := &cobra.Command{Use: puzzle.Name + " (LEVEL... | -f FILE...)", Short: "Solve " + puzzle.Name + " levels", Example: puzzle.Examples}
		paths := command.Flags().StringArrayP("file", "f", nil, "read the levels from this `FILE` or folder, or - for standard input; more files may follow")
		flags, resources := addLevelFlags(command, puzzle), a.resourceFlags(command)
		command.Args = func(_ *cobra.Command, args []string) error {
			if len(args) == 1 && args[0] == "-" && len(*paths) == 0 {
				*paths = args
				return nil
			}
			return checkLevelArguments(flags, args, paths)
		}
		command.RunE = func(command *cobra.Command, args []string) error {
			job, err := flags.keys.Given("solve")
			if err != nil {
				return err
			}
			if len(*paths) > 0 {
				return a.solveFiles(command.Context(), *paths, flags, job, resources())
			}
			return a.solveArguments(command.Context(), args, flags, job, resources())
		}
		return command
	})
}

// checkLevelArguments adds the arguments to the paths, if there are any: the shell makes them of -f levels/*.json.
func checkLevelArguments(flags *levelFlags, args []string, paths *[]string) (err error) {
	noFile := func(arg string) bool { _, err := os.Stat(arg); return err != nil }
	if len(args)+len(*paths) == 0 || len(*paths) > 0 && slices.ContainsFunc(args, noFile) {
		return errors.New("give either levels as arguments, each in quotes, or a file of them with -f")
	}
	if len(*paths) > 0 {
		*paths = append(*paths, args...)
		return nil
	}
	flags.forFile.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Value.String() != "false" {
			err = fmt.Errorf("--%s is for a file; an argument is a whole level in the notation, as it stands", flag.Name)
		}
	})
	return err
}

func (a *app) solveArguments(ctx context.Context, args []string, flags *levelFlags, job *plan.Job, resources pipeline.Resources) (err error) {
	asLines := false
	if flags.puzzle.Arguments != nil {
		if asLines, err = flags.puzzle.Arguments(job, args); err != nil {
			return err
		}
	}
	job.Count = int64(len(args))
	solver := pipeline.NewSolver(flags.puzzle, job, resources)
	return a.solve(ctx, solver, job, nil, true, func(yield func(row.Level, error) bool) {
		for _, arg := range args {
			level := solver.Read(strings.TrimSpace(arg))
			if _, err := os.Stat(arg); err == nil && level.Status == row.Invalid {
				level.Reason.V = "this names a file; read it with -f"
			} else if level.Status == row.Invalid || asLines {
				level = asInFile(arg, flags.options(job), level)
			}
			if !yield(level, nil) {
				return
			}
		}
	})
}

// asInFile returns the level that a text is as the one line of a file, or else the fallback.
func asInFile(text string, options datasets.LevelOptions, fallback row.Level) row.Level {
	var levels []row.Level
	for level, err := range datasets.ReadLevels(strings.NewReader(text), "", options) {
		if err != nil || level.Status == row.Invalid {
			return fallback
		}
		levels = append(levels, level)
	}
	if len(levels) != 1 {
		return fallback
	}
	levels[0].Line = fallback.Line
	return levels[0]
}

// lookAhead is how many levels of a file are read before any is solved. They decide which tables pay.
const lookAhead = 20_000

func (a *app) solveFiles(ctx context.Context, paths []string, flags *levelFlags, job *plan.Job, resources pipeline.Resources) error {
	files := a.levelFiles(ctx, paths, flags, job)
	next, stop := iter.Pull2(files.All(ctx))
	defer stop()

	// Whoever writes to a pipe may be waiting for one answer before they send the next level.
	piped := slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == "-" || err != nil || !info.Mode().IsRegular() && !info.IsDir()
	})
	var ahead []row.Level
	var unreadable error
	for more := !piped; more && unreadable == nil && len(ahead) < lookAhead; {
		var level row.Level
		if level, unreadable, more = next(); more && unreadable == nil {
			ahead = append(ahead, level)
		}
	}
	if errors.Is(unreadable, datasets.ErrMisread) {
		return unreadable
	}
	flags.puzzle.Preview(job, ahead)
	return a.solve(ctx, pipeline.NewSolver(flags.puzzle, job, resources), job, files, piped, func(yield func(row.Level, error) bool) {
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

// solve prints each level's answer: at once if prompt, else in good time. The levels come from the files, if any.
func (a *app) solve(ctx context.Context, solver *pipeline.Solver, job *plan.Job, files *datasets.LevelFiles, prompt bool, levels iter.Seq2[row.Level, error]) error {
	out, flushed, watched := bufio.NewWriterSize(a.stdout, 64<<10), time.Now(), progress.IsTerminal(a.stdout)
	answer := a.answerWriter(out, solver, job.Blind)
	unread := a.unreadLevels(files)
	var count int
	var question string // about the first unsolvable level that raises one
	var only error
	err := solver.Solve(ctx, levels, func(level *row.Level) (err error) {
		count++
		switch {
		case level.Status == row.Unsolvable && question == "":
			_, question = solver.Unsolvable(level)
		case level.Status == row.Invalid && solver.Alone():
			only = unread.problem(level)
		case level.Status == row.Invalid:
			unread.add(level)
		}
		if err = answer(level); err != nil || !prompt && !watched && time.Since(flushed) < time.Second {
			return err
		}
		flushed = time.Now()
		a.progress.Above(func() { err = out.Flush() })
		return err
	})
	a.progress.Stop()
	if err = cmp.Or(err, out.Flush(), only); err != nil {
		return err
	}
	if files != nil {
		a.progress.Warnf("%s", printable(files.Source().Read))
	}
	if question != "" {
		a.progress.Warnf("%s", question)
	}
	return unread.err(count)
}
