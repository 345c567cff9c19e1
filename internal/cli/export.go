package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// runFormats are those of a run's rows. A pack has only slimFormat.
var runFormats = []string{"json", "jsonl", "csv", "pbn"}

const (
	slimFormat   = "slim"
	exportChoice = "json, jsonl, csv or pbn for a run, or slim for a pack"
)

// An export is what the command is asked for and, under --json, what it says of the file that it wrote.
type export struct {
	File   string `json:"file"`
	Format string `json:"format"`
	Rows   int64  `json:"rows"`

	job      string
	practice bool
}

func (a *app) exportCommand() *cobra.Command {
	var e export
	command := &cobra.Command{
		Use:   "export DIR|PACK --format json|jsonl|csv|pbn|slim",
		Short: "Write a run's levels or deals as JSON, CSV or PBN, or a slim pack",
		Long: `Export writes the rows of a run for a game, a script or a spreadsheet. Solve and audit read the
levels back unchanged. CSV holds either levels or deals, so a run that has both needs --job.

PBN is for a cards job that deals four hands of 13. People may play those boards, so export
refuses them if the seed has under 32 characters or the shuffle failed its tests. Deal them
with --seed secret, or add --practice if nothing is at stake.

A campaign's pack is exported as slim: JSON with only what a game loads, and with no null and no
list directly inside a list, so that Unity's JsonUtility can read it.`,
		Example: `  puzzlemill export runs/0 --format jsonl
  puzzlemill export runs/0 --job water-9 -o levels.csv
  puzzlemill export pack.json --format slim -o levels.json`,
		Args: cobra.MatchAll(wants(1, 1, "one run folder or pack"), func(*cobra.Command, []string) error { return e.settleFormat(a.json) }),
		RunE: func(command *cobra.Command, args []string) error {
			write, err := a.openExport(command.Context(), args[0], &e)
			if err != nil {
				return err
			}
			if e.File == "" {
				return write(a.stdout)
			}
			kind := datasets.OtherFile
			if e.Format == slimFormat {
				kind = datasets.SlimPackFile
			}
			if err := datasets.CheckOutput(command.Context(), e.File, kind, args[0]); err != nil {
				return err
			}
			if err := store.WriteFile(command.Context(), e.File, write); err != nil {
				return err
			}
			return a.print(e, "Wrote %s to %s.", phrase.Count(e.Rows, "row"), e.File)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(parsed{strings.Join(runFormats, "|") + "|" + slimFormat, func(text string) error {
		e.Format = text
		return nil
	}}, "format", "the format of the rows (default: the ending of the file's name)")
	flags.StringVar(&e.job, "job", "", "write only the job of this `NAME`")
	flags.BoolVar(&e.practice, "practice", false, "write PBN even if the seed can be guessed or the shuffle failed its tests")
	flags.StringVarP(&e.File, "output", "o", "", "write to this `FILE` (default: standard output)")
	return command
}

// settleFormat takes the format from --format, else from the file's name, else from --json.
func (e *export) settleFormat(asJSON bool) error {
	if e.File == "-" {
		e.File = ""
	}
	if ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(e.File), ".")); slices.Contains(runFormats, ending) {
		e.Format = cmp.Or(e.Format, ending)
	}
	if asJSON {
		e.Format = cmp.Or(e.Format, "json")
	}
	e.Format = strings.ToLower(e.Format)
	switch {
	case e.Format == "":
		return fmt.Errorf("export needs --format: %s", exportChoice)
	case !slices.Contains(runFormats, e.Format) && e.Format != slimFormat:
		return fmt.Errorf("--format must be %s, not %.40q", exportChoice, e.Format)
	case e.Format == slimFormat && e.job != "":
		return errors.New("--job is for a run, and a slim pack holds every level of its pack; leave it out")
	case asJSON && e.File == "" && !strings.HasPrefix(e.Format, "json") && e.Format != slimFormat:
		return fmt.Errorf("--json and --format %s both ask for standard output; leave one out, or name a file with -o", e.Format)
	}
	return nil
}

// openExport returns the function that writes an export and counts its rows.
func (a *app) openExport(ctx context.Context, source string, e *export) (write func(io.Writer) error, err error) {
	isFolder, err := store.IsFolder(ctx, source)
	if err != nil {
		return nil, err
	}
	switch slim := e.Format == slimFormat; {
	case slim && isFolder:
		return nil, inputerr.Inputf("--format slim is for a campaign's pack, and %s is a folder; give the file that puzzlemill campaign wrote", source)
	case slim:
		pack, err := a.readPack(source)
		if err != nil {
			return nil, err
		}
		e.Rows = int64(len(pack.Levels))
		return pack.WriteSlim, nil
	case !isFolder && store.IsFile(ctx, source):
		return nil, inputerr.Inputf("%s is a file, and a run is a folder; if it is a campaign's pack, add --format slim", source)
	}
	run, err := datasets.Open(source)
	if err != nil {
		return nil, err
	}
	if e.Format == "pbn" && !e.practice {
		if err := run.CheckPlayable(e.job); err != nil {
			return nil, err
		}
	}
	return func(w io.Writer) (err error) {
		e.Rows, err = run.Export(ctx, w, e.Format, e.job)
		return err
	}, nil
}
