package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports"
)

func (a *app) calibrateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "calibrate TELEMETRY [RUN|PACK]",
		Short: "Predict players' pass rates from a game's own telemetry",
		Long: `Calibrate learns from real players' wins and losses how the features of a level bear on its pass
rate, and predicts the pass rate of every level of a run or a pack. It tests itself on levels
that it has left out, and names the levels that proved far too hard or too easy. For a pack, it
prints the adjust lines and the campaign command that would replace them. With -o it writes a
model for campaign --model.

TELEMETRY is CSV, TSV, JSON Lines, a workbook or Parquet. It has the columns level, attempts and
wins, or a row for each attempt with player, level and won. If yours have other names, give
them with --column. A level is an id, a name, a slot or a board.`,
		Example: `  puzzlemill calibrate plays.csv pack.json -o model.json
  puzzlemill calibrate plays.csv pack.json --column attempts=num_attempts --column wins=num_success
  puzzlemill calibrate levels.tsv --features length,boxes --json`,
		Args: wants(1, 2, "a file of telemetry, and the run or the pack that has its levels"),
	}
	var options calibration.Options
	flags := command.Flags()
	flags.SortFlags = false
	features := flags.StringSlice("features", nil, "predict from these `COLUMNS` of the run or the telemetry (default: log(length), log(width) and the difficulties)")
	output := flags.StringP("output", "o", "", "write the model to this `FILE`, and its page beside it, ending in .html")
	reading := &options.Reading
	flags.StringArrayVar(&reading.Columns, "column", nil,
		"`ROLE=NAME` says which column is the level, attempts, wins, player, won, attempt or time; may be repeated")
	flags.Var(oneOf(&reading.Order, datasets.OldestFirst, datasets.NewestFirst), "order", "the order of the rows, if no column gives it")
	flags.Var(oneOf(&reading.Dates, datasets.DayFirst, datasets.MonthFirst), "dates", "how to read 01/02/2026, if no date in the file shows it")
	addFileFlags(command, &reading.FileOptions)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		for _, feature := range *features {
			if feature = strings.TrimSpace(feature); !slices.Contains(options.Features, feature) {
				options.Features = append(options.Features, feature)
			}
		}
		if len(args) == 2 {
			options.Catalog = a.puzzles.NewCatalog(options.Features)
			if err := a.fillCatalog(command.Context(), options.Catalog, args[1]); err != nil {
				return err
			}
		}
		var files pagedFile
		if flags.Changed("output") {
			if files, err = newPagedFile(command.Context(), datasets.ModelFile, "Calibration", *output, args); err != nil {
				return err
			}
		}
		return a.calibrate(command.Context(), args[0], options, files)
	}
	return command
}

// oneOf returns a flag that takes one of a few words.
func oneOf(value *string, words ...string) parsed {
	return parsed{strings.Join(words, "|"), func(text string) error {
		if *value = text; !slices.Contains(words, text) {
			return fmt.Errorf("it must be %s", phrase.Choice(words))
		}
		return nil
	}}
}

// fillCatalog adds the levels of a run or a pack.
func (a *app) fillCatalog(ctx context.Context, catalog *calibration.Catalog, path string) error {
	isRun, err := store.IsFolder(ctx, path)
	if err != nil {
		return err
	}
	if !isRun {
		pack, err := a.readPack(path)
		if err == nil {
			catalog.AddPack(pack, path)
		}
		return err
	}
	run, err := datasets.Open(path)
	if err != nil {
		return err
	}
	return catalog.AddRun(ctx, run)
}

func (a *app) calibrate(ctx context.Context, path string, options calibration.Options, files pagedFile) error {
	file, name, err := a.openRecords(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	model, result, err := calibration.Fit(ctx, file, name, options)
	if result != nil {
		for _, line := range append([]string{name + ": " + result.Read}, result.Warnings...) {
			a.progress.Warnf("%s", printable(line))
		}
	}
	if err != nil {
		return err
	}
	printed := struct {
		*calibration.Result
		Model row.Opt[string] `json:"model"`
		Page  row.Opt[string] `json:"page"`
	}{Result: result}
	report := reports.Calibration{Result: result}
	var text strings.Builder
	if err := report.Terminal(&text); err != nil {
		return err
	}
	if files.path != "" {
		if err := a.resources().SolveSurprises(ctx, result.Surprises); err != nil {
			return err
		}
		if printed.Page, err = a.writePaged(ctx, files, model.Write, report.HTML); err != nil {
			return err
		}
		printed.Model = row.Some(files.path)
		fmt.Fprintf(&text, "\nModel: %s\n", files.path)
	}
	if printed.Page.OK {
		fmt.Fprintf(&text, "Page: %s\n", printed.Page.V)
	}
	return a.print(printed, "%s", strings.TrimSpace(text.String()))
}
