package solve

// Where every move can be undone, a search outward from the goals finds each state's distance to them. A level's own
// search then need only reach the edge of that table, and all levels with the same goals share it.
//
// The table grows ring by ring, as levels ask. A level asks for another ring when its own search has grown large enough
// to be worth it, and ignores any further rings that other levels have had built. So its result depends on the level
// and the job alone, never on the order of the work.

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

const (
	// checkedStates is how many states a table has before it is trusted. It begins with that many, whether or not a
	// level needs them, so the promises of a small puzzle are checked in full.
	checkedStates = 1 << 10

	// A shared table may grow while it has no more states for each level than leastShare, or than shareScale times the
	// square root of the states in the level's own search. The values suit jobs of both short and long sliding scrambles.
	leastShare, shareScale = 128, 4

	growSteps = 1 << 9 // taken under one hold of the lock
)

// A goalTable is a uniform-cost search from some goals.
type goalTable[S any, M puzzle.AnyMove] struct {
	lock sync.RWMutex
	tree[S, M]
	key    string
	room   int64  // for states
	share  int64  // the levels that share it
	rings  []ring // the first holds the goals alone
	latest ring   // as of the last layer that was finished
	nodes  int64
	err    error
}

// A ring describes a table at one stage of its growth. Each has at least a quarter more states than the one before.
type ring struct {
	radius       int // the table held the exact distance of every state that is no further from a goal
	states       int64
	shareOfNodes int64 // one level's part of the nodes expanded
	last         bool  // whether there is no further ring
	whole        bool  // whether the table held every state that can reach a goal
}

// distance returns the cost from a state to the nearest goal, if that is within a radius.
func (t *goalTable[S, M]) distance(packed []byte, hash uint64, radius int) (cost int, inside bool) {
	number, found := t.seen.Place(packed, hash).Number()
	if !found {
		return 0, false
	}
	cost = t.node(int32(number)).cost
	return cost, cost <= radius
}

// plantGoals starts the table.
func (t *goalTable[S, M]) plantGoals(goals []S, width int) error {
	t.reset(width)
	for _, goal := range goals {
		packed := t.rules.Pack(nil, goal)
		switch {
		case !t.rules.Solved(goal):
			return t.broken("Goals", "it must list only solved states, but %s is not solved", t.format(goal))
		case len(packed) != width:
			return t.wrongWidth(goal, len(packed))
		}
		if number, added := t.plant(goal, packed); added {
			t.queue.push(0, entry{number: number})
		}
	}
	t.latest = ring{states: min(t.distinct, t.room), last: t.distinct >= t.room}
	t.rings = []ring{t.latest}
	for !t.rings[len(t.rings)-1].last && t.distinct < checkedStates {
		if err := t.step(); err != nil {
			return err
		}
	}
	return nil
}

// grow works for a while towards the ring with an index.
func (t *goalTable[S, M]) grow(index int) (bytes int64, err error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if err = t.err; err != nil {
		return 0, err
	}
	t.err = errors.New("the puzzle's own rules panicked while another level was searched") // unless this function gets to its end
	for i := 0; i < growSteps && len(t.rings) <= index && err == nil; i++ {
		err = t.step()
	}
	t.err = err
	return t.bytes(), err
}

// step expands a batch of nodes, or finishes a layer.
func (t *goalTable[S, M]) step() error {
	switch least := t.least(); {
	case t.distinct > t.room:
		t.latest.states, t.latest.last = t.room, true
		t.rings = append(t.rings, t.latest)
		return nil
	case least == never:
		t.rings = append(t.rings, ring{t.latest.radius, t.distinct, t.nodes / t.share, true, true})
		return nil
	case least > t.latest.radius:
		t.latest = ring{radius: least, states: t.distinct, shareOfNodes: t.nodes / t.share}
		if before := t.rings[len(t.rings)-1].states; 4*t.distinct >= 5*before {
			// A ring that grows as this one did, and does not fit, would be wasted.
			t.latest.last = t.distinct > checkedStates && t.distinct*t.distinct/before > t.room
			t.rings = append(t.rings, t.latest)
		}
		return nil
	}
	batch := t.popBatch(batchNodes)
	t.nodes += int64(len(batch))
	children, err := t.expand(batch...)
	for _, c := range children {
		if t.rules.Solved(c.state) {
			return t.unlisted(c.state)
		}
		t.queue.push(t.node(c.number).cost, entry{number: c.number})
	}
	return err
}

// openTable finds or starts the table around the level's goals.
func (s *search[S, M]) openTable() (err error) {
	if s.share, err = s.sharers.Get(s.ctx); err != nil {
		return err
	}
	goals := s.goals(s.level)
	s.key = s.packAll(binary.AppendUvarint(append(s.key[:0], s.tableKey...), uint64(len(s.packed))), goals)
	table, found := keptTables.find(s.key).(*goalTable[S, M])
	if !found {
		table = &goalTable[S, M]{tree: tree[S, M]{game: s.game, outward: true}, key: string(s.key), room: s.bounds.MaxStates / 2, share: s.share}
		if err := table.plantGoals(goals, len(s.packed)); err != nil {
			return err
		}
		table = keptTables.keep(table.key, table, table.bytes()).(*goalTable[S, M])
	}
	table.lock.RLock()
	s.table, s.ring = table, table.rings[0]
	return nil
}

func (g *game[S, M]) packAll(dst []byte, states []S) []byte {
	for _, s := range states {
		dst = g.rules.Pack(dst, s)
	}
	return dst
}

// wantsRing reports whether the next ring is worth its cost, and fits the bounds. A table that serves one level grows
// while it is no larger than that level's own search. A shared table may grow further, but only with the square root of
// the level's search, because one hard level says little about the rest of its job.
func (s *search[S, M]) wantsRing() bool {
	if s.table == nil || s.ring.last {
		return false
	}
	own := int64(s.tree.seen.Len())
	shared := min(float64(s.share)*max(leastShare, shareScale*math.Sqrt(float64(own))), float64(s.fittingStates()/2))
	tableNodes := s.ring.states*5/4 + 1 // at most, with the next ring
	return s.ring.states <= max(own, int64(shared)) && own <= s.bounds.MaxStates/2 && s.nodes+tableNodes <= s.bounds.MaxNodes
}

// widen takes in the table's next ring, and looks there for the nodes that are queued.
func (s *search[S, M]) widen() (err error) {
	for table := s.table; len(table.rings) == s.rings+1; {
		var bytes int64
		s.aside(1/float64(s.share), func() { bytes, err = table.grow(s.rings + 1) })
		if err == nil {
			keptTables.keep(table.key, table, bytes)
			err = s.pause(bytes)
		}
		if err != nil || s.stopped != "" {
			return err
		}
	}
	s.rings++
	s.ring = s.table.rings[s.rings]
	t := s.tree
	s.entries = t.queue.drain(s.entries[:0])
	for _, e := range s.entries {
		packed := t.seen.At(int(e.number))
		switch left, inside := s.table.distance(packed, stateset.Hash(packed), s.ring.radius); {
		case t.node(e.number).superseded():
		case inside:
			if err := s.record(t, e.number, left); err != nil {
				return err
			}
		default:
			s.enqueue(t, e)
		}
	}
	return nil
}

// finishFromTable extends the best solution, which ends on a state in the table whose distance is left, to a goal.
func (s *search[S, M]) finishFromTable(left int) error {
	state := s.level
	for i := 0; left > 0; i++ {
		if i == len(s.moves) {
			move, err := s.moveHome(state, left)
			if err != nil {
				return err
			}
			s.moves, left = append(s.moves, move), left-s.costOf(move)
		}
		s.spares[i%2] = s.rules.Play(s.spares[i%2], state, s.moves[i])
		state = s.spares[i%2]
	}
	return nil
}

// moveHome returns the first move of a shortest solution of a state in the table, whose distance is left.
func (s *search[S, M]) moveHome(state S, left int) (M, error) {
	s.legal = s.rules.Moves(s.legal[:0], state)
	for _, move := range s.legal {
		s.spares[2] = s.rules.Play(s.spares[2], state, move)
		s.key = s.rules.Pack(s.key[:0], s.spares[2])
		want := left - s.costOf(move)
		if rest, inside := s.table.distance(s.key, stateset.Hash(s.key), want); inside && rest == want && (rest > 0 || s.rules.Solved(s.spares[2])) {
			return move, nil
		}
	}
	return M{}, s.oneWay("a goal", s.format(state))
}
