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
		Long: `Solve prints a shortest solution of each level that you type, or of each level in some files or
folders. It exits 0 even if a level is unsolvable. If a level cannot be read, it says why, solves
the others, and exits 2.`,
	}
	about := parent.Long
	for _, puzzle := range a.puzzles.WithLevels() {
		parent.Example = strings.TrimPrefix(parent.Example+"\n"+puzzle.Examples, "\n")
		parent.Long = strings.TrimSpace(parent.Long + "\n\n" + puzzle.Notation)
	}
	return perPuzzle(parent, a.puzzles.WithLevels(), func(puzzle *pipeline.Puzzle) *cobra.Command {
		command := &cobra.Command{Use: puzzle.Name + " (LEVEL... | -f FILE...)", Short: "Solve " + puzzle.Name + " levels", Example: puzzle.Examples}
		command.Long = strings.TrimSpace(about + "\n\n" + puzzle.Notation)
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
			s := solveRequest{flags, job, resources()}
			if len(*paths) > 0 {
				return a.solveFiles(command.Context(), s, *paths)
			}
			return a.solveArguments(command.Context(), s, args)
		}
		return command
	})
}

// A solveRequest is the command line of solve, but for the levels.
type solveRequest struct {
	*levelFlags
	job       *plan.Job
	resources pipeline.Resources
}

// checkLevelArguments makes sure that levels come either from files or from the arguments. After -f, arguments are more
// files, since the shell turns -f levels/*.json into one flag and many arguments.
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

func (a *app) solveArguments(ctx context.Context, s solveRequest, args []string) (err error) {
	asLines := false
	if s.puzzle.Arguments != nil {
		if asLines, err = s.puzzle.Arguments(s.job, args); err != nil {
			return err
		}
	}
	s.job.Count = int64(len(args))
	return a.solve(ctx, s, nil, true, func(yield func(row.Level, error) bool) {
		for _, arg := range args {
			level, err := s.puzzle.Levels.Read(s.job, strings.TrimSpace(arg))
			if err != nil {
				level = row.Level{Board: strings.TrimSpace(arg), Status: row.Invalid, Reason: row.Some(err.Error())}
			}
			if _, missing := os.Stat(arg); err != nil && missing == nil {
				level.Reason.V = "this names a file; read it with -f"
			} else if err != nil || asLines {
				level = asInFile(arg, s.options(s.job), level)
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

// lookAhead is how many levels of a file are read before any is solved. They show whether large tables are worth building.
const lookAhead = 20_000

func (a *app) solveFiles(ctx context.Context, s solveRequest, paths []string) error {
	files := a.levelFiles(ctx, paths, s.levelFlags, s.job)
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
	s.puzzle.Preview(s.job, ahead)
	return a.solve(ctx, s, files, piped, func(yield func(row.Level, error) bool) {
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

// solve prints each level's answer: at once if prompt is set or a person is watching, and otherwise about once a second.
// Files is nil if the levels are arguments.
func (a *app) solve(ctx context.Context, s solveRequest, files *datasets.LevelFiles, prompt bool, levels iter.Seq2[row.Level, error]) error {
	solver, err := s.resources.SolverFor(s.job)
	if err != nil {
		return err
	}
	out, flushed, watched := bufio.NewWriterSize(a.stdout, 64<<10), time.Now(), progress.IsTerminal(a.stdout)
	answer := a.answerWriter(out, solver, s.puzzle, s.job)
	unread := a.unreadLevels(files)
	var count int
	var question string // about the first unsolvable level that raises one
	var only error      // what is wrong with the level, if there is just one
	err = s.resources.SolveEach(ctx, solver, s.job, levels, func(level *row.Level) (err error) {
		count++
		switch {
		case level.Status == row.Unsolvable && question == "":
			_, question = s.puzzle.Explain(s.job, level)
		case level.Status == row.Invalid && s.job.Count == 1:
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
