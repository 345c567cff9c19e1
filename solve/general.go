package solve

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// General solves the levels of any puzzle by its rules alone. It is safe for concurrent use.
//
// The search is breadth-first, or uniform-cost where costs differ. If the rules are [puzzle.Reversible], it works from
// both ends, and levels share the table around their goals, whose size follows Options.Levels.
//
// Unless Options.BFS is set, it is A* if the rules are a [puzzle.Estimator], and if a bound stops the proof, a beam search
// looks for any solution. A beam's effort is limited, shrinks with the bounds, and is not counted in the Result's Nodes.
type General[S any, M puzzle.AnyMove] struct {
	*game[S, M]
	options  Options
	sharers  *lazy.Value[int64] // the levels that are likely to share one table
	tableKey []byte             // begins the keys of this solver's tables
	searches sync.Pool

	checker *General[S, M] // a small breadth-first search that tests LowerBound, if the rules have one
	proofs  atomic.Int64   // how many levels have been proved with LowerBound
}

// checkedLevels is how many of a solver's levels are solved again without LowerBound.
const checkedLevels = 64

// searchRules are the part of puzzle.Rules that every search needs.
type searchRules[S any, M puzzle.AnyMove] interface {
	Moves(dst []M, s S) []M
	Play(spare, s S, m M) S
	Solved(s S) bool
	Pack(dst []byte, s S) []byte
}

// A game is some rules with their optional methods, each of which is nil if it is missing or not to be used.
type game[S any, M puzzle.AnyMove] struct {
	rules  searchRules[S, M]
	cost   func(M) int
	goals  func(S) []S
	bound  func(S) int
	unpack func([]byte) S // only rules in this package have it
}

// NewGeneral returns a solver. It heeds all the options but Tables and Progress.
func NewGeneral[S any, M puzzle.AnyMove](rules puzzle.Rules[S, M], options Options) *General[S, M] {
	return newGeneral(rules, options)
}

func newGeneral[S any, M puzzle.AnyMove](rules searchRules[S, M], options Options) *General[S, M] {
	g := &General[S, M]{game: &game[S, M]{rules: rules}, options: options}
	if r, ok := rules.(interface{ Cost(M) int }); ok {
		g.cost = r.Cost
	}
	if r, ok := rules.(puzzle.Reversible[S]); ok {
		g.goals = r.Goals
		g.shareTables()
	}
	if r, ok := rules.(puzzle.Estimator[S]); ok && !options.BFS {
		g.bound = r.LowerBound
		g.checker = newGeneral(rules, Options{BFS: true, Bounds: Bounds{MaxStates: 2 * checkedStates}})
	}
	if r, ok := rules.(interface{ unpack([]byte) S }); ok {
		g.unpack = r.unpack
	}
	return g
}

// Solve searches for a level's shortest solution. It fails only when ctx ends, or when a state that it meets shows that
// the rules break one of their promises.
func (g *General[S, M]) Solve(ctx context.Context, level S) (Result[M], error) {
	s, reused := g.searches.Get().(*search[S, M])
	if !reused {
		s = &search[S, M]{General: g, tree: &tree[S, M]{game: g.game}, beam: &tree[S, M]{game: g.game}}
	}
	result, err := s.solve(ctx, level)
	if s.release == nil {
		g.searches.Put(s)
	}
	if result.Status == Optimal && g.bound != nil && g.proofs.Add(1) <= checkedLevels {
		err = g.secondOpinion(ctx, level)
	}
	if err != nil {
		return Result[M]{}, err
	}
	return result, nil
}

// secondOpinion tests LowerBound on a solution that was found without it, if the level is small enough. A* cannot do
// that alone, because a bound that is too high on the shortest solution keeps it from ever going that way.
func (g *General[S, M]) secondOpinion(ctx context.Context, level S) error {
	found, err := g.checker.Solve(ctx, level)
	if found.Status != Optimal {
		return err
	}
	return g.checkBound(level, found.Moves, found.Upper)
}

// checkBound plays a solution through, and compares each state's LowerBound with the cost that is left.
func (g *game[S, M]) checkBound(state S, moves []M, left int) error {
	var spares [2]S
	for i := 0; ; i++ {
		if bound := g.bound(state); bound > left {
			return g.broken("LowerBound", "it must never exceed the cost of a solution, but it gives %d for %s, which can be solved at a cost of %d", bound, g.format(state), left)
		}
		if i == len(moves) {
			return nil
		}
		spares[i%2] = g.rules.Play(spares[i%2], state, moves[i])
		state, left = spares[i%2], left-g.costOf(moves[i])
	}
}

func (g *game[S, M]) costOf(move M) int {
	if g.cost == nil {
		return 1
	}
	return g.cost(move)
}

// broken returns the error for a method whose promise does not hold.
func (g *game[S, M]) broken(method, format string, args ...any) error {
	return fmt.Errorf("the puzzle's %s method is wrong: %s", method, fmt.Sprintf(format, args...))
}

func (g *game[S, M]) oneWay(from, to string) error {
	return g.broken("Goals", "it promises that every move can be undone at the same cost, but the way from %s to %s cannot; mend Moves and Cost, or remove Goals", from, to)
}

func (g *game[S, M]) unlisted(s S) error {
	return g.broken("Goals", "it must list every solved state, but it leaves out %s", g.format(s))
}

// format names a state in a message.
func (g *game[S, M]) format(s S) string {
	if r, ok := g.rules.(interface{ Format(S) string }); ok {
		return fmt.Sprintf("%.200s", r.Format(s))
	}
	return fmt.Sprintf("%.200x", g.rules.Pack(nil, s))
}
