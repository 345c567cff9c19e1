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

// A pack of more than maxUnfoldedSlots levels is shown in folds of slotsPerFold, which start closed.
const maxUnfoldedSlots, slotsPerFold = 40, 30

// maxKeptListed is the most kept levels that a page lists. Any more would crowd out the new ones, which come last.
const maxKeptListed = 2000

// Campaign writes a pack's page: the curve achieved against its targets, and every level to play. Like a run's page
// it stays under 3 MB. For a long pack it first leaves the pictures to its script, then only counts the alternates,
// and at last leaves out the last levels.
func (o Options) Campaign(w io.Writer, pack *datasets.Pack) error {
	var curves []figure
	room, tiers := pageLimit, tierNames(pack.Levels)
	// Values can be compared only within one puzzle and one column.
	for _, slots := range groupBy(pack.Levels, func(s datasets.Slot) any { return [2]string{s.Puzzle, s.By} }) {
		if room > 2*pageLimit/3 {
			curve := campaignCurve(o.view(slots[0].Puzzle).name, slots, tiers)
			curves, room = append(curves, curve), room-len(curve.SVG)
		}
	}
	listed := pack.Levels
	if kept := pack.Changes.Kept; len(kept) > maxKeptListed {
		listed = slices.DeleteFunc(slices.Clone(listed), func(s datasets.Slot) bool {
			_, isKept := slices.BinarySearch(kept, s.Slot)
			return isKept && s.WithinTolerance()
		})
	}
	byStage := func(s datasets.Slot) any { return s.Stage }
	stages := groupBy(listed, byStage)
	var list *slotList
	for _, list = range []*slotList{{pictures: true, alternates: true}, {alternates: true}, {}} {
		list.Set, list.Folded = newLevelSet("pack", "", o), len(listed) > maxUnfoldedSlots
		if err := list.fill(stages, room); err != nil {
			return err
		}
		if list.Count == len(listed) {
			break
		}
	}

	var notes []slotNote
	var off []int
	for _, s := range slices.DeleteFunc(slices.Clone(pack.Levels), datasets.Slot.WithinTolerance) {
		why := "is kept from the earlier pack"
		if s.Pinned {
			why = fmt.Sprint("is pinned in stage ", s.Stage)
		}
		off = append(off, s.Slot)
		notes = append(notes, slotNote{s.Slot, fmt.Sprintf("%s. Its %s is %s, and its target is %s ± %g.",
			why, spelled(clip(s.By)), decimal(s.Value), decimal(s.Target), s.Tolerance)})
	}
	t, headline := good, "Every level is within its tolerance."
	if len(off) > 0 {
		t, headline = advice, fmt.Sprintf("The pack is off its curve at %s (%s).", phrase.Count(len(off), "level"), phrase.Some(phrase.Ranges(off)))
	}
	made := fmt.Sprintf("The pack has %s in %s.", phrase.Count(len(pack.Levels), "level"), phrase.Count(len(groupBy(pack.Levels, byStage)), "stage"))
	if changes := pack.Changes; len(changes.Kept)+len(changes.Added)+len(changes.Replaced) > 0 {
		made += " " + changes.String()
	}
	made += luckInPack(pack)
	return templates().ExecuteTemplate(w, "campaign", map[string]any{
		"Title": "Campaign", "Tone": t, "Headline": headline, "Made": made,
		"Notes": first(maxNotes, notes), "MoreNotes": max(0, len(notes)-maxNotes),
		"Curves": curves, "List": list, "MoreLevels": int64(len(listed) - list.Count), "KeptLevels": int64(len(pack.Levels) - len(listed)),
		"Measured": true,
	})
}

// A slotNote asks for attention to one level of a pack. Its Text follows the level's name.
type slotNote struct {
	Slot int
	Text string
}

// A slotList is the part of a campaign's page that lists its levels.
type slotList struct {
	pictures, alternates bool // whether there is room for them

	Set    *levelSet
	Stages []*stage
	Count  int // of the slots that are listed
	Last   int // the number of the last of them
	Folded bool
}

// A stage is one part of a slotList.
type stage struct {
	Number             int
	Slots, Jobs, Facts string
	Verb               string // what can be done with every one of its levels
	Folds              []*fold
}

// A fold holds the cards of the slots from First to Last.
type fold struct {
	First, Last int
	Cards       []template.HTML
}

// fill lists slots until they take room bytes.
func (l *slotList) fill(stages [][]datasets.Slot, room int) error {
	const stageBytes, foldBytes = 400, 120 // of the markup around the cards
	for _, slots := range stages {
		st := &stage{Number: slots[0].Stage, Slots: slotRange(slots), Jobs: stageJobs(slots), Facts: fitFacts(slots)}
		room -= stageBytes + 2*len(st.Jobs) + len(st.Facts)
		for i, slot := range slots {
			levels := len(l.Set.levels)
			card, err := l.card(slot)
			if err != nil {
				return err
			}
			if room -= len(card); l.Set.size() > room {
				l.Set.truncate(levels)
				return nil
			}
			if i == 0 {
				l.Stages = append(l.Stages, st)
			}
			if i == 0 || l.Folded && i%slotsPerFold == 0 {
				st.Folds, room = append(st.Folds, &fold{First: slot.Slot}), room-foldBytes
			}
			f := st.Folds[len(st.Folds)-1]
			f.Last, f.Cards = slot.Slot, append(f.Cards, card)
			l.Count, l.Last = l.Count+1, slot.Slot
			if verb := l.Set.levels[levels].Verb(); i == 0 || verb == st.Verb {
				st.Verb = verb
			} else {
				st.Verb = "open"
			}
		}
	}
	return nil
}

// card adds a slot's levels to the set, and returns what shows them.
func (l *slotList) card(slot datasets.Slot) (template.HTML, error) {
	name := fmt.Sprint("Level ", slot.Slot)
	label := name
	if slot.Pinned {
		label += ", pinned"
	}
	level, err := l.add(slot, slot.PackLevel, label)
	if err != nil {
		return "", err
	}
	var alternates []*playable
	for i := 0; l.alternates && i < len(slot.Alternates); i++ {
		alternate, err := l.add(slot, slot.Alternates[i], fmt.Sprint(name, ", alternate ", i+1))
		if err != nil {
			return "", err
		}
		alternate.Alternate, alternates = i+1, append(alternates, alternate)
	}
	return render("slot", map[string]any{
		"Slot": slot.Slot, "Level": level, "Pictured": l.pictures, "Tier": clip(slot.Tier.V), "Off": !slot.WithinTolerance(),
		"Alternates": alternates, "Unlisted": len(slot.Alternates) - len(alternates),
	})
}

// add puts a slot's level, or one of its alternates, in the set.
func (l *slotList) add(slot datasets.Slot, level datasets.PackLevel, label string) (*playable, error) {
	shown := level.Row()
	if slot.By == "difficulty" {
		shown.Difficulty.OK = false // The caption gives it below, beside its target.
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

// slotRange returns "levels 6 to 50".
func slotRange(slots []datasets.Slot) string {
	from, to := humanize.Comma(int64(slots[0].Slot)), humanize.Comma(int64(slots[len(slots)-1].Slot))
	if from == to {
		return "level " + from
	}
	return "levels " + from + " to " + to
}

// stageJobs lists the jobs that a stage's levels came from.
func stageJobs(slots []datasets.Slot) string {
	var jobs []string
	for _, group := range groupBy(slots, func(s datasets.Slot) any { return s.Job }) {
		jobs = append(jobs, group[0].Job)
	}
	return oneLine(phrase.List(jobs))
}

// fitFacts says how near a stage's levels come to their targets.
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

// tierNames returns a pack's tiers in the order in which they first come, after "" for levels that have none.
func tierNames(slots []datasets.Slot) []string {
	names := []string{""}
	for _, s := range slots {
		names = append(names, when(!slices.Contains(names, s.Tier.V), s.Tier.V)...)
	}
	return names
}

// campaignCurve draws the values of some slots against their targets. A tier has the same colour on every curve of a
// pack, and if the colours run out, the last tiers share one.
func campaignCurve(puzzle string, slots []datasets.Slot, tiers []string) figure {
	from, to := int64(slots[0].Slot), int64(slots[len(slots)-1].Slot)
	targets := chart.NewSeries(from, to)
	var byColor []*chart.Series
	for range chart.Tiers + 1 {
		byColor = append(byColor, chart.NewSeries(from, to))
	}
	var names [chart.Tiers + 1][]string
	for _, s := range slots {
		color := min(slices.Index(tiers, s.Tier.V), chart.Tiers)
		byColor[color].Add(int64(s.Slot), s.Value, !s.WithinTolerance())
		names[color] = append(names[color], when(!slices.Contains(names[color], s.Tier.V), s.Tier.V)...)
		targets.Add(int64(s.Slot), s.Target, false)
	}
	axis := strings.TrimSuffix(sentence(spelled(clip(slots[0].By))), ".")
	f := figure{
		Title: fmt.Sprintf("%s of %s: %s", axis, slotRange(slots), puzzle),
		Note:  "Each dot is a level, and the thin line joins their targets.",
		SVG:   chart.Curve(chart.Axes{X: "Level", Y: axis}, byColor[0], targets, byColor[1:]...),
	}
	for color, sharing := range names {
		f.Tiers = append(f.Tiers, when(color > 0 && sharing != nil, swatch{color, oneLine(phrase.Some(sharing))})...)
	}
	if slices.ContainsFunc(slots, func(s datasets.Slot) bool { return !s.WithinTolerance() }) {
		f.Note += " A diamond marks a level outside its tolerance."
	}
	if targets.Pooled() {
		f.Note += pooledNote
	}
	return f
}
