package stategraph

import "slices"

// A Walk goes through a graph from the start. In each state it calls step with the edges that it may take, as indexes
// into [Graph.From], and step returns the one to take.
type Walk func(step func(state int32, edges []int) int)

// Shortest is the Walk of the fewest moves to a solved state. The start must not be dead.
func (g *Graph) Shortest(step func(state int32, edges []int) int) {
	g.walk(g.solved, step)
}

func (g *Graph) solved(state int32) bool { return g.flags[state]&Solved != 0 }

// Fatal finds the move from a live state to a dead one by which the player of the last [Graph.Play] most often loses.
// It returns a shortest walk that ends with that move, or nil if no move is fatal, and how often the player loses so.
// Of moves that are equally likely, the walk takes one nearest to the start.
func (g *Graph) Fatal() (walk Walk, chance float64) {
	for _, state := range g.components.order {
		if g.visits[state] <= chance {
			continue
		}
		for _, edge := range g.From(state) {
			chance = max(chance, g.lostBy(state, edge))
		}
	}
	if chance == 0 {
		return nil, 0
	}
	least := chance * (1 - 1e-11) // rounding must not decide a tie
	fatal := func(state int32) []int {
		if g.visits[state] < least {
			return nil
		}
		return g.edgesThat(state, func(edge Edge) bool { return g.lostBy(state, edge) >= least })
	}
	return func(step func(int32, []int) int) {
		last := g.walk(func(state int32) bool { return fatal(state) != nil }, step)
		step(last, fatal(last))
	}, chance
}

// lostBy returns the chance that the player loses by an edge from a live state.
func (g *Graph) lostBy(state int32, edge Edge) float64 {
	if !g.Dead(edge.To) {
		return 0
	}
	return g.visits[state] * float64(edge.Ways) / float64(g.ways[state])
}

func (g *Graph) edgesThat(state int32, suits func(Edge) bool) (edges []int) {
	for i, edge := range g.From(state) {
		if suits(edge) {
			edges = append(edges, i)
		}
	}
	return edges
}

// Width returns the unfinished states that lie on any way of the fewest moves to a solved state, and how many moves
// that is. The start must not be dead.
func (g *Graph) Width() (states, moves int) {
	end := g.markShortest(g.solved)
	for _, state := range g.queue {
		if depth := g.depths[state]; depth > 0 && depth < end {
			states++
		}
	}
	return states, int(end) - 1
}

// walk goes by the fewest moves to a live state that is wanted, of which there must be one, and returns it.
func (g *Graph) walk(wanted func(state int32) bool, step func(int32, []int) int) (state int32) {
	for end := g.markShortest(wanted); g.depths[state] < end; {
		onward := g.edgesThat(state, func(edge Edge) bool { return g.depths[edge.To] == g.depths[state]+1 })
		state = g.From(state)[step(state, onward)].To
	}
	return state
}

// markShortest leaves a depth in just those states that are on a shortest way to a wanted one, and returns the depth
// at which those ways end.
func (g *Graph) markShortest(wanted func(state int32) bool) (end int32) {
	// Search breadth first, as far as the nearest. Depths count from 1.
	g.depths = Extend(g.depths[:0], g.Len())
	depths, queue := g.depths, g.queue[:0]
	for state, flags := range g.flags {
		depths[state] = int32(flags&live/live) - 1 // -1 for a dead state spares the loop below a second look-up
	}
	depths[0], queue = 1, append(queue, 0)
	at := 0
	for ; !wanted(queue[at]); at++ {
		next := depths[queue[at]] + 1
		for _, edge := range g.From(queue[at]) {
			if depths[edge.To] == 0 {
				depths[edge.To], queue = next, append(queue, edge.To)
			}
		}
	}
	g.queue = queue

	// Going back, clear the depth of every state that is on no shortest way.
	end = depths[queue[at]]
	for _, state := range slices.Backward(queue) {
		depth := depths[state]
		if depth == end && wanted(state) {
			continue
		}
		depths[state] = 0
		if depth < end {
			for _, edge := range g.From(state) {
				if depths[edge.To] == depth+1 {
					depths[state] = depth
					break
				}
			}
		}
	}
	return end
}
