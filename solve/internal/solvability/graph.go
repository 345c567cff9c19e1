package solvability

import (
	"iter"
	"math/bits"
	"slices"
)

// maxCells is the most cells that a set holds.
const maxCells = 192

// A set of cells.
type set [maxCells / 64]uint64

func (s *set) add(cell int)      { s[cell/64] |= 1 << (cell % 64) }
func (s *set) has(cell int) bool { return s[cell/64]>>(cell%64)&1 != 0 }
func (s set) and(t set) set      { return set{s[0] & t[0], s[1] & t[1], s[2] & t[2]} }
func (s set) len() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2])
}

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// A Graph is a board's cells, with what is known of how they hang together.
type Graph struct {
	neighbors  [][]int
	components []set
	sides      [][]set // by cell: the parts into which its component falls without it
}

// NewGraph studies a graph of at most 192 cells, given as each cell's neighbours.
func NewGraph(neighbors [][]int) *Graph {
	g := &Graph{neighbors: neighbors, sides: make([][]set, len(neighbors))}
	for cell := range neighbors {
		if holding(g.components, cell) < 0 {
			g.components = append(g.components, g.flood(cell, -1))
		}
		for _, next := range neighbors[cell] {
			if holding(g.sides[cell], next) < 0 {
				g.sides[cell] = append(g.sides[cell], g.flood(next, cell))
			}
		}
	}
	return g
}

// holding returns the index of the set that holds a cell, or -1.
func holding(sets []set, cell int) int {
	return slices.IndexFunc(sets, func(s set) bool { return s.has(cell) })
}

// flood returns the cells that can be reached from start without entering the barred one.
func (g *Graph) flood(start, barred int) (reached set) {
	reached.add(start)
	for queue := append(make([]int, 0, maxCells), start); len(queue) > 0; queue = queue[1:] {
		for _, next := range g.neighbors[queue[0]] {
			if next != barred && !reached.has(next) {
				reached.add(next)
				queue = append(queue, next)
			}
		}
	}
	return reached
}

// blocks returns a component's 2-connected blocks and its bridges. An edge's block is what no cell cuts off from it.
func (g *Graph) blocks(component set) (blocks []set) {
	for a := range component.all() {
		for _, b := range g.neighbors[a] {
			if slices.ContainsFunc(blocks, func(block set) bool { return block.has(a) && block.has(b) }) {
				continue
			}
			block := component
			for cut := range component.all() {
				end := a
				if cut == a {
					end = b
				}
				side := g.sides[cut][holding(g.sides[cut], end)]
				side.add(cut)
				block = block.and(side)
			}
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// gates returns, for each cell of a block's component, the cell of the block that is nearest to it.
func (g *Graph) gates(block set) []int {
	gates := make([]int, len(g.neighbors))
	for gate := range block.all() {
		gates[gate] = gate
		for _, side := range g.sides[gate] {
			if side.and(block) == (set{}) {
				for cell := range side.all() {
					gates[cell] = gate
				}
			}
		}
	}
	return gates
}

// within returns a cell's neighbours that are in a set.
func (g *Graph) within(cells set, cell int) []int {
	return slices.DeleteFunc(slices.Clone(g.neighbors[cell]), func(next int) bool { return !cells.has(next) })
}

// ring returns connected cells in order round the cycle that they form, or nil if they form something else.
func (g *Graph) ring(cells set) []int {
	var at int
	for at = range cells.all() {
		if len(g.within(cells, at)) != 2 {
			return nil
		}
	}
	ring := []int{at, g.within(cells, at)[0]}
	for n := 2; n < cells.len(); n++ {
		pair := g.within(cells, ring[n-1])
		ring = append(ring, pair[0]+pair[1]-ring[n-2])
	}
	return ring
}

// darkCells colours connected cells like a chessboard, or reports that an odd cycle forbids it.
func (g *Graph) darkCells(cells set) (dark set, bipartite bool) {
	var seen set
	queue := slices.Collect(cells.all())[:1]
	for seen.add(queue[0]); len(queue) > 0; queue = queue[1:] {
		for _, next := range g.within(cells, queue[0]) {
			if !seen.has(next) {
				seen.add(next)
				queue = append(queue, next)
				if !dark.has(queue[0]) {
					dark.add(next)
				}
			}
			if dark.has(next) == dark.has(queue[0]) {
				return set{}, false
			}
		}
	}
	return dark, true
}
