package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/campaign"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A campaignResult is what campaign --json prints, whether or not there is a pack.
type campaignResult struct {
	Pack     row.Opt[string]    `json:"pack"`
	Page     row.Opt[string]    `json:"page"`
	Slots    int                `json:"slots"`
	Stages   []stageFit         `json:"stages"`
	Unfilled []analyze.Unfilled `json:"unfilled"`
	Made     int                `json:"made"` // how many of the new levels were searched for

	datasets.PackChanges
	OffTarget []int `json:"off_target"` // the kept slots that miss their targets, but for the pinned ones
}

// A stageFit says how well one stage of a pack follows its targets.
type stageFit struct {
	Job        string   `json:"job"`
	By         string   `json:"by"`
	Slots      int      `json:"slots"`
	MeanMiss   float64  `json:"mean_miss"`
	WorstMiss  float64  `json:"worst_miss"`
	Alternates int      `json:"alternates"`
	Jobs       []string `json:"jobs"` // all that it names; Job is the first
}

func (a *app) showPack(pack *datasets.Pack, stages []recipe.Stage, path string, page row.Opt[string]) error {
	result := campaignResult{Pack: row.Some(path), Page: page, Slots: len(pack.Levels), Unfilled: []analyze.Unfilled{}}
	result.PackChanges, result.OffTarget = pack.Changes, []int{}
	for _, slot := range pack.Levels {
		if slot.Stage > len(result.Stages) {
			stage := &stages[slot.Stage-1]
			result.Stages = append(result.Stages, stageFit{Job: stage.Job, Jobs: stage.Jobs(), By: slot.By})
		}
		if _, kept := slices.BinarySearch(pack.Changes.Kept, slot.Slot); slot.Made && !kept {
			result.Made++
		}
		fit, miss := &result.Stages[slot.Stage-1], math.Abs(slot.Value-slot.Target)
		fit.Slots, fit.Alternates, fit.WorstMiss = fit.Slots+1, fit.Alternates+len(slot.Alternates), max(fit.WorstMiss, miss)
		fit.MeanMiss += (miss - fit.MeanMiss) / float64(fit.Slots)
		switch {
		case slot.WithinTolerance():
		case slot.Pinned:
			a.progress.Warnf("The level pinned as number %d of the pack has %s %.4g, which is further than %g from its target of %.4g.",
				slot.Slot, slot.By, slot.Value, slot.Tolerance, slot.Target)
		default:
			result.OffTarget = append(result.OffTarget, slot.Slot)
		}
	}
	if off := result.OffTarget; len(off) > 0 {
		a.progress.Warnf("The pack is off target in %s (%s). A kept level stays until you ask for another, as with --replace off-target.",
			phrase.Count(len(off), "kept slot"), phrase.List(phrase.Ranges(off)))
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Stage\tJob\tBy\tLevels\tMean miss\tWorst miss\tAlternates")
	for i, fit := range result.Stages {
		fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%.3f\t%.3f\t%d\n", i+1, strings.Join(fit.Jobs, ", "), fit.By, fit.Slots, fit.MeanMiss, fit.WorstMiss, fit.Alternates)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(&text, "\n%s", pack.Changes)
	if result.Made > 0 {
		fmt.Fprintf(&text, "\nThe search made %s that the runs lacked.", phrase.Count(result.Made, "level"))
	}
	fmt.Fprintf(&text, "\nPack: %s (levels: %d)", path, result.Slots)
	if page.OK {
		fmt.Fprintf(&text, "\nPage: %s", page.V)
	}
	return a.print(result, "%s", &text)
}

// unfilledShown is how many of a stage's unfilled slots are explained to a person. Neighbours fail for like reasons.
const unfilledShown = 3

func (a *app) showShortfall(short *analyze.Shortfall, searched bool) error {
	if a.json {
		result := campaignResult{Slots: short.Slots, Stages: []stageFit{}, Unfilled: short.Unfilled}
		result.Kept, result.Added, result.Replaced, result.OffTarget = []int{}, []int{}, []int{}, []int{}
		if err := a.print(result, ""); err != nil {
			return err
		}
	}
	var lines pipeline.CheckError
	for rest := short.Unfilled; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Stage == rest[0].Stage {
			n++
		}
		for _, u := range rest[:min(n, unfilledShown)] {
			lines = append(lines, u.Text)
		}
		if n > unfilledShown {
			lines = append(lines, moreUnfilled(rest[unfilledShown:n]))
		}
		rest = rest[n:]
	}
	verdict := short.Error() + ", so no pack was written"
	if !searched && slices.ContainsFunc(short.Unfilled, func(u analyze.Unfilled) bool { return campaign.CanMake(u.By) }) {
		verdict += "; --make searches for the levels that are lacking"
	}
	return append(lines, verdict)
}

// moreUnfilled sums up the slots of one stage that are not explained.
func moreUnfilled(slots []analyze.Unfilled) string {
	least, most := math.Inf(1), math.Inf(-1)
	var places []string
	for _, u := range slots {
		least, most = min(least, u.Target), max(most, u.Target)
		places = append(places, strconv.Itoa(u.PackSlot))
	}
	where := "slot " + places[0]
	if len(places) > 1 {
		where = "slots " + phrase.Some(places)
	}
	targets := fmt.Sprintf("targets from %.4g to %.4g", least, most)
	if least == most {
		targets = fmt.Sprintf("a target of %.4g", least)
	}
	return fmt.Sprintf("stage %d: and %d more, with %s (%s); --json lists them all", slots[0].Stage, len(slots), targets, where)
}
