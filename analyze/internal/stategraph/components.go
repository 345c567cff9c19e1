package stategraph

import (
	"context"
	"math"
)

// components are a graph's strongly connected components. Moves can run in circles, but never from one component back
// to an earlier one, so the components give an order in which to work.
type components struct {
	order  []int32 // the states by component, no component before one that it leads to
	starts []int32 // of each component in order, and the end of the last

	low   []int32 // of each state, for Tarjan's algorithm; 0 until it is entered
	stack []int32
	calls []call
}

type call struct{ state, edge, number int32 }

func (c *components) len() int { return len(c.starts) - 1 }

func (c *components) at(number int) []int32 { return c.order[c.starts[number]:c.starts[number+1]] }

// find is Tarjan's algorithm (1972), with a stack of its own in place of recursion.
func (c *components) find(ctx context.Context, g *Graph) error {
	const placed = math.MaxInt32
	c.order, c.starts, c.stack, c.calls = c.order[:0], append(c.starts[:0], 0), c.stack[:0], c.calls[:0]
	c.low = zeros(c.low, g.Len())
	var entered int32
	enter := func(state int32) {
		entered++
		c.low[state], c.stack = entered, append(c.stack, state)
		c.calls = append(c.calls, call{state, g.first[state], entered})
	}
	for enter(0); len(c.calls) > 0; {
		top := &c.calls[len(c.calls)-1]
		low, edge, end := c.low[top.state], top.edge, g.first[top.state+1]
		for ; edge < end && c.low[g.Edges[edge].To] != 0; edge++ {
			low = min(low, c.low[g.Edges[edge].To])
		}
		c.low[top.state], top.edge = low, edge
		if edge < end {
			enter(g.Edges[edge].To)
			if entered%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			continue
		}
		c.calls = c.calls[:len(c.calls)-1]
		if low != top.number {
			continue
		}
		for state := int32(-1); state != top.state; {
			state, c.stack = c.stack[len(c.stack)-1], c.stack[:len(c.stack)-1]
			c.low[state], c.order = placed, append(c.order, state)
		}
		c.starts = append(c.starts, int32(len(c.order)))
	}
	return nil
}

// Classify counts the dead states, from which no solved one can be reached, and reports whether one of them allows
// legal moves for ever. It must be called before [Graph.Play].
func (g *Graph) Classify(ctx context.Context) (dead int, endless bool, err error) {
	if err := g.components.find(ctx, g); err != nil {
		return 0, false, err
	}
	for number := range g.components.len() {
		states := g.components.at(number)
		var own, reached Flags
		for _, state := range states {
			own |= g.flags[state]
			for _, edge := range g.From(state) {
				reached |= g.flags[edge.To]
			}
		}
		reached &= live | risky
		if own&Solved != 0 {
			reached = live
		}
		if reached&live == 0 {
			reached = risky
			dead += len(states)
			endless = endless || len(states) > 1 || own&Idle != 0
		}
		for _, state := range states {
			g.flags[state] |= reached
		}
	}
	return dead, endless, nil
}

// Dead reports whether no solved state can be reached from a state.
func (g *Graph) Dead(state int32) bool { return g.flags[state]&live == 0 }

// open reports whether a game in some state can still be both won and lost.
func (g *Graph) open(state int32) bool { return g.flags[state]&(live|risky) == live|risky }
