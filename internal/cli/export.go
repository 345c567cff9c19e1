package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
)

var exportFormats = []string{"json", "jsonl", "csv", "pbn"}

const exportChoice = "json, jsonl, csv or pbn"

// An export is what the command is asked for and, under --json, what it says of the file that it wrote.
type export struct {
	File   string `json:"file"`
	Format string `json:"format"`
	Rows   int64  `json:"rows"`
	job    string
}

func (a *app) exportCommand() *cobra.Command {
	var e export
	command := &cobra.Command{
		Use:   "export DIR --format json|jsonl|csv|pbn",
		Short: "Write a run's levels or deals as JSON, CSV or PBN",
		Long: `Export writes the rows of a run for a game, a script or a spreadsheet. Solve and audit read the
levels back unchanged. CSV holds either levels or deals, so a run that has both needs --job.
PBN is for a cards job that deals four hands of 13.`,
		Example: `  puzzlemill export runs/0 --format jsonl
  puzzlemill export runs/0 --job water-9 -o levels.csv`,
		Args: cobra.MatchAll(wants(1, 1, "one run folder"), func(*cobra.Command, []string) error { return e.settleFormat(a.json) }),
		RunE: func(command *cobra.Command, args []string) error {
			run, err := datasets.Open(args[0])
			if err != nil {
				return err
			}
			write := func(w io.Writer) (err error) {
				e.Rows, err = run.Export(command.Context(), w, e.Format, e.job)
				return err
			}
			if e.File == "" {
				return write(a.stdout)
			}
			if err := checkTarget(e.File, run); err != nil {
				return err
			}
			if err := atomicfile.Write(e.File, write); err != nil {
				return err
			}
			noun := "rows"
			if e.Rows == 1 {
				noun = "row"
			}
			return a.print(e, "Wrote %s %s to %s.", humanize.Comma(e.Rows), noun, e.File)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(parsed{strings.Join(exportFormats, "|"), func(text string) error {
		e.Format = text
		return nil
	}}, "format", "the format of the rows (default: the ending of the file's name)")
	flags.StringVar(&e.job, "job", "", "write only the job of this `NAME`")
	flags.StringVarP(&e.File, "output", "o", "", "write to this `FILE` (default: standard output)")
	return command
}

// settleFormat takes the format from --format, else from the file's name, else from --json.
func (e *export) settleFormat(asJSON bool) error {
	if e.File == "-" {
		e.File = ""
	}
	if ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(e.File), ".")); slices.Contains(exportFormats, ending) {
		e.Format = cmp.Or(e.Format, ending)
	}
	if asJSON {
		e.Format = cmp.Or(e.Format, "json")
	}
	e.Format = strings.ToLower(e.Format)
	switch {
	case e.Format == "":
		return fmt.Errorf("export needs --format: %s", exportChoice)
	case !slices.Contains(exportFormats, e.Format):
		return fmt.Errorf("--format must be %s, not %.40q", exportChoice, e.Format)
	case asJSON && e.File == "" && !strings.HasPrefix(e.Format, "json"):
		return fmt.Errorf("--json and --format %s both ask for standard output; leave one out, or name a file with -o", e.Format)
	}
	return nil
}

// checkTarget refuses a path that is a folder, or one of the run's own files.
func checkTarget(path string, run *datasets.Run) error {
	target, _ := os.Stat(path) // any other trouble shows when the file is written
	if target == nil {
		return nil
	}
	if target.IsDir() {
		return inputerr.Inputf("%s is a folder; name a file with -o", path)
	}
	own := []string{folder.PlanFile, folder.ManifestFile}
	for _, table := range run.Manifest.Tables {
		own = append(own, table.Path)
	}
	for _, name := range own {
		if info, err := os.Stat(filepath.Join(run.Dir, name)); err == nil && os.SameFile(info, target) {
			return inputerr.Inputf("%s is part of the run; name another file with -o", path)
		}
	}
	return nil
}
