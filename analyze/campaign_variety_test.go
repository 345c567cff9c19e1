package analyze

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// campaignWith returns jobs of levels with these difficulties, each with an id of its own.
func campaignWith(difficulties map[string][]float64) campaignJobs {
	jobs := campaignJobs{}
	for job, values := range difficulties {
		for _, value := range values {
			jobs.add(job, value)
		}
	}
	return jobs
}

func (jobs campaignJobs) add(job string, difficulty float64) {
	jobs[job] = append(jobs[job], campaignRow(int(job[0])<<16+len(jobs[job]), 10, difficulty))
}

func jobsChosen(choices []Choice) (jobs string) {
	for _, choice := range choices {
		jobs += choice.Level.Job
	}
	return jobs
}

func TestNeighborsDifferInTheirJob(t *testing.T) {
	times := func(n int, x float64) []float64 { return slices.Repeat([]float64{x}, n) }
	for _, c := range []struct {
		why   string
		a, b  []float64
		slots int
		want  []string
	}{
		{"though one job fits better", times(9, 1), times(9, 1.4), 5, []string{"ababa"}},
		{"the larger job must have both ends", times(5, 1), times(6, 1.4), 11, []string{"bababababab"}},
		{"a scarce job goes where it parts two pairs", times(9, 1), times(1, 1), 4, []string{"abaa", "aaba"}},
		{"never by leaving the tolerance", times(9, 1), times(9, 1.6), 3, []string{"aaa"}},
	} {
		stages := []Stage{{Job: "a", OtherJobs: []string{"b"}, By: "difficulty", Targets: times(c.slots, 1), Tolerance: 0.5}}
		choices, err := FillCampaign(t.Context(), stages, campaignWith(map[string][]float64{"a": c.a, "b": c.b}).supply())
		if got := jobsChosen(choices); err != nil || !slices.Contains(c.want, got) {
			t.Errorf("%s: got %s, %v; want one of %v", c.why, got, err, c.want)
		}
	}
}

// fewestLike tries every way to fill the slots after one of job last, and returns the fewest like neighbours.
func fewestLike(jobs campaignJobs, targets []float64, tolerance float64, last string, used map[string]bool, bound int) int {
	if len(targets) == 0 {
		return 0
	}
	for job, levels := range jobs {
		like := 0
		if job == last {
			like = 1
		}
		for _, level := range levels {
			if like < bound && !used[level.ID.V] && math.Abs(level.Difficulty.V-targets[0]) <= tolerance {
				used[level.ID.V] = true
				bound = min(bound, like+fewestLike(jobs, targets[1:], tolerance, job, used, bound-like))
				used[level.ID.V] = false
			}
		}
	}
	return bound
}

// The search for variety is not exhaustive, so this holds it to what it achieves where levels are very scarce.
func TestLikeNeighborsAreNearlyAlwaysTheFewestPossible(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 11))
	filled, missed := 0, 0
	for range 600 {
		jobs, names := campaignJobs{}, []string{"a", "b", "c"}[:2+r.IntN(2)]
		for range 12 {
			jobs.add(names[r.IntN(len(names))], 3*r.Float64())
		}
		stage := Stage{Job: "a", OtherJobs: names[1:], By: "difficulty", Tolerance: 0.8}
		for range 8 {
			stage.Targets = append(stage.Targets, 3*r.Float64())
		}
		choices, err := FillCampaign(t.Context(), []Stage{stage}, jobs.supply())
		if _, short := errors.AsType[*Shortfall](err); short {
			continue
		}
		shallow, shallowErr := fillCampaign(t.Context(), []Stage{stage}, jobs.supply(), 1)
		if diff := cmp.Diff(choices, shallow); diff != "" || err != nil || shallowErr != nil {
			t.Fatalf("the depth of the shortlists changed the result (%v, %v):\n%s", err, shallowErr, diff)
		}
		got := likeNeighbors(strings.Split(jobsChosen(choices), ""))
		filled++
		if fewestLike(jobs, stage.Targets, stage.Tolerance, "", map[string]bool{}, got) < got {
			missed++
		}
	}
	t.Logf("%d of %d campaigns have more like neighbours than they must", missed, filled)
	if filled < 300 || 100*missed > filled {
		t.Fail()
	}
}

func TestEveryChangesItsSlots(t *testing.T) {
	jobs := campaignWith(map[string][]float64{"a": {0.1, 0.1, 0.1, 0.1, 0.3, 0.3}, "h": {5.1, 5.1}})
	stage := Stage{
		Job: "a", By: "difficulty", Targets: slices.Repeat([]float64{0.1}, 8),
		Every: []Every{{Slots: 2, Add: 0.2, Tier: "hard"}, {Slots: 4, Add: 5, Tier: "super", Jobs: []string{"h"}}},
	}
	choices, err := FillCampaign(t.Context(), []Stage{stage}, jobs.supply())
	if err != nil {
		t.Fatal(err)
	}
	var got []any
	for _, choice := range choices[4:] {
		got = append(got, choice.Level.Job, choice.Target, choice.Tier)
	}
	if diff := cmp.Diff([]any{"a", 0.1, "", "a", 0.3, "hard", "a", 0.1, "", "h", 5.1, "super"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAGivenLevelDisplacesItsTwin(t *testing.T) {
	jobs := campaignOf(1, 1.1)
	twin := jobs["a"][0]
	stage := Stage{Job: "a", By: "difficulty", Targets: []float64{1, 1}, Tolerance: 0.2, Given: map[int]*row.Level{1: &twin}}
	choices, err := FillCampaign(t.Context(), []Stage{stage}, jobs.supply())
	if err != nil || choices[0].Level.Index != 1 || choices[1].Level.Index != -1 || choices[0].Alternates != nil {
		t.Errorf("got %+v, %v", choices, err)
	}
}

func TestAStageMayGoByADerivedColumn(t *testing.T) {
	supply := campaignOf(0, 1, 2).supply()
	supply.Derived = map[string]func(*row.Level) (float64, bool){
		"chance": func(level *row.Level) (float64, bool) { return math.Exp2(-level.Difficulty.V), true },
	}
	choices, err := FillCampaign(t.Context(), []Stage{{Job: "a", By: "chance", Targets: []float64{0.25}}}, supply)
	if err != nil || choices[0].Level.Seq != 2 {
		t.Errorf("got %+v, %v", choices, err)
	}
}

func TestOnlyWhatIsLackingIsMade(t *testing.T) {
	stage := func(targets ...float64) Stage {
		return Stage{Job: "a", OtherJobs: []string{"b"}, By: "difficulty", Targets: targets, Tolerance: 0.25}
	}
	for _, c := range []struct {
		why    string
		stages []Stage
		want   string // the jobs chosen, or the shortfall
		orders int
	}{
		{"the pool is enough", []Stage{stage(1, 1, 1)}, "aaa", 0},
		{"made levels keep neighbours apart", []Stage{stage(1, 1, 1, 1, 1)}, "ababa", 3},
		{"the other job is tried", []Stage{stage(1, 5)}, "ba", 3},
		{"neither can", []Stage{stage(9)}, `Job "a" could make none. It stops at 6. Job "b" could make none. It stops at 3.`, 2},
	} {
		jobs, orders := campaignWith(map[string][]float64{"a": {1, 1, 1}}), 0
		supply := jobs.supply()
		supply.Make = func(_ context.Context, wanted []Order, _ func([16]byte) bool) error {
			for i, order := range wanted {
				orders++
				switch {
				case order.Job == "a" && order.Min > 6:
					wanted[i].Obstacle = "It stops at 6."
				case order.Job == "b" && order.Min > 3:
					wanted[i].Obstacle = "It stops at 3."
				default:
					jobs.add(order.Job, order.Min)
				}
			}
			return nil
		}
		choices, err := FillCampaign(t.Context(), c.stages, supply)
		got := jobsChosen(choices)
		if short, ok := errors.AsType[*Shortfall](err); ok {
			got = short.Unfilled[0].Text
		}
		if !strings.Contains(got, c.want) || orders != c.orders {
			t.Errorf("%s: got %s after %d orders, want %s after %d", c.why, got, orders, c.want, c.orders)
		}
	}
}
