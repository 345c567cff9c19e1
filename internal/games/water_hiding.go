package games

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/blind"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// waterHiding is the levels.Hiding of water sort.
type waterHiding struct{ rules *water.Rules }

func (waterHiding) Hides(level water.Board) bool { return level.Hides() }

func (h waterHiding) ChangesMoves() bool { return h.rules.Spec().Reveal == water.RevealOne }

func (h waterHiding) Judge(ctx context.Context, level water.Board, job *plan.Job) (row.Opt[float64], row.Opt[bool], error) {
	bounds := blind.Quick
	if job != nil {
		bounds = blind.Within(job.MaxStates)
	}
	verdict, err := blind.Judge(ctx, h.rules, level, bounds)
	return verdict.Win, verdict.NoGuess, err
}

func (h waterHiding) HideSafely(ctx context.Context, level, drawn water.Board) (water.Board, bool, error) {
	picked := slices.Clone(level)
	for i := range picked {
		picked[i].Hidden = drawn[i].Hidden // a variation keeps the heights of the tubes
	}
	if err := h.rules.Start(picked); err != nil {
		return nil, false, err
	}
	return blind.Hide(ctx, h.rules, picked)
}
