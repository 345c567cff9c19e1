package stategraph

import (
	"bytes"
	"context"
	"errors"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A Choice is a legal move that stands for so many of those among which the random player picks evenly.
type Choice[M any] struct {
	Move M
	Ways uint16
}

// An Explorer searches levels by nothing but their rules. It belongs to one goroutine.
type Explorer[S any, M puzzle.AnyMove] struct {
	Rules puzzle.Rules[S, M]
	Limit int // the most states to store

	// Choices, if set, appends a state's choices. Otherwise each legal move is one.
	Choices func(dst []Choice[M], s S) []Choice[M]

	// Reveals, if set, reports whether a move from one state to another shows something that was hidden.
	Reveals func(before, after S) bool

	Graph  Graph
	seen   stateset.Set
	memory Reservation
	packed []byte
	moves  []M
}

var errWidth = errors.New("analyze: all states of a level must pack to one length")

// Release gives back the memory of a large search. The graph is then gone.
func (e *Explorer[S, M]) Release() {
	e.memory.Release(func() { e.Graph, e.seen = Graph{}, stateset.Set{} })
}

// begin makes start the only state that has been seen.
func (e *Explorer[S, M]) begin(start S) {
	e.packed = e.Rules.Pack(e.packed[:0], start)
	e.seen.Reset(len(e.packed))
	e.seen.Add(e.packed)
}

// add returns a state's number, and whether it is new.
func (e *Explorer[S, M]) add(s S) (number int32, added bool, err error) {
	width := len(e.packed)
	e.packed = e.Rules.Pack(e.packed[:0], s)
	if len(e.packed) != width {
		return 0, false, errWidth
	}
	n, added := e.seen.Add(e.packed)
	return int32(n), added, nil
}

// pause heeds the context, and waits for memory once the search has grown large.
func (e *Explorer[S, M]) pause(ctx context.Context) error {
	// The states that wait to be expanded are not packed, and their size is a guess.
	perState := stateset.PeakBytes(len(e.packed)) + 4*int64(len(e.packed))
	size := func(states, edges int) int64 { return int64(states)*perState + Bytes(states, edges) }
	return e.memory.Check(ctx, size(e.seen.Len(), len(e.Graph.Edges)), size(e.Limit, e.Limit*EdgesPerState))
}

func (e *Explorer[S, M]) choices(dst []Choice[M], s S) []Choice[M] {
	if e.Choices != nil {
		return e.Choices(dst, s)
	}
	e.moves = e.Rules.Moves(e.moves[:0], s)
	for _, m := range e.moves {
		dst = append(dst, Choice[M]{m, 1})
	}
	return dst
}

// Explore builds the Graph of a level breadth first, and reports whether it is within the limit.
func (e *Explorer[S, M]) Explore(ctx context.Context, start S) (whole bool, err error) {
	e.Graph.Reset()
	e.begin(start)
	var choices []Choice[M]
	var spare, none S
	for queue := []S{start}; len(queue) > 0; {
		s, number := queue[0], int32(e.Graph.Len())
		queue[0], queue = none, queue[1:]
		if number%256 == 0 {
			if err := e.pause(ctx); err != nil {
				return false, err
			}
		}
		if e.Rules.Solved(s) {
			e.Graph.AddState(Solved, 0)
			continue
		}
		flags, first := Flags(0), len(e.Graph.Edges)
		choices = e.choices(choices[:0], s)
		for _, choice := range choices {
			spare = e.Rules.Play(spare, s, choice.Move)
			to, added, err := e.add(spare)
			if err != nil {
				return false, err
			}
			if to == number {
				flags = Idle
				continue
			}
			e.Graph.Edges = append(e.Graph.Edges, Edge{to, choice.Ways, e.Reveals != nil && e.Reveals(s, spare)})
			if added {
				queue, spare = append(queue, spare), none
			}
		}
		e.Graph.AddState(flags, len(e.Graph.Edges)-first)
		if e.seen.Len() > e.Limit || len(e.Graph.Edges) > e.Limit*EdgesPerState {
			return false, nil
		}
	}
	return true, nil
}

// Moves returns the moves of a walk through the graph, played from start. Where it may, it takes the first edge.
func (e *Explorer[S, M]) Moves(start S, walk Walk) (moves []M) {
	var none S
	walk(func(state int32, edges []int) int {
		// The graph was built from other states that pack alike, whose moves may have been named otherwise.
		edge := e.Graph.From(state)[edges[0]]
		for _, choice := range e.choices(nil, start) {
			next := e.Rules.Play(none, start, choice.Move)
			e.packed = e.Rules.Pack(e.packed[:0], next)
			if choice.Ways == edge.Ways && bytes.Equal(e.packed, e.seen.At(int(edge.To))) {
				moves, start = append(moves, choice.Move), next
				break
			}
		}
		return edges[0]
	})
	return moves
}
