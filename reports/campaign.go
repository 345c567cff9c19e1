package reports

import (
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// Campaign writes a pack's page: the curve achieved against its targets, and every level to play. Like a run's page
// it stays under 3 MB. For a long pack it first leaves the pictures to its script, then only counts the alternates,
// and at last leaves out the last levels.
func (o Options) Campaign(w io.Writer, pack *datasets.Pack) error {
	var curves []figure
	room := pageLimit
	// Values compare only within one puzzle and one column.
	for _, slots := range groupRuns(pack.Levels, func(s datasets.Slot) any { return [2]string{s.Puzzle, s.By} }) {
		if room > 2*pageLimit/3 {
			curves = append(curves, campaignCurve(slots))
			room -= len(curves[len(curves)-1].SVG)
		}
	}
	stages := groupRuns(pack.Levels, func(s datasets.Slot) any { return s.Stage })
	lists := []*slotList{{pictures: true, alternates: true}, {alternates: true}, {}}
	if len(pack.Levels)*leastSlotBytes > room {
		lists = lists[len(lists)-1:]
	}
	var list *slotList
	for _, list = range lists {
		list.Set = newLevelSet("pack", "", o)
		if err := list.fill(stages, room); err != nil {
			return err
		}
		if list.count == len(pack.Levels) {
			break
		}
	}

	t, headline := good, "Every level is within its tolerance."
	if off := len(slices.DeleteFunc(slices.Clone(pack.Levels), datasets.Slot.WithinTolerance)); off > 0 {
		t, headline = advice, fmt.Sprintf("The pack is off its curve at %s.", phrase.Count(off, "pinned level"))
	}
	return templates().ExecuteTemplate(w, "campaign", map[string]any{
		"Title": "Campaign", "Tone": t, "Headline": headline,
		"Made":   fmt.Sprintf("The pack has %s in %s.", phrase.Count(len(pack.Levels), "level"), phrase.Count(len(stages), "stage")),
		"Curves": curves, "List": list, "MoreLevels": int64(len(pack.Levels) - list.count), "Measured": true,
	})
}

// leastSlotBytes is less than any slot takes, so a pack of too many need not be tried in full.
const leastSlotBytes = 400

// A slotList is the part of a campaign's page that lists its levels.
type slotList struct {
	pictures, alternates bool

	Set    *levelSet
	Stages []*stage
	count  int // of the slots that are listed
}

// A stage is one part of a slotList.
type stage struct {
	Number      int
	Jobs, Facts string
	Slots       []template.HTML
}

// fill lists as many slots as take no more than so many bytes.
func (l *slotList) fill(stages [][]datasets.Slot, room int) error {
	const headingBytes = 300
	for _, slots := range stages {
		st := &stage{Number: slots[0].Stage, Jobs: stageJobs(slots), Facts: fitFacts(slots)}
		room -= headingBytes + len(st.Jobs) + len(st.Facts)
		for i, slot := range slots {
			levels := len(l.Set.levels)
			card, err := l.card(slot)
			if err != nil {
				return err
			}
			room -= len(card)
			if l.Set.size() > room {
				l.Set.truncate(levels)
				return nil
			}
			l.Stages = append(l.Stages, when(i == 0, st)...)
			st.Slots, l.count = append(st.Slots, card), l.count+1
		}
	}
	return nil
}

// card adds a slot's levels to the set, and returns what shows them.
func (l *slotList) card(slot datasets.Slot) (template.HTML, error) {
	add := func(level datasets.PackLevel, label string) (*playable, error) {
		shown := level.Row()
		if slot.By == "difficulty" {
			shown.Difficulty.OK = false // it stands beside its target
		}
		p, err := l.Set.add(shown, label)
		if err != nil {
			return nil, err
		}
		p.Caption += fmt.Sprintf("\n%s %s (target %s)", spelled(clip(slot.By)), decimal(level.Value), decimal(slot.Target))
		if stars := level.Stars; len(stars) == 3 {
			p.Caption += fmt.Sprintf("\n★★★ %d, ★★ %d, ★ %d", stars[0], stars[1], stars[2])
		}
		if level.MoveLimit.OK {
			p.Caption += fmt.Sprint("\nmove limit ", level.MoveLimit.V)
		}
		return p, nil
	}
	name := fmt.Sprint("Level ", slot.Slot)
	level, err := add(slot.PackLevel, strings.Join(slices.Concat([]string{name}, when(slot.Pinned, "pinned")), ", "))
	if err != nil {
		return "", err
	}
	var alternates []*playable
	for i := 0; l.alternates && i < len(slot.Alternates); i++ {
		alternate, err := add(slot.Alternates[i], fmt.Sprint(name, ", alternate ", i+1))
		if err != nil {
			return "", err
		}
		alternate.Alternate, alternates = i+1, append(alternates, alternate)
	}
	return render("slot", map[string]any{
		"Level": level, "Pictured": l.pictures, "Tier": clip(slot.Tier.V),
		"Alternates": alternates, "Unlisted": len(slot.Alternates) - len(alternates),
	})
}

// stageJobs lists the jobs that a stage's levels came from.
func stageJobs(slots []datasets.Slot) string {
	var jobs []string
	for _, s := range slots {
		jobs = append(jobs, when(!slices.Contains(jobs, s.Job), s.Job)...)
	}
	return oneLine(phrase.List(jobs))
}

func fitFacts(slots []datasets.Slot) string {
	var sum, widest float64
	for _, s := range slots {
		sum, widest = sum+math.Abs(s.Value-s.Target), max(widest, math.Abs(s.Value-s.Target))
	}
	if widest == 0 && !slices.ContainsFunc(slots, func(s datasets.Slot) bool { return !s.Pinned }) {
		return phrase.Count(len(slots), "pinned level") + "."
	}
	return fmt.Sprintf("%s chosen by %s, with a tolerance of %g. They miss their targets by %s on average and %s at most.",
		phrase.Count(len(slots), "level"), spelled(clip(slots[0].By)), slots[0].Tolerance, decimal(sum/float64(len(slots))), decimal(widest))
}

func campaignCurve(slots []datasets.Slot) figure {
	from, to := int64(slots[0].Slot), int64(slots[len(slots)-1].Slot)
	targets, byTier, tiers := chart.NewSeries(from, to), []*chart.Series{chart.NewSeries(from, to)}, []string(nil)
	for _, s := range slots {
		if s.Tier.OK && len(tiers) < chart.Tiers && !slices.Contains(tiers, clip(s.Tier.V)) {
			tiers, byTier = append(tiers, clip(s.Tier.V)), append(byTier, chart.NewSeries(from, to))
		}
		byTier[1+slices.Index(tiers, clip(s.Tier.V))].Add(int64(s.Slot), s.Value, !s.WithinTolerance())
		targets.Add(int64(s.Slot), s.Target, false)
	}
	axis := strings.TrimSuffix(sentence(spelled(clip(slots[0].By))), ".")
	f := figure{
		Title: fmt.Sprintf("%s of levels %s to %s", axis, humanize.Comma(from), humanize.Comma(to)), Tiers: tiers,
		Note: "Each dot is a level, and the pale line joins their targets.",
		SVG:  chart.Curve(chart.Axes{X: "Level", Y: axis}, byTier[0], targets, byTier[1:]...),
	}
	if slices.ContainsFunc(slots, func(s datasets.Slot) bool { return !s.WithinTolerance() }) {
		f.Note += " A diamond marks a level outside its tolerance."
	}
	if targets.Pooled() {
		f.Note += pooledNote
	}
	return f
}
