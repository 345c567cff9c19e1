package stategraph

import (
	"context"
	"math"
)

// components are the strongly connected components of the states in which a game can still be both won and lost.
// Moves can run in circles, but never back to an earlier component, so these give an order in which to work.
type components struct {
	order  []int32 // the states by component, no component before one that it leads to
	starts []int32 // of each component in order, and the end of the last

	// places says where a state is in order. Tarjan's algorithm keeps its low numbers there until the state is placed.
	places []int32
	stack  []int32
	calls  []call
}

// A call is a state whose edges are being followed.
type call struct {
	state, edge, number int32
	reached             Flags // of the states that it leads to
}

// nowhere is the place of a state that is not in order.
const nowhere = math.MaxInt32

func (c *components) len() int { return len(c.starts) - 1 }

func (c *components) at(number int) []int32 { return c.order[c.starts[number]:c.starts[number+1]] }

// Losses describe the dead states of a graph, from which no solved one can be reached.
type Losses struct {
	Dead    int
	Endless bool // whether one of them allows legal moves for ever
}

// Classify finds the dead states. It must be called before a player plays.
//
// Most edges lead to states with higher numbers. So it starts from the last state, and finds that most are a component
// by themselves, because all that they lead to is known already.
func (g *Graph) Classify(ctx context.Context) (Losses, error) {
	c := &g.components
	c.order, c.starts, c.places = c.order[:0], append(c.starts[:0], 0), zeros(c.places, g.Len())
	g.ways = Extend(g.ways[:0], g.Len())
	var losses Losses
	for state := int32(g.Len() - 1); state >= 0; state-- {
		if state%4096 == 0 && ctx.Err() != nil {
			return Losses{}, ctx.Err()
		}
		if g.flags[state]&placed != 0 {
			continue
		}
		if reached, waiting := g.survey(state); waiting == g.first[state+1] {
			g.place([]int32{state}, reached, &losses)
		} else {
			g.tarjan(call{state: state, edge: waiting, reached: reached}, &losses)
		}
	}
	return losses, nil
}

// survey adds up a state's ways. It returns its flags joined with those that it leads to, as far as they are known, and
// its first edge to a state that is not placed, or else the end of its edges.
func (g *Graph) survey(state int32) (reached Flags, waiting int32) {
	first, end, ways := g.first[state], g.first[state+1], int32(0)
	reached, waiting = g.flags[state], end
	for i, edge := range g.Edges[first:end] {
		flags := g.flags[edge.To]
		reached, ways = reached|flags, ways+int32(edge.Ways)
		waiting = min(waiting, first+int32(i)+int32(flags/placed&1)*(end-first)) // a branch would be mispredicted
	}
	g.ways[state] = ways
	return reached, waiting
}

// tarjan places all that a surveyed state leads to, by Tarjan's algorithm (1972) with a stack in place of recursion.
func (g *Graph) tarjan(at call, losses *Losses) {
	c := &g.components
	low, stack, calls := c.places, c.stack[:0], c.calls[:0]
	stack, low[at.state], at.number = append(stack, at.state), 1, 1
	for {
		if at.edge < g.first[at.state+1] {
			to := g.Edges[at.edge].To
			if g.flags[to]&placed == 0 && low[to] == 0 {
				reached, waiting := g.survey(to)
				if waiting < g.first[to+1] {
					stack, calls = append(stack, to), append(calls, at)
					low[to] = int32(len(stack))
					at = call{to, waiting, low[to], reached}
					continue
				}
				g.place([]int32{to}, reached, losses)
			}
			at.reached |= g.flags[to]
			if g.flags[to]&placed == 0 {
				low[at.state] = min(low[at.state], low[to])
			}
			at.edge++
			continue
		}
		if low[at.state] == at.number {
			g.place(stack[at.number-1:], at.reached, losses)
			stack = stack[:at.number-1]
		}
		if len(calls) == 0 {
			break
		}
		reached := at.reached
		at, calls = calls[len(calls)-1], calls[:len(calls)-1]
		at.reached |= reached
	}
	c.stack, c.calls = stack, calls
}

// place records a component, given the flags of its own states and of those that it leads to.
func (g *Graph) place(states []int32, reached Flags, losses *Losses) {
	c := &g.components
	found := placed | reached&(live|risky)
	if reached&Solved != 0 {
		found |= live
	}
	if found&live == 0 {
		found |= risky
		losses.Dead += len(states)
		losses.Endless = losses.Endless || len(states) > 1 || reached&Idle != 0
	}
	for _, state := range states {
		g.flags[state] |= found
		c.places[state] = nowhere
	}
	if found == placed|live|risky {
		for _, state := range states {
			c.places[state], c.order = int32(len(c.order)), append(c.order, state)
		}
		c.starts = append(c.starts, int32(len(c.order)))
	}
}

// Dead reports whether no solved state can be reached from a state.
func (g *Graph) Dead(state int32) bool { return g.flags[state]&live == 0 }
