package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
)

// A campaignResult is what campaign --json prints, whether or not there is a pack.
type campaignResult struct {
	Pack     row.Opt[string]    `json:"pack"`
	Page     row.Opt[string]    `json:"page"`
	Slots    int                `json:"slots"`
	Stages   []stageFit         `json:"stages"`
	Unfilled []analyze.Unfilled `json:"unfilled"`
}

// A stageFit says how well one stage of a pack follows its targets.
type stageFit struct {
	Job        string  `json:"job"`
	By         string  `json:"by"`
	Slots      int     `json:"slots"`
	MeanMiss   float64 `json:"mean_miss"`
	WorstMiss  float64 `json:"worst_miss"`
	Alternates int     `json:"alternates"`
}

func (a *app) campaignCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "campaign STAGES DIR -o PACK",
		Short: "Choose levels from a run to follow a difficulty curve",
		Long: `Campaign fills every slot of STAGES with a level of its own from the run in DIR, with the best
fit overall. It writes the pack as JSON for a game to load, and beside it a page on which to see
the curve and play the levels. If a slot cannot be filled within its tolerance, it writes
nothing, says what to generate more of, and exits 3.

STAGES is a TOML file with one or more entries like this:

  [[stage]]
  job = "water-9"                  # a job of the run
  by = "difficulty"                # or any numeric column, such as "length"
  targets = [1.5, 2.0, 2.5, 1.8]   # or: curve = { from = 1, to = 4, slots = 50, tooth = 5 }
  tolerance = 0.15
  # pins = { 3 = "<id>" }          # this level in the stage's third slot`,
		Example: "  puzzlemill campaign stages.toml runs/0 -o pack.json --exclude shipped.txt",
	}
	command.Flags().SortFlags = false
	output := command.Flags().StringP("output", "o", "", "write the pack to this `FILE`, and its page beside it, ending in .html")
	exclude, resources := excludeFlag(command), a.resourceFlags(command)
	command.Args = cobra.MatchAll(wants(2, 2, "a file of stages and a run folder"), func(*cobra.Command, []string) error {
		if *output == "" {
			return errors.New("campaign needs a name for the pack; add -o pack.json")
		}
		return nil
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		run, err := datasets.Open(args[1])
		if err != nil {
			return err
		}
		stages, err := a.readStages(args[0], run)
		if err != nil {
			return err
		}
		page, err := pageBeside(*output, slices.Concat(args[:1], *exclude), run.Dir)
		if err != nil {
			return err
		}
		excluded, err := pipeline.Exclude(command.Context(), *exclude)
		if err != nil {
			return err
		}
		pack, err := pipeline.Campaign(command.Context(), run, stages.List, excluded, resources())
		if short, ok := errors.AsType[*analyze.Shortfall](err); ok {
			return a.showShortfall(short)
		} else if err != nil {
			return stages.Place(err)
		}
		if err := a.writePack(pack, *output, page); err != nil {
			return err
		}
		return a.showPack(pack, *output, page)
	}
	return command
}

func (a *app) readStages(path string, run *datasets.Run) (*recipe.Stages, error) {
	file, name, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return recipe.ReadStages(file, name, run.Plan)
}

// pageBeside returns where a pack's page goes, once it is sure that neither would replace an input or the run's files.
func pageBeside(pack string, inputs []string, runDir string) (string, error) {
	if info, err := os.Stat(pack); err == nil && info.IsDir() || pack == "-" || os.IsPathSeparator(pack[len(pack)-1]) {
		return "", inputerr.Inputf("-o must name the pack's file, such as pack.json, not %q", pack)
	}
	page := strings.TrimSuffix(pack, filepath.Ext(pack)) + ".html"
	if strings.EqualFold(page, pack) {
		return "", inputerr.Inputf("the pack is JSON, and %s is where its page would go; give -o a name such as pack.json", pack)
	}
	for _, name := range []string{folder.PlanFile, folder.ManifestFile, folder.ReportFile} {
		inputs = append(inputs, filepath.Join(runDir, name))
	}
	for _, output := range []string{pack, page} {
		old, _ := os.Stat(output)
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(old, info) {
				return "", inputerr.Inputf("-o %s would replace %s; give the pack another name", pack, input)
			}
		}
	}
	return page, nil
}

// writePack writes the pack last, so that a script that finds it can rely on the page too.
func (a *app) writePack(pack *datasets.Pack, path, page string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := atomicfile.Write(page, func(w io.Writer) error { return a.puzzles.ReportOptions().Campaign(w, pack) }); err != nil {
		return err
	}
	return atomicfile.Write(path, pack.Write)
}

func (a *app) showPack(pack *datasets.Pack, path, page string) error {
	result := campaignResult{Pack: row.Some(path), Page: row.Some(page), Slots: len(pack.Levels), Unfilled: []analyze.Unfilled{}}
	for _, slot := range pack.Levels {
		if slot.Stage > len(result.Stages) {
			result.Stages = append(result.Stages, stageFit{Job: slot.Job, By: slot.By})
		}
		fit, miss := &result.Stages[slot.Stage-1], math.Abs(slot.Value-slot.Target)
		fit.Slots, fit.Alternates, fit.WorstMiss = fit.Slots+1, fit.Alternates+len(slot.Alternates), max(fit.WorstMiss, miss)
		fit.MeanMiss += (miss - fit.MeanMiss) / float64(fit.Slots)
		if !slot.WithinTolerance() {
			a.progress.Warnf("The level pinned as number %d of the pack has %s %.4g, which is further than %g from its target of %.4g.",
				slot.Slot, slot.By, slot.Value, slot.Tolerance, slot.Target)
		}
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Stage\tJob\tBy\tLevels\tMean miss\tWorst miss\tAlternates")
	for i, fit := range result.Stages {
		fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%.3f\t%.3f\t%d\n", i+1, fit.Job, fit.By, fit.Slots, fit.MeanMiss, fit.WorstMiss, fit.Alternates)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return a.print(result, "%s\nPack: %s (levels: %d)\nPage: %s", &text, path, result.Slots, page)
}

// unfilledShown is how many of a stage's unfilled slots are explained to a person. Neighbours fail for like reasons.
const unfilledShown = 3

func (a *app) showShortfall(short *analyze.Shortfall) error {
	if a.json {
		if err := a.print(campaignResult{Slots: short.Slots, Stages: []stageFit{}, Unfilled: short.Unfilled}, ""); err != nil {
			return err
		}
	}
	var lines pipeline.CheckError
	for rest := short.Unfilled; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Stage == rest[0].Stage {
			n++
		}
		least, most := math.Inf(1), math.Inf(-1)
		for i, u := range rest[:n] {
			if i < unfilledShown {
				lines = append(lines, u.Text)
			} else {
				least, most = min(least, u.Target), max(most, u.Target)
			}
		}
		if n > unfilledShown {
			lines = append(lines, fmt.Sprintf("stage %d: and %d more, with targets from %.4g to %.4g; --json lists them all", rest[0].Stage, n-unfilledShown, least, most))
		}
		rest = rest[n:]
	}
	return append(lines, short.Error()+", so no pack was written")
}
