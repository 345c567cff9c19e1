package stategraph

// The random player's probability flows from the start through the components in their order, until it comes to a
// dead state or to one from which the game cannot be lost. One pass gives both the chance of winning and the flow along
// every fatal move.

import (
	"context"
	"math"
	"slices"
)

// Play returns the chance that the random player wins. A player who avoids some fatal moves is one whose edges for
// them have been given no Ways.
func (g *Graph) Play(ctx context.Context) (win float64, err error) {
	g.mass, g.visits = zeros(g.mass, g.Len()), zeros(g.visits, g.Len())
	g.mass[0] = 1
	for number := g.components.len() - 1; number >= 0; number-- {
		switch states := g.components.at(number); {
		case g.Dead(states[0]):
		case !g.open(states[0]):
			for _, state := range states {
				win += g.mass[state]
			}
		case len(states) == 1:
			g.pass(states[0], g.mass[states[0]])
		default:
			if err := g.drain(ctx, states); err != nil {
				return 0, err
			}
		}
	}
	return min(win, 1), nil
}

func (g *Graph) ways(state int32) (ways int32) {
	for _, edge := range g.From(state) {
		ways += edge.Ways
	}
	return ways
}

// pass sends probability on from a state.
func (g *Graph) pass(state int32, mass float64) {
	g.visits[state] += mass
	g.mass[state] -= mass
	share := mass / float64(g.ways(state))
	for _, edge := range g.From(state) {
		g.mass[edge.To] += share * float64(edge.Ways)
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

// Fatal returns the move from a live state to a dead one by which the player of the last [Graph.Play] most often
// loses, and how often that is. The path is a shortest way to it, and ends with the dead state. It is nil if no move is
// fatal. Of moves that are equally likely, the nearest to the start is taken.
func (g *Graph) Fatal() (path []int32, chance float64) {
	for state := range int32(g.Len()) {
		if g.visits[state] > chance {
			_, worst := g.worstFrom(state)
			chance = max(chance, worst)
		}
	}
	if chance == 0 {
		return nil, 0
	}
	var dead int32
	path, _ = g.PathTo(func(state int32) bool {
		var worst float64
		dead, worst = g.worstFrom(state)
		return worst >= chance*(1-1e-11) // rounding must not decide a tie
	})
	return append(path, dead), chance
}

// worstFrom returns the dead state to which a state's likeliest fatal move leads, and the chance of losing so.
func (g *Graph) worstFrom(state int32) (dead int32, chance float64) {
	var worst Edge
	for _, edge := range g.From(state) {
		if edge.Ways > worst.Ways && g.Dead(edge.To) {
			worst = edge
		}
	}
	if worst.Ways == 0 {
		return 0, 0
	}
	return worst.To, g.visits[state] * float64(worst.Ways) / float64(g.ways(state))
}
