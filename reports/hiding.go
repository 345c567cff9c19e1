package reports

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// luckShare returns the share of a job's levels that need luck, among those for which that is known, or "".
func luckShare(j *job) string {
	if r := j.rating(row.NoGuess); r != nil && j.Levels.hides {
		return percent(1 - r.Mean)
	}
	return ""
}

// luckFacts say how many of a job's levels need luck, and how much of it.
func luckFacts(j *job) []string {
	known := j.rating(row.NoGuess)
	if known == nil {
		return when(!j.Blind && j.Source == nil && j.Levels.Lengths.Count > 0,
			"To learn which levels need luck, add `blind = true`. To make none that do, add `no_guess = true`.")
	}
	lucky, levels := int64(math.Round(float64(known.Count)*(1-known.Mean))), phrase.Count(known.Count, "level")
	if n := j.Levels.Lengths; known.Count < n.Count {
		levels += " for which that is known"
	}
	if lucky == 0 {
		return []string{fmt.Sprintf("No guess is needed in the %s.", levels)}
	}
	facts := []string{fmt.Sprintf("Luck is needed in %s of the %s (%s): no way of playing is sure to win.", humanize.Comma(lucky), levels, luckShare(j))}
	if r := j.rating(row.WinBlind); r != nil && r.Count == known.Count {
		facts = append(facts, fmt.Sprintf("Without seeing the hidden units, the best play wins %s of first tries, and %s in the worst level.",
			percent(r.Mean), percent(r.Min)))
	}
	return facts
}

// adviseOnLuck points a job that made levels that need luck to the key that prevents them. An audit has findings for it.
func adviseOnLuck(j *job) {
	if r := j.rating(row.NoGuess); r != nil && r.Mean < 1 && j.Source == nil {
		j.note(advice, luckShare(j)+" of the levels that were judged need luck.", "Add `no_guess = true` to hide only what is safe.")
	}
}

// luckInPack returns a space and a sentence that names the levels of a pack that need luck, or "" if none does.
func luckInPack(pack *datasets.Pack) string {
	var slots []int
	for _, s := range pack.Levels {
		slots = append(slots, when(s.NoGuess == row.Some(false), s.Slot)...)
	}
	if slots == nil {
		return ""
	}
	return fmt.Sprintf(" Luck is needed in %s (%s).", phrase.Count(len(slots), "level"), phrase.Some(phrase.Ranges(slots)))
}

// luckCaption marks a level whose no_guess is known.
func luckCaption(level *row.Level) string {
	switch {
	case level.NoGuess.V:
		return "needs no guess"
	case level.WinBlind.OK:
		return "⚠ needs luck, wins " + percent(level.WinBlind.V)
	}
	return "⚠ needs luck"
}

// The tables rate a level only as it is, so to say what its hiding costs a report rates it again with every unit
// shown. These bound that work, whatever the size of the run and of its levels.
const (
	maxUncovered      = 30  // levels of a job
	maxUncoveredOfAll = 600 // and of all jobs together

	// A large level counts as one for each so many of its states, and one that was sampled as if it had the most.
	statesPerLevel, mostStates = 50_000, 1_000_000
)

// A hidingCost is the careful player's mean chance in some levels, as they are and with every unit shown.
type hidingCost struct {
	levels        int
	hidden, shown float64
}

// measureHiding rates again an even few of the levels that hide units and can be won. It returns nil if there are none.
func measureHiding(sample []row.Level, most int) (*hidingCost, error) {
	var c hidingCost
	for _, i := range spreadOrder(len(sample)) {
		level := &sample[i]
		var spec water.Spec
		if most <= 0 || !hidesUnits(level) || !level.CarefulDifficulty.OK || decodeSpec(level.Rules, &spec) != nil {
			continue
		}
		most -= 1 + int(cmp.Or(level.States.V, mostStates)/statesPerLevel)
		bits, err := uncoveredDifficulty(spec, level.Board)
		if err != nil {
			return nil, fmt.Errorf("row %d cannot be rated with its units shown: %w", level.Seq, err)
		}
		if bits.OK {
			c = hidingCost{c.levels + 1, c.hidden + level.WinCareful.V, c.shown + math.Exp2(-bits.V)}
		}
	}
	if c.levels == 0 {
		return nil, nil
	}
	return &hidingCost{c.levels, c.hidden / float64(c.levels), c.shown / float64(c.levels)}, nil
}

// uncoveredDifficulty returns the careful player's difficulty of a board with every unit shown.
func uncoveredDifficulty(spec water.Spec, board string) (bits row.Opt[float64], err error) {
	rules, tubes, err := water.Parse(board, spec)
	if err != nil {
		return bits, err
	}
	for i := range tubes {
		tubes[i].Hidden = 0
	}
	meter, err := analyze.NewWaterMeter(rules, solve.Options{})
	if err != nil {
		return bits, err
	}
	return meter.CarefulDifficulty(context.Background(), tubes)
}

func (c *hidingCost) fact() string {
	hidden, shown, cost := compareChances(c.hidden, c.shown)
	return fmt.Sprintf("The job's own hiding costs %s: in %s rated again with every unit shown, the careful player wins %s of games in place of %s.",
		cost, phrase.Count(c.levels, "level"), shown, hidden)
}
