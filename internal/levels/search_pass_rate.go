package levels

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A RateBand is a band of the pass rates that a model of players predicts.
type RateBand struct {
	plan.Band
	Predict func(*row.Level) (rate float64, ok bool)
}

// holdToPassRate finds how far a board is from the band of pass rates, once it is in all the others.
func (d *levelGenerator[S]) holdToPassRate(ctx context.Context, t *Trial[S]) error {
	if t.outcome != row.Kept {
		t.distance++ // further than any rate can be
		return nil
	}
	rate, ok, err := d.predictPassRate(ctx, t)
	if err != nil {
		return err
	}
	if !ok {
		t.outcome, t.distance = row.Unproved, math.Inf(1)
		return nil
	}
	lacking := lack(rate, d.passRate.Band)
	t.distance, t.LacksBits = math.Abs(lacking), log2Odds(rate)-log2Odds(rate+lacking)
	switch {
	case lacking < 0:
		t.outcome = row.TooEasy
	case lacking > 0:
		t.outcome = row.TooHard
	}
	return nil
}

// predictPassRate measures a board only if the model needs that.
func (d *levelGenerator[S]) predictPassRate(ctx context.Context, t *Trial[S]) (rate float64, ok bool, err error) {
	scratch := Batch{Rows: make([]row.Level, 1)}
	level := &scratch.Rows[0]
	d.keep(t.Board, &t.Result, &scratch)
	if t.metrics != nil {
		level.Metrics = *t.metrics
	}
	if rate, ok = d.passRate.Predict(level); ok || t.metrics != nil {
		return rate, ok, nil
	}
	if err := d.measure(ctx, t.Board, &t.Result, level); err != nil {
		return 0, false, err
	}
	t.metrics = &level.Metrics
	rate, ok = d.passRate.Predict(level)
	return rate, ok, nil
}

// log2Odds puts a rate on the scale of a difficulty, which tells a variation roughly how far to go.
func log2Odds(rate float64) float64 {
	const least = 1e-9
	return math.Log2(max(rate, least) / max(1-rate, least))
}
