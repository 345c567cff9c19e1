package stategraph

import (
	"context"
	"slices"
)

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
