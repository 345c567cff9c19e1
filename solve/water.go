package solve

import (
	"cmp"
	"context"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/watersearch"
)

// Water solves water-sort levels under one set of rules. It is safe for concurrent use.
//
// A result's Solver is the last search that worked on the proof. "lifts" is A* over a relaxation that ignores where
// poured units lie, and settles most plain levels whose tubes are of one size; "balls" is A* over whole runs of
// ball sort; "astar" is A* over the pours themselves. Their default bounds are 500,000 nodes and 5,000,000 states,
// queued moves included. If one of those two ends the proof, a beam search within the same bounds looks for any
// solution; its work is not counted in Nodes. A level with a rule that they do not know goes to
// [General], as every level does under Options.BFS.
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
	return &Water{rules, options, NewGeneral(rules, options)}, nil
}

// Solve finds a shortest solution of a level, or what it can within the bounds. It fails only when ctx ends or the
// board does not pass [water.Rules.Check].
func (w *Water) Solve(ctx context.Context, b water.Board) (Result[water.Move], error) {
	if err := cmp.Or(ctx.Err(), w.rules.Check(b)); err != nil {
		return Result[water.Move]{}, err
	}
	switch {
	case w.options.BFS && canCachePours(w.rules.Spec(), b):
		return searchCachedPours(ctx, w.rules, b, w.options.Bounds)
	case w.options.BFS || !watersearch.Knows(w.rules.Spec(), b):
		return w.general.Solve(ctx, b)
	}
	bounds := w.options.withDefaults(waterMaxStates, waterMaxNodes)
	found, err := watersearch.Solve(ctx, w.rules, b, watersearch.Bounds(bounds), w.options.ProofOnly)
	if err != nil {
		return Result[water.Move]{}, err
	}
	result := Result[water.Move]{Unknown, waterReasons[found.Stop], found.Lower, len(found.Moves), found.Moves, found.Solver, found.Nodes}
	switch {
	case found.Stop == watersearch.Proved:
		result.Status = Optimal
	case found.Found:
		result.Status = Solvable
	case result.Reason == Invariant || result.Reason == Exhausted:
		result.Status, result.Lower = Unsolvable, 0
	}
	return result, nil
}

var waterReasons = [...]Reason{
	watersearch.Invariant: Invariant, watersearch.Exhausted: Exhausted, watersearch.MaxDepth: MaxDepth,
	watersearch.MaxStates: MaxStates, watersearch.MaxNodes: MaxNodes, watersearch.Timeout: Timeout,
}
