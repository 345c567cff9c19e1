// Package stategraph measures a level from the graph of all its states: which of them are dead, how often a random
// player wins, and by which move it most often loses. It knows no puzzle. An [Explorer] builds the graph from any
// rules, and a tuned search may fill in a [Graph] itself.
package stategraph

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/internal/search/membudget"
)

// EdgesPerState bounds memory: a graph with more edges than this for each state allowed is too large as well. Usual
// levels have four to ten.
const EdgesPerState = 48

// An Edge leads to another state. It stands for so many of the moves among which the random player picks evenly.
type Edge struct{ To, Ways int32 }

// Flags say what is known of a state.
type Flags uint8

// The builder of a graph sets Solved and Idle.
const (
	Solved Flags = 1 << iota // play stops here, so the state has no edges
	Idle                     // some legal move gives the same state; such a move has no edge
	live                     // a solved state can be reached
	risky                    // a dead state can be reached
)

// A Graph holds the states that can be reached from state 0. After Reset, append each state's Edges and call EndState,
// in the order of the states' numbers. Reset keeps the memory for the next level.
type Graph struct {
	Edges []Edge
	first []int32 // of each state in Edges, and the end of the last
	flags []Flags

	components components
	mass       []float64 // the probability that has come to each state and not gone on
	visits     []float64 // how often the player is expected to leave it
	parents    []int32
	queue      []int32
}

// Reset empties the graph.
func (g *Graph) Reset() {
	g.Edges, g.first, g.flags = g.Edges[:0], append(g.first[:0], 0), g.flags[:0]
}

// EndState adds a state, whose edges are those appended since the last one.
func (g *Graph) EndState(flags Flags) {
	g.first, g.flags = append(g.first, int32(len(g.Edges))), append(g.flags, flags)
}

// Len returns the number of states.
func (g *Graph) Len() int { return len(g.flags) }

// From returns a state's edges.
func (g *Graph) From(state int32) []Edge { return g.Edges[g.first[state]:g.first[state+1]] }

// Solved reports whether a state wins.
func (g *Graph) Solved(state int32) bool { return g.flags[state]&Solved != 0 }

// Bytes bounds the memory that it takes to build and measure a graph, counting the old arrays while they grow.
func Bytes(states, edges int) int64 { return 80*int64(states) + 16*int64(edges) }

// PathTo returns the states after the start on a way of the fewest moves to the nearest state that is wanted, and
// whether there is one. Of several such ways it takes the one with the earliest edges.
func (g *Graph) PathTo(wanted func(state int32) bool) (path []int32, found bool) {
	g.parents = zeros(g.parents, g.Len()) // each is one more than the parent's number
	g.parents[0], g.queue = 1, append(g.queue[:0], 0)
	for at := 0; at != len(g.queue); at++ { // the queue grows meanwhile
		state := g.queue[at]
		if wanted(state) {
			for ; state != 0; state = g.parents[state] - 1 {
				path = append(path, state)
			}
			slices.Reverse(path)
			return path, true
		}
		for _, edge := range g.From(state) {
			if g.parents[edge.To] == 0 {
				g.parents[edge.To], g.queue = state+1, append(g.queue, edge.To)
			}
		}
	}
	return nil, false
}

// zeros returns so many zero values, in the memory of s if they fit.
func zeros[T any](s []T, length int) []T {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

// A Reservation is a search's share of the memory budget. The zero value holds none.
type Reservation struct{ release func() }

// Check heeds the context, and once a search uses more than the allowance, waits for the most that it may come to use.
func (r *Reservation) Check(ctx context.Context, used, most int64) error {
	err := ctx.Err()
	if err == nil && r.release == nil && used > membudget.Allowance {
		r.release, err = membudget.Reserve(ctx, most)
	}
	return err
}

// Release gives back what was reserved, if anything, after calling drop to let go of the memory.
func (r *Reservation) Release(drop func()) {
	if release := r.release; release != nil {
		r.release = nil
		drop()
		release()
	}
}
