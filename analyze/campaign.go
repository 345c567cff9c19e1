package analyze

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Stage is a stretch of a campaign whose levels come from one job, or from a few.
type Stage struct {
	Job       string
	By        string           // a numeric column of the levels table, or one of [Supply.Derived]
	Targets   []float64        // the value wanted in each slot
	Tolerance float64          // the most by which a level may miss its target
	Pins      map[int][16]byte // the ids that must fill some slots, counted from 0, whatever their values

	OtherJobs []string           // that the stage draws on as it does on Job
	Every     []Every            // where two meet in a slot, the later holds
	Adjust    map[int]float64    // what to add to the targets of some slots, counted from 0
	Given     map[int]*row.Level // like Pins, but rows that need not be in any job; they count as rows of Job
}

// An Every changes the last of each so many slots of a stage.
type Every struct {
	Slots int
	Add   float64  // to the target
	Tier  string   // such as "hard"
	Jobs  []string // if set, in place of the stage's
}

// Jobs returns every job that the stage names, once each, beginning with Job.
func (s *Stage) Jobs() []string {
	names := append([]string{s.Job}, s.OtherJobs...)
	for _, every := range s.Every {
		names = append(names, every.Jobs...)
	}
	return distinctNames(names)
}

func distinctNames(names []string) (distinct []string) {
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// A Choice is how one slot of a campaign is filled.
type Choice struct {
	Stage, Slot int // from 0; Slot counts within the stage
	Level       Candidate
	Alternates  []Candidate // nearest first

	Target float64 // with what the stage's Every and Adjust add
	Tier   string
}

// A Candidate is a row of a stage's job, with its value in the stage's column.
type Candidate struct {
	Value float64
	ID    [16]byte
	Seq   int64

	Job   string
	Index int64 // how many rows [Supply.Levels] gives before it; -1 for one of [Stage.Given]
}

// A Supply is what a campaign may draw on.
type Supply struct {
	// Levels reads a job's rows. It may be asked for a job more than once, and must give the same rows.
	Levels func(job string) iter.Seq2[*row.Level, error]

	// Excluded, if set, reports the ids that may not be used.
	Excluded func(id [16]byte) bool

	// Derived holds further columns that a stage may go by. Each reports whether a row has a value.
	Derived map[string]func(*row.Level) (value float64, ok bool)

	// Make, if set, is asked for the levels that the jobs lack. For each order it either adds a row to the end of
	// what Levels gives, with an id of its own that is neither excluded nor taken, or sets the order's Obstacle.
	Make func(ctx context.Context, orders []Order, taken func(id [16]byte) bool) error

	// Progress, if set, is told when n more slots of a total are done. A campaign may go over its slots several times.
	Progress func(n, total int64)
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
// misses, each measured in its stage's tolerance. Where slots have a choice of jobs, it first looks for the way that
// leaves the fewest neighbours with the same job; that search is not exhaustive. Then the slots take turns, three times
// round, to take the nearest level still unused as an alternate.
//
// If not all slots can be filled, the error is a *Shortfall. Memory grows with the slots, not with the jobs.
func FillCampaign(ctx context.Context, stages []Stage, supply Supply) ([]Choice, error) {
	slots := 1
	for _, stage := range stages {
		slots += len(stage.Targets)
	}
	return fillCampaign(ctx, stages, supply, max(1, campaignShortlist/slots))
}

// errMade says that the jobs have gained levels since they were read.
var errMade = errors.New("levels were made")

// fillCampaign starts with shortlists of the given depth, and deepens them until the answer did not depend on it.
func fillCampaign(ctx context.Context, stages []Stage, supply Supply, depth int) ([]Choice, error) {
	orders := newOrderBook()
	for {
		c, err := readCampaign(ctx, stages, supply, depth)
		if err != nil {
			return nil, err
		}
		choices, err := c.choose(ctx, orders)
		switch {
		case errors.Is(err, errShallow):
			depth *= 8
		case !errors.Is(err, errMade):
			return choices, err
		}
	}
}

// choose fills the slots from their shortlists.
func (c *campaign) choose(ctx context.Context, orders *orderBook) ([]Choice, error) {
	m, err := c.match(ctx, noPenalty)
	if err != nil {
		return nil, err
	}
	if m.empty > 0 {
		if c.supply.Make != nil {
			if err := orders.place(ctx, m); err != nil {
				return nil, err
			}
		}
		return nil, m.shortfall(orders)
	}
	if m, err = m.varyJobs(ctx); err != nil {
		return nil, err
	}
	choices := make([]Choice, len(c.slots))
	for i := range c.slots {
		s := &c.slots[i]
		choices[i] = Choice{Stage: s.stage, Slot: s.inStage, Level: m.chosen(i), Target: s.target, Tier: s.tier}
	}
	for round := range campaignAlternates {
		for i := range choices {
			if len(choices[i].Alternates) < round {
				continue // it found none last time
			}
			alternate, found, err := m.takeNearest(i, c.slots[i].reach())
			if err != nil {
				return nil, err
			}
			if found {
				choices[i].Alternates = append(choices[i].Alternates, alternate)
			}
		}
	}
	return choices, ctx.Err()
}
