package analyze

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func campaignID(n int) (id [16]byte) {
	binary.BigEndian.PutUint64(id[8:], uint64(n))
	return id
}

func campaignRow(n int, length int64, difficulty float64) row.Level {
	id := campaignID(n)
	level := row.Level{ID: row.Some(hex.EncodeToString(id[:])), Status: row.Optimal, Length: row.Some(length), UpperBound: row.Some(length)}
	level.Difficulty = row.Some(difficulty)
	return level
}

// campaignJobs holds each job's rows.
type campaignJobs map[string][]row.Level

func (jobs campaignJobs) supply(excluded ...int) Supply {
	return Supply{
		Levels: func(job string) iter.Seq2[*row.Level, error] {
			return func(yield func(*row.Level, error) bool) {
				for seq, level := range jobs[job] {
					level.Seq = int64(seq)
					if !yield(&level, nil) {
						return
					}
				}
			}
		},
		Excluded: func(id [16]byte) bool {
			return slices.ContainsFunc(excluded, func(n int) bool { return campaignID(n) == id })
		},
	}
}

// campaignOf returns a job named "a" of levels numbered from 0 with these difficulties.
func campaignOf(difficulties ...float64) campaignJobs {
	jobs := campaignJobs{}
	for n, difficulty := range difficulties {
		jobs["a"] = append(jobs["a"], campaignRow(n, 10, difficulty))
	}
	return jobs
}

func campaignSquare(x float64) float64 { return x * x }

// A campaignOption is a level that a slot may take, at a cost.
type campaignOption struct {
	id   [16]byte
	cost float64
}

// campaignBest tries every way to fill the slots, and returns the fewest left empty and the least cost with so few.
func campaignBest(slots [][]campaignOption, used map[[16]byte]bool) (empty int, cost float64) {
	if len(slots) == 0 {
		return 0, 0
	}
	empty, cost = campaignBest(slots[1:], used)
	empty++
	for _, option := range slots[0] {
		if used[option.id] {
			continue
		}
		used[option.id] = true
		if e, c := campaignBest(slots[1:], used); e < empty || e == empty && c+option.cost < cost {
			empty, cost = e, c+option.cost
		}
		used[option.id] = false
	}
	return empty, cost
}

// campaignValue is the obvious reading of whether a stage may use a level, and of its value.
func campaignValue(stage Stage, level row.Level) (value float64, usable bool) {
	value = level.Difficulty.V
	if stage.By == "length" {
		value = float64(level.Length.V)
	}
	return value, level.Status == row.Optimal && level.Length.V > 0
}

// randomCampaign makes a small problem in which stages share jobs, jobs share ids, and values often tie.
func randomCampaign(r *rand.Rand) ([]Stage, campaignJobs) {
	jobs, ids := campaignJobs{}, 4+r.IntN(40)
	for _, job := range []string{"a", "b"} {
		for range r.IntN(30) {
			level := campaignRow(r.IntN(ids), r.Int64N(7), float64(r.IntN(48))/8)
			if r.IntN(12) == 0 {
				level.Status = row.Unknown
			}
			jobs[job] = append(jobs[job], level)
		}
	}
	stages := make([]Stage, 1+r.IntN(3))
	for i := range stages {
		stages[i] = Stage{Job: []string{"a", "b"}[r.IntN(2)], By: []string{"length", "difficulty"}[r.IntN(2)], Tolerance: float64(r.IntN(6)) / 4}
		for range 1 + r.IntN(5/len(stages)+1) {
			stages[i].Targets = append(stages[i].Targets, 2+float64(r.IntN(8))/4)
		}
	}
	return stages, jobs
}

func TestCampaignIsTheBestOfAllChoices(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	filled, short := 0, 0
	for trial := range 1500 {
		if testing.Short() && trial == 300 {
			break
		}
		stages, jobs := randomCampaign(r)
		excluded := r.IntN(8)
		var options [][]campaignOption
		for _, stage := range stages {
			for _, target := range stage.Targets {
				var slot []campaignOption
				for _, level := range jobs[stage.Job] {
					id, _ := row.ParseID(level.ID.V)
					if value, ok := campaignValue(stage, level); ok && id != campaignID(excluded) && math.Abs(value-target) <= stage.Tolerance {
						slot = append(slot, campaignOption{id, campaignSquare((value - target) / max(stage.Tolerance, 1e-9))})
					}
				}
				options = append(options, slot)
			}
		}
		empty, least := campaignBest(options, map[[16]byte]bool{})

		choices, err := FillCampaign(t.Context(), stages, jobs.supply(excluded))
		shallow, shallowErr := fillCampaign(t.Context(), stages, jobs.supply(excluded), 1)
		if diff := cmp.Diff([]any{choices, err}, []any{shallow, shallowErr}); diff != "" {
			t.Fatalf("trial %d: the depth of the shortlists changed the result:\n%s", trial, diff)
		}
		if empty > 0 {
			if got, ok := errors.AsType[*Shortfall](err); !ok || len(got.Unfilled) != empty {
				t.Fatalf("trial %d: got %v, want %d slots unfilled", trial, err, empty)
			}
			short++
			continue
		}
		if err != nil {
			t.Fatalf("trial %d: %v", trial, err)
		}
		if cost := checkCampaign(t, stages, jobs, choices, options); math.Abs(cost-least) > 1e-9 {
			t.Fatalf("trial %d: the misses cost %v, and the least possible is %v", trial, cost, least)
		}
		filled++
	}
	if filled < 50 || short < 50 {
		t.Errorf("%d problems were filled and %d were not; the test needs many of each", filled, short)
	}
}

// checkCampaign checks that every level and alternate is allowed and used once, and that no slot lacks an alternate
// that it could have had. It returns the cost of the levels.
func checkCampaign(t *testing.T, stages []Stage, jobs campaignJobs, choices []Choice, options [][]campaignOption) (cost float64) {
	t.Helper()
	used := map[[16]byte]bool{}
	for i, choice := range choices {
		stage, nearest := stages[choice.Stage], 0.0
		for rank, c := range append([]Candidate{choice.Level}, choice.Alternates...) {
			level, miss := jobs[stage.Job][c.Seq], math.Abs(c.Value-stage.Targets[choice.Slot])
			value, usable := campaignValue(stage, level)
			allowed := slices.ContainsFunc(options[i], func(o campaignOption) bool { return o.id == c.ID })
			if !usable || !allowed || value != c.Value || level.ID.V != hex.EncodeToString(c.ID[:]) || used[c.ID] || miss > stage.Tolerance || miss < nearest {
				t.Fatalf("slot %d may not have %+v in place %d", i, c, rank)
			}
			used[c.ID], nearest = true, miss
			if rank == 0 {
				cost += campaignSquare(miss / max(stage.Tolerance, 1e-9))
			}
		}
	}
	for i, choice := range choices {
		spare := slices.ContainsFunc(options[i], func(o campaignOption) bool { return !used[o.id] })
		if n := len(choice.Alternates); n > 3 || n < 3 && spare {
			t.Fatalf("slot %d has %d alternates; a level to spare: %v", i, n, spare)
		}
	}
	return cost
}

// On one line, the best choice keeps targets and levels in order, which gives an oracle for problems with long chains.
func TestCrowdedCampaignMatchesTheOrderedOptimum(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 10 {
		targets, values := make([]float64, 80), make([]float64, 100)
		for i := range targets {
			targets[i] = r.NormFloat64()
		}
		for i := range values {
			values[i] = 1 + 2*r.NormFloat64()
		}
		choices, err := fillCampaign(t.Context(), []Stage{{Job: "a", By: "difficulty", Targets: targets, Tolerance: 100}}, campaignOf(values...).supply(), 2)
		if err != nil {
			t.Fatal(err)
		}
		got := 0.0
		for i, choice := range choices {
			got += campaignSquare(choice.Level.Value - targets[i])
		}
		slices.Sort(targets)
		slices.Sort(values)
		least := append([]float64{0}, slices.Repeat([]float64{math.Inf(1)}, len(targets))...) // by targets met so far
		for _, value := range values {
			for i, target := range slices.Backward(targets) {
				least[i+1] = min(least[i+1], least[i]+campaignSquare(value-target))
			}
		}
		if want := least[len(targets)]; math.Abs(got-want) > 1e-9 {
			t.Errorf("the squared misses sum to %v, and the least possible is %v", got, want)
		}
	}
}

func TestCampaignToleranceIncludesItsEnds(t *testing.T) {
	stages := []Stage{{Job: "a", By: "difficulty", Targets: []float64{0.8, 0.8}, Tolerance: 0.1}}
	if _, err := FillCampaign(t.Context(), stages, campaignOf(0.7, 0.9).supply()); err != nil {
		t.Error(err)
	}
}

func TestCampaignPins(t *testing.T) {
	jobs := campaignOf(1, 1.1, 5, 1, 1, 1, 1)
	jobs["a"][3].Status, jobs["a"][4].UpperBound.V, jobs["a"][5].Difficulty.OK = row.Unsolvable, 0, false
	fill := func(pins map[int]*row.Level) ([]Choice, error) {
		stages := []Stage{{Job: "a", By: "difficulty", Targets: []float64{1, 1}, Tolerance: 0.2, Given: pins}}
		return FillCampaign(t.Context(), stages, jobs.supply(6))
	}
	for pin, want := range map[int][]float64{0: {1.1, 1}, 2: {1, 5}} { // the best level goes where it is pinned; so does a far one
		choices, err := fill(map[int]*row.Level{1: &jobs["a"][pin]})
		if err != nil {
			t.Fatal(err)
		}
		if got := []float64{choices[0].Level.Value, choices[1].Level.Value}; !slices.Equal(got, want) {
			t.Errorf("with level %d pinned, got levels %v, want %v", pin, got, want)
		}
	}
	for pin, want := range map[int]string{
		0: "also pinned in stage 1, slot 1", 3: "not proved solvable", 4: "already solved", 5: "has no difficulty", 6: "is excluded",
	} {
		_, err := fill(map[int]*row.Level{0: &jobs["a"][0], 1: &jobs["a"][pin]})
		if got, ok := errors.AsType[*StageError](err); !ok || got.Key != "pins" || !strings.Contains(got.Text, want) {
			t.Errorf("pinning level %d: got %v, want %q", pin, err, want)
		}
	}
}

func TestCampaignNeedsAColumnWithValues(t *testing.T) {
	for by, want := range map[string]string{"board": "use one of seq, ", "dead_share": "metrics = true"} {
		_, err := FillCampaign(t.Context(), []Stage{{Job: "a", By: by, Targets: []float64{1}}}, campaignOf(1).supply())
		if got, ok := errors.AsType[*StageError](err); !ok || got.Key != "by" || !strings.Contains(got.Text, want) {
			t.Errorf("by = %q: got %v, want %q", by, err, want)
		}
	}
}

func TestShortfallSaysWhatToDo(t *testing.T) {
	stages := []Stage{
		{Job: "a", By: "difficulty", Targets: []float64{1, 1}, Tolerance: 0.15},
		{Job: "a", By: "length", Targets: []float64{20, 20.5}, Tolerance: 0.25},
		{Job: "empty", By: "length", Targets: []float64{3}},
		{Job: "empty", By: "difficulty", Targets: []float64{0.1, -1}, Tolerance: 0.3},
		{Job: "empty", By: "difficulty", Targets: []float64{2}},
	}
	_, err := FillCampaign(t.Context(), stages, campaignOf(1, 1.4321, 1).supply(2))
	short, ok := errors.AsType[*Shortfall](err)
	if !ok || err.Error() != "7 of 8 slots cannot be filled" {
		t.Fatalf("got %v", err)
	}
	var got []string
	for _, u := range short.Unfilled {
		got = append(got, strings.ReplaceAll(u.Text, fmt.Sprintf("%x", campaignID(1)), "ID"))
	}
	want := []string{
		`stage 1, slot 2: job "a" has only 1 of difficulty 1 ± 0.15, which other slots need (1 of the job's rows are excluded); the nearest unused one has 1.432 (id ID); generate more levels of difficulty from 0.85 to 1.15 (raise the job's count, or change its keys if it makes none that near), or widen tolerance to 0.433`,
		`stage 2, slot 3 (number 1 of the stage): job "a" has no usable level of length 20 ± 0.25 (1 of the job's rows are excluded), and no unused level but those offered to earlier slots; generate more with length = "20..20"`,
		`stage 2, slot 4 (number 2 of the stage): job "a" has no usable level of length 20.5 ± 0.25 (1 of the job's rows are excluded), and no unused level but those offered to earlier slots; no level can have such a length, so change the target`,
		`stage 3, slot 5 (number 1 of the stage): job "empty" has no usable level of length 3 ± 0, and no unused level at all; generate more with length = "3..3"`,
		`stage 4, slot 6 (number 1 of the stage): job "empty" has no usable level of difficulty 0.1 ± 0.3, and no unused level at all; generate more levels of difficulty from 0 to 0.4 (raise the job's count, or change its keys if it makes none that near)`,
		`stage 4, slot 7 (number 2 of the stage): job "empty" has no usable level of difficulty -1 ± 0.3, and no unused level at all; no level has a negative difficulty, so change the target`,
		`stage 5, slot 8 (number 1 of the stage): job "empty" has no usable level of difficulty 2 ± 0, and no unused level at all; a tolerance of 0 asks for that very value, so generate levels that have it`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// campaignStream is a job of so many different levels, made as they are read.
func campaignStream(count int) Supply {
	return Supply{Levels: func(string) iter.Seq2[*row.Level, error] {
		return func(yield func(*row.Level, error) bool) {
			r := rand.New(rand.NewPCG(8, 8))
			var level row.Level
			for n := range count {
				level = campaignRow(r.Int(), 20+r.Int64N(10), 3+r.NormFloat64())
				level.Seq = int64(n)
				if !yield(&level, nil) {
					return
				}
			}
		}
	}}
}

func TestShortlistsDoNotGrowWithTheJob(t *testing.T) {
	stages := []Stage{{Job: "a", By: "difficulty", Targets: []float64{2, 3, 4}}, {Job: "a", By: "length", Targets: []float64{25}}}
	c, err := readCampaign(t.Context(), stages, campaignStream(30_000), 10)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range c.lists {
		if room := cap(l.candidates); room > 300 {
			t.Errorf("the shortlist by %s grew to %d", l.by, room)
		}
	}
}

func TestCampaignStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FillCampaign(ctx, []Stage{{Job: "a", By: "length", Targets: []float64{25}}}, campaignStream(math.MaxInt)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCurveTargets(t *testing.T) {
	for _, c := range []struct {
		curve Curve
		want  []float64
	}{
		{Curve{From: 1, To: 1.3, Slots: 4}, []float64{1, 1.1, 1.2, 1.3}},
		{Curve{From: 2, To: 9, Slots: 1, Tooth: 5}, []float64{2}},
		{Curve{From: 1, To: 9, Slots: 9, Tooth: 3}, []float64{1, 2, 3, 1, 3.5, 6, 4, 6.5, 9}},
		{Curve{From: 1, To: 8, Slots: 8, Tooth: 3}, []float64{1, 2, 3, 1, 3.5, 6, 4, 8}},
		{Curve{From: 1, To: 4, Slots: 4, Tooth: 3}, []float64{1, 2, 3, 4}},
		{Curve{From: 5, To: 5, Slots: 6, Tooth: 3, Dip: 1}, []float64{5, 5, 5, 4, 4.5, 5}},
	} {
		if got := c.curve.Targets(); !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v, want %v", c.curve, got, c.want)
		}
	}
}

// BenchmarkCrowdedCampaign has barely enough levels, and most of them are easier than their slots.
func BenchmarkCrowdedCampaign(b *testing.B) {
	r := rand.New(rand.NewPCG(9, 9))
	jobs := campaignJobs{}
	for n := range 10_500 {
		level := campaignRow(n, 10, 0.15*r.ExpFloat64())
		half := []string{"even", "odd"}[n%2]
		jobs["all"], jobs[half] = append(jobs["all"], level), append(jobs[half], level)
	}
	targets := Curve{To: 0.5, Slots: 10_000, Tooth: 5}.Targets()
	for name, stages := range map[string][]Stage{
		"one-job":  {{Job: "all", By: "difficulty", Targets: targets, Tolerance: 0.5}},
		"two-jobs": {{Job: "even", OtherJobs: []string{"odd"}, By: "difficulty", Targets: targets, Tolerance: 0.5}},
		"two-tolerances": {
			{Job: "all", By: "difficulty", Targets: targets[:5000], Tolerance: 0.4},
			{Job: "all", By: "difficulty", Targets: targets[5000:], Tolerance: 0.5},
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := FillCampaign(b.Context(), stages, jobs.supply()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkFillCampaign(b *testing.B) {
	for _, c := range []struct {
		by          string
		slots, rows int
	}{{"difficulty", 260, 1_000_000}, {"length", 260, 1_000_000}, {"difficulty", 2000, 10_000}, {"length", 5000, 100_000}, {"difficulty", 1000, 2000}} {
		b.Run(fmt.Sprintf("%s/%d-of-%d", c.by, c.slots, c.rows), func(b *testing.B) {
			curve := map[string]Curve{"difficulty": {From: 2, To: 5}, "length": {From: 21, To: 28}}[c.by]
			curve.Slots, curve.Tooth = c.slots, 10
			stages := []Stage{{Job: "a", By: c.by, Targets: curve.Targets(), Tolerance: 1}}
			for b.Loop() {
				if _, err := FillCampaign(b.Context(), stages, campaignStream(c.rows)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
