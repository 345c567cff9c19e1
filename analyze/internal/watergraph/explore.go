package watergraph

// No pour adds a change of colour inside a tube, and none takes away more than one. So the states fall into stages by
// their changes of colour, and a pour stays in its stage or leads to the next. The search takes a stage at a time and
// then forgets its states, which keeps its tables small enough for the processor's cache.

import (
	"cmp"
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

type search struct {
	graph  stategraph.Graph
	stages [2]stage // the current one and the next
	beam   beam

	hashes  []fingerprint // of the states that a batch's picks lead to
	fresh   []pick        // the picks that lead to new ones
	touched int32         // keeps the compiler from dropping the reads of hashBatch
}

// A stage numbers its states from 0.
type stage struct {
	index  index
	heads  []head
	groups []int32 // of each state in turn
}

func (s *stage) reset(expected int32) {
	s.index.reset(expected)
	s.heads, s.groups = s.heads[:0], s.groups[:0]
}

// Explore builds the whole graph, or returns nil if it is too large.
func (l *Level) Explore(ctx context.Context, limit int) (*stategraph.Graph, error) {
	graph, now, next := &l.search.graph, &l.search.stages[0], &l.search.stages[1]
	graph.Reset()
	start := l.State(l.board)
	now.reset(1)
	now.index.add(start.hash, 0)
	now.heads, now.groups = append(now.heads, start.head), append(now.groups, start.groups[:l.width]...)
	for suspected := false; len(now.heads) > 0; {
		if !suspected && len(now.heads) > limit/suspectShare {
			suspected = true
			if proved, err := l.oversized(ctx, limit); proved || err != nil {
				return nil, err
			}
		}
		base, firstEdge := graph.Len(), len(graph.Edges)
		next.reset(2 * now.index.count)
		for done := 0; done < len(now.heads); {
			if err := l.reserve(ctx, l.usedBytes(), limit); err != nil {
				return nil, err
			}
			batch := min(batchSize, len(now.heads)-done)
			l.listBatch(done, batch)
			l.hashBatch()
			l.linkBatch()
			l.buildBatch()
			done += batch
			if base+len(now.heads)+len(next.heads) > limit || len(graph.Edges) > limit*stategraph.EdgesPerState {
				return nil, nil
			}
		}
		// Only now is it known where the next stage begins.
		bases := [2]int32{int32(base), int32(graph.Len())}
		for i := firstEdge; i < len(graph.Edges); i++ {
			edge := &graph.Edges[i]
			edge.To = bases[edge.To&1] + edge.To>>1
		}
		*now, *next = *next, *now
	}
	return graph, nil
}

// A batch of states is expanded in four passes, each a plain loop with few branches, in which the processor can
// overlap one state's work with the next one's.
const batchSize = 128

// listBatch adds some states of the current stage to the graph, and puts their choices in Level.picks.
func (l *Level) listBatch(first, count int) {
	graph, now, picks := &l.search.graph, &l.search.stages[0], l.picks[:0]
	l.begin()
	for at := first; at < first+count; at++ {
		flags, before := stategraph.Solved, len(picks)
		if s := &now.heads[at]; s.unfinished != 0 {
			picks, flags = l.appendPicks(picks, int32(at), s, now.groups[at*l.width:])
		}
		graph.AddState(flags, len(picks)-before)
	}
	l.picks = picks
}

// hashBatch works out the fingerprints of the states that the picks lead to. It also reads each one's first slot, so
// that the cache misses overlap here and do not hold up linkBatch one at a time.
func (l *Level) hashBatch() {
	s, choices := &l.search, l.choices
	s.stages[0].index.reserve(int32(len(l.picks)))
	s.stages[1].index.reserve(int32(len(l.picks)))
	heads, hashes, touched := s.stages[0].heads, stategraph.Extend(s.hashes[:0], len(l.picks)), int32(0)
	for i, p := range l.picks {
		c := &choices[p.choice]
		hash := heads[p.state].hash.plus(fingerprint{c.high, c.low})
		if c.unlocks {
			hash = l.hashAfterLocks(&heads[p.state], s.stages[0].groups[int(p.state)*l.width:], c)
		}
		index := &s.stages[c.uncovers&1].index
		hashes[i], touched = hash, touched|index.slots[index.first(hash)].held
	}
	s.hashes, s.touched = hashes, touched
}

// linkBatch numbers those states, and adds the edges. For now each edge leads to twice a state's number in its stage,
// plus one if that is the next stage.
func (l *Level) linkBatch() {
	s, picks, choices := &l.search, l.picks, l.choices
	s.graph.Edges = stategraph.Extend(s.graph.Edges, len(picks))
	edges, hashes := s.graph.Edges[len(s.graph.Edges)-len(picks):], s.hashes
	fresh, n := stategraph.Extend(s.fresh[:0], len(picks)), int32(0)
	for i, p := range picks {
		c, hash := &choices[p.choice], hashes[i]
		index := &s.stages[c.uncovers&1].index
		found := index.find(hash)
		isNew := int32(uint32(found.held-1) >> 31)
		index.count += isNew
		held := found.held | index.count&-isNew
		*found = slot{hash.high, hash.low, held}
		fresh[n] = p
		n += isNew
		edges[i] = stategraph.Edge{To: 2*(held-1) + int32(c.uncovers), Ways: c.weights[0], Reveals: c.reveals}
	}
	s.fresh = fresh[:n]
}

// hashAfterLocks returns the fingerprint of the state that a choice leads to, where it may open a lock.
func (l *Level) hashAfterLocks(s *head, groups []int32, c *choice) fingerprint {
	if groups[shutGroup] == noGroup {
		return s.hash.plus(fingerprint{c.high, c.low})
	}
	child := State{head: *s}
	copy(child.groups[:l.width], groups)
	l.play(&child.head, child.groups[:], &l.pours[c.pour])
	return child.hash
}

// buildBatch stores the new states.
func (l *Level) buildBatch() {
	stages, width := &l.search.stages, l.width
	var built [2]int
	for i := range stages {
		s := &stages[i]
		built[i] = len(s.heads)
		more := int(s.index.count) - built[i]
		s.heads, s.groups = stategraph.Extend(s.heads, more), stategraph.Extend(s.groups, more*width)
	}
	for _, p := range l.search.fresh {
		c := &l.choices[p.choice]
		stage, at := &stages[c.uncovers&1], built[c.uncovers&1]
		built[c.uncovers&1]++
		child, groups := &stage.heads[at], stage.groups[at*width:][:width]
		*child = stages[0].heads[p.state]
		copy(groups, stages[0].groups[int(p.state)*width:])
		l.play(child, groups, &l.pours[c.pour])
	}
}

// Moves returns the moves of a walk through the graph.
func (l *Level) Moves(walk stategraph.Walk) (moves []water.Move) {
	board := l.board
	walk(func(_ int32, edges []int) int {
		state := l.State(board)
		l.listPicks(&state) // in the order of the edges
		// Edges with one source are in the order of their targets, and MinFunc takes the first of equals.
		edge := slices.MinFunc(edges, func(a, b int) int {
			return cmp.Compare(l.choices[l.picks[a].choice].order, l.choices[l.picks[b].choice].order)
		})
		p := &l.pours[l.choices[l.picks[edge].choice].pour]
		m := water.Move{From: slices.Index(board, l.kinds[p.from].tube)}
		for m.To == m.From || board[m.To] != l.kinds[p.to].tube {
			m.To++
		}
		moves, board = append(moves, m), l.rules.Play(nil, board, m)
		return edge
	})
	return moves
}

// storedBytes is the most that a state of a stage takes, with its slots in the index, while those arrays grow.
func (l *Level) storedBytes() int64 { return 2*int64(32+4*l.width) + 128 }

// usedBytes returns about the memory that the search needs so far.
func (l *Level) usedBytes() int64 {
	s := &l.search
	most := stategraph.Bytes(s.graph.Len(), len(s.graph.Edges)) + l.storedBytes()*int64(len(s.stages[0].heads)+len(s.stages[1].heads))
	return most/2 + l.tableBytes()
}

// reserve heeds the context. If the search uses more than it may without asking, it waits for the most that a graph of
// limit states can take.
func (l *Level) reserve(ctx context.Context, used int64, limit int) error {
	most := stategraph.Bytes(limit, limit*stategraph.EdgesPerState) + int64(limit)*(l.storedBytes()+groupBytes)
	return l.memory.Check(ctx, used, most)
}

// Release gives back the memory of a large search.
func (l *Level) Release() { l.memory.Release(func() { l.search = search{} }) }
