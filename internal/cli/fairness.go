package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/deals"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// fairnessJob names the one job of the command. A recipe's job of that name has the same deals.
const fairnessJob = "fairness"

func (a *app) fairnessCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fairness (FILE | --shuffle NAME --count N)",
		Short: "Test whether a shuffle, dice or loot are fair",
		Long: `Fairness runs statistical tests on your own deals, or on a built-in shuffler.

FILE, or - for standard input, holds one deal on each line, as text, CSV or JSON. It may also be
a workbook, Parquet or PBN. A deal may be a whole deck, or hands such as hole cards and a flop.
If a line holds only a part of the deck, say what the deck is with --deck or --cards.

For dice, wheels and loot, add --with-replacement. Each value is then an independent draw,
evenly from --deck N or by the weights of --cards.

The verdict is pass (exit 0), fail (exit 3), or inconclusive (exit 3) if the data can show neither.`,
		Example: `  python3 my_shuffle.py | puzzlemill fairness -
  puzzlemill fairness hole-cards.txt --deck 52 -o runs/poker
  puzzlemill fairness holdem.txt --deck 52 --groups 2,2,2,flop:3 --by table --windows 12
  puzzlemill fairness pulls.csv --with-replacement --cards "5*6,4*51,3*943" --columns stars
  puzzlemill fairness --shuffle bombs:5 --count 10000 --players 3 --kitty 3 --expect fail
  puzzlemill fairness --shuffle riffle:7+cut --count 100000 --deck 52 --players 4`,
		Args: wants(0, 1, "at most one file of deals"),
	}
	keys, seed := recipe.AddFlags(command.Flags(), games.Cards.Puzzle, recipe.Rules, recipe.Testing), ""
	seedFlag(command, &seed, "a number or any text for a built-in shuffler (default 0, or with --keep a secret one)")
	flags, format := a.folderFlags(command, "also write tables and a report into this `DIR`"), formatFlag(command)
	log := addLogFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkFairnessFlags(command, len(args) == 1); err != nil {
			return err
		}
		options, err := flags.options(command.Context(), "")
		if err != nil {
			return err
		}
		defaultSeed := recipe.DefaultSeed
		if len(args) == 0 && command.Flags().Changed("keep") {
			if defaultSeed, err = dealToKeep(command, keys); err != nil {
				return err
			}
		}
		p := plan.New("")
		p.TableFormat = *format
		p.SetSeed(cmp.Or(seed, defaultSeed))
		if len(args) == 1 {
			tested, err := a.testFile(command.Context(), args[0], log, keys, p, options)
			if err != nil {
				return err
			}
			return a.printVerdict(&p.Jobs[0], &tested.Tables, tested.Dropped, options.Dir)
		}
		tables, err := testShuffler(command.Context(), keys, p, options)
		if err != nil {
			return err
		}
		return a.printVerdict(&p.Jobs[0], tables, row.Dropped{}, options.Dir)
	}
	return command
}

func checkFairnessFlags(command *cobra.Command, hasFile bool) error {
	given := command.Flags().Changed
	for _, flag := range []string{"shuffle", "count"} {
		if hasFile && given(flag) {
			return inputerr.Inputf("--%s is for a built-in shuffler, and a file's deals are all tested as they are; give one or the other", flag)
		}
	}
	if at := slices.IndexFunc(logFlagNames, given); at >= 0 && !hasFile {
		return inputerr.Inputf("--%s says how to read a file of deals; name one, or leave the flag out", logFlagNames[at])
	}
	switch {
	case !hasFile && !given("count") && !given("keep"):
		return inputerr.Inputf("name a file of deals, - for standard input, or a shuffler with --shuffle NAME --count N")
	case given("against") && !given("output"):
		return inputerr.Inputf("--against compares in the report; add -o DIR to write one")
	}
	return nil
}

// dealToKeep sets the defaults for deals that are kept, and so may be played: a count that is enough to test their
// shuffle, and the seed, which it returns.
func dealToKeep(command *cobra.Command, keys *recipe.Flags) (seed string, err error) {
	const dealsToTest = 10_000
	job, err := keys.Given(fairnessJob)
	if err != nil {
		return "", err
	}
	if job.Count == 0 {
		err = command.Flags().Set("count", fmt.Sprint(max(job.Keep, dealsToTest)))
	}
	if job.Keep == 0 {
		return recipe.DefaultSeed, err
	}
	return plan.SecretSeed, err
}

// testShuffler and testFile each add their job to the plan, and write the run if it has a folder.
func testShuffler(ctx context.Context, keys *recipe.Flags, p *plan.Plan, options pipeline.Options) (*row.Tables, error) {
	job, err := keys.Resolved(fairnessJob)
	if err != nil {
		return nil, err
	}
	p.Jobs = append(p.Jobs, *job)
	if options.Dir == "" {
		return deals.TestShuffle(ctx, p.Seed, job, options.Resources)
	}
	if _, err := pipeline.Run(ctx, p, options); err != nil {
		return nil, err
	}
	run, err := datasets.Open(options.Dir)
	if err != nil {
		return nil, err
	}
	return run.Tables()
}

// fairnessJSON is what --json prints, which scripts rely on: add fields, never change one.
type fairnessJSON struct {
	Verdict      string           `json:"verdict"`
	Reason       string           `json:"reason"`
	Count        int64            `json:"count"`
	Alpha        float64          `json:"alpha"`
	Tests        []row.Test       `json:"tests"`
	Permutations map[string]int64 `json:"permutations,omitempty"`
	Look         int              `json:"look,omitempty"`
	AlphaSpent   float64          `json:"alpha_spent,omitempty"` // by that look
	Subsets      []row.Subset     `json:"subsets,omitempty"`
	Dropped      row.Dropped      `json:"dropped,omitzero"`
	Rates        []fairness.Rate  `json:"rates,omitempty"`
}

// printVerdict prints the verdict, and returns an error unless it is the one expected.
func (a *app) printVerdict(job *plan.Job, tables *row.Tables, dropped row.Dropped, dir string) error {
	result := fairnessJSON{Count: job.Count, Alpha: job.Alpha, Tests: tables.Fairness, Permutations: map[string]int64{}}
	result.Verdict, result.Reason = analyze.Verdict(tables.Fairness)
	result.Subsets, result.Dropped = tables.Subsets, dropped
	if job.WithReplacement {
		result.Rates = fairness.Rates(tables.Positions)
	}
	if job.Look > 0 {
		result.Look, result.AlphaSpent = job.Look, fairness.Spend(job.Alpha, job.Look)
	}
	for _, order := range tables.Orders {
		result.Permutations[order.Permutation] += order.Count
	}
	text := fmt.Sprintf("%s\nVerdict: %s. %s", describeTests(job, tables), result.Verdict, printable(result.Reason))
	if dir != "" {
		text += "\n\nReport: " + store.Join(dir, folder.ReportFile)
	}
	switch err := a.print(result, "%s", text); {
	case err != nil || result.Verdict == job.Expect:
		return err
	case result.Verdict == row.Inconclusive:
		return pipeline.CheckError{cmp.Or(fairness.TooManyDropped(result.Tests), "there is too little data") + " for a verdict"}
	case result.Verdict == row.Fail && job.WithReplacement:
		return pipeline.CheckError{"the draws are biased"}
	case result.Verdict == row.Fail:
		return pipeline.CheckError{"the shuffle is biased"}
	}
	return pipeline.CheckError{"this control is expected to fail, but no test caught it"}
}

// mostOrdersShown is the orders of four items.
const mostOrdersShown = 24

func describeTests(job *plan.Job, tables *row.Tables) string {
	var text strings.Builder
	source := job.Shuffle
	if job.Source != nil {
		source = job.Source.File
	}
	opening := "Deals: %s, of %d cards, from %s. A fair shuffle fails with a chance of at most %v"
	if job.WithReplacement {
		opening = "Lines of draws: %s, of %d outcomes, from %s. Fair draws fail with a chance of at most %v"
	}
	fmt.Fprintf(&text, opening, humanize.Comma(job.Count), job.Deck*job.Decks, printable(source), job.Alpha)
	if job.Look > 0 {
		fmt.Fprintf(&text, " in all looks together, of which look %d spends %.3g", job.Look, fairness.Spend(job.Alpha, job.Look))
	}
	text.WriteString(".\n\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "test\tverdict\tp-value\t")
	for _, t := range tables.Fairness {
		p, note := fmt.Sprintf("%.2g", t.PValue.V), printable(t.Reason.V)
		switch {
		case !t.PValue.OK:
			p = ""
		case t.PValue.V < 1e-300:
			p = "<1e-300"
		case t.Margin.V >= 1:
			note = fmt.Sprintf("margin ±%.0f%%, which shows almost nothing", 100*t.Margin.V)
		case t.Margin.OK:
			note = fmt.Sprintf("margin ±%.3g%%", 100*t.Margin.V)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.Test, t.Verdict, p, note)
	}
	if orders := tables.Orders; len(orders) > 0 && len(orders) <= mostOrdersShown && job.Count > 0 {
		fmt.Fprintln(table, "\norder\tcount\tshare")
		for _, order := range orders {
			fmt.Fprintf(table, "%s\t%s\t%.2f%%\n", printable(order.Permutation), humanize.Comma(order.Count), 100*float64(order.Count)/float64(job.Count))
		}
	}
	if job.WithReplacement && job.Count > 0 {
		fmt.Fprintln(table, "\noutcome\tcount\tstated\tseen\t99% interval")
		for _, r := range fairness.Rates(tables.Positions) {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s to %s\n", printable(r.Outcome), humanize.Comma(r.Count),
				fairness.Percent(r.Stated), fairness.Percent(r.Seen), fairness.Percent(r.Low), fairness.Percent(r.High))
		}
	}
	_ = table.Flush() // a Builder does not fail
	return text.String()
}
