package solve

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Water solves water-sort levels under one set of rules. It is safe for concurrent use.
//
// A result's Solver is the last search that worked on the proof. "lifts" is A* over a relaxation that ignores where
// poured units lie, and settles most levels whose tubes are of one size; "astar" is A* over the pours themselves. Their
// default bounds are 500,000 nodes and 5,000,000 states, queued moves included. If one of those two ends the proof, a
// beam search within the same bounds looks for any solution; its work is not counted in Nodes. A level with a rule that
// they do not know goes to [General], as every level does under Options.BFS.
type Water struct {
	rules   *water.Rules
	options Options
	general *General[water.Board, water.Move]
}

// The default bounds of the tuned searches end them within about a second.
const (
	waterMaxNodes  = 500_000
	waterMaxStates = 5_000_000
)

// NewWater returns a solver.
func NewWater(rules *water.Rules, options Options) (*Water, error) {
	general := NewGeneral(rules, options)
	options.Bounds = options.withDefaults(waterMaxStates, waterMaxNodes)
	return &Water{rules, options, general}, nil
}

// Solve finds a shortest solution of a level, or what it can within the bounds. It fails only when ctx ends or the
// board does not pass [water.Rules.Check].
func (w *Water) Solve(ctx context.Context, b water.Board) (Result[water.Move], error) {
	if err := cmp.Or(ctx.Err(), w.rules.Check(b)); err != nil {
		return Result[water.Move]{}, err
	}
	if w.options.BFS || !waterstate.Knows(w.rules.Spec(), b) {
		return w.general.Solve(ctx, b)
	}
	s := waterSearches.Get().(*waterSearch)
	defer s.end()
	s.table.Reset(w.rules.Spec(), b)
	s.waterProgress = waterProgress{ctx: ctx, bounds: w.options.Bounds, upper: math.MaxInt}
	if s.bounds.Timeout > 0 {
		s.deadline = time.Now().Add(s.bounds.Timeout)
	}
	s.prove()
	if !w.options.ProofOnly {
		s.approximate()
	}
	if s.err != nil {
		return Result[water.Move]{}, s.err
	}
	return s.result(), nil
}
