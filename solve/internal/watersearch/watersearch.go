// Package watersearch holds the tuned searches for water sort. They serve the levels that [Knows] accepts, and the
// general search in package solve is their oracle.
package watersearch

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// Bounds are those of package solve. Both counts must be set.
type Bounds struct {
	MaxDepth  int
	MaxStates int64
	MaxNodes  int64
	Timeout   time.Duration
}

// A Stop says how the proof ended.
type Stop int

// Invariant and Exhausted prove that there is no solution. The later ones name a bound.
const (
	Proved Stop = iota // the solution is a shortest one
	Invariant
	Exhausted
	MaxDepth
	MaxStates
	MaxNodes
	Timeout
)

// A Result is what the searches found out about a level.
type Result struct {
	Stop   Stop
	Lower  int  // no solution is shorter
	Found  bool // whether Moves are a solution
	Moves  []water.Move
	Solver string // the last search that worked on the proof
	Nodes  int64  // the states that the proof expanded
}

// Knows reports whether the searches play a level by its rules.
func Knows(spec water.Spec, b water.Board) bool {
	manyLocks := func(t water.Tube) bool { return bits.OnesCount32(t.LockColors) > waterstate.MaxLockColors }
	inPlay := func(t water.Tube) bool { return !t.Spare }
	return water.Basic(spec, b) && !slices.ContainsFunc(b, manyLocks) && slices.ContainsFunc(b, inPlay)
}

// Solve searches for a shortest solution of a level that passes [water.Rules.Check] and Knows. If the proof runs out of
// nodes or states it looks for any solution, unless proofOnly. It fails only when ctx ends.
func Solve(ctx context.Context, rules *water.Rules, b water.Board, bounds Bounds, proofOnly bool) (Result, error) {
	s := searchers.Get().(*searcher)
	defer s.end()
	s.table.Reset(rules.Spec(), b)
	s.progress = progress{ctx: ctx, bounds: bounds, upper: math.MaxInt}
	if bounds.Timeout > 0 {
		s.deadline = time.Now().Add(bounds.Timeout)
	}
	s.prove(b)
	if !proofOnly {
		s.approximate()
	}
	for i, move := range s.moves {
		s.moves[i] = water.Move{From: s.table.Places[move.From], To: s.table.Places[move.To]}
	}
	return s.result(), s.err
}
