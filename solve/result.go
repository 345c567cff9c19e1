package solve

import (
	"cmp"
	"time"

	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A Status says what a search has proved.
type Status string

// Optimal and Unsolvable are said only with proof; hitting a bound proves neither.
const (
	Optimal    Status = "optimal"    // the solution is a shortest one
	Solvable   Status = "solvable"   // there is a solution, which may not be a shortest one
	Unsolvable Status = "unsolvable" // there is no solution
	Unknown    Status = "unknown"
)

// A Reason says why a result is not Optimal.
type Reason string

// The first two are proofs that a level is Unsolvable. The others name the bound that stopped the search.
const (
	Invariant Reason = "invariant" // no move changes something in which the level differs from the goal
	Exhausted Reason = "exhausted" // every reachable state was searched
	MaxDepth  Reason = "max_depth"
	MaxStates Reason = "max_states"
	MaxNodes  Reason = "max_nodes"
	Timeout   Reason = "timeout"
)

// Bounds limit the search of one level. Zero or less means none, except that the solvers give the two counts defaults
// that depend on the rules alone.
type Bounds struct {
	MaxDepth  int   // total cost
	MaxStates int64 // states stored
	MaxNodes  int64 // states expanded
	Timeout   time.Duration
}

// withDefaults returns the bounds as every search reads them: one below zero is not set, and a count that is not set
// takes its default.
func (b Bounds) withDefaults(states, nodes int64) Bounds {
	return Bounds{
		MaxDepth:  max(b.MaxDepth, 0),
		MaxStates: min(cmp.Or(max(b.MaxStates, 0), states), stateset.MaxLen),
		MaxNodes:  cmp.Or(max(b.MaxNodes, 0), nodes),
		Timeout:   max(b.Timeout, 0),
	}
}

// A Result is what a search found out about one level, whose moves are of type M.
type Result[M any] struct {
	Status Status
	Reason Reason // empty when Optimal
	Lower  int    // no solution costs less; 0 when Unsolvable
	Upper  int    // the cost of Moves, when Optimal or Solvable
	Moves  []M
	Solver string // the search that was used
	Nodes  int64  // the states that it expanded
}

// Options choose and limit the search of a solver. The zero value is the fastest exact
// search under the default bounds. Only Bounds.Timeout can make the same level and options give another result.
type Options struct {
	Bounds

	// BFS asks for plain breadth-first search, with no theory, estimate or pruning.
	BFS bool

	// ProofOnly skips the search for a solution that is not proved shortest.
	ProofOnly bool

	// Tables is the size of a sliding puzzle's pattern databases: "small", "large", or "auto" (the default), which
	// weighs their cost against Levels and Steps.
	Tables string

	// Levels is how many levels will be solved, and Steps the most moves that scrambled one. Zero is unknown.
	// For levels that were dealt, give Steps as math.MaxInt.
	Levels int64
	Steps  int

	// Progress, if set, is told how the building of a table goes.
	Progress func(done, total int64)
}
