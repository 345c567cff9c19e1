package cli

import (
	"cmp"
	"context"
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

// runFormats are those of a run's rows. A pack has slimFormat in place of pbn.
var runFormats = []string{"json", "jsonl", "csv", "pbn"}

const (
	slimFormat   = "slim"
	exportChoice = "json, jsonl or csv, or else pbn for a run or slim for a pack"
)

// An export is what the command is asked for and, under --json, what it says of the file that it wrote.
type export struct {
	File   string `json:"file"`
	Format string `json:"format"`
	Rows   int64  `json:"rows"`

	job      string
	slots    []int
	practice bool
}

func (a *app) exportCommand() *cobra.Command {
	var e export
	command := &cobra.Command{
		Use:   "export DIR|PACK --format json|jsonl|csv|pbn|slim",
		Short: "Write a run or a pack as JSON, CSV or PBN, or as a slim pack for a game",
		Long: `Export writes the rows of a run for a game, a script or a spreadsheet. Solve and audit read the
levels back unchanged. CSV holds either levels or deals, so a run that has both needs --job.

PBN is for a cards job that deals four hands of 13. People may play those boards, so export
refuses them if the seed has under 32 characters or the shuffle failed its tests. Deal them
with --seed secret, or add --practice if nothing is at stake.

A campaign's pack is exported for the game as slim, which is JSON with only what a game loads, in
a shape that Unity's JsonUtility can read. As CSV it is a sheet to review, with a line for each
slot. With --slots, either has only some of the slots, such as one week's.`,
		Example: `  puzzlemill export runs/0 --format jsonl
  puzzlemill export runs/0 --job water-9 -o levels.csv
  puzzlemill export pack.json --format slim -o levels.json
  puzzlemill export pack.json --slots 501-550 -o week.csv`,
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
	flags.Var(slotsFlag(&e.slots, nil), "slots", "write only these slots of a pack, such as 501-550")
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
	case !isFolder && (slim || e.slots != nil || source == "-" || store.IsFile(ctx, source)):
		return a.openPackExport(ctx, source, e)
	case slim:
		return nil, inputerr.Inputf("--format slim is for a campaign's pack, and %s is a folder; give the file that puzzlemill campaign wrote", source)
	case e.slots != nil:
		return nil, inputerr.Inputf("--slots is for a campaign's pack, and %s is a folder; choose part of a run with --job", source)
	}
	run, err := datasets.Open(source)
	if err != nil {
		return nil, err
	}
	return func(w io.Writer) (err error) {
		if e.Format == "pbn" && e.practice {
			e.Rows, err = run.ExportPractice(ctx, w, e.job)
		} else {
			e.Rows, err = run.Export(ctx, w, e.Format, e.job)
		}
		return err
	}, nil
}

func (a *app) openPackExport(ctx context.Context, source string, e *export) (write func(io.Writer) error, err error) {
	pack, err := a.readPack(source)
	switch {
	case err != nil:
		return nil, err
	case e.job != "":
		return nil, inputerr.Inputf("--job is for a run, and %s is a pack; choose part of it with --slots", source)
	case e.Format == "pbn":
		return nil, inputerr.Inputf("PBN holds card deals, and %s is a pack of levels; export it as slim, csv, json or jsonl", source)
	case e.slots != nil:
		if pack, err = pack.Select(e.slots); err != nil {
			return nil, inputerr.At(source, 0, err)
		}
	}
	if err := a.checkRelease(ctx, pack, source); err != nil {
		return nil, err
	}
	e.Rows = int64(len(pack.Levels))
	if e.Format == slimFormat {
		return pack.WriteSlim, nil
	}
	return func(w io.Writer) error { return pack.Export(w, e.Format) }, nil
}
