package stategraph

// The random player's probability flows from the start through the components in their order, until it comes to a
// dead state or to one from which the game cannot be lost. One pass gives both the chance of winning and the flow along
// every fatal move.

import (
	"context"
	"math"
	"slices"
)

// Play returns the chance that the random player wins.
func (g *Graph) Play(ctx context.Context) (win float64, err error) {
	g.mass, g.visits = zeros(g.mass, g.Len()), zeros(g.visits, g.Len())
	g.mass[0] = 1
	for number := g.components.len() - 1; number >= 0; number-- {
		switch states := g.components.at(number); {
		case len(states) == 1:
			g.pass(states[0], g.mass[states[0]])
		case len(states) <= mostEliminated:
			g.eliminate(states)
		default:
			if err := g.drain(ctx, states); err != nil {
				return 0, err
			}
		}
	}
	for state, flags := range g.flags {
		if flags&risky == 0 {
			win += g.mass[state]
		}
	}
	return min(win, 1), nil
}

// pass sends on some of a state's probability.
func (g *Graph) pass(state int32, mass float64) {
	g.visits[state] += mass
	g.mass[state] -= mass
	share := mass / float64(g.ways[state])
	for _, edge := range g.From(state) {
		g.mass[edge.To] += share * float64(edge.Ways)
	}
}

// mostEliminated is the size of component up to which solving its equations is quicker than draining it.
const mostEliminated = 24

// eliminate passes on all the probability of a small component at once. What a state sends along each of its ways,
// times its ways, is its own mass plus what the others send it. Gaussian elimination solves those equations. Each pivot
// is taken as the sum of the ways that are left, so that nothing is subtracted and a slow leak loses no precision
// (Grassmann, Taksar and Heyman, 1985).
func (g *Graph) eliminate(states []int32) {
	// Row j, column i has the ways from state i to state j. The last row is for the ways out, the last column for mass.
	n := len(states)
	width := n + 1
	g.matrix = zeros(g.matrix, width*width)
	matrix, places := g.matrix, g.components.places
	first := places[states[0]]
	for i, state := range states {
		for _, edge := range g.From(state) {
			matrix[int(min(uint32(places[edge.To]-first), uint32(n)))*width+i] += float64(edge.Ways)
		}
		matrix[i*width+n] = g.mass[state]
	}
	for i := range n {
		ways := 0.0
		for j := i + 1; j <= n; j++ {
			ways += matrix[j*width+i]
		}
		pivot, scale := matrix[i*width+i+1:(i+1)*width], 1/ways
		for k := range pivot {
			pivot[k] *= scale
		}
		for j := i + 1; j <= n; j++ {
			if factor := matrix[j*width+i]; factor != 0 {
				row := matrix[j*width+i+1:][:len(pivot)]
				for k, value := range pivot {
					row[k] += factor * value
				}
			}
		}
	}
	for i, state := range slices.Backward(states) {
		row := matrix[i*width:][:width]
		for j := i + 1; j < n; j++ {
			row[n] += row[j] * matrix[j*width+n]
		}
		g.pass(state, row[n]*float64(g.ways[state]))
	}
}

// drain passes probability round a component until all but 1e-13 of what came in has left. What remains is all the
// error there is, and no game passes through a thousand components.
//
// Ball sort has components of thousands of states that leak slowly. There each state passes on more than it holds and
// owes the rest (successive over-relaxation, with Young's factor), which keeps the books as exact and needs about the
// square root of the sweeps. It is sure to converge only where every move can be undone, so it is watched.
func (g *Graph) drain(ctx context.Context, states []int32) error {
	const window = 16
	held := g.held(states)
	came, marked, factor := held, held, 1.0
	for sweep := 1; held > 1e-13*came; sweep++ {
		for _, state := range slices.Backward(states) {
			g.pass(state, factor*g.mass[state])
		}
		before := held
		held = g.held(states)
		switch {
		case sweep%window == 0 && ctx.Err() != nil:
			return ctx.Err()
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
	return nil
}

func (g *Graph) held(states []int32) (mass float64) {
	for _, state := range states {
		mass += math.Abs(g.mass[state])
	}
	return mass
}

// Sight is the most states that the careful player looks through. It is an assumption, not a measurement of people.
const Sight = 8

// PlayCarefully returns the chance of the careful player, who is the random one less the moves that are seen to lose.
// Such a move reveals nothing, and leads to a trap: a state from which at most Sight states can be reached, itself
// included, none of them solved and none by a move that reveals.
//
// It takes those moves out of the graph, so the random player cannot play after it.
func (g *Graph) PlayCarefully(ctx context.Context) (win float64, err error) {
	for _, state := range g.components.order {
		edges := g.From(state)
		for i, edge := range edges {
			if g.Dead(edge.To) && !edge.Reveals && g.isTrap(edge.To) {
				g.ways[state] -= int32(edge.Ways)
				edges[i].Ways = 0
			}
		}
	}
	return g.Play(ctx)
}

// isTrap reports whether a dead state is a trap.
func (g *Graph) isTrap(state int32) bool {
	if g.flags[state]&examined == 0 {
		g.flags[state] |= examined
		if g.endsInSight(state) {
			g.flags[state] |= trap
		}
	}
	return g.flags[state]&trap != 0
}

func (g *Graph) endsInSight(state int32) bool {
	near := append(make([]int32, 0, Sight), state)
	for at := 0; at != len(near); at++ { // near grows meanwhile
		for _, edge := range g.From(near[at]) {
			if edge.Reveals || g.flags[edge.To]&(examined|trap) == examined && edge.To != state {
				return false
			}
			if !slices.Contains(near, edge.To) {
				if len(near) == Sight {
					return false
				}
				near = append(near, edge.To)
			}
		}
	}
	return true
}
