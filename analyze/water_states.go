package analyze

// Exact metrics from a level's whole graph. Pours can run in circles, so the graph is split into its strongly
// connected components, most of which are one state. In their order, one pass from the ends says which states are
// live, and one pass from the start lets the random player's probability flow through them. That second pass gives the
// chance of winning and the flow along every fatal pour at once.

import (
	"context"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/search/membudget"
	"github.com/puzzlemill/puzzlemill/internal/search/stateset"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
)

// waterEdgesPerState bounds memory: a graph with more pours than this for each state allowed is too large as well.
// Usual levels have four to ten.
const waterEdgesPerState = 48

// waterStates is a level's graph. States are numbered breadth first.
type waterStates struct {
	table   *waterstate.Table
	seen    stateset.Set
	nodes   []waterNode // one more than the states, to end the last one's edges
	edges   []waterEdge // of each state, in the order of its Choices
	goal    int32       // a nearest finished state, or -1
	release func()      // set once the graph has reserved memory

	order   []int32 // the states by component, no component before one that it leads to
	starts  []int32 // of each component in order, and the end of the last
	stack   []int32
	calls   []waterCall
	mass    []float64 // the probability that has come to each state and not gone on
	visits  []float64 // how often the player is expected to leave it
	choices []waterstate.Choice
	child   waterstate.State
}

type waterNode struct {
	first, parent int32
	low           int32 // for Tarjan's algorithm
	ways          uint16
	solved, live  bool
}

type waterEdge struct{ to, ways int32 }

type waterCall struct{ state, edge, number int32 }

func (g *waterStates) from(state int32) []waterEdge {
	return g.edges[g.nodes[state].first:g.nodes[state+1].first]
}

// explore builds the graph, and reports whether it is within the limit.
func (g *waterStates) explore(ctx context.Context, table *waterstate.Table, limit int) (whole bool, err error) {
	start := table.First()
	g.table, g.goal, g.nodes, g.edges = table, -1, append(g.nodes[:0], waterNode{}), g.edges[:0]
	g.seen.Reset(len(start))
	g.seen.Add(start)
	bytes := func(states, edges int) int64 {
		return int64(states)*(stateset.PeakBytes(len(start))+80) + int64(edges)*16
	}
	for at := 0; at != len(g.nodes); at++ { // nodes grows meanwhile
		if at%256 == 0 {
			if err = ctx.Err(); err == nil && g.release == nil && bytes(len(g.nodes), len(g.edges)) > membudget.Allowance {
				g.release, err = membudget.Reserve(ctx, bytes(limit, limit*waterEdgesPerState))
			}
			if err != nil {
				return false, err
			}
		}
		g.expand(int32(at))
		if g.seen.Len() > limit || len(g.edges) > limit*waterEdgesPerState {
			return false, nil
		}
	}
	g.nodes = append(g.nodes, waterNode{first: int32(len(g.edges))})
	return true, nil
}

func (g *waterStates) expand(at int32) {
	state := g.seen.At(int(at))
	g.nodes[at].first = int32(len(g.edges))
	if g.table.Solved(state) {
		g.nodes[at].solved = true
		if g.goal < 0 {
			g.goal = at
		}
		return
	}
	g.choices = g.table.Choices(g.choices[:0], state)
	for _, choice := range g.choices {
		g.child = append(g.child[:0], state...)
		g.child.Play(choice)
		to, added := g.seen.Add(g.child)
		if added {
			g.nodes = append(g.nodes, waterNode{parent: at})
		}
		g.edges = append(g.edges, waterEdge{int32(to), int32(choice.Ways)})
		g.nodes[at].ways += choice.Ways
	}
}

// end gives back the memory of a large graph.
func (g *waterStates) end() {
	if release := g.release; release != nil {
		*g = waterStates{}
		release()
	}
}

// measure fills in the exact metrics, and returns the pours up to and with the likeliest fatal one, if there is one.
func (g *waterStates) measure(ctx context.Context, metrics *Metrics) (fatal []waterstate.Pour, err error) {
	if err := g.split(ctx); err != nil {
		return nil, err
	}
	dead, endless := g.markLive()
	metrics.States, metrics.Endless = row.Some(int64(g.seen.Len())), row.Some(endless)
	metrics.DeadShare = row.Some(float64(dead) / float64(g.seen.Len()))
	switch dead {
	case 0:
		metrics.WinRandom = row.Some(1.0)
		return nil, nil
	case g.seen.Len():
		metrics.WinRandom = row.Some(0.0)
		return nil, nil
	}
	if err := g.flow(ctx); err != nil {
		return nil, err
	}
	var won, worst float64
	var worstState, worstChoice int
	for state, node := range g.nodes[:g.seen.Len()] {
		if node.solved {
			won += g.visits[state]
		}
		for choice, edge := range g.from(int32(state)) {
			if !node.live || g.nodes[edge.to].live {
				continue
			}
			if chance := g.visits[state] * float64(edge.ways) / float64(node.ways); chance > worst {
				worst, worstState, worstChoice = chance, state, choice
			}
		}
	}
	metrics.WinRandom, metrics.FatalChance = row.Some(min(won, 1)), row.Some(worst)
	return append(g.pathTo(int32(worstState)), g.pour(int32(worstState), worstChoice)), nil
}

func (g *waterStates) pour(state int32, choice int) waterstate.Pour {
	g.choices = g.table.Choices(g.choices[:0], g.seen.At(int(state)))
	return g.choices[choice].Pour
}

// pathTo returns a shortest way from the start to a state.
func (g *waterStates) pathTo(state int32) []waterstate.Pour {
	var pours []waterstate.Pour
	for ; state != 0; state = g.nodes[state].parent {
		parent := g.nodes[state].parent
		pours = append(pours, g.pour(parent, slices.IndexFunc(g.from(parent), func(e waterEdge) bool { return e.to == state })))
	}
	slices.Reverse(pours)
	return pours
}

// split finds the components by Tarjan's algorithm (1972), with a stack of its own in place of recursion.
func (g *waterStates) split(ctx context.Context) error {
	const placed = 1<<31 - 1
	g.order, g.starts, g.stack, g.calls = g.order[:0], append(g.starts[:0], 0), g.stack[:0], g.calls[:0]
	var entered int32
	enter := func(state int32) {
		entered++
		g.nodes[state].low, g.stack = entered, append(g.stack, state)
		g.calls = append(g.calls, waterCall{state, g.nodes[state].first, entered})
	}
	for enter(0); len(g.calls) > 0; {
		call := &g.calls[len(g.calls)-1]
		node, end := &g.nodes[call.state], g.nodes[call.state+1].first
		for ; call.edge < end && g.nodes[g.edges[call.edge].to].low != 0; call.edge++ {
			node.low = min(node.low, g.nodes[g.edges[call.edge].to].low)
		}
		if call.edge < end {
			enter(g.edges[call.edge].to)
			if entered%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			continue
		}
		g.calls = g.calls[:len(g.calls)-1]
		if node.low != call.number {
			continue
		}
		for state := int32(-1); state != call.state; {
			state, g.stack = g.stack[len(g.stack)-1], g.stack[:len(g.stack)-1]
			g.nodes[state].low, g.order = placed, append(g.order, state)
		}
		g.starts = append(g.starts, int32(len(g.order)))
	}
	return nil
}

func (g *waterStates) component(number int) []int32 {
	return g.order[g.starts[number]:g.starts[number+1]]
}

// markLive finds the states from which the level can be finished, and counts the others.
func (g *waterStates) markLive() (dead int, endless bool) {
	wins := func(state int32) bool {
		return g.nodes[state].solved || slices.ContainsFunc(g.from(state), func(e waterEdge) bool { return g.nodes[e.to].live })
	}
	for number := range len(g.starts) - 1 {
		states := g.component(number)
		if slices.ContainsFunc(states, wins) {
			for _, state := range states {
				g.nodes[state].live = true
			}
			continue
		}
		dead += len(states)
		endless = endless || len(states) > 1 || g.table.Idle(g.seen.At(int(states[0])))
	}
	return dead, endless
}

// flow works out the visits to the live states.
func (g *waterStates) flow(ctx context.Context) error {
	g.mass = append(g.mass[:0], make([]float64, g.seen.Len())...)
	g.visits = append(g.visits[:0], make([]float64, g.seen.Len())...)
	g.mass[0] = 1
	for number := len(g.starts) - 2; number >= 0; number-- {
		if states := g.component(number); g.nodes[states[0]].live {
			g.drain(ctx, states)
			if number%1024 == 0 && ctx.Err() != nil {
				break
			}
		}
	}
	return ctx.Err()
}

// drain passes probability round a component until all but 1e-13 of what came in has left. What remains is all the
// error there is, and no game passes through a thousand components.
//
// Ball sort has components of thousands of states that leak slowly. There each state passes on more than it holds and
// owes the rest (successive over-relaxation, with Young's factor), which keeps the books as exact and needs about the
// square root of the sweeps. It is sure to converge only where every pour can be undone, so it is watched.
func (g *waterStates) drain(ctx context.Context, states []int32) {
	const window = 16
	held := g.held(states)
	came, marked, factor := held, held, 1.0
	for sweep := 1; held > 1e-13*came; sweep++ {
		for _, state := range slices.Backward(states) {
			passed := factor * g.mass[state]
			g.visits[state] += passed
			g.mass[state] -= passed
			share := passed / float64(g.nodes[state].ways)
			for _, edge := range g.from(state) {
				g.mass[edge.to] += share * float64(edge.ways)
			}
		}
		before := held
		held = g.held(states)
		switch {
		case len(states) > 1 && ctx.Err() != nil:
			return
		case sweep == window:
			factor = min(2/(1+math.Sqrt(max(0, 1-held/before))), 1.95)
		case held > 100*came:
			factor = 1
		case sweep%(4*window) == 0:
			if held > marked {
				factor = (1 + factor) / 2
			}
			marked = held
		}
	}
}

func (g *waterStates) held(states []int32) (mass float64) {
	for _, state := range states {
		mass += math.Abs(g.mass[state])
	}
	return mass
}
