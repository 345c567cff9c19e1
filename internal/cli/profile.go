package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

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
