package analyze

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// auditFindings audits the levels, numbering them and giving each that lacks an id one of its own.
func auditFindings(levels []row.Level, aims map[string]Aim) (findings []row.Finding) {
	auditor := Auditor{Job: "pack", Aims: aims, Likeness: func(level *row.Level) (Likeness, error) {
		return Likeness{ID: [16]byte{byte(level.Seq)}}, nil
	}}
	for f := range auditor.Findings(func(yield func(*row.Level, error) bool) {
		for i, level := range levels {
			level.Seq = int64(i)
			if !level.ID.OK && level.Status != row.Invalid {
				level.ID = row.Some(fmt.Sprint(i))
			}
			yield(&level, nil)
		}
	}) {
		findings = append(findings, f)
	}
	return findings
}

func TestAuditorSaysOnlyWhatIsProved(t *testing.T) {
	n, hit := row.Some[int64], row.Some("max_states")
	optimal := func(length int64) row.Level {
		return row.Level{Status: row.Optimal, Length: n(length), LowerBound: n(length), UpperBound: n(length)}
	}
	between := row.Level{Status: row.Solvable, Reason: hit, LowerBound: n(10), UpperBound: n(20)}
	unknown := row.Level{Status: row.Unknown, Reason: hit, LowerBound: n(10)}
	par := func(level row.Level, par int64) row.Level {
		level.Par = n(par)
		return level
	}
	limits := func(level row.Level, three, two, one int64) row.Level {
		level.StatedThreeStars, level.StatedTwoStars, level.StatedMoveLimit = n(three), n(two), n(one)
		return level
	}
	dead := func(level row.Level, share float64) row.Level {
		level.DeadShare = row.Some(share)
		return level
	}
	for _, c := range []struct {
		level row.Level
		want  string
	}{
		{optimal(9), ""},
		{par(optimal(9), 9), ""},
		{par(optimal(9), 8), "wrong_par"},
		{par(optimal(9), 10), "wrong_par"},
		{par(between, 9), "unproved wrong_par"},
		{par(between, 10), "unproved"},
		{par(between, 20), "unproved"},
		{par(between, 21), "unproved wrong_par"},
		{par(unknown, 9), "unproved wrong_par"},
		{par(unknown, 1000), "unproved"},
		{par(row.Level{Status: row.Unsolvable}, 9), "unsolvable"},
		{par(row.Level{Status: row.Invalid}, 9), "invalid"},
		{limits(optimal(9), 9, 9, 9), ""},
		{limits(optimal(9), 8, 9, 9), "wrong_limit"},
		{limits(optimal(9), 9, 8, 9), "wrong_limit"},
		{limits(optimal(9), 9, 9, 8), "wrong_limit"},
		{limits(between, 10, 10, 10), "unproved"},
		{limits(between, 9, 10, 10), "unproved wrong_limit"},
		{limits(row.Level{Status: row.Unsolvable}, 1, 1, 1), "unsolvable"},
		{dead(optimal(0), 0), "already_solved"},
		{dead(optimal(9), 0), "cannot_be_lost"},
		{dead(optimal(9), 1e-6), ""},
		{row.Level{Status: row.Optimal, Length: row.Some[int64](9), NoGuess: row.Some(false)}, "needs_luck"},
		{row.Level{Status: row.Optimal, Length: row.Some[int64](9), NoGuess: row.Some(true)}, ""},
		{row.Level{Status: row.Unsolvable, NoGuess: row.Some(false)}, "unsolvable"},
	} {
		var got []string
		for _, f := range auditFindings([]row.Level{c.level}, nil) {
			got = append(got, f.Finding)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: found %v, want %q", c.level, got, c.want)
		}
	}
}

func TestAuditorNamesTheFirstOfDuplicates(t *testing.T) {
	level := row.Level{Status: row.Optimal, ID: row.Some("same"), Length: row.Some[int64](5)}
	first, last := level, level
	first.Name, first.Line, last.Name, last.Line = row.Some("Dawn"), row.Some[int64](2), row.Some("Dusk"), row.Some[int64](9)
	invalid := row.Level{Status: row.Invalid, Reason: row.Some("why")}
	want := []row.Finding{
		{Job: "pack", Seq: 1, Finding: row.Invalid, Detail: "why"},
		{Job: "pack", Seq: 2, Finding: row.Duplicate, ID: row.Some("same"), Detail: `it is the same puzzle as "Dawn" on line 2`},
		{Job: "pack", Seq: 3, Finding: row.Invalid, Detail: "why"},
		{Job: "pack", Seq: 4, Finding: row.Duplicate, ID: row.Some("same"), Detail: `it is the same puzzle as "Dawn" on line 2`, Name: last.Name, Line: last.Line},
	}
	if diff := cmp.Diff(want, auditFindings([]row.Level{first, invalid, level, invalid, last}, nil)); diff != "" {
		t.Error(diff)
	}
}

func TestSpikesAndDips(t *testing.T) {
	for _, c := range []struct {
		why    string
		values []int64
		want   string
	}{
		{"a steep rise", []int64{1, 3, 8, 20, 50, 120}, ""},
		{"a step up to a new stage", []int64{8, 9, 8, 9, 30, 31, 30, 32}, ""},
		{"a gentle saw-tooth", []int64{10, 12, 14, 11, 14, 17, 13, 17, 20}, ""},
		{"a spike", []int64{8, 9, 10, 30, 11, 12, 13}, "3 spike"},
		{"two spikes together", []int64{8, 9, 10, 30, 31, 11, 12, 13}, "3 spike, 4 spike"},
		{"a dip", []int64{28, 29, 30, 6, 31, 32, 33}, "3 dip"},
		{"a hard opening and an easy ending", []int64{40, 15, 16, 17, 18, 19, 4}, "0 spike, 6 dip"},
		{"too few to judge", []int64{5, 40, 5}, ""},
	} {
		for _, measure := range []string{"difficulty", "shortest length"} {
			levels := make([]row.Level, len(c.values))
			for i, value := range c.values {
				levels[i] = campaignRow(i, 7, float64(value))
				if measure != "difficulty" {
					levels[i] = campaignRow(i, value, 0)
					levels[i].Difficulty.OK = false
				}
			}
			var got []string
			for _, f := range auditFindings(levels, nil) {
				got = append(got, fmt.Sprint(f.Seq, " ", f.Finding))
				if !strings.Contains(f.Detail, measure) || f.Serious() {
					t.Errorf("%s, by %s: %+v", c.why, measure, f)
				}
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("%s, by %s: found %v, want %q", c.why, measure, got, c.want)
			}
		}
	}
}

func TestASpikeThatWasAskedForIsNoFinding(t *testing.T) {
	for _, c := range []struct {
		why        string
		others, it Aim
		findings   int
	}{
		{"a higher target", Aim{By: "difficulty", Target: 2}, Aim{By: "difficulty", Target: 9}, 0},
		{"a longer one", Aim{By: "length", Target: 10}, Aim{By: "length", Target: 30}, 0},
		{"a lower chance", Aim{By: "pass_rate", Target: 0.8}, Aim{By: "pass_rate", Target: 0.1}, 0},
		{"a tier", Aim{By: "length", Target: 10}, Aim{By: "length", Target: 10, Tier: "hard"}, 0},
		{"a slim pack, which has no targets", Aim{}, Aim{}, 0},
		{"a flat curve with a wide tolerance", Aim{By: "difficulty", Target: 2}, Aim{By: "difficulty", Target: 2}, 1},
		{"a lower target", Aim{By: "length", Target: 10}, Aim{By: "length", Target: 8}, 1},
		{"a pin off its target", Aim{By: "difficulty", Target: 2}, Aim{By: "difficulty", Target: 3, Missed: true}, 1},
	} {
		var levels []row.Level
		aims := map[string]Aim{}
		for i := range 7 {
			level, aim := campaignRow(i, 7, 2), c.others
			if i == 3 {
				level, aim = campaignRow(i, 7, 9), c.it
			}
			levels, aims[level.ID.V] = append(levels, level), aim
		}
		if got := auditFindings(levels, aims); len(got) != c.findings {
			t.Errorf("%s: found %v, want %d findings", c.why, got, c.findings)
		}
	}
}
