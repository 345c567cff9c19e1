package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// errShallow says that a slot looked past the end of what its shortlist is sure to hold.
var errShallow = errors.New("the shortlists are too short")

// A campaign is the slots of all the stages, with the levels that could fill them.
type campaign struct {
	supply  Supply
	slots   []campaignSlot
	lists   []*shortlist
	numbers map[[16]byte]int // of each id, from 0; several candidates may share one

	verdicts map[[16]byte]*verdict // which outlast one reading of the jobs
}

// A campaignSlot is one place in a campaign.
type campaignSlot struct {
	index             int // in the campaign, from 0
	stage, inStage    int
	target, tolerance float64
	tier              string
	windows           []window   // one for each job that it may draw on
	pin               *Candidate // if set, the level that it must have
	kept              bool       // it has a level already, of which pin gives only the job
}

// String names the slot by its place in the pack, and by the number that a pin would have where that differs.
func (s *campaignSlot) String() string {
	name := fmt.Sprintf("stage %d, slot %d", s.stage+1, s.index+1)
	if s.inStage != s.index {
		name += fmt.Sprintf(" (number %d of the stage)", s.inStage+1)
	}
	return name
}

// reach is the tolerance, and enough more that 2.15 is within 0.15 of 2 despite rounding.
func (s *campaignSlot) reach() float64 { return s.tolerance + 1e-12*(math.Abs(s.target)+s.tolerance) }

// cost is the squared miss in units of the tolerance, which is at most 1 for a level within reach.
func (s *campaignSlot) cost(value float64) float64 {
	if s.tolerance == 0 {
		return 0
	}
	miss := (value - s.target) / s.tolerance
	return miss * miss
}

// A window is where a slot's target lies in one shortlist.
type window struct {
	*shortlist
	middle   int // the index of the first candidate that is not below the target
	from, to int // the candidates within reach
}

func (s *campaignSlot) window(l *shortlist) window {
	n, reach := len(l.candidates), s.reach()
	return window{
		shortlist: l,
		middle:    l.firstFrom(s.target),
		from:      sort.Search(n, func(i int) bool { return s.target-l.candidates[i].Value <= reach }),
		to:        sort.Search(n, func(i int) bool { return l.candidates[i].Value-s.target > reach }),
	}
}

// unsure reports whether the shortlist may have dropped a candidate between the target and this index.
func (w *window) unsure(i int) bool {
	return w.trimmed && (i < w.middle-w.depth || i >= w.middle+w.depth)
}

// readCampaign lays out the slots, and reads each job that they draw on once.
func readCampaign(ctx context.Context, stages []Stage, supply Supply, depth int) (*campaign, error) {
	c := &campaign{supply: supply, numbers: map[[16]byte]int{}}
	for i := range stages {
		if err := c.addSlots(i, &stages[i], depth); err != nil {
			return nil, err
		}
	}
	if err := c.readJobs(ctx); err != nil {
		return nil, err
	}
	for i := range c.slots {
		s := &c.slots[i]
		for k := range s.windows {
			s.windows[k] = s.window(s.windows[k].shortlist)
		}
		if err := s.checkValues(); err != nil && s.pin == nil && supply.Make == nil {
			return nil, err
		}
	}
	return c, nil
}

// addSlots adds a stage's slots, and tells the shortlists of their targets.
func (c *campaign) addSlots(number int, stage *Stage, depth int) error {
	value, err := c.supply.Column(stage.By)
	if err != nil {
		return &StageError{number, "by", err.Error()}
	}
	for i := range stage.Targets {
		target, rule := stage.Slot(i)
		s := campaignSlot{index: len(c.slots), stage: number, inStage: i, target: target, tolerance: stage.Tolerance, tier: rule.Tier}
		if job, kept := stage.Kept[i]; kept {
			s.kept, s.pin = true, &Candidate{Job: job}
			c.slots = append(c.slots, s)
			continue
		}
		if len(rule.Jobs) == 0 {
			rule.Jobs = append([]string{stage.Job}, stage.OtherJobs...)
		}
		for _, job := range distinctNames(rule.Jobs) {
			l := c.shortlist(job, stage.By, value, depth)
			l.targets, s.windows = append(l.targets, target), append(s.windows, window{shortlist: l})
		}
		if level := stage.Given[i]; level != nil {
			if err := c.pin(&s, level, stage, value); err != nil {
				return err
			}
		}
		c.slots = append(c.slots, s)
	}
	return nil
}

func (c *campaign) number(id [16]byte) int {
	n, known := c.numbers[id]
	if !known {
		n = len(c.numbers)
		c.numbers[id] = n
	}
	return n
}

// checkValues blames the stage for a job whose levels all lack the column.
func (s *campaignSlot) checkValues() error {
	for _, w := range s.windows {
		if w.playable > 0 && w.valued == 0 {
			return &StageError{s.stage, "by", fmt.Sprintf(
				"no level of job %q has a value for %s; if that is a difficulty column, run the job with metrics = true, or else choose another column, such as length", w.job, w.by)}
		}
	}
	return nil
}

// pin gives a slot the level that its stage names. The jobs have not been read yet, so only pins have numbers.
func (c *campaign) pin(s *campaignSlot, level *row.Level, stage *Stage, read levelcolumn.Reader) error {
	id, _ := row.ParseID(level.ID.V)
	value, valued := read(level)
	_, repeated := c.numbers[id]
	var problem string
	switch {
	case !provedSolvable(level):
		problem = "is not proved solvable; pin another"
	case level.UpperBound.V == 0:
		problem = "is already solved; pin another"
	case !valued:
		problem = fmt.Sprintf(`has no %s; give the stage another column, such as by = "length"`, stage.By)
	case c.supply.excludes(id):
		problem = "is excluded; remove the pin"
	case repeated:
		other := slices.IndexFunc(c.slots, func(s campaignSlot) bool { return s.pin != nil && !s.kept && s.pin.ID == id })
		problem = fmt.Sprintf("is also pinned in %s; a campaign has no level twice", &c.slots[other])
	default:
		s.pin = &Candidate{Value: value, ID: id, Seq: level.Seq, Job: cmp.Or(level.Job, stage.Job), Index: -1, Rules: level.Rules, Board: level.Board}
		c.number(id)
		return nil
	}
	return &StageError{s.stage, "pins", fmt.Sprintf("the level pinned in slot %d, %s, %s", s.inStage+1, phrase.Quote(level.Board), problem)}
}
