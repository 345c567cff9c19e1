package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// wants checks the number of arguments, of which most is -1 for any, and says what they should be.
func wants(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s, but was given %d", strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" "), what, len(args))
		}
		return nil
	}
}

// perPuzzle gives a command one subcommand for each of the puzzles, so that each shows only its own flags.
func perPuzzle(parent *cobra.Command, puzzles []*pipeline.Puzzle, sub func(*pipeline.Puzzle) *cobra.Command) *cobra.Command {
	var names []string
	for _, puzzle := range puzzles {
		names = append(names, puzzle.Name)
	}
	parent.Use += " " + strings.Join(names, "|")
	parent.FParseErrWhitelist.UnknownFlags = true
	parent.Args = func(*cobra.Command, []string) error {
		return fmt.Errorf("%s must be followed by the puzzle: %s", parent.Name(), phrase.Choice(names))
	}
	parent.Run = func(*cobra.Command, []string) {} // only a command that runs has its arguments checked
	for _, puzzle := range puzzles {
		command := sub(puzzle)
		command.Long = cmp.Or(command.Long, parent.Long)
		command.Flags().SortFlags = false
		parent.AddCommand(command)
	}
	return parent
}

// A parsed flag is read by a function, whose error is the whole message.
type parsed struct {
	hint string
	set  func(text string) error
}

func (p parsed) Set(text string) error { return p.set(text) }
func (p parsed) String() string        { return "" }
func (p parsed) Type() string          { return p.hint }

// completeChoices lets the shell complete the value of every flag whose hint lists them, as in fit|whole|one.
func completeChoices(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if choices := strings.Split(flag.Value.Type(), "|"); len(choices) > 1 {
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, sub := range command.Commands() {
		completeChoices(sub)
	}
}

// resources returns what a command has to work with, unless it has flags to change that.
func (a *app) resources() pipeline.Resources {
	return pipeline.Resources{Puzzles: a.puzzles, Progress: a.progress}
}

const maxWorkers = 4096

// resourceFlags adds --workers and --memory. The function that it returns is for when the command runs.
func (a *app) resourceFlags(command *cobra.Command) func() pipeline.Resources {
	resources := pipeline.Resources{Memory: pipeline.DefaultMemory}
	command.Flags().Var(parsed{"N", func(text string) (err error) {
		if resources.Workers, err = strconv.Atoi(text); err != nil || resources.Workers < 1 || resources.Workers > maxWorkers {
			return fmt.Errorf("it must be a whole number from 1 to %d", maxWorkers)
		}
		return nil
	}}, "workers", "the number of threads that work at once (default: one for each core)")
	memoryFlag(command, &resources.Memory, "the memory that all workers share (default 4GiB)")
	return func() pipeline.Resources {
		debug.SetMemoryLimit(max(resources.Memory, pipeline.LeastMemory))
		resources.Progress, resources.Puzzles = a.progress, a.puzzles
		return resources
	}
}

// memoryFlag adds --memory, which leaves memory as it is unless given.
func memoryFlag(command *cobra.Command, memory *int64, help string) {
	command.Flags().Var(parsed{"SIZE", func(text string) error {
		bytes, err := humanize.ParseBytes(text)
		*memory = int64(min(bytes, math.MaxInt64/2))
		if err != nil || bytes < 1e6 {
			return errors.New("it must be a size of 1MB or more, such as 512MB or 8GB")
		}
		return nil
	}}, "memory", help)
}

// folderFlags are those of every command that writes a run folder.
type folderFlags struct {
	dir, against string
	force        bool
	resources    func() pipeline.Resources
}

func (a *app) folderFlags(command *cobra.Command, dirHelp string) *folderFlags {
	f := new(folderFlags)
	flags := command.Flags()
	flags.SortFlags = false
	flags.VarP(parsed{"DIR", func(text string) error {
		f.dir = text
		if text == "" {
			return errors.New("it is empty; name a folder")
		}
		return nil
	}}, "output", "o", dirHelp)
	flags.BoolVar(&f.force, "force", false, "replace another run in that folder")
	againstFlag(command, &f.against)
	f.resources = a.resourceFlags(command)
	return f
}

func (f *folderFlags) options(ctx context.Context, defaultDir string, exclude ...string) (pipeline.Options, error) {
	options := pipeline.Options{Resources: f.resources(), Dir: cmp.Or(f.dir, defaultDir), Force: f.force}
	err := options.ReadEarlier(ctx, f.against, exclude)
	return options, err
}

func againstFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "against", "", "compare with the earlier run in this `DIR`")
}

// seedFlag adds --seed, which leaves seed as it is unless given.
func seedFlag(command *cobra.Command, seed *string, help string) {
	command.Flags().Var(parsed{"SEED", func(text string) error {
		*seed = text
		if text == "" {
			return errors.New("it is empty; give a number or some text, such as tonight's date")
		}
		if !utf8.ValidString(text) {
			return errors.New("it is not UTF-8, so plan.json could not record it; give a number or plain text")
		}
		return nil
	}}, "seed", help)
}

// excludeFlag adds --exclude.
func excludeFlag(command *cobra.Command) *[]string {
	return command.Flags().StringArray("exclude", nil, "leave out the levels in the ledger, pack or run at this `PATH`; may be repeated")
}

// addFileFlags adds the flags of every command that reads a user's levels, deals or telemetry.
func addFileFlags(command *cobra.Command, options *datasets.FileOptions) {
	flags := command.Flags()
	flags.StringArrayVar(&options.Ignore, "ignore", nil, "leave out the field or column of this `NAME`; may be repeated")
	flags.Var(recipe.CountFlag(&options.SkipLines), "skip-lines", "leave out each file's first N lines")
	flags.StringVar(&options.Encoding, "encoding", "", "the `NAME` of the files' encoding, such as gbk or shift_jis (default UTF-8)")
	flags.StringVar(&options.Sheet, "sheet", "", "read the sheet of this `NAME` from an .xlsx workbook (default the first)")
}
