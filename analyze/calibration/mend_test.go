package calibration

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func TestAMendKeepsEarlierAdjustmentsAndStaysWithinReach(t *testing.T) {
	var pack datasets.Pack
	addStage := func(by string, tolerance float64, targets ...float64) {
		stage := len(pack.Levels)/3 + 1
		for i, target := range targets {
			pack.Levels = append(pack.Levels, datasets.Slot{
				Slot: len(pack.Levels) + 1, Stage: stage, StageSlot: i + 1, By: by, Target: target, Tolerance: tolerance,
				PackLevel: datasets.PackLevel{Value: target},
			})
		}
	}
	addStage("difficulty", 0.2, 1.5, 2.5, 5.5)
	addStage("pass_rate", 0.05, 0.8, 0.7, 0.6)
	addStage("length", 0, 10, 12, 14)
	pack.Levels[0].Adjust, pack.Levels[1].Adjust, pack.Levels[5].Pinned = 0.1, -0.3, true
	var surprises []Surprise
	for slot, verdict := range map[int]string{2: TooHard, 3: TooEasy, 5: TooHard, 6: TooHard, 7: TooHard, 8: TooEasy} {
		surprises = append(surprises, Surprise{Slot: row.Some(slot), Verdict: verdict})
	}
	want := &Mend{
		Adjust:  []Adjustment{{1, "adjust = { 1 = 0.1, 2 = -0.7, 3 = 0.1 }"}, {2, "adjust = { 2 = 0.05 }"}, {3, "adjust = { 2 = 1 }"}},
		Replace: []int{2, 3, 5, 7, 8}, Pinned: []int{6},
		Command: "puzzlemill campaign STAGES RUN -o 'my game.json' --replace 2,3,5,7,8 --model MODEL",
	}
	if diff := cmp.Diff(want, newMend(&pack, "my game.json", surprises)); diff != "" {
		t.Error(diff)
	}
}
