package levels

import (
	"context"
	"fmt"
	"math"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Trial is a board with all that was found out to decide whether its job keeps it.
type Trial[S any] struct {
	Board   S
	steps   row.Opt[int64]
	outcome string
	Result  solve.Result[puzzle.Move]
	metrics *analyze.Metrics // nil unless it was measured in full

	// exhausted says that no position of the level is long enough.
	exhausted bool

	// What the length and the difficulty lack to be in their bands; negative if they are past them.
	LacksMoves int
	LacksBits  float64
	distance   float64 // from all the bands together; +Inf if that is not known
}

// A quickMeter can give a difficulty alone, for much less than all the metrics cost.
type quickMeter[S any] interface {
	Difficulty(ctx context.Context, board S) (row.Opt[float64], error)
	CarefulDifficulty(ctx context.Context, board S) (row.Opt[float64], error)
}

// try finds a board's outcome, with the cheapest checks first, and counts it. The moves undo its walk, if it had one.
func (d *levelGenerator[S]) try(ctx context.Context, board S, back []puzzle.Move, t *Trial[S], out *Batch) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	*t = Trial[S]{Board: board, outcome: d.screen(board), distance: math.Inf(1)}
	if t.outcome == row.Kept {
		if t.Result, err = d.solve(ctx, board, out); err != nil {
			return err
		}
		if err := d.useWalk(&t.Result, board, back); err != nil {
			return err
		}
		t.outcome = d.classify(&t.Result)
		err = d.holdToBands(ctx, t)
		if d.passRate != nil && err == nil {
			err = d.holdToPassRate(ctx, t)
		}
	}
	out.Draws.Add(t.outcome)
	return err
}

// screen returns the outcome of a draw as far as it is known without a search.
func (d *levelGenerator[S]) screen(board S) string {
	switch {
	case d.excluded != nil && d.excluded(d.ID(board)):
		return row.Excluded
	case d.Rules.Solved(board) && (d.job.Length == nil || d.job.Length.Min > 0):
		return row.AlreadySolved
	}
	return row.Kept
}

// classify returns the outcome of a draw as far as its search decides it.
func (d *levelGenerator[S]) classify(result *solve.Result[puzzle.Move]) string {
	band := d.job.Length
	switch {
	case result.Status == solve.Unsolvable && !d.job.AllowUnsolvable:
		return row.Unsolvable
	case band == nil:
		return row.Kept
	case result.Lower > band.Max && result.Status == solve.Unknown && !d.solvableIfSearched:
		return row.TooLongOrUnsolvable
	case result.Lower > band.Max:
		return row.TooLong
	case result.Status != solve.Unknown && result.Upper < band.Min:
		return row.TooShort
	case result.Status != solve.Optimal:
		return row.Unproved
	}
	return row.Kept
}

// holdToBands finds how far a solved board is from its job's bands. It is rated only once its length is right.
func (d *levelGenerator[S]) holdToBands(ctx context.Context, t *Trial[S]) error {
	if t.outcome != row.Kept {
		if t.Result.Status == solve.Optimal {
			t.LacksMoves = int(lack(float64(t.Result.Upper), plan.Band{Min: float64(d.job.Length.Min), Max: float64(d.job.Length.Max)}))
			t.distance = wrongLength + math.Abs(float64(t.LacksMoves))
		}
		return nil
	}
	if d.job.Difficulty == nil && d.job.CarefulDifficulty == nil {
		return nil
	}
	m, err := d.meter()
	if err != nil {
		return err
	}
	var metrics analyze.Metrics
	if quick, ok := m.(quickMeter[S]); ok {
		if d.job.Difficulty != nil {
			metrics.Difficulty, err = quick.Difficulty(ctx, t.Board)
		}
		if d.job.CarefulDifficulty != nil && err == nil {
			metrics.CarefulDifficulty, err = quick.CarefulDifficulty(ctx, t.Board)
		}
		if t.rate(d.job, &metrics); t.outcome != row.Kept || err != nil {
			return err
		}
	}
	// The stored figures decide, since a quick one may be a sample of its own.
	metrics, err = m.Measure(ctx, t.Board, t.Result)
	metrics.Round()
	t.rate(d.job, &metrics)
	t.metrics = &metrics
	return err
}

// wrongLength puts a level of the wrong length further from the bands than any whose difficulty alone is wrong.
const wrongLength = 1 << 20

func (t *Trial[S]) rate(job *plan.Job, metrics *analyze.Metrics) {
	t.outcome, t.distance, t.LacksBits = row.Kept, 0, 0
	hold := func(bits row.Opt[float64], band *plan.Band) {
		switch {
		case band == nil:
		case !bits.OK:
			t.distance = math.Inf(1)
		case lack(bits.V, *band) != 0:
			t.LacksBits = lack(bits.V, *band)
			t.distance += math.Abs(t.LacksBits)
		}
	}
	hold(metrics.CarefulDifficulty, job.CarefulDifficulty)
	hold(metrics.Difficulty, job.Difficulty)
	switch {
	case math.IsInf(t.distance, 1):
		t.outcome = row.Unproved
	case t.LacksBits > 0:
		t.outcome = row.TooEasy
	case t.LacksBits < 0:
		t.outcome = row.TooHard
	}
}

// lack returns what must be added to a value to bring it into a band.
func lack(value float64, band plan.Band) float64 { return min(max(value, band.Min), band.Max) - value }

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

// A ReachCheck says in sentences why no level of a job can be in its bands, if the recipe alone tells.
type ReachCheck func(ctx context.Context, job *plan.Job) (string, error)

// WalkTooShort says that a job's walks are too short for its band of length, or returns "". It holds for rules under
// which the way back along a walk is a solution, and no move costs more than dearest.
func WalkTooShort(job *plan.Job, dearest int) string {
	if job.Steps == nil || job.Length == nil || job.Steps.Max*dearest >= job.Length.Min {
		return ""
	}
	return fmt.Sprintf(`A walk of at most %d steps makes no level longer than %d, and length is %v. Raise steps, or use method = "search".`,
		job.Steps.Max, job.Steps.Max*dearest, job.Length)
}

// generalReach is the ReachCheck of any rules. All it knows is that a level is no longer than its walk, if moves cost 1.
func generalReach[S any](rules puzzle.Rules[S, puzzle.Move]) ReachCheck {
	return func(_ context.Context, job *plan.Job) (string, error) {
		if _, priced := rules.(interface{ Cost(puzzle.Move) int }); priced {
			return "", nil
		}
		return WalkTooShort(job, 1), nil
	}
}
