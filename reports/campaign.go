package reports

import (
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// Campaign writes a pack's page: the curve achieved against its targets, and every level to play. Like a run's page
// it stays under 3 MB, so a pack of very many levels lists them without pictures, and at last only its first ones.
func (o Options) Campaign(w io.Writer, pack *datasets.Pack) error {
	slots, pictures := pack.Levels, true
	for {
		page, err := o.campaignPage(pack.Levels, slots, pictures)
		switch {
		case err != nil:
			return err
		case len(page) <= pageLimit || len(slots) == 0:
			_, err = io.WriteString(w, string(page))
			return err
		case pictures:
			pictures = false
		default:
			slots = slots[:int(0.95*float64(len(slots))*pageLimit/float64(len(page)))]
		}
	}
}

// A stage is one part of a campaign's page.
type stage struct {
	Number     int
	Job, Facts string
	Levels     []*playable
}

// campaignPage draws the curves of all the slots, and lists those that are shown.
func (o Options) campaignPage(all, shown []datasets.Slot, pictures bool) (template.HTML, error) {
	levels := newLevelSet("pack", "", o)
	var stages []stage
	for _, slots := range groupSlots(shown, func(s datasets.Slot) any { return s.Stage }) {
		st := stage{Number: slots[0].Stage, Job: clip(slots[0].Job), Facts: fitFacts(slots)}
		for _, slot := range slots {
			level, err := levels.add(packRow(slot.PackLevel), fmt.Sprint("Level ", slot.Slot))
			if err != nil {
				return "", err
			}
			level.Caption = fmt.Sprintf("%s\n%s (target %s)", level.Caption, rounded(slot.Value), rounded(slot.Target))
			if slot.Pinned {
				level.Label += ", pinned"
			}
			st.Levels = append(st.Levels, level)
		}
		stages = append(stages, st)
	}

	var curves []figure
	// Values compare only within one puzzle and one column.
	for _, slots := range first(maxNotes, groupSlots(all, func(s datasets.Slot) any { return [2]string{s.Puzzle, s.By} })) {
		curves = append(curves, campaignCurve(slots))
	}
	t, headline := good, "Every level is within its tolerance."
	if off := len(slices.DeleteFunc(slices.Clone(all), datasets.Slot.WithinTolerance)); off > 0 {
		t, headline = advice, fmt.Sprintf("The pack is off its curve at %s.", phrase.Count(off, "pinned level"))
	}
	stageCount := len(groupSlots(all, func(s datasets.Slot) any { return s.Stage }))
	return render("campaign", map[string]any{
		"Title": "Campaign", "Tone": t, "Headline": headline,
		"Made":   fmt.Sprintf("The pack has %s in %s.", phrase.Count(len(all), "level"), phrase.Count(stageCount, "stage")),
		"Curves": curves, "Stages": stages, "LevelSet": levels, "Pictures": pictures, "MoreLevels": len(all) - len(shown),
		"Measured": true,
	})
}

// groupSlots splits slots wherever a key changes.
func groupSlots(slots []datasets.Slot, key func(datasets.Slot) any) (all [][]datasets.Slot) {
	for start, end := 0, 1; end <= len(slots); end++ {
		if end == len(slots) || key(slots[end]) != key(slots[start]) {
			all, start = append(all, slots[start:end]), end
		}
	}
	return all
}

// rounded shows a value to two decimals, or to four if it is small, without trailing zeros.
func rounded(x float64) string {
	unit := 100.0
	if math.Abs(x) < 0.1 {
		unit = 10_000
	}
	return strconv.FormatFloat(math.Round(unit*x)/unit, 'f', -1, 64)
}

func fitFacts(slots []datasets.Slot) string {
	var sum, widest float64
	for _, s := range slots {
		sum, widest = sum+math.Abs(s.Value-s.Target), max(widest, math.Abs(s.Value-s.Target))
	}
	return fmt.Sprintf("%s chosen by %s, with a tolerance of %g. They miss their targets by %s on average and %s at most.",
		phrase.Count(len(slots), "level"), spelled(clip(slots[0].By)), slots[0].Tolerance, rounded(sum/float64(len(slots))), rounded(widest))
}

func campaignCurve(slots []datasets.Slot) figure {
	from, to := int64(slots[0].Slot), int64(slots[len(slots)-1].Slot)
	values, targets := chart.NewSeries(from, to), chart.NewSeries(from, to)
	for _, s := range slots {
		values.Add(int64(s.Slot), s.Value, !s.WithinTolerance())
		targets.Add(int64(s.Slot), s.Target, false)
	}
	axis := strings.TrimSuffix(sentence(spelled(clip(slots[0].By))), ".")
	f := figure{
		Title: fmt.Sprintf("%s of levels %d to %d", axis, from, to),
		Note:  "The line is the targets and the dots are the levels chosen.",
		SVG:   chart.Curve(chart.Axes{X: "Level", Y: axis}, values, targets),
	}
	if slices.ContainsFunc(slots, func(s datasets.Slot) bool { return !s.WithinTolerance() }) {
		f.Note += " A diamond marks one outside its tolerance."
	}
	return f
}

// packRow returns what a levelSet needs of a pack's level.
func packRow(p datasets.PackLevel) *row.Level {
	level := &row.Level{Puzzle: p.Puzzle, Rules: p.Rules, Board: p.Board, Length: p.Length, Solution: row.Some(p.Solution)}
	if len(p.Stars) == 3 {
		level.ThreeStars, level.TwoStars, level.MoveLimit = row.Some(p.Stars[0]), row.Some(p.Stars[1]), row.Some(p.Stars[2])
	}
	return level
}
