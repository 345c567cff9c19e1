package watersearch

import (
	"math/bits"
	"slices"
)

// A stateIndex finds the states that have some hash, among those that a graph has numbered from 0. It is for graphs
// that can tell a state's hash more cheaply than by reading it, and leaves it to them to compare the states.
type stateIndex struct {
	cells, old []uint64 // open-addressed: a hash, above 1 + a number
	shift      int      // takes a mixed hash to its first cell
	count      uint32
}

// reset leaves one state, in a table whose size is a power of two.
func (x *stateIndex) reset(size int, hash uint32) {
	x.resize(size)
	x.count = 0
	x.add(hash, x.first(hash))
}

func (x *stateIndex) resize(size int) {
	x.cells, x.shift = slices.Grow(x.cells[:0], size)[:size], 32-bits.TrailingZeros(uint(size))
	clear(x.cells)
}

// first returns where to start looking for a hash.
func (x *stateIndex) first(hash uint32) int { return int(hash * 0x9e3779b1 >> (x.shift & 31)) }

// find looks on from a cell, and returns the next that has the hash, with its number, or else a free one and -1.
func (x *stateIndex) find(hash uint32, from int) (at, number int) {
	for at = from; ; at++ {
		at &= len(x.cells) - 1
		if cell := x.cells[at]; cell == 0 || uint32(cell>>32) == hash {
			return at, int(uint32(cell)) - 1
		}
	}
}

// add gives the next number to the free cell that find returned.
func (x *stateIndex) add(hash uint32, at int) {
	x.count++
	x.cells[at] = uint64(hash)<<32 | uint64(x.count)
	if 2*int(x.count) > len(x.cells) {
		x.grow()
	}
}

func (x *stateIndex) grow() {
	x.cells, x.old = x.old, x.cells
	x.resize(4 * len(x.old))
	for _, cell := range x.old {
		if cell == 0 {
			continue
		}
		at := x.first(uint32(cell >> 32))
		for x.cells[at] != 0 {
			at = (at + 1) & (len(x.cells) - 1)
		}
		x.cells[at] = cell
	}
}

func (x *stateIndex) bytes() int64 { return 8 * int64(cap(x.cells)+cap(x.old)) }
