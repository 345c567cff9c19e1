package patterndb

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
)

// A Position is a board as one View sees it.
type Position struct {
	Board        uint64 // a tile in each four bits
	Sets, Orders uint64
}

// Position returns a board in the view's terms.
func (v *View) Position(b slidestate.Board) Position {
	var board uint64
	for cell, tile := range b {
		board |= uint64(v.Tile[tile]) << (4 * v.Cell[cell])
	}
	return v.position(board)
}

func (t *Tables) position(board uint64) Position {
	at := Position{Board: board}
	var seen uint16 // tiles
	for cell := range t.cells {
		if tile := board >> (4 * cell) & 15; tile != 0 {
			// Tiles of one group have consecutive numbers, and passing any lower one gains the same.
			g := &t.Group[tile]
			lower := seen & (1<<tile - 1<<g.first)
			at.Orders += uint64(bits.OnesCount16(lower)) * t.Pass[tile][g.first]
			at.Sets |= 1 << cell << g.Lane
			seen |= 1 << tile
		}
	}
	return at
}

// Exact reports whether one group holds all the tiles, so that its entries are the true distances.
func (t *Tables) Exact() bool { return len(t.groups) == 1 }

// Descend returns each group's entry for a board that can be solved. It finds them by walking each group home, always
// to a neighbouring entry that is one less, and tells visit, which may be nil, of each step in the view's cells.
func (t *Tables) Descend(start Position, blank uint8, visit func(from, to uint8)) (entries [4]int) {
	for i := range t.groups {
		g := &t.groups[i]
		d := descent{Tables: t, group: g, set: uint16(start.Sets >> g.Lane), orders: start.Orders, blank: blank}
		for cells := d.set; cells != 0; cells &= cells - 1 {
			d.board |= start.Board & (15 << (4 * bits.TrailingZeros16(cells)))
		}
		odd := bits.OnesCount16((d.set^uint16(t.home.Sets>>g.Lane))&t.dark) & 1
		for phase := 2*d.bit(d.set, d.blank, d.orders) + odd; d.step((phase-1)>>1&1, visit); phase-- {
			entries[i]++
		}
	}
	return entries
}

// A descent is one group on its way home.
type descent struct {
	*Tables
	group         *Group
	board, orders uint64 // the board holds only the group's tiles
	set           uint16
	blank         uint8
}

func (d *descent) bit(set uint16, blank uint8, orders uint64) int {
	at := d.group.Base + uint64(uint16(orders>>d.group.Lane))*d.group.Stride + uint64(d.zone(set, blank))
	return int(d.Bits[at/8] >> (at % 8) & 1)
}

func (t *Tables) zone(set uint16, blank uint8) uint16 {
	return t.Zones[int(set)*zonedCells+int(blank%zonedCells)]
}

// step moves to a neighbouring entry that has the given bit. Only at home is there none that is one less.
func (d *descent) step(bit int, visit func(from, to uint8)) bool {
	here := d.zone(d.set, d.blank)
	for free := uint16(1<<d.cells-1) &^ d.set; free != 0; free &= free - 1 {
		to := uint8(bits.TrailingZeros16(free))
		if d.zone(d.set, to) != here {
			continue
		}
		for sources := d.neighbors[to] & d.set; sources != 0; sources &= sources - 1 {
			from := uint8(bits.TrailingZeros16(sources))
			tile, gain := d.board>>(4*from)&15, uint64(0)
			for cell := min(from, to) + 1; cell < max(from, to); cell++ {
				gain += d.Pass[tile][d.board>>(4*cell)&15]
			}
			if to < from {
				gain = -gain
			}
			if set := d.set ^ 1<<from ^ 1<<to; d.bit(set, from, d.orders+gain) == bit {
				d.board ^= tile<<(4*from) | tile<<(4*to)
				d.set, d.blank, d.orders = set, from, d.orders+gain
				if visit != nil {
					visit(from, to)
				}
				return true
			}
		}
	}
	return false
}
