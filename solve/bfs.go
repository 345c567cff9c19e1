package solve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/puzzlemill/puzzlemill/solve/membudget"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A Space is a puzzle whose moves are of type M. Its states are packed into bytes, all to one length, and two states
// are the same exactly when their bytes are.
type Space[M any] interface {
	// Goal reports whether a state wins.
	Goal(state []byte) bool

	// Next calls visit with each state one move on, and the move's cost, from 1. It must not change state, and may
	// reuse child once visit has returned.
	Next(state []byte, visit func(child []byte, move M, cost int))
}

// BFS returns a cheapest way from start to a goal, by breadth-first search, or by uniform-cost search where costs
// differ. It fails only when ctx ends or the space breaks the rules of [Space].
func BFS[M any](ctx context.Context, space Space[M], start []byte, bounds Bounds) (Result[M], error) {
	return searchBreadthFirst(ctx, packedSpace[M]{space}, start, space.Goal(start), bounds)
}

// A bfsSpace is a puzzle as the search sees it, with states known by their numbers in a bfsTree.
type bfsSpace[M any] interface {
	// Expand calls visit with each state one move on, packed.
	Expand(tree *bfsTree, state int, visit func(child []byte, move M, cost int))

	// Reach is told that the child being visited has a new cheapest way, and reports whether it wins.
	Reach(tree *bfsTree, state int, move M) (wins bool)

	// Path returns the moves from the start to a state.
	Path(tree *bfsTree, state int) []M
}

func searchBreadthFirst[M any](ctx context.Context, space bfsSpace[M], start []byte, won bool, bounds Bounds) (Result[M], error) {
	bounds = bounds.withDefaults(stateset.MaxLen, 0)
	tree := bfsTrees.Get().(*bfsTree)
	tree.reset(start)
	search := bfs[M]{bfsTree: tree, space: space, bounds: bounds, start: start, best: math.MaxInt}
	defer search.end()
	if won {
		search.best = 0
	}
	if err := search.run(ctx); err != nil {
		return Result[M]{}, err
	}
	return search.result(), nil
}

// bfsStateBytes bounds the memory that a search needs for each state.
func bfsStateBytes(width int) int64 { return stateset.PeakBytes(width) + 56 }

type packedSpace[M any] struct{ Space[M] }

func (s packedSpace[M]) Expand(tree *bfsTree, state int, visit func([]byte, M, int)) {
	s.Next(tree.seen.At(state), visit)
}

func (s packedSpace[M]) Reach(tree *bfsTree, state int, _ M) bool { return s.Goal(tree.seen.At(state)) }

// Path finds the moves by expanding the state's ancestors again, which spares storing a move with every state.
func (s packedSpace[M]) Path(tree *bfsTree, state int) []M {
	var moves []M
	for ; state != 0; state = int(tree.parents[state]) {
		parent, found := int(tree.parents[state]), false
		s.Expand(tree, parent, func(child []byte, move M, cost int) {
			if !found && tree.costs[parent]+cost == tree.costs[state] && bytes.Equal(child, tree.seen.At(state)) {
				moves, found = append(moves, move), true
			}
		})
	}
	slices.Reverse(moves)
	return moves
}

// A bfsTree holds the states seen, with the cheapest known way to each. Small ones serve search after search.
type bfsTree struct {
	seen    stateset.Set
	parents []int32
	costs   []int
	layers  []bfsLayer // the states yet to be expanded, cheapest layer first
}

type bfsLayer struct {
	cost   int
	states []int32
}

var bfsTrees = sync.Pool{New: func() any { return new(bfsTree) }}

func (t *bfsTree) reset(start []byte) {
	t.seen.Reset(len(start))
	t.seen.Add(start)
	t.parents, t.costs, t.layers = append(t.parents[:0], -1), append(t.costs[:0], 0), nil
	t.enqueue(0, 0)
}

func (t *bfsTree) enqueue(state, cost int) {
	at, found := slices.BinarySearchFunc(t.layers, cost, func(l bfsLayer, cost int) int { return cmp.Compare(l.cost, cost) })
	if !found {
		t.layers = slices.Insert(t.layers, at, bfsLayer{cost: cost})
	}
	t.layers[at].states = append(t.layers[at].states, int32(state))
}

type bfs[M any] struct {
	*bfsTree
	space   bfsSpace[M]
	bounds  Bounds
	start   []byte
	release func() // set once the search has reserved memory

	current    int // the state being expanded
	nodes      int64
	best, goal int    // the cost and the number of the cheapest goal seen
	lower      int    // no goal yet to be seen is cheaper
	stopped    Reason // the bound that ended the search
	tooDeep    bool   // whether MaxDepth has hidden a state
	err        error
}

func (s *bfs[M]) run(ctx context.Context) error {
	began, visit := time.Now(), s.visit
	for len(s.layers) > 0 {
		layer := s.layers[0]
		s.layers = s.layers[1:]
		// Goals are noticed when they are reached, not when they are expanded, and a move costs at least 1.
		s.lower = layer.cost + 1
		for _, state := range layer.states {
			if s.costs[state] < layer.cost {
				continue // it was reached more cheaply after it was queued
			}
			if s.nodes%256 == 0 {
				s.pause(ctx, &began)
			}
			if s.bounds.MaxNodes > 0 && s.nodes >= s.bounds.MaxNodes {
				s.stopped = cmp.Or(s.stopped, MaxNodes)
			}
			if s.best <= s.lower || s.stopped != "" || s.err != nil {
				return s.err
			}
			s.current = int(state)
			s.nodes++
			s.space.Expand(s.bfsTree, s.current, visit)
			if s.stopped != "" || s.err != nil {
				return s.err
			}
		}
	}
	s.lower = math.MaxInt
	return nil
}

// pause heeds the context and the clock, and waits for memory once the search has grown large.
func (s *bfs[M]) pause(ctx context.Context, began *time.Time) {
	if s.err = ctx.Err(); s.err != nil {
		return
	}
	if s.bounds.Timeout > 0 && time.Since(*began) > s.bounds.Timeout {
		s.stopped = Timeout
	}
	perState := bfsStateBytes(len(s.start))
	if s.release == nil && int64(s.seen.Len())*perState > membudget.Allowance {
		asked := time.Now()
		s.release, s.err = membudget.Reserve(ctx, s.bounds.MaxStates*perState)
		*began = began.Add(time.Since(asked)) // waiting for a turn is not searching
	}
}

func (s *bfs[M]) visit(child []byte, move M, cost int) {
	if cost < 1 || len(child) != len(s.start) {
		s.err = errors.New("solve: a move must cost at least 1 and keep the packed state's length")
		return
	}
	cost += s.costs[s.current]
	if cost >= s.best {
		return
	}
	if s.bounds.MaxDepth > 0 && cost > s.bounds.MaxDepth {
		_, known := s.seen.Find(child)
		s.tooDeep = s.tooDeep || !known
		return
	}
	if int64(s.seen.Len()) >= s.bounds.MaxStates {
		if _, known := s.seen.Find(child); !known {
			s.stopped = MaxStates
			return
		}
	}
	state, added := s.seen.Add(child)
	switch {
	case added:
		s.parents, s.costs = append(s.parents, int32(s.current)), append(s.costs, cost)
	case cost < s.costs[state]:
		s.parents[state], s.costs[state] = int32(s.current), cost
	default:
		return
	}
	if s.space.Reach(s.bfsTree, state, move) {
		s.best, s.goal = cost, state
	} else {
		s.enqueue(state, cost)
	}
}

func (s *bfs[M]) result() Result[M] {
	result := Result[M]{Status: Unknown, Reason: s.stopped, Lower: s.lower, Solver: "bfs", Nodes: s.nodes}
	switch {
	case s.best < math.MaxInt:
		result.Status, result.Upper, result.Moves = Solvable, s.best, s.space.Path(s.bfsTree, s.goal)
		if s.best <= s.lower {
			result.Status, result.Reason, result.Lower = Optimal, "", s.best
		}
	case s.stopped != "":
	case s.tooDeep:
		result.Reason, result.Lower = MaxDepth, s.bounds.MaxDepth+1
	default:
		result.Status, result.Reason, result.Lower = Unsolvable, Exhausted, 0
	}
	return result
}

func (s *bfs[M]) end() {
	if s.release == nil {
		bfsTrees.Put(s.bfsTree)
		return
	}
	s.bfsTree = nil
	s.release()
}
