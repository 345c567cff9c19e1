package analyze

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Stage is a stretch of a campaign whose levels come from one job, or from a few. Its maps are by slot, from 0.
type Stage struct {
	Job       string
	By        string    // a numeric column of the levels table, or one of [Supply.Derived]
	Targets   []float64 // the value wanted in each slot
	Tolerance float64   // the most by which a level may miss its target

	OtherJobs []string        // that the stage draws on as it does on Job
	Every     []Every         // where two meet in a slot, the later holds
	Adjust    map[int]float64 // what to add to the targets of single slots

	// Given holds the rows that must fill some slots, whatever their values. They need not be in any job.
	Given map[int]*row.Level

	// Kept holds the slots that are not to be filled, since they have a level already, with the job of that level.
	Kept map[int]string
}

// An Every changes the last of each so many slots of a stage.
type Every struct {
	Slots int
	Add   float64  // to the target
	Tier  string   // such as "hard"
	Jobs  []string // if set, in place of the stage's
}

// Slot returns the target of a slot, counted from 0, and the entry of Every that holds there, if any does.
func (s *Stage) Slot(i int) (target float64, rule Every) {
	for _, every := range s.Every {
		if every.Slots > 0 && (i+1)%every.Slots == 0 {
			rule = every
		}
	}
	if add := rule.Add + s.Adjust[i]; add != 0 {
		return roundTarget(s.Targets[i] + add), rule
	}
	return s.Targets[i], rule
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

// A Curve rises steadily from From to To. With a Tooth, it drops back after every so many slots to give the player a
// rest, and has caught up with the line by the end of that tooth. It always begins at From and ends at To.
//
//	        /
//	  /|  /       Tooth = 3
//	/  |/
type Curve struct {
	From, To float64
	Slots    int
	Tooth    int     // under 2 for a straight line
	Dip      float64 // how deep; if zero, what the line rises in one tooth
}

// Targets returns the curve's value in each slot.
func (c Curve) Targets() []float64 {
	rise, tooth, dip := (c.To-c.From)/float64(max(1, c.Slots-1)), max(1, c.Tooth), c.Dip
	if dip == 0 {
		dip = math.Abs(rise) * float64(tooth)
	}
	targets := make([]float64, c.Slots)
	for i := range targets {
		target := c.From + rise*float64(i)
		first := i - i%tooth
		if last := min(first+tooth, c.Slots) - 1; first > 0 && i < last {
			target -= dip * float64(last-i) / float64(last-first)
		}
		targets[i] = roundTarget(target)
	}
	return targets
}

// roundTarget lets a pack say 1.3 and 0, not 1.2999999999999998 and -0.
func roundTarget(target float64) float64 {
	target = math.Round(1e9*target) / 1e9
	if target == 0 {
		return 0
	}
	return target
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

	Rules row.JSON
	Board string
}

// A Supply is what a campaign may draw on.
type Supply struct {
	// Levels reads a job's rows. It may be asked for a job more than once, and must give the same rows.
	Levels func(job string) iter.Seq2[*row.Level, error]

	// Excluded, if set, reports the ids that may not be used.
	Excluded func(id [16]byte) bool

	// Reserved lists ids that may fill a slot but may not be an alternate, because a kept slot has them as its own.
	Reserved [][16]byte

	// Inspect, if set, is shown each level that comes into question, once. It says whether the level is flawed in
	// itself, and which of the levels shown before it are near copies of it.
	Inspect func(Candidate) (flawed bool, nearCopies [][16]byte)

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

// campaignShortlist is about how many candidates are kept in a first reading of the jobs, on each side of the targets.
// It is enough for all but crowded campaigns of thousands of slots, and changes no result.
const campaignShortlist = 1 << 17

// FillCampaign gives each slot of the stages that is not kept a level of its own that is proved solvable, not already
// solved, not excluded and within tolerance. Among the ways to do so it prefers, in this order:
//
//  1. few levels that are flawed, or near copies of each other;
//  2. few neighbours with the same job;
//  3. the least sum of squared misses, each measured in its stage's tolerance.
//
// The search for the first two is not exhaustive. The slots then take turns to pick up to three alternates each.
//
// If not all slots can be filled, the error is a *Shortfall. Memory grows with the slots, not with the jobs.
func FillCampaign(ctx context.Context, stages []Stage, supply Supply) ([]Choice, error) {
	slots := 1
	for _, stage := range stages {
		slots += len(stage.Targets) - len(stage.Kept)
	}
	return fillCampaign(ctx, stages, supply, max(1, campaignShortlist/slots))
}

// errMade says that the jobs have gained levels since they were read.
var errMade = errors.New("levels were made")

// fillCampaign starts with shortlists of the given depth, and deepens them until the answer did not depend on it.
func fillCampaign(ctx context.Context, stages []Stage, supply Supply, depth int) ([]Choice, error) {
	orders, verdicts := &orderBook{obstacles: map[slotJob]string{}}, map[[16]byte]*verdict{}
	for {
		c, err := readCampaign(ctx, stages, supply, depth)
		if err != nil {
			return nil, err
		}
		c.verdicts = verdicts
		for _, v := range verdicts {
			v.needed = false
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
	if m, err = m.avoidNearCopies(ctx); err != nil {
		return nil, err
	}
	if m, err = m.varyJobs(ctx); err != nil {
		return nil, err
	}
	var choices []Choice
	for i := range c.slots {
		if s := &c.slots[i]; !s.kept {
			choices = append(choices, Choice{Stage: s.stage, Slot: s.inStage, Level: m.chosen(i), Target: s.target, Tier: s.tier})
		}
	}
	return choices, cmp.Or(m.addAlternates(choices), ctx.Err())
}
