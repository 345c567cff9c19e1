package analyze

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Shortfall is the error of a campaign that cannot be filled. No other choice of levels leaves fewer slots empty.
type Shortfall struct {
	Slots    int        `json:"slots"`
	Unfilled []Unfilled `json:"unfilled"`
}

func (s *Shortfall) Error() string {
	return fmt.Sprintf("%d of %d slots cannot be filled", len(s.Unfilled), s.Slots)
}

// An Unfilled slot has no level of its own within tolerance.
type Unfilled struct {
	Stage     int     `json:"stage"` // from 1
	Slot      int     `json:"slot"`  // from 1, within the stage
	Job       string  `json:"job"`   // the first, if it has several
	By        string  `json:"by"`
	Target    float64 `json:"target"`
	Tolerance float64 `json:"tolerance"`
	Taken     int     `json:"taken"` // the levels within tolerance, all of which other slots need

	// The nearest level that no other slot needs or is offered, if its jobs have one.
	Nearest   row.Opt[float64] `json:"nearest"`
	NearestID row.Opt[string]  `json:"nearest_id"`

	Text string `json:"text"` // all this, and what to do, in plain words

	PackSlot int             `json:"pack_slot"` // from 1, through the whole pack
	Tier     row.Opt[string] `json:"tier"`
	Obstacle row.Opt[string] `json:"obstacle"` // why no level could be made, if one was asked for
}

// shortfall explains the empty slots.
func (m *matching) shortfall(orders *orderBook) error {
	short := &Shortfall{Slots: len(m.slots)}
	counted := make([]int, len(m.levels)) // for each level, the last slot that counted it as taken, from 1
	offered := map[string]bool{}          // the jobs from which an earlier slot was offered its nearest level
	spent := "excluded"
	if slices.ContainsFunc(m.slots, func(s campaignSlot) bool { return s.kept }) {
		spent = "in the pack already, retired or excluded"
	}
	for i, job := range m.jobs() {
		if job != "" {
			continue
		}
		s := &m.slots[i]
		u := Unfilled{
			Stage: s.stage + 1, Slot: s.inStage + 1, PackSlot: i + 1, Job: s.windows[0].job, By: s.windows[0].by,
			Target: s.target, Tolerance: s.tolerance, Tier: row.Opt[string]{V: s.tier, OK: s.tier != ""},
		}
		nearest, err := m.takeNearest(s, math.Inf(1), false)
		if err != nil {
			return err
		}
		if nearest != nil {
			offered[nearest.Job] = true
			u.Nearest, u.NearestID = row.Some(nearest.Value), row.Some(hex.EncodeToString(nearest.ID[:]))
		}
		for _, w := range s.windows {
			for _, n := range w.levels[w.from:w.to] {
				if counted[n] != u.PackSlot {
					counted[n], u.Taken = u.PackSlot, u.Taken+1
				}
			}
		}
		u.Obstacle = orders.obstacle(s)
		u.Text = fmt.Sprintf("%s: %s; %s", s, u.problem(s, offered, spent), u.remedy(s.reach()))
		if u.Obstacle.OK {
			u.Text += ". " + u.Obstacle.V
		}
		short.Unfilled = append(short.Unfilled, u)
	}
	return short
}

// obstacle says why none of a slot's jobs could make its level, if they were asked to.
func (b *orderBook) obstacle(s *campaignSlot) row.Opt[string] {
	var reasons []string
	for _, w := range s.windows {
		if reason := b.obstacles[slotJob{s.index, w.job}]; reason != "" {
			reasons = append(reasons, fmt.Sprintf("Job %q could make none. %s", w.job, reason))
		}
	}
	return row.Opt[string]{V: strings.Join(reasons, " "), OK: reasons != nil}
}

// problem says what the slot's jobs have and lack. Spent is the words for the rows that may not be used.
func (u *Unfilled) problem(s *campaignSlot, offered map[string]bool, spent string) string {
	var jobs []string
	var excluded int64
	none := ", and no unused level at all"
	for _, w := range s.windows {
		jobs, excluded = append(jobs, strconv.Quote(w.job)), excluded+w.excluded
		if offered[w.job] {
			none = ", and no unused level but those offered to earlier slots"
		}
	}
	subject, owner := "job "+jobs[0]+" has", "the job's"
	if len(jobs) > 1 {
		subject, owner = "jobs "+phrase.List(jobs)+" have", "their"
	}
	wanted := fmt.Sprintf("%s %s ± %s", u.By, shortNumber(u.Target), shortNumber(u.Tolerance))
	text := fmt.Sprintf("%s no usable level of %s", subject, wanted)
	if u.Taken > 0 {
		text = fmt.Sprintf("%s only %d of %s, which other slots need", subject, u.Taken, wanted)
	}
	if excluded > 0 {
		text += fmt.Sprintf(" (%d of %s rows are %s)", excluded, owner, spent)
	}
	if !u.Nearest.OK {
		return text + none
	}
	return fmt.Sprintf("%s; the nearest unused one has %s (id %s)", text, shortNumber(u.Nearest.V), u.NearestID.V)
}

// remedy says what to generate or to change.
func (u *Unfilled) remedy(reach float64) string {
	text := fmt.Sprintf("generate more levels of %s from %s to %s", u.By, shortNumber(max(0, u.Target-u.Tolerance)), shortNumber(u.Target+u.Tolerance))
	switch least, most := max(1, math.Ceil(u.Target-reach)), math.Floor(u.Target+reach); {
	case u.Target+reach < 0:
		text = fmt.Sprintf("no level has a negative %s, so change the target", u.By)
	case u.Obstacle.OK:
		text = "change the target or the job"
	case u.By != "length" && u.Tolerance == 0:
		text = "a tolerance of 0 asks for that very value, so generate levels that have it"
	case u.By != "length":
		text += " (raise the job's count, or change its keys if it makes none that near)"
	case least > most:
		text = "no level can have such a length, so change the target"
	default:
		text = fmt.Sprintf(`generate more with length = "%.0f..%.0f"`, least, most)
	}
	if u.Nearest.OK {
		text += ", or widen tolerance to " + shortNumber(math.Ceil(1e3*math.Abs(u.Nearest.V-u.Target)-1e-9)/1e3)
	}
	return text
}

// shortNumber writes a number to at most three decimals, or three digits if it is small.
func shortNumber(x float64) string {
	if math.Abs(x) < 0.1 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(1e3*x)/1e3, 'f', -1, 64)
}
