package calibration

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Mend says how to replace the levels of a pack that proved too hard or too easy.
type Mend struct {
	Adjust  []Adjustment `json:"adjust"`
	Replace []int        `json:"replace"` // slots of the pack
	Command string       `json:"command"` // STAGES, RUN and MODEL are left for the user to fill in; "" if all are pinned
	Pinned  []int        `json:"pinned"`  // slots that are far off too, and that only another pin can change
}

// An Adjustment is the whole adjust line that one stage should have, with the entries that it has already.
type Adjustment struct {
	Stage int    `json:"stage"`
	Line  string `json:"line"`
}

// newMend returns nil if no surprise is in a slot of the pack, or if the pack is a slim one, which has no stages.
func newMend(pack *datasets.Pack, path string, surprises []Surprise) *Mend {
	m, steps := &Mend{Adjust: []Adjustment{}, Replace: []int{}, Pinned: []int{}}, map[int]float64{}
	for _, slot := range pack.Levels {
		at := slices.IndexFunc(surprises, func(s Surprise) bool { return s.Slot == row.Some(slot.Slot) })
		switch {
		case at < 0:
		case slot.Stage == 0:
			return nil
		case slot.Pinned:
			m.Pinned = append(m.Pinned, slot.Slot)
		default:
			m.Replace, steps[slot.Slot] = append(m.Replace, slot.Slot), targetStep(pack, &slot, surprises[at].Verdict == TooHard)
		}
	}
	if len(m.Replace)+len(m.Pinned) == 0 {
		return nil
	}

	entries, changed := map[int][]string{}, map[int]bool{} // by stage
	for _, slot := range pack.Levels {
		if adjust := slot.Adjust + steps[slot.Slot]; adjust != 0 {
			entries[slot.Stage] = append(entries[slot.Stage], fmt.Sprintf("%d = %.10g", slot.StageSlot, adjust))
		}
		if steps[slot.Slot] != 0 {
			changed[slot.Stage] = true
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(changed)) {
		m.Adjust = append(m.Adjust, Adjustment{stage, "adjust = { " + strings.Join(entries[stage], ", ") + " }"})
	}
	if len(m.Replace) > 0 {
		m.Command = replaceCommand(pack, path, m.Replace)
	}
	return m
}

func replaceCommand(pack *datasets.Pack, path string, slots []int) string {
	var numbers []string
	for _, slot := range slots {
		numbers = append(numbers, strconv.Itoa(slot))
	}
	command := "puzzlemill campaign STAGES RUN -o " + phrase.Argument(path) + " --replace " + strings.Join(numbers, ",")
	if slices.ContainsFunc(pack.Levels, func(s datasets.Slot) bool { return s.By == "pass_rate" }) {
		command += " --model MODEL"
	}
	if slices.ContainsFunc(pack.Levels, func(s datasets.Slot) bool { return s.Made }) {
		command += " --make"
	}
	return command
}

// targetStep returns what to add to a slot's target so that its next level is easier, or else harder.
//
// Most of a surprise is a quirk of the one level, and goes away with it, so closing the whole gap would overshoot. The
// step is the slot's tolerance, or a tenth of the range that its job covers in the pack if that is more. It stops at
// the end of that range, beyond which the runs may have no levels.
func targetStep(pack *datasets.Pack, slot *datasets.Slot, easier bool) float64 {
	least, most, whole := slot.Value, slot.Value, true
	for _, other := range pack.Levels {
		if other.Job == slot.Job && other.By == slot.By {
			least, most, whole = min(least, other.Value), max(most, other.Value), whole && other.Value == math.Trunc(other.Value)
		}
	}
	step, direction, room := max(slot.Tolerance, (most-least)/10), 1.0, most-slot.Target
	if easier != levelcolumn.MoreIsEasier(slot.By) {
		direction, room = -1, slot.Target-least
	}
	if whole {
		return direction * max(0, min(math.Ceil(step), max(math.Floor(room), math.Floor(slot.Tolerance))))
	}
	// Half a tolerance past the end still leaves the slot some of the levels that it could have before.
	step = min(step, max(room, slot.Tolerance/2))
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", step), 64)
	return direction * rounded
}
