package cli

import (
	"fmt"
	"math/big"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// An explored is what explore --json prints. Numbers that may pass 2^53 are text.
type explored struct {
	Rules         slide.Spec      `json:"rules"`
	States        int64           `json:"states"`
	Arrangements  string          `json:"arrangements"`
	Solvable      string          `json:"solvable"`
	SolvableShare float64         `json:"solvable_share"`
	Depths        []int64         `json:"depths"`
	Branching     float64         `json:"branching"`
	Hardest       []string        `json:"hardest"`
	Complete      bool            `json:"complete"`
	Reason        row.Opt[string] `json:"reason"`
}

// programMemory is the part of --memory that is left for the program itself.
const programMemory = 48 << 20

func (a *app) exploreCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "explore",
		Short: "Count the boards of a sliding puzzle by the moves that they need",
		Long: `Explore searches outward from the goal. It prints how many boards need each length of solution,
the hardest boards, the mean number of legal moves, and the share of all arrangements that can be
solved. That share is exact even when a bound stops the search, which is not an error.`,
		Example: `  puzzlemill explore slide --size 3x3
  puzzlemill explore slide --goal "1 2 3/4 # 5/6 7 0" --wrap
  puzzlemill explore slide --size 4x4 --move push --max-depth 10 --json`,
	}
	return perPuzzle(parent, []*pipeline.Puzzle{games.Slide}, func(puzzle *pipeline.Puzzle) *cobra.Command {
		command := &cobra.Command{
			Use: puzzle.Name + " (--size RxC | --goal BOARD)", Short: parent.Short, Example: parent.Example, Args: wants(0, 0, "only flags"),
		}
		keys := recipe.AddFlags(command.Flags(), puzzle.Puzzle, recipe.Rules, recipe.Bounds)
		_ = command.Flags().MarkHidden("locks") // it is there to be refused with the reason
		var memory int64
		memoryFlag(command, &memory, "stop before the search needs more than this (default 1.5GB, or what --max-states needs)")
		command.RunE = func(command *cobra.Command, _ []string) error {
			job, err := keys.Given("explore")
			if err != nil {
				return err
			}
			rules, err := slide.NewRules(job.Slide)
			if err != nil {
				return err
			}
			ctx := command.Context()
			if memory > 0 {
				debug.SetMemoryLimit(max(memory, pipeline.LeastMemory))
				ctx = membudget.With(ctx, memory-min(memory/2, programMemory))
			}
			var shown int64
			e, err := solve.Explore(ctx, rules, levels.SearchOptions(job, func(done, total int64) {
				a.progress.Add("exploring", done-shown, total)
				shown = done
			}))
			if err != nil {
				return err
			}
			return a.printExploration(rules, e, memory > 0)
		}
		return command
	})
}

func (a *app) printExploration(rules *slide.Rules, e solve.Exploration, memoryGiven bool) error {
	result := explored{
		Rules: rules.Spec(), States: e.States, Arrangements: e.Arrangements.String(), Solvable: e.Solvable.String(),
		SolvableShare: e.SolvableShare(), Depths: e.Depths, Branching: e.Branching, Complete: e.Complete,
		Reason: row.Opt[string]{V: string(e.Reason), OK: !e.Complete},
	}
	for _, board := range e.Hardest {
		result.Hardest = append(result.Hardest, rules.Format(board))
	}
	longest, total := len(e.Depths)-1, 0.0
	for length, boards := range e.Depths {
		total += float64(length) * float64(boards)
	}
	summary := fmt.Sprintf("Their shortest solutions have a mean length of %.2f, and the longest is %d.\nThey have %.2f legal moves on average.",
		total/float64(e.States), longest, e.Branching)
	heading := "The hardest boards"
	if !e.Complete {
		bound := strings.ReplaceAll(string(e.Reason), "_", "-")
		if memoryGiven && e.Reason == solve.MaxStates {
			bound = "memory, and --max-states if it is set,"
		}
		summary = fmt.Sprintf("The search stopped after length %d; raise --%s to go further.\nThe %s boards so far have %.2f legal moves on average.",
			longest, bound, humanize.Comma(e.States), e.Branching)
		heading = "The hardest boards so far"
	}
	if all := e.Depths[longest]; all > int64(len(e.Hardest)) {
		heading += fmt.Sprintf(" (%d of %s)", len(e.Hardest), humanize.Comma(all))
	}
	return a.print(result, "%s\n\n%s of %s arrangements can be solved (%.3g%%).\n%s\n\n%s\n%s:\n  %s",
		rules.Describe(), largeNumber(e.Solvable), largeNumber(e.Arrangements), 100*result.SolvableShare, summary,
		depthChart(e.Depths), heading, strings.Join(result.Hardest, "\n  "))
}

// largeNumber gives every digit for as long as a reader can take them in.
func largeNumber(n *big.Int) string {
	if n.IsInt64() {
		return humanize.Comma(n.Int64())
	}
	return new(big.Float).SetInt(n).Text('g', 4)
}

// depthChart has a line for each length that some board needs.
func depthChart(depths []int64) string {
	const barWidth = 40
	most := slices.Max(depths)
	width := max(len("Boards"), len(humanize.Comma(most)))
	var chart strings.Builder
	fmt.Fprintf(&chart, "%7s  %*s\n", "Length", width, "Boards")
	for length, boards := range depths {
		if boards > 0 {
			line := fmt.Sprintf("%7d  %*s  %s", length, width, humanize.Comma(boards), strings.Repeat("█", int(barWidth*boards/most)))
			fmt.Fprintln(&chart, strings.TrimRight(line, " "))
		}
	}
	return chart.String()
}
