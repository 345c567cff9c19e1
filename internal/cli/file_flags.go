package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
)

// addFileFlags adds the flags of every command that reads a user's levels, deals or telemetry.
func addFileFlags(command *cobra.Command, options *datasets.FileOptions) {
	flags := command.Flags()
	flags.StringArrayVar(&options.Ignore, "ignore", nil, "leave out the field or column of this `NAME`; may be repeated")
	flags.Var(countFlag(&options.SkipLines), "skip-lines", "leave out each file's first N lines")
	flags.StringVar(&options.Encoding, "encoding", "", "the `NAME` of the files' encoding, such as gbk or shift_jis (default UTF-8)")
}

func countFlag(count *int) parsed {
	return parsed{"N", func(text string) (err error) {
		if *count, err = strconv.Atoi(text); err != nil || *count < 0 {
			return errors.New("it must be a whole number from 0")
		}
		return nil
	}}
}
