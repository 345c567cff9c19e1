package solve

import (
	"context"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// General solves the levels of any puzzle by breadth-first search, or by uniform-cost search where costs differ. It
// knows nothing but the rules, and is what solver = "bfs" means. It is safe for concurrent use.
type General[S any, M puzzle.AnyMove] struct {
	bounds Bounds
	spaces sync.Pool
}

const (
	generalMemory = 1500 << 20 // the default MaxStates is as many as fit in so many bytes
	generalPooled = 1 << 16    // the most states after which a search's memory is kept for the next
)

// NewGeneral returns a solver. Of the options it heeds the Bounds.
func NewGeneral[S any, M puzzle.AnyMove](rules puzzle.Rules[S, M], options Options) *General[S, M] {
	g := &General[S, M]{bounds: options.Bounds}
	g.spaces.New = func() any { return &rulesSpace[S, M]{rules: rules, cost: puzzle.Costs(rules)} }
	return g
}

// Solve searches for a level's shortest solution. It fails only when ctx ends or the rules break a promise of
// [puzzle.Rules].
func (g *General[S, M]) Solve(ctx context.Context, start S) (Result[M], error) {
	space := g.spaces.Get().(*rulesSpace[S, M])
	space.reset(start)
	packed := space.rules.Pack(nil, start)
	bounds := g.bounds.withDefaults(generalMemory/bfsStateBytes(len(packed)), 0)
	result, err := searchBreadthFirst(ctx, space, packed, space.rules.Solved(start), bounds)
	if len(space.steps) <= generalPooled {
		g.spaces.Put(space)
	}
	return result, err
}

// A rulesSpace stores no state but in its packed form, which cannot be unpacked. It gets a state back by replaying the
// moves that led to it. States that are expanded one after the other are close kin, so only the last moves differ:
//
//	trail   0 → 2 → 7 → 19     the state expanded last, and its ancestors
//	wanted  0 → 2 → 8 → 20     two moves are replayed, from 2
type rulesSpace[S any, M puzzle.AnyMove] struct {
	rules puzzle.Rules[S, M]
	cost  func(M) int
	steps []step // by state

	trail   []int32 // by depth
	states  []S     // those of the trail, and past its end spares
	missing []int32
	moves   []M
	child   S
	packed  []byte
}

// A step is the last move on the cheapest known way to a state, and the number of moves on that way.
type step struct{ from, to, depth int32 }

func (s step) move() puzzle.Move { return puzzle.Move{From: int(s.from), To: int(s.to)} }

func (r *rulesSpace[S, M]) reset(start S) {
	r.steps, r.trail = append(r.steps[:0], step{}), append(r.trail[:0], 0)
	if r.states == nil {
		r.states = make([]S, 1)
	}
	r.states[0] = start
}

func (r *rulesSpace[S, M]) restore(tree *bfsTree, state int32) S {
	r.missing = r.missing[:0]
	depth := int(r.steps[state].depth)
	for ; depth >= len(r.trail) || r.trail[depth] != state; depth-- {
		r.missing, state = append(r.missing, state), tree.parents[state]
	}
	r.trail = r.trail[:depth+1]
	for _, next := range slices.Backward(r.missing) {
		if depth++; depth == len(r.states) {
			r.states = append(r.states, *new(S))
		}
		r.states[depth] = r.rules.Play(r.states[depth], r.states[depth-1], M(r.steps[next].move()))
		r.trail = append(r.trail, next)
	}
	return r.states[depth]
}

func (r *rulesSpace[S, M]) Expand(tree *bfsTree, state int, visit func([]byte, M, int)) {
	parent := r.restore(tree, int32(state))
	r.moves = r.rules.Moves(r.moves[:0], parent)
	for _, move := range r.moves {
		r.child = r.rules.Play(r.child, parent, move)
		r.packed = r.rules.Pack(r.packed[:0], r.child)
		visit(r.packed, move, r.cost(move))
	}
}

func (r *rulesSpace[S, M]) Reach(_ *bfsTree, state int, move M) bool {
	if state == len(r.steps) {
		r.steps = append(r.steps, step{})
	}
	r.steps[state] = step{int32(puzzle.Move(move).From), int32(puzzle.Move(move).To), int32(len(r.trail))}
	return r.rules.Solved(r.child)
}

func (r *rulesSpace[S, M]) Path(tree *bfsTree, state int) []M {
	var moves []M
	for ; state != 0; state = int(tree.parents[state]) {
		moves = append(moves, M(r.steps[state].move()))
	}
	slices.Reverse(moves)
	return moves
}
