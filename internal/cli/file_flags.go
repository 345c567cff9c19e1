package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
)

// addFileFlags adds the flags of every command that reads a user's levels, deals or telemetry.
func addFileFlags(command *cobra.Command, options *datasets.FileOptions) {
	flags := command.Flags()
	flags.StringArrayVar(&options.Ignore, "ignore", nil, "leave out the field or column of this `NAME`; may be repeated")
	flags.Var(recipe.CountFlag(&options.SkipLines), "skip-lines", "leave out each file's first N lines")
	flags.StringVar(&options.Encoding, "encoding", "", "the `NAME` of the files' encoding, such as gbk or shift_jis (default UTF-8)")
	flags.StringVar(&options.Sheet, "sheet", "", "read the sheet of this `NAME` from an .xlsx workbook (default the first)")
}

// openRecords opens a file of deals or telemetry, or a folder of Parquet files, and returns its name for messages.
func (a *app) openRecords(path string) (file io.ReadCloser, name string, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		file, err = datasets.OpenParts(path)
		return file, path, err
	}
	return a.open(path)
}
