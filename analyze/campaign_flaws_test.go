package analyze

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func TestCampaignUsesTheFewestFlawedLevelsAndThenFitsBest(t *testing.T) {
	const toll = 1000
	r, forced := rand.New(rand.NewPCG(11, 11)), 0
	for trial := range 1000 {
		stages, jobs := randomCampaign(r)
		flawed := func(id [16]byte) bool { return id[15]%3 != 0 }
		costOf := func(stage Stage, target, value float64, id [16]byte) float64 {
			cost := campaignSquare((value - target) / max(stage.Tolerance, 1e-9))
			if flawed(id) {
				cost += toll
			}
			return cost
		}
		var options [][]campaignOption
		for _, stage := range stages {
			for _, target := range stage.Targets {
				var slot []campaignOption
				for _, level := range jobs[stage.Job] {
					id, _ := row.ParseID(level.ID.V)
					if value, ok := campaignValue(stage, level); ok && math.Abs(value-target) <= stage.Tolerance {
						slot = append(slot, campaignOption{id, costOf(stage, target, value, id)})
					}
				}
				options = append(options, slot)
			}
		}
		empty, least := campaignBest(options, map[[16]byte]bool{})
		supply := jobs.supply()
		supply.Inspect = func(c Candidate) (bool, [][16]byte) { return flawed(c.ID), nil }
		choices, err := FillCampaign(t.Context(), stages, supply)
		if (err != nil) != (empty > 0) {
			t.Fatalf("trial %d: got %v, with %d slots that must stay empty", trial, err, empty)
		} else if err != nil {
			continue
		}
		shallow, _ := fillCampaign(t.Context(), stages, supply, 1)
		if diff := cmp.Diff(choices, shallow); diff != "" {
			t.Fatalf("trial %d: the depth of the shortlists changed the result:\n%s", trial, diff)
		}
		cost := 0.0
		for _, c := range choices {
			cost += costOf(stages[c.Stage], c.Target, c.Level.Value, c.Level.ID)
		}
		if math.Abs(cost-least) > 1e-6 {
			t.Fatalf("trial %d: the choice costs %v, and the least possible is %v", trial, cost, least)
		}
		if least >= toll {
			forced++
		}
	}
	if forced < 30 {
		t.Errorf("only %d problems needed a flawed level", forced)
	}
}

func TestCampaignAvoidsNearCopiesWhereItHasAChoice(t *testing.T) {
	for _, c := range []struct {
		why          string
		values, want []float64 // the first two levels are near copies of each other
	}{
		{"the later slot takes a worse fit", []float64{1, 2, 2.3}, []float64{1, 2.3}},
		{"the earlier slot gives way", []float64{1, 2, 1.3}, []float64{1.3, 2}},
		{"never by leaving the tolerance", []float64{1, 2, 2.5}, []float64{1, 2}},
	} {
		var seen [][16]byte
		supply := campaignOf(c.values...).supply()
		supply.Inspect = func(level Candidate) (_ bool, nearCopies [][16]byte) {
			if level.Seq < 2 {
				nearCopies, seen = slices.Clone(seen), append(seen, level.ID)
			}
			return false, nearCopies
		}
		choices, err := FillCampaign(t.Context(), []Stage{{Job: "a", By: "difficulty", Targets: []float64{1, 2}, Tolerance: 0.4}}, supply)
		if err != nil {
			t.Fatal(err)
		}
		if got := []float64{choices[0].Level.Value, choices[1].Level.Value}; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.why, got, c.want)
		}
	}
}

func TestNewSlotsDifferFromTheirKeptNeighborsAndSpareTheirAlternates(t *testing.T) {
	jobs := campaignWith(map[string][]float64{"a": {1, 1}, "b": {1.4, 1.4}})
	stages := []Stage{
		{Job: "gone", By: "difficulty", Targets: []float64{1}, Kept: map[int]string{0: "a"}},
		{Job: "a", OtherJobs: []string{"b"}, By: "difficulty", Targets: []float64{1, 1}, Tolerance: 0.5, Kept: map[int]string{1: "a"}},
	}
	supply := jobs.supply()
	supply.Reserved = [][16]byte{campaignID('a' << 16), campaignID('a'<<16 + 1)}
	choices, err := FillCampaign(t.Context(), stages, supply)
	if err != nil || jobsChosen(choices) != "b" || len(choices[0].Alternates) != 1 || choices[0].Alternates[0].Job != "b" {
		t.Errorf("got %+v, %v", choices, err)
	}
}
