// Package stategraph measures a level from the graph of all its states: which of them are dead, how often a random
// player wins, and by which move it most often loses. It knows no puzzle. An [Explorer] builds the graph from any
// rules, and a tuned search may fill in a [Graph] itself.
package stategraph

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// EdgesPerState bounds memory: a graph with more edges than this for each state allowed is too large as well. Usual
// levels have four to ten.
const EdgesPerState = 48

// An Edge leads to another state.
type Edge struct {
	To      int32
	Ways    uint16 // it stands for so many of the moves among which the random player picks evenly
	Reveals bool   // whether the move shows something that was hidden
}

// Flags say what is known of a state.
type Flags uint8

// The builder of a graph sets Solved and Idle.
const (
	Solved   Flags = 1 << iota // play stops here, so the state has no edges
	Idle                       // some legal move gives the same state; such a move has no edge
	live                       // a solved state can be reached
	risky                      // a dead state can be reached
	placed                     // its component is known, and so are live and risky
	examined                   // it is known whether it is a trap
	trap                       // it is dead, and the careful player can see that
)

// A Graph holds the states that can be reached from state 0. After Reset, add the states and their Edges in the order
// of the states' numbers. Reset keeps the memory for the next level.
type Graph struct {
	Edges []Edge
	first []int32 // of each state in Edges, and the end of the last
	flags []Flags

	components components
	ways       []int32   // of all a state's edges
	mass       []float64 // the probability that has come to each state and not gone on
	visits     []float64 // how often the player is expected to leave it
	matrix     []float64 // for eliminate
	depths     []int32   // for walk
	queue      []int32
}

// Reset empties the graph.
func (g *Graph) Reset() {
	g.Edges, g.first, g.flags = g.Edges[:0], append(g.first[:0], 0), g.flags[:0]
}

// AddState adds a state, which has the next so many of Edges.
func (g *Graph) AddState(flags Flags, edges int) {
	g.first, g.flags = append(g.first, g.first[len(g.flags)]+int32(edges)), append(g.flags, flags)
}

// Len returns the number of states.
func (g *Graph) Len() int { return len(g.flags) }

// From returns a state's edges.
func (g *Graph) From(state int32) []Edge { return g.Edges[g.first[state]:g.first[state+1]] }

// Bytes bounds the memory that it takes to build and measure a graph, counting the old arrays while they grow.
func Bytes(states, edges int) int64 { return 64*int64(states) + 16*int64(edges) }

// Extend lengthens a slice by so many elements, of any value. When it must grow it doubles, where append would copy a
// large one five times over.
func Extend[T any](s []T, more int) []T {
	if len(s)+more > cap(s) {
		s = slices.Grow(s, max(len(s)+more, 2*cap(s)-len(s)))
	}
	return s[:len(s)+more]
}

// zeros returns so many zero values, in the memory of s if they fit.
func zeros[T any](s []T, length int) []T {
	s = Extend(s[:0], length)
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
