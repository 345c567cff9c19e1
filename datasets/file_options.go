package datasets

import (
	"io"
	"os"
	"path/filepath"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
)

// FileOptions declare what a user's file of levels, deals or telemetry cannot show by itself.
type FileOptions struct {
	Encoding  string   // such as "gbk"; without it UTF-8, or what a byte-order mark says
	SkipLines int      // to leave out at the start of each file
	Ignore    []string // the names of fields and columns to leave out
	Sheet     string   // the name of the sheet to read from a workbook; without it the first
}

// OpenParts opens a folder of Parquet files as one table, which the readers of deals and telemetry take as they take a
// file. A run's folder stands for its deals.
func OpenParts(dir string) (io.ReadCloser, error) {
	if _, err := os.Stat(filepath.Join(dir, folder.PlanFile)); err == nil {
		dir = filepath.Join(dir, "deals")
	}
	return records.OpenParts(dir)
}
