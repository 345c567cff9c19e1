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
}

// A stage numbers its states from 0.
type stage struct {
	index     index
	summaries []summary
	groups    []int32 // of each state in turn
}

func (s *stage) reset(expected int) {
	s.index.reset(expected)
	s.summaries, s.groups = s.summaries[:0], s.groups[:0]
}

// add stores a state in the free slot that the index gave for it.
func (s *stage) add(free *slot, state *State, width int) int32 {
	number := int32(len(s.summaries))
	s.summaries, s.groups = append(s.summaries, state.summary), append(s.groups, state.groups[:width]...)
	s.index.add(free, state.print, number)
	return number
}

func (l *Level) Release() { l.memory.Release(func() { l.search = search{} }) }

// pause heeds the context, and waits for memory once the search has grown large.
func (l *Level) pause(ctx context.Context, limit int) error {
	graph, stages := &l.search.graph, &l.search.stages
	stored := 2*int64(24+4*l.width) + 128 // for a state in a stage, while its arrays grow
	used := stategraph.Bytes(graph.Len(), len(graph.Edges))/2 + l.tables.bytes() +
		stored/2*int64(len(stages[0].summaries)+len(stages[1].summaries))
	return l.memory.Check(ctx, used, stategraph.Bytes(limit, limit*stategraph.EdgesPerState)+int64(limit)*(stored+groupBytes))
}

func (l *Level) Explore(ctx context.Context, limit int) (*stategraph.Graph, error) {
	graph, now, next := &l.search.graph, &l.search.stages[0], &l.search.stages[1]
	graph.Reset()
	start := l.State(l.board)
	now.reset(1)
	now.add(now.index.find(start.print), &start, l.width)
	for len(now.summaries) > 0 {
		base, firstEdge := graph.Len(), len(graph.Edges)
		next.reset(2 * len(now.summaries))
		for at := 0; at != len(now.summaries); at++ { // the stage grows meanwhile
			if at%1024 == 0 {
				if err := l.pause(ctx, limit); err != nil {
					return nil, err
				}
			}
			l.expand(at)
			if base+len(now.summaries)+len(next.summaries) > limit || len(graph.Edges) > limit*stategraph.EdgesPerState {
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

// expand adds a state of the current stage to the graph. For now each edge leads to twice a state's number in its
// stage, plus one if that is the next stage.
func (l *Level) expand(at int) {
	graph, stages := &l.search.graph, &l.search.stages
	from, groups := stages[0].summaries[at], stages[0].groups[at*l.width:][:l.width]
	if from.unfinished == 0 {
		graph.EndState(stategraph.Solved)
		return
	}
	choices, flags := l.choicesOf(groups)
	edges, locked := graph.AddEdges(len(choices)), groups[shutGroup] != noGroup
	for i, number := range choices {
		c := &l.choices[number]
		to := stages[c.uncovers&1].index.find(from.print.plus(fingerprint{c.high, c.low})).held - 1
		if to < 0 || locked && c.completes { // a lock that opens changes the fingerprint
			to = l.reach(from, groups, c)
		}
		edges[i] = stategraph.Edge{To: 2*to + int32(c.uncovers), Ways: c.weights[0], Reveals: c.reveals}
	}
	graph.EndState(flags)
}

// reach builds the state that a choice leads to, and returns its number in its stage.
func (l *Level) reach(from summary, groups []int32, c *choice) int32 {
	child, stage := &l.child, &l.search.stages[c.uncovers&1]
	child.summary = from
	copy(child.groups[:], groups)
	l.play(&child.summary, child.groups[:], &l.pours[c.pour])
	slot := stage.index.find(child.print)
	if slot.held != 0 {
		return slot.held - 1
	}
	return stage.add(slot, child, l.width)
}

func (l *Level) Moves(walk stategraph.Walk) (moves []water.Move) {
	board := l.board
	walk(func(_ int32, edges []int) int {
		state := l.State(board)
		choices, _ := l.choicesOf(state.groups[:l.width]) // in the order of the edges
		// Edges with one source are in the order of their targets, and MinFunc takes the first of equals.
		edge := slices.MinFunc(edges, func(a, b int) int {
			return cmp.Compare(l.choices[choices[a]].order, l.choices[choices[b]].order)
		})
		p := &l.pours[l.choices[choices[edge]].pour]
		m := water.Move{From: slices.Index(board, l.kinds[p.from].tube)}
		for m.To == m.From || board[m.To] != l.kinds[p.to].tube {
			m.To++
		}
		moves, board = append(moves, m), l.rules.Play(nil, board, m)
		return edge
	})
	return moves
}
