package analyze

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Stage is a stretch of a campaign whose levels come from one job.
type Stage struct {
	Job       string
	By        string           // a numeric column of the levels table
	Targets   []float64        // the value wanted in each slot
	Tolerance float64          // the most by which a level may miss its target
	Pins      map[int][16]byte // the ids that must fill some slots, counted from 0, whatever their values
}

// A Choice is how one slot of a campaign is filled.
type Choice struct {
	Stage, Slot int // from 0; Slot counts within the stage
	Level       Candidate
	Alternates  []Candidate // nearest first
}

// A Candidate is a row of a stage's job, with its value in the stage's column.
type Candidate struct {
	Value float64
	ID    [16]byte
	Seq   int64
}

// A Supply is what a campaign may draw on.
type Supply struct {
	// Levels reads a job's rows. It may be asked for a job more than once, and must give the same rows.
	Levels func(job string) iter.Seq2[*row.Level, error]

	// Excluded, if set, reports the ids that may not be used.
	Excluded func(id [16]byte) bool
}

// A StageError is a stage that asks for what its job cannot give.
type StageError struct {
	Stage int    // from 0
	Key   string // "by" or "pins"
	Text  string
}

func (e *StageError) Error() string { return e.Text }

const (
	campaignAlternates = 3

	// campaignShortlist is about how many candidates are kept in a first reading of the jobs, on each side of the
	// targets. It is enough for all but crowded campaigns of thousands of slots, and changes no result.
	campaignShortlist = 1 << 17
)

// FillCampaign gives each slot of the stages, in order, a level of its own that is proved solvable, not already
// solved, not excluded and within tolerance. Of all the ways to do so it returns one with the least sum of squared
// misses, each measured in its stage's tolerance. Then the slots take turns, three times round, to take the nearest
// level still unused as an alternate.
//
// If not all slots can be filled, the error is a *Shortfall. Memory grows with the slots, not with the jobs.
func FillCampaign(ctx context.Context, stages []Stage, supply Supply) ([]Choice, error) {
	slots := 1
	for _, stage := range stages {
		slots += len(stage.Targets)
	}
	return fillCampaign(ctx, stages, supply, max(1, campaignShortlist/slots))
}

// fillCampaign starts with shortlists of the given depth, and deepens them until the answer did not depend on it.
func fillCampaign(ctx context.Context, stages []Stage, supply Supply, depth int) ([]Choice, error) {
	for ; ; depth *= 8 {
		lists, err := readShortlists(ctx, stages, supply, depth)
		if err != nil {
			return nil, err
		}
		choices, err := chooseLevels(ctx, stages, lists)
		if !errors.Is(err, errShallow) {
			return choices, err
		}
	}
}

// chooseLevels fills the stages from their shortlists.
func chooseLevels(ctx context.Context, stages []Stage, lists []*shortlist) ([]Choice, error) {
	m := newMatching(stages, lists)
	choices := make([]Choice, len(m.slots))
	var open []int
	for i, slot := range m.slots {
		choices[i] = Choice{Stage: slot.stage, Slot: slot.place}
		if id, pinned := stages[slot.stage].Pins[slot.place]; pinned {
			level, err := slot.list.pinned(id, slot.stage, slot.place)
			if err != nil {
				return nil, err
			}
			if other, free := m.reserve(id, i); !free {
				return nil, pinFault(slot.stage, slot.place, id, "is also pinned in "+m.slots[other].String()+"; a campaign has no level twice")
			}
			choices[i].Level = level
		} else {
			open = append(open, i)
		}
	}
	picks, err := m.fill(ctx, open)
	if err != nil {
		return nil, err
	}
	if len(picks) < len(open) {
		return nil, m.shortfall(open, picks)
	}
	for i, level := range picks {
		choices[i].Level = level
	}
	for range campaignAlternates {
		for i := range choices {
			alternate, found, err := m.takeNearest(i)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if found {
				choices[i].Alternates = append(choices[i].Alternates, alternate)
			}
		}
	}
	return choices, nil
}
