package solve

import (
	"cmp"
	"context"
	"math"
	"runtime/debug"
	"time"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

const (
	// generalMemory bounds the live memory of a search and its table under the default MaxStates. If the rules allocate,
	// the collector lets garbage grow as large again, which makes the 1.5 GB that the manual states.
	generalMemory = 700 << 20

	pauseNodes = 256 // between two looks at the context and the clock
)

// A search is General's work on one level. It keeps its memory from level to level, unless it has grown large.
//
// It expands nodes in the order of their priority, which is the least that a solution through them can cost. That is
// the cost so far, plus the rules' LowerBound or the way to just outside the goals' table, whichever is more. Without
// either, it is the cost so far plus 1. So the lowest priority in the queue bounds every solution that is yet to be seen.
type search[S any, M puzzle.AnyMove] struct {
	*General[S, M]
	tree, beam *tree[S, M]
	packed     []byte // the level
	key        []byte // of its table, and then scratch
	entries    []entry
	legal      []M
	spares     [3]S
	attempt[S, M]
}

// An attempt is the part of a search that starts afresh with each level.
type attempt[S any, M puzzle.AnyMove] struct {
	ctx      context.Context
	level    S
	bounds   Bounds
	deadline time.Time // zero if there is none
	release  func()    // set once the search has reserved memory

	table *goalTable[S, M] // nil without Goals; read-locked, except in aside
	ring  ring             // how much of the table this level may see
	rings int              // its place in table.rings
	share int64            // the levels that share the table's cost

	nodes       int64
	unpaused    int // nodes since the last pause
	lower, best int
	moves       []M    // the best solution so far
	beamed      bool   // whether a beam found it
	stopped     Reason // the bound that ended the search
}

func (s *search[S, M]) solve(ctx context.Context, level S) (Result[M], error) {
	s.packed = s.rules.Pack(s.packed[:0], level)
	s.attempt = attempt[S, M]{ctx: ctx, level: level, bounds: s.options.withDefaults(s.fittingStates(), 0), share: 1, best: never}
	s.bounds.MaxDepth, s.bounds.MaxNodes = cmp.Or(s.bounds.MaxDepth, never-1), cmp.Or(s.bounds.MaxNodes, math.MaxInt64)
	defer s.end()
	if s.bounds.Timeout > 0 {
		s.deadline = time.Now().Add(s.bounds.Timeout - s.fallbackTime())
	}
	if s.goals != nil {
		if err := s.openTable(); err != nil {
			return Result[M]{}, err
		}
	}
	err := s.prove()
	if err == nil && s.stopped != "" && s.best == never && s.mayFallBack() {
		err = s.fallBack()
	}
	if err != nil {
		return Result[M]{}, err
	}
	return s.result(), nil
}

func (s *search[S, M]) fittingStates() int64 { return generalMemory / treeBytes(len(s.packed)) }

// prove searches until the best solution is proved shortest, there is none within MaxDepth, or a bound stops it.
func (s *search[S, M]) prove() error {
	t := s.tree
	t.queue.newestFirst = s.bound != nil
	if err := s.begin(t); err != nil {
		return err
	}
	if err := s.pause(0); err != nil {
		return err
	}
	first, width, widened := t.least(), firstBeam, false
	for {
		least := t.least()
		betweenLayers := least > s.lower || widened
		s.lower, widened = max(s.lower, least), false
		if s.best <= s.lower || s.lower > s.bounds.MaxDepth || s.stopped != "" {
			return nil
		}
		var err error
		switch {
		case s.ring.whole && s.ring.states > checkedStates:
			s.lower = never // no state outside the table can reach a goal
		case betweenLayers && s.wantsRing():
			widened, err = true, s.widen()
		case s.spentNodes() >= s.bounds.MaxNodes:
			s.stopped = MaxNodes
		case int64(t.seen.Len())+s.ring.states > s.bounds.MaxStates:
			s.stopped = MaxStates
		case s.nodes == nodesPerWidth*int64(width) && s.bound != nil && s.lower == first && s.best == never:
			// The level's own bound still stands, so any solution that meets it ends the search.
			_, err = s.runBeam(width, s.fittingStates()/8)
			width *= beamGrowth
		default:
			batch := t.popBatch(s.batchSize())
			s.nodes += int64(len(batch))
			err = s.expand(t, batch...)
		}
		if err != nil {
			return err
		}
	}
}

// batchSize is how many nodes to expand at once. A* cannot, since a child may come before the rest. A batch may go on
// past a solution, so a search that has only begun takes small ones.
func (s *search[S, M]) batchSize() int {
	if s.bound != nil {
		return 1
	}
	return int(min(batchNodes, 1+s.nodes/4, s.bounds.MaxNodes-s.spentNodes()))
}

// spentNodes counts the level's own nodes and its share of the table's.
func (s *search[S, M]) spentNodes() int64 { return s.nodes + s.ring.shareOfNodes }

// begin starts a tree from the level.
func (s *search[S, M]) begin(t *tree[S, M]) error {
	t.reset(len(s.packed))
	t.plant(s.level, s.packed)
	return s.meet(t, &child[S]{state: s.level, packed: s.packed, hash: stateset.Hash(s.packed)})
}

func (s *search[S, M]) expand(t *tree[S, M], numbers ...int32) error {
	children, err := t.expand(numbers...)
	if s.table != nil {
		var touched uint64
		for _, c := range children {
			touched += s.table.seen.Touch(c.hash)
		}
		t.touched = touched
	}
	for i := 0; i < len(children) && err == nil; i++ {
		err = s.meet(t, children[i])
	}
	if s.unpaused += len(numbers); err == nil && s.unpaused >= pauseNodes {
		s.unpaused = 0
		return s.pause(t.bytes())
	}
	return err
}

// meet records a solution if a new node is solved or lies in the goals' table, and otherwise queues the node.
func (s *search[S, M]) meet(t *tree[S, M], c *child[S]) error {
	solved := s.rules.Solved(c.state)
	left, inside := 0, solved
	if s.table != nil {
		left, inside = s.table.distance(c.packed, c.hash, s.ring.radius)
		switch {
		case solved && (!inside || left > 0):
			return s.unlisted(c.state)
		case inside && c.number > 0 && (s.ring.whole || left+c.step <= s.ring.radius):
			// The table would hold the parent too, if the move could be undone.
			return s.oneWay(t.name(t.node(c.number).parent), s.format(c.state))
		}
	}
	if inside {
		return s.record(t, c.number, left)
	}
	e := entry{number: c.number}
	if s.bound != nil {
		e.bound = int32(min(max(s.bound(c.state), 0), math.MaxInt32))
	}
	s.enqueue(t, e)
	return nil
}

func (s *search[S, M]) enqueue(t *tree[S, M], e entry) {
	if priority := t.node(e.number).cost + max(int(e.bound), s.ring.radius+1); priority < s.best {
		t.queue.push(priority, e)
	}
}

// record keeps the solution through a node, if it is the best so far. The cost from the node to a goal is left.
func (s *search[S, M]) record(t *tree[S, M], number int32, left int) error {
	total := t.node(number).cost + left
	if total >= s.best {
		return nil
	}
	s.best, s.moves, s.beamed = total, t.path(number, min(left, 100)), t == s.beam
	if err := s.finishFromTable(left); err != nil || s.bound == nil {
		return err
	}
	return s.checkBound(s.level, s.moves, total)
}

// pause heeds the context and the clock, and waits for memory once the search holds more than it may have unasked.
func (s *search[S, M]) pause(bytes int64) (err error) {
	if !s.deadline.IsZero() && time.Now().After(s.deadline) {
		s.stopped = Timeout
	}
	s.aside(0, func() { // this also lets another level grow the table
		if s.release == nil && bytes > membudget.Allowance {
			s.release, err = membudget.Reserve(s.ctx, 2*s.bounds.MaxStates*treeBytes(len(s.packed)))
		}
	})
	return cmp.Or(err, s.ctx.Err())
}

// aside calls do without holding the table's lock. Only the given part of its time, from 0 to 1, counts against the timeout.
func (s *search[S, M]) aside(part float64, do func()) {
	if !s.deadline.IsZero() {
		began := time.Now()
		defer func() { s.deadline = s.deadline.Add(time.Duration((1 - part) * float64(time.Since(began)))) }()
	}
	if s.table != nil {
		s.table.lock.RUnlock()
		defer s.table.lock.RLock()
	}
	do()
}

func (s *search[S, M]) result() Result[M] {
	result := Result[M]{Status: Unknown, Reason: s.stopped, Lower: min(s.lower, s.best), Solver: "bfs", Nodes: s.spentNodes()}
	if s.bound != nil {
		result.Solver = "general-astar"
	}
	switch {
	case s.best <= s.bounds.MaxDepth:
		result.Status, result.Upper, result.Moves = Solvable, s.best, s.moves
		if s.best <= s.lower {
			result.Status, result.Reason = Optimal, ""
		}
		if s.beamed {
			result.Solver += "+beam"
		}
	case result.Lower == never:
		result.Status, result.Reason, result.Lower = Unsolvable, Exhausted, 0
	case result.Lower > s.bounds.MaxDepth:
		result.Reason, result.Lower = MaxDepth, s.bounds.MaxDepth+1
	}
	return result
}

func (s *search[S, M]) end() {
	if s.table != nil {
		s.table.lock.RUnlock()
	}
	s.ctx, s.table = nil, nil
	if s.release != nil {
		s.dropTree()
		s.beam = nil
		s.release()
	}
}

// dropTree frees a large tree at once. Left to the collector, it would still be there when the next one has grown.
func (s *search[S, M]) dropTree() {
	large := s.tree.bytes() > generalMemory/4
	if s.tree = (&tree[S, M]{game: s.game}); large {
		debug.FreeOSMemory()
	}
}
