package analyze

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/row"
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
	Job       string  `json:"job"`
	By        string  `json:"by"`
	Target    float64 `json:"target"`
	Tolerance float64 `json:"tolerance"`
	Taken     int     `json:"taken"` // the levels within tolerance, all of which other slots need

	// The nearest level that no other slot needs, if the job has one.
	Nearest   row.Opt[float64] `json:"nearest"`
	NearestID row.Opt[string]  `json:"nearest_id"`

	Text string `json:"text"` // all this, and what to do, in plain words
}

// shortfall explains the open slots that got no pick.
func (m *matching) shortfall(open []int, picks map[int]Candidate) error {
	short := &Shortfall{Slots: len(m.slots)}
	for _, slot := range open {
		if _, filled := picks[slot]; filled {
			continue
		}
		s := &m.slots[slot]
		u := Unfilled{Stage: s.stage + 1, Slot: s.place + 1, Job: s.list.job, By: s.list.by, Target: s.target, Tolerance: s.tolerance}
		taken := map[int]bool{}
		err := s.outward(math.Inf(1), func(candidate int) bool {
			c, n := s.list.candidates[candidate], s.list.levels[candidate]
			if m.levels[n].slot == noSlot {
				u.Nearest, u.NearestID = row.Some(c.Value), row.Some(hex.EncodeToString(c.ID[:]))
			} else if math.Abs(c.Value-s.target) <= s.reach() {
				taken[n] = true
			}
			return !u.Nearest.OK
		})
		if err != nil {
			return err
		}
		u.Taken = len(taken)
		u.Text = fmt.Sprintf("%s: %s; %s", s, u.problem(s.list.excluded), u.remedy(s.reach()))
		short.Unfilled = append(short.Unfilled, u)
	}
	return short
}

func (u *Unfilled) problem(excluded int64) string {
	wanted := fmt.Sprintf("%s %s ± %s", u.By, shortNumber(u.Target), shortNumber(u.Tolerance))
	text := fmt.Sprintf("job %q has no usable level of %s", u.Job, wanted)
	if u.Taken > 0 {
		text = fmt.Sprintf("job %q has only %d of %s, which other slots need", u.Job, u.Taken, wanted)
	}
	if excluded > 0 {
		text += fmt.Sprintf(" (%d of the job's rows are excluded)", excluded)
	}
	if !u.Nearest.OK {
		return text + ", and no unused level at all"
	}
	return fmt.Sprintf("%s; the nearest unused one has %s (id %s)", text, shortNumber(u.Nearest.V), u.NearestID.V)
}

func (u *Unfilled) remedy(reach float64) string {
	text := fmt.Sprintf("generate more levels of %s from %s to %s", u.By, shortNumber(max(0, u.Target-u.Tolerance)), shortNumber(u.Target+u.Tolerance))
	switch least, most := max(1, math.Ceil(u.Target-reach)), math.Floor(u.Target+reach); {
	case u.Target+reach < 0:
		text = fmt.Sprintf("no level has a negative %s, so change the target", u.By)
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
