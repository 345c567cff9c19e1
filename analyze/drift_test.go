package analyze

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func TestContrastBoundsFishersExactTest(t *testing.T) {
	for _, of := range [][2]int64{{1, 1}, {3, 8}, {20, 20}, {5, 200}, {60, 45}} {
		for before := range of[0] + 1 {
			for now := range of[1] + 1 {
				var below, above float64
				for hits := max(0, before+now-of[0]); hits <= min(of[1], before+now); hits++ {
					choose := func(n, k int64) float64 { return combin.GeneralizedBinomial(float64(n), float64(k)) }
					chance := choose(of[1], hits) * choose(of[0], before+now-hits) / choose(of[0]+of[1], before+now)
					if hits <= now {
						below += chance
					}
					if hits >= now {
						above += chance
					}
				}
				c := contrast{before, of[0], now, of[1], "levels are won"}
				got, exact := math.Exp(c.logP()), min(1, 2*below, 2*above)
				if !(got >= exact*(1-1e-9)) || exact < 0.001 && got > 1.1*exact {
					t.Fatalf("%+v: the bound is %v and the exact p-value %v", c, got, exact)
				}
			}
		}
	}
}

// driftCounts spreads n rows over outcomes with these weights.
func driftCounts(r *rand.Rand, n int64, weights ...float64) []int64 {
	counts, rest := make([]int64, len(weights)), 0.0
	for _, weight := range weights {
		rest += weight
	}
	for i, weight := range weights {
		counts[i] = n
		if n > 0 && i < len(weights)-1 {
			counts[i] = int64(distuv.Binomial{N: float64(n), P: weight / rest, Src: r}.Rand())
		}
		n, rest = n-counts[i], rest-weight
	}
	return counts
}

// driftLevels adds a night of a puzzle job to t. Tilt favours the long and hard levels.
func driftLevels(r *rand.Rand, t *row.Tables, job string, n int64, tilt float64) {
	counts := driftCounts(r, n, 0.2, 0.1, 1, 6, 12, 6*tilt, tilt)
	t.Totals = append(t.Totals, row.Total{Job: job, Count: n - counts[0], GivenUp: counts[0]})
	t.Lengths = append(t.Lengths, row.Length{Job: job, Status: row.Unknown, Count: counts[1]})
	for i, count := range counts[2:] {
		if count > 0 {
			t.Lengths = append(t.Lengths, row.Length{Job: job, Status: row.Optimal, Length: row.Some(int64(10 + i)), Count: count})
			t.Difficulties = append(t.Difficulties, row.Difficulty{Job: job, Difficulty: float64(i), Count: count})
		}
	}
}

// driftDeals adds a night of shuffling three items to t. Tilt favours leaving them as they were.
func driftDeals(r *rand.Rand, t *row.Tables, job string, n int64, tilt float64) {
	var at [3][3]int64
	for i, count := range driftCounts(r, n, tilt, 1, 1, 1, 1, 1) {
		order := []string{"123", "132", "213", "231", "312", "321"}[i]
		t.Orders = append(t.Orders, row.Order{Job: job, Permutation: order, Count: count})
		for place, item := range order {
			at[place][item-'1'] += count
		}
	}
	for i := range 9 {
		t.Positions = append(t.Positions, row.Position{Job: job, Piece: fmt.Sprint(1 + i%3), Position: int64(1 + i/3), Count: at[i/3][i%3]})
	}
}

func driftNight(r *rand.Rand, p *plan.Plan, tilt float64) *row.Tables {
	var t row.Tables
	for _, job := range p.Jobs {
		if job.Dealt() {
			driftDeals(r, &t, job.Name, job.Count, tilt)
		} else {
			driftLevels(r, &t, job.Name, job.Count, tilt)
		}
	}
	return &t
}

func driftOf(t *testing.T, now, before *plan.Plan, is, was *row.Tables) []Change {
	t.Helper()
	levels := func(string) iter.Seq2[*row.Level, error] {
		return func(yield func(*row.Level, error) bool) { yield(&row.Level{Name: row.Some("Twin")}, nil) }
	}
	changes, err := Drift(DriftRun{now, is, levels}, DriftRun{before, was, levels})
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func driftPlan(counts ...int64) *plan.Plan {
	p := &plan.Plan{Version: "1.0"}
	for i, count := range counts {
		p.Jobs = append(p.Jobs,
			plan.Job{Name: fmt.Sprint("water-", i), Puzzle: "water", Count: count, Colors: 9},
			plan.Job{Name: fmt.Sprint("cards-", i), Puzzle: "cards", Count: count})
	}
	return p
}

// Alarms at one in a thousand are too rare to count well, so the same nights are also judged at looser levels.
func TestDriftSeldomRaisesAFalseAlarm(t *testing.T) {
	t.Parallel()
	nights := 3000
	if testing.Short() {
		nights = 100
	}
	r := rand.New(rand.NewPCG(1, 1))
	for _, p := range []*plan.Plan{driftPlan(1, 12), driftPlan(200, 1e7)} {
		var least []float64
		for before := driftNight(r, p, 1); len(least) < nights; {
			now, smallest := driftNight(r, p, 1), 1.0
			for _, c := range driftOf(t, p, p, now, before) {
				smallest = min(smallest, c.PValue.V)
				if (c.Cause != CauseNoise) != (c.PValue.V <= 0.001) {
					t.Fatalf("%+v", c)
				}
			}
			least, before = append(least, smallest), now
		}
		for _, level := range []float64{0.001, 0.01, 0.1} {
			alarms := len(slices.DeleteFunc(slices.Clone(least), func(p float64) bool { return p > level }))
			t.Logf("counts from %d: %d alarms in %d nights at %v", p.Jobs[0].Count, alarms, nights, level)
			if float64(alarms) > level*float64(nights) {
				t.Errorf("that is too many")
			}
		}
	}
}

func TestDriftNamesTheCause(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct {
		edit        func(*plan.Plan)
		water, deal Cause
		keys        []string
	}{
		{func(*plan.Plan) {}, CauseUnexplained, CauseUnexplained, nil},
		{func(p *plan.Plan) { p.Jobs[0].Count, p.Jobs[0].PartRows = 9000, 10 }, CauseUnexplained, CauseUnexplained, nil},
		{func(p *plan.Plan) { p.Version = "1.1" }, CauseVersion, CauseVersion, nil},
		{func(p *plan.Plan) { p.Excluded = &plan.Exclusion{Count: 1} }, CauseExclusions, CauseUnexplained, nil},
		{func(p *plan.Plan) { p.Version, p.Jobs[0].Colors, p.Jobs[0].Pour = "1.1", 10, "one" }, CauseRecipe, CauseVersion, []string{"colors", "pour"}},
	} {
		now, before := driftPlan(10_000), driftPlan(10_000)
		c.edit(now)
		got := map[string]Cause{}
		for _, change := range driftOf(t, now, before, driftNight(r, now, 1.5), driftNight(r, before, 1)) {
			if change.PValue.OK {
				got[change.Subject] = change.Cause
			}
			if change.Subject == "lengths" && !slices.Equal(change.Keys, c.keys) {
				t.Errorf("blamed %v, want %v", change.Keys, c.keys)
			}
		}
		want := map[string]Cause{"lengths": c.water, "difficulty": c.water, "statuses": CauseNoise, "positions": c.deal, "orders": c.deal}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestDriftInWords(t *testing.T) {
	before := &plan.Plan{Version: "1.0", Jobs: []plan.Job{{Name: "Walks", Backtrack: true, Steps: &plan.Range{Min: 20, Max: 40}}, {Name: "old"}}}
	now := &plan.Plan{Version: "1.1", Jobs: []plan.Job{{Name: "walks", MaxDepth: 50, Steps: &plan.Range{Min: 30, Max: 30}}, {Name: "young"}}}
	tables := func(job string, short, long int64) *row.Tables {
		rows := []row.Length{optimalRow(10, short), optimalRow(20, long)}
		rows[0].Job, rows[1].Job = job, job
		return &row.Tables{Lengths: rows}
	}
	changes := driftOf(t, now, before, tables("walks", 250, 750), tables("Walks", 1000, 1000))
	var got []string
	for _, c := range changes {
		got = append(got, fmt.Sprintf("%s/%s/%s: %s", c.Job, c.Subject, c.Cause, c.Text))
	}
	want := []string{
		"/version/version: The program changed from puzzlemill 1.0 to puzzlemill 1.1.",
		`walks/recipe/recipe: The recipe changed: backtrack went from true to false; max_depth went from unset to 50; steps went from "20..40" to "30".`,
		"walks/lengths/recipe: Shortest lengths changed: 25% of levels have a length of 10 or less, against 50% before; the mean is 17.50 moves, against 15.00. " +
			"The recipe changed in backtrack, max_depth, steps. The program's version changed too.",
		"walks/statuses/noise: Statuses differ by no more than sampling noise.",
		"young/new/recipe: This job is new.",
		"old/removed/recipe: This job is no longer in the recipe.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	if c := changes[2]; c.Effect.V != -0.25 || c.Before.V != 15 || c.Now.V != 17.5 {
		t.Errorf("got %+v", c)
	}
}

func TestDriftSeesARareStatus(t *testing.T) {
	p := driftPlan(1e6)
	night := func(givenUp int64) *row.Tables {
		return &row.Tables{
			Totals:  []row.Total{{Job: "water-0", GivenUp: givenUp}},
			Lengths: []row.Length{{Job: "water-0", Status: row.Solvable, Count: 1e6 - givenUp}},
		}
	}
	if changes := driftOf(t, p, p, night(30), night(0)); len(changes) != 1 || changes[0].Cause != CauseUnexplained {
		t.Errorf("30 rows given up in a million, after none, give %+v", changes)
	}
}

func TestDriftSaysAChangedVerdictFirst(t *testing.T) {
	cards := func(version, shuffle, verdict string) (*plan.Plan, *row.Tables) {
		p := &plan.Plan{Version: version, Jobs: []plan.Job{{Name: "a", Puzzle: "cards", Cards: plan.Cards{Shuffle: shuffle}}}}
		return p, &row.Tables{
			Fairness:  []row.Test{{Job: "a", Test: "position", Verdict: verdict}},
			Positions: []row.Position{{Job: "a", Piece: "As", Position: 1, Count: 9}},
		}
	}
	before, was := cards("1", "fisher-yates", row.Pass)
	now, is := cards("2", "swap-any", row.Fail)
	changes := driftOf(t, now, before, is, was)
	if got := changes[0]; got.Text != "The verdict went from pass to fail. It now fails position." || got.Cause != CauseRecipe {
		t.Errorf("the first change is %+v", got)
	}
	if got := changes[len(changes)-1].Text; got != "The cards' positions alone do not show why the verdict changed." {
		t.Errorf("the last change is %q", got)
	}
}

func TestDriftComparesAuditsFindingByFinding(t *testing.T) {
	p := &plan.Plan{Jobs: []plan.Job{{Name: "a", Puzzle: "water", Source: &plan.Source{}}}}
	found := func(seq int64, kind, id, name string) row.Finding {
		return row.Finding{Job: "a", Seq: seq, Finding: kind, Detail: "why", ID: row.Some(id), Name: row.Opt[string]{V: name, OK: name != ""}}
	}
	lengths := []row.Length{{Job: "a", Status: row.Optimal, Length: row.Some[int64](3), Count: 9}}
	before := &row.Tables{Lengths: lengths, Findings: []row.Finding{
		found(1, row.Unsolvable, "moved", ""), found(2, row.WrongPar, "old", "Edited"), found(3, row.Duplicate, "mended", "Twin"),
		found(7, row.Unsolvable, "typo", "Typo"), found(8, row.Unsolvable, "deep", ""), found(8, row.WrongLimit, "deep", ""), // not checked again
		found(9, row.Unsolvable, "cut", "Cut"),
	}}
	now := &row.Tables{Lengths: lengths, Findings: []row.Finding{
		found(0, row.Spike, "added", ""), found(2, row.Unsolvable, "moved", ""), found(3, row.WrongPar, "new", "Edited"),
		found(5, row.Unsolvable, "broken", ""), found(8, row.Invalid, "", "Typo"), found(9, row.Unproved, "deep", ""),
	}}
	var got []string
	for _, c := range driftOf(t, p, p, now, before) {
		got = append(got, c.Text)
	}
	want := []string{
		"New: unsolvable, in level 6: why.", `New: invalid, in "Typo": why.`, `Mended: duplicate, in "Twin": why.`,
		`No longer in the file: unsolvable, in "Cut": why.`, "New: spike, in level 1: why.", "New: unproved, in level 10: why.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDriftSaysWhichTestsFailed(t *testing.T) {
	p := driftPlan(1000)
	night := func(sets string, pValue float64) *row.Tables {
		return &row.Tables{Fairness: []row.Test{
			{Job: "cards-0", Test: "position", Verdict: row.Fail, PValue: row.Some(0.0)},
			{Job: "cards-0", Test: "sets", Verdict: sets, PValue: row.Some(pValue)},
		}}
	}
	for _, c := range []struct {
		now, before *row.Tables
		cause       Cause
		text        string
	}{
		{night(row.Pass, 0.5), night(row.Pass, 0.1), CauseNoise, "The same tests failed."},
		{night(row.Fail, 1e-80), night(row.Pass, 0.1), CauseUnexplained, "It now also fails sets."},
		{night(row.Pass, 0.1), night(row.Fail, 0), CauseUnexplained, "It no longer fails sets."},
		{night(row.Fail, 1e-6), night(row.Pass, 0.01), CauseNoise, "It now also fails sets. Such a narrow result can change with the seed."},
	} {
		if got := driftOf(t, p, p, c.now, c.before); len(got) != 1 || got[0].Cause != c.cause || got[0].Text != c.text {
			t.Errorf("got %+v, want %q", got, c.text)
		}
	}
}

func TestRatingsAreRoundedUpWithoutTheirRoundingErrors(t *testing.T) {
	for value, want := range map[float64]float64{0: 0, 1.6e-16: 0, 0.56: 0.56, 0.561: 0.57, 1: 1, 1 + 2e-16: 1, 0.0999: 0.1, 12.3: 13} {
		if got := roundUp(value); got != want {
			t.Errorf("%v gives %v, want %v", value, got, want)
		}
	}
}
