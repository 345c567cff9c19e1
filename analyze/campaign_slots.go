package analyze

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sort"
	"strconv"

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
}

// A campaignSlot is one place in a campaign.
type campaignSlot struct {
	index             int // in the campaign, from 0
	stage, inStage    int
	target, tolerance float64
	tier              string
	windows           []window   // one for each job that it may draw on
	pin               *Candidate // if set, the level that it must have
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

// readCampaign lays out the slots, reads each job once, and finds the pinned levels.
func readCampaign(ctx context.Context, stages []Stage, supply Supply, depth int) (*campaign, error) {
	c := &campaign{supply: supply, numbers: map[[16]byte]int{}}
	lists := make([]map[string]*shortlist, len(stages)) // by job
	for i := range stages {
		stage := &stages[i]
		value, err := supply.column(stage.By)
		if err != nil {
			return nil, &StageError{i, "by", err.Error()}
		}
		lists[i] = map[string]*shortlist{}
		for _, job := range stage.Jobs() {
			l := c.shortlist(job, stage.By, value, depth)
			for _, id := range stage.Pins {
				l.pins[id] = nil
			}
			lists[i][job] = l
		}
		c.addSlots(i, stage, lists[i])
	}
	if err := c.readJobs(ctx); err != nil {
		return nil, err
	}
	pinned := map[[16]byte]*campaignSlot{}
	for i := range c.slots {
		s := &c.slots[i]
		for k := range s.windows {
			s.windows[k] = s.window(s.windows[k].shortlist)
		}
		err := c.pin(s, &stages[s.stage], lists[s.stage], pinned)
		if err == nil && s.pin == nil && supply.Make == nil {
			err = s.checkValues()
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// addSlots adds a stage's slots, and tells the shortlists of their targets.
func (c *campaign) addSlots(number int, stage *Stage, lists map[string]*shortlist) {
	for i, target := range stage.Targets {
		var rule Every
		for _, every := range stage.Every {
			if every.Slots > 0 && (i+1)%every.Slots == 0 {
				rule = every
			}
		}
		if add := rule.Add + stage.Adjust[i]; add != 0 {
			target = roundTarget(target + add)
		}
		if len(rule.Jobs) == 0 {
			rule.Jobs = append([]string{stage.Job}, stage.OtherJobs...)
		}
		s := campaignSlot{index: len(c.slots), stage: number, inStage: i, target: target, tolerance: stage.Tolerance, tier: rule.Tier}
		for _, job := range distinctNames(rule.Jobs) {
			l := lists[job]
			l.targets, s.windows = append(l.targets, target), append(s.windows, window{shortlist: l})
		}
		c.slots = append(c.slots, s)
	}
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

// pin sets the slot's level, if its stage names one. Pinned holds the slots that have one so far.
func (c *campaign) pin(s *campaignSlot, stage *Stage, lists map[string]*shortlist, pinned map[[16]byte]*campaignSlot) error {
	var state pinState
	var name string
	if level := stage.Given[s.inStage]; level != nil {
		id, _ := row.ParseID(level.ID.V)
		state, name = lists[stage.Job].judge(level, id, -1, c.supply.excludes(id)), phrase.Quote(level.Board)
	} else if id, ok := stage.Pins[s.inStage]; ok {
		state, name = findPin(id, stage.Jobs(), lists), fmt.Sprintf("%x", id)
	} else {
		return nil
	}
	if other := pinned[state.level.ID]; other != nil && state.problem == "" {
		state.problem = fmt.Sprintf("is also pinned in %s; a campaign has no level twice", other)
	}
	if state.problem != "" {
		return &StageError{s.stage, "pins", fmt.Sprintf("the level pinned in slot %d, %s, %s", s.inStage+1, name, state.problem)}
	}
	s.pin, pinned[state.level.ID] = &state.level, s
	c.number(state.level.ID)
	return nil
}

// findPin returns the first usable row of the jobs that has the id, or else why there is none.
func findPin(id [16]byte, jobs []string, lists map[string]*shortlist) pinState {
	found := pinState{problem: fmt.Sprintf("is not in job %s; pin an id from that job's levels, or the board itself", quotedChoice(jobs))}
	for _, job := range jobs {
		if state := lists[job].pins[id]; state != nil && found.problem != "" {
			found = *state
		}
	}
	return found
}

func quotedChoice(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return phrase.Choice(quoted)
}
