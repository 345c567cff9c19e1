// Package cli is the command line: flags in, exit code out. Each command has a file of its own.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/pprof"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailure     = 1
	exitBadInput    = 2
	exitCheckFailed = 3
	exitInterrupted = 130
)

// grace is how long a command has to stop by itself after a signal. Files appear whole or not at all, so one that is
// stuck reading a pipe or syncing a disk can simply be cut off.
const grace = 1500 * time.Millisecond

// An app is one invocation.
type app struct {
	puzzles        pipeline.Registry
	stdin          io.Reader
	stdout, stderr io.Writer
	json           bool
	profile        string
	progress       *progress.Display
	started        bool // whether the command line was accepted
}

// Main runs puzzlemill as the process was asked to, and returns the exit code.
func Main(own ...games.Own) int { return process(own, (*app).root) }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "puzzlemill",
		Short: "Generate, solve and measure puzzle levels, and test card shuffles",
		Long: `puzzlemill generates sliding puzzles, water-sort levels and card deals in bulk, solves the
puzzles optimally, tests the shuffles, and writes Parquet tables and a report.

Exit codes: 0 done; 1 a failure at run time; 2 bad flags, recipe or input;
3 the work finished but a check did not hold; 130 interrupted.`,
		Example: `  puzzlemill run                              the built-in recipe; then open runs/0/report.html
  puzzlemill solve water ABAB/BABA/-/-        one level, with its moves in words`,
	}
	root.AddCommand(
		a.runCommand(nil),
		a.initCommand(),
		a.solveCommand(),
		a.exploreCommand(),
		a.fairnessCommand(),
		a.auditCommand(),
		a.campaignCommand(),
		a.calibrateCommand(),
		a.shipCommand(),
		a.exportCommand(),
		a.reportCommand(),
		a.verifyCommand(),
		a.mergeCommand(),
	)
	return root
}

func process(own []games.Own, root func(*app) *cobra.Command) int {
	puzzles, err := games.With(own)
	if err != nil {
		fmt.Fprintln(os.Stderr, "puzzlemill:", err)
		return exitFailure
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		time.Sleep(grace)
		fmt.Fprintln(os.Stderr, "interrupted")
		os.Exit(exitInterrupted)
	}()
	a := &app{puzzles: puzzles, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.execute(ctx, root(a), os.Args[1:])
}

func (a *app) execute(ctx context.Context, root *cobra.Command, args []string) int {
	cobra.EnableCommandSorting = false
	root.Version, root.SilenceUsage, root.SilenceErrors = plan.Version(), true, true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	root.PersistentFlags().StringVar(&a.profile, "cpu-profile", "", "write a CPU profile to this `FILE`")
	root.SetArgs(shieldLevels(args))
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	_ = root.PersistentFlags().MarkHidden("cpu-profile")
	completeChoices(root)

	a.progress = progress.Start(a.stderr)
	command, err := a.profiled(ctx, root)
	a.progress.Stop()
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil {
		fmt.Fprintln(a.stderr, "interrupted")
		return exitInterrupted
	}
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		if strings.TrimSpace(line) != "" {
			fmt.Fprintf(a.stderr, "%s: %s\n", root.Name(), printable(strings.TrimSpace(line)))
		}
	}
	switch _, isCheck := errors.AsType[pipeline.CheckError](err); {
	case !a.started:
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitBadInput
	case inputerr.IsInput(err):
		return exitBadInput
	case isCheck:
		return exitCheckFailed
	}
	return exitFailure
}

// shieldLevels keeps a water level that starts with an empty tube from being taken for a flag, by a space before it.
func shieldLevels(args []string) []string {
	shielded := append([]string{}, args...) // given nil, cobra would read os.Args
	for i, arg := range args {
		if strings.HasPrefix(arg, "-/") || strings.HasPrefix(arg, "-:") {
			shielded[i] = " " + arg
		}
	}
	return shielded
}

// printable keeps users' text from sending a terminal commands.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0x7f && r < 0xa0 {
			return ' '
		}
		return r
	}, text)
}

// print writes a command's result: the value under --json, else the text and a line end.
func (a *app) print(value any, format string, args ...any) error {
	a.progress.Stop()
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := fmt.Fprintf(a.stdout, format+"\n", args...)
	return err
}

// profiled runs the command line, under the profiler if --cpu-profile asks for it, and turns a panic into an error.
func (a *app) profiled(ctx context.Context, root *cobra.Command) (command *cobra.Command, err error) {
	var profile *atomicfile.File
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) (err error) {
		if err := command.ValidateRequiredFlags(); err != nil {
			return err
		}
		a.started = true
		if a.profile == "" {
			return nil
		}
		if err := datasets.CheckOutput(ctx, a.profile, datasets.OtherFile); err != nil {
			return err
		}
		if profile, err = atomicfile.Create(a.profile); err != nil {
			return err
		}
		return pprof.StartCPUProfile(profile)
	}
	defer func() {
		if cause := recover(); cause != nil {
			ours := fmt.Errorf("met a fault in puzzlemill itself (%v); please report it with the command that you ran", cause)
			err = cmp.Or(levels.PanicInRules(cause), ours)
		}
		if profile != nil {
			pprof.StopCPUProfile()
			err = cmp.Or(err, profile.Commit())
			profile.Discard()
		}
	}()
	return root.ExecuteContextC(ctx)
}
