// Package solvability decides, without search, which arrangements of tiles on a graph can reach a goal, and counts them.
//
// A move takes a tile to a neighbouring blank. The answer is complete, for every graph, number of blanks and set of
// repeated tiles. Tiles and blanks never leave their connected component, and each component is one of these:
//
//   - Without a blank, nothing moves.
//   - On a cycle, the tiles keep their cyclic order, and nothing else.
//   - With one blank, each block is a puzzle of its own, which Wilson's theorem settles: see block.go.
//   - With more, tiles that can take each other's place can be put in any order: see range.go.
//
// R. M. Wilson, "Graph puzzles, homotopy, and the alternating group", J. Combin. Theory B 16 (1974).
// D. Kornhauser, G. Miller and P. Spirakis, "Coordinating pebble motion on graphs, the diameter of permutation groups,
// and applications", FOCS (1984).
package solvability

import (
	"math/big"
	"slices"
)

// An Orbit is all the boards that can reach one goal. It is safe for concurrent use.
type Orbit struct {
	invariants []invariant
	size       big.Int
}

// An invariant is something that no move changes. It may assume that the invariants before it hold.
type invariant func(board []int) bool

// Orbit returns the orbit of a goal, in which 0 is a blank and anything else a tile. A wall is a tile that has no
// neighbours, and only a wall may be negative.
func (g *Graph) Orbit(goal []int) *Orbit {
	o := new(Orbit)
	o.size.SetInt64(1)
	walls := len(slices.DeleteFunc(slices.Clone(goal), func(tile int) bool { return tile >= 0 }))
	for _, component := range g.components {
		cells := slices.Collect(component.all())
		contents := gather(nil, goal, cells, -1)
		if contents[0] < 0 {
			continue
		}
		if len(cells)+walls < len(goal) {
			o.add(sameContents(goal, cells, nowhere))
		}
		blanks := len(cells) - len(withoutBlanks(contents))
		// Were the tiles all alike, the blanks could be anywhere. The invariants below count the ways to tell them apart.
		o.times(new(big.Int).Binomial(int64(len(cells)), int64(blanks)))
		switch ring := g.ring(component); {
		case blanks == len(cells):
		case blanks == 0:
			o.add(func(board []int) bool {
				return !slices.ContainsFunc(cells, func(cell int) bool { return board[cell] != goal[cell] })
			})
		case ring != nil:
			o.addRing(goal, ring, nowhere)
		case blanks == 1:
			for _, block := range g.blocks(component) {
				o.addBlock(g, goal, cells, block)
			}
		default:
			o.addRanges(g, goal, cells, blanks)
		}
	}
	return o
}

// Contains reports whether a board, which must have the goal's walls and tiles, can reach the goal.
func (o *Orbit) Contains(board []int) bool {
	for _, holds := range o.invariants {
		if !holds(board) {
			return false
		}
	}
	return true
}

// Size returns the number of boards in the orbit.
func (o *Orbit) Size() *big.Int { return new(big.Int).Set(&o.size) }

func (o *Orbit) add(l invariant)  { o.invariants = append(o.invariants, l) }
func (o *Orbit) times(n *big.Int) { o.size.Mul(&o.size, n) }

// A gateFinder returns the cell of some part of a board that is to be read as a blank, whatever it holds, or -1.
type gateFinder func(board []int) int

func nowhere([]int) int { return -1 }

// gather appends what the cells hold, with a blank at the gate.
func gather(dst, board, cells []int, gate int) []int {
	for _, cell := range cells {
		tile := board[cell]
		if cell == gate {
			tile = 0
		}
		dst = append(dst, tile)
	}
	return dst
}

func withoutBlanks(contents []int) []int {
	return slices.DeleteFunc(contents, func(tile int) bool { return tile == 0 })
}

// sameContents is the invariant that some cells hold the goal's tiles and blanks, in any order.
func sameContents(goal, cells []int, gate gateFinder) invariant {
	want := gather(nil, goal, cells, gate(goal))
	slices.Sort(want)
	return func(board []int) bool {
		got := gather(make([]int, 0, maxCells), board, cells, gate(board))
		slices.Sort(got)
		return slices.Equal(got, want)
	}
}

// addRing adds the invariant that the tiles on a cycle keep their order round it.
func (o *Orbit) addRing(goal, ring []int, gate gateFinder) {
	tiles := withoutBlanks(gather(nil, goal, ring, gate(goal)))
	twice := slices.Concat(tiles, tiles)
	period := 1
	for !slices.Equal(twice[period:][:len(tiles)], tiles) {
		period++
	}
	o.times(big.NewInt(int64(period)))
	o.add(func(board []int) bool {
		got := withoutBlanks(gather(make([]int, 0, maxCells), board, ring, gate(board)))
		for turn := range period {
			if slices.Equal(twice[turn:][:len(tiles)], got) {
				return true
			}
		}
		return false
	})
}

// Orders returns the number of distinct orders of some items.
func Orders(items []int) *big.Int {
	orders, seen := big.NewInt(1), map[int]int64{}
	for i, item := range items {
		seen[item]++
		orders.Mul(orders, big.NewInt(int64(i+1))).Quo(orders, big.NewInt(seen[item]))
	}
	return orders
}
