package solvability

import (
	"math/big"
	"slices"
)

// addBlock adds the invariants of one block of a component that has a single blank.
//
// Call the block's cell nearest to the blank its gate, and read the gate as a blank. A move in the block is a move of
// that smaller puzzle, and a move elsewhere leaves it as it is. The blank can also visit any block, play there, and
// retrace its steps. So the blocks are independent, and Wilson's theorem applies to each: every order can be reached,
// except that a cycle keeps its order, a bipartite block keeps its parity, and one graph of 7 cells is a case of its own.
func (o *Orbit) addBlock(g *Graph, goal, component []int, block set) {
	gates := g.gates(block)
	gate := func(board []int) int {
		i := 0
		for board[component[i]] != 0 {
			i++
		}
		return gates[component[i]]
	}
	if ring := g.ring(block); ring != nil {
		o.addRing(goal, ring, gate)
		return
	}
	cells, ends := slices.Collect(block.all()), 0
	for _, cell := range cells {
		ends += len(g.within(block, cell))
	}
	if len(cells) == thetaCells && ends == 2*(thetaCells+1) {
		o.addTheta(g, goal, block, gate)
		return
	}
	if len(cells) < len(component) {
		o.add(sameContents(goal, cells, gate))
	}
	tiles := withoutBlanks(gather(nil, goal, cells, gate(goal)))
	orders := Orders(tiles)
	// Swapping two equal tiles changes the parity and nothing else, so it binds only where all differ.
	distinct := len(slices.Compact(slices.Sorted(slices.Values(tiles)))) == len(tiles)
	if dark, bipartite := g.darkCells(block); bipartite && distinct && len(tiles) > 1 {
		o.add(sameParity(goal, cells, dark, gate))
		orders.Rsh(orders, 1)
	}
	o.times(orders)
}

// sameParity is the invariant of the 15-puzzle: a move swaps the blank with a tile and takes it to the other colour, so the
// permutation is odd exactly when the blank has changed colour.
func sameParity(goal, cells []int, dark set, gate gateFinder) invariant {
	home := gate(goal)
	contents := gather(nil, goal, cells, home)
	places := make([]uint8, slices.Max(contents)+1) // by tile: its place among the goal's cells
	earlier := make([]set, len(cells)+1)            // by place: the places before it
	for place, tile := range contents {
		places[tile] = uint8(place)
		earlier[place+1] = earlier[place]
		earlier[place+1].add(place)
	}
	return func(board []int) bool {
		blank := gate(board)
		var passed set // the places that an odd number of the tiles seen so far come after
		var inversions uint64
		for _, cell := range cells {
			place := places[0]
			if cell != blank {
				place = places[board[cell]]
			}
			inversions ^= passed[place/64] >> (place % 64)
			before := &earlier[place]
			passed[0], passed[1], passed[2] = passed[0]^before[0], passed[1]^before[1], passed[2]^before[2]
		}
		return (inversions&1 != 0) == (dark.has(blank) != dark.has(home))
	}
}

// thetaCells is the size of Wilson's exception: a hexagon with a cell in the middle that joins two opposite corners.
const thetaCells = 7

// addTheta lists every board of a block with 7 cells and 8 edges, 5,040 at most. That covers the exception without
// having to recognise it, or to work out what its group does to repeated tiles.
func (o *Orbit) addTheta(g *Graph, goal []int, block set, gate gateFinder) {
	type contents = [thetaCells]int
	cells := slices.Collect(block.all())
	read := func(board []int) (c contents) {
		gather(c[:0], board, cells, gate(board))
		return c
	}
	reached := map[contents]bool{read(goal): true}
	for queue := []contents{read(goal)}; len(queue) > 0; queue = queue[1:] {
		blank := slices.Index(queue[0][:], 0)
		for _, cell := range g.neighbors[cells[blank]] {
			if next, from := queue[0], slices.Index(cells, cell); from >= 0 {
				next[blank], next[from] = next[from], 0
				if !reached[next] {
					reached[next], queue = true, append(queue, next)
				}
			}
		}
	}
	o.times(big.NewInt(int64(len(reached) / thetaCells)))
	o.add(func(board []int) bool { return reached[read(board)] })
}
