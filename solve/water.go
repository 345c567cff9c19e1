package solve

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/puzzlemill/puzzlemill/internal/search/stateset"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Water solves water-sort levels under one set of rules. It is safe for concurrent use.
//
// A result's Solver is the last search that worked on the proof. "lifts" is A* over a relaxation that ignores where
// poured units lie, and settles most levels whose tubes are of one size; "astar" is A* over the pours themselves. Their
// default bounds are 500,000 nodes and 5,000,000 states, queued moves included. If one of those two ends the proof, a
// beam search within the same bounds looks for any solution; its work is not counted in Nodes. Under "bfs" the default
// is 7,000,000 states.
type Water struct {
	rules   *water.Rules
	options Options
}

// The default bounds. Those of the fast search end it within about a second, and those of BFS within 1.5 GB.
const (
	waterMaxNodes     = 500_000
	waterMaxStates    = 5_000_000
	waterMaxStatesBFS = 7_000_000
)

// NewWater returns a solver.
func NewWater(rules *water.Rules, options Options) (*Water, error) {
	if options.BFS {
		options.MaxStates = cmp.Or(options.MaxStates, waterMaxStatesBFS)
	} else {
		options.MaxNodes = cmp.Or(options.MaxNodes, waterMaxNodes)
		options.MaxStates = min(cmp.Or(options.MaxStates, waterMaxStates), stateset.MaxLen)
	}
	return &Water{rules, options}, nil
}

// Solve finds a shortest solution of a level, or what it can within the bounds. It fails only when ctx ends or the
// board does not pass [water.Rules.Check].
func (w *Water) Solve(ctx context.Context, b water.Board) (Result[water.Move], error) {
	if err := cmp.Or(ctx.Err(), w.rules.Check(b)); err != nil {
		return Result[water.Move]{}, err
	}
	s := waterSearches.Get().(*waterSearch)
	defer s.end()
	s.table.Reset(w.rules.Spec(), b)
	if w.options.BFS {
		r, err := BFS(ctx, &waterstate.Space{Table: &s.table}, s.table.First(), w.options.Bounds)
		return Result[water.Move]{r.Status, r.Reason, r.Lower, r.Upper, s.table.Moves(r.Moves), r.Solver, r.Nodes}, err
	}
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
