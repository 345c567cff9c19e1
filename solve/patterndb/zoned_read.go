package patterndb

import (
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Reading is where a group is on a board, in its table's terms, and its entry there.
type Reading struct {
	Set   uint32
	Order uint16
	Entry int
}

// Exact reports whether one group holds all the tiles, so that its entries are the true distances.
func (z *Zoned) Exact() bool { return len(z.Views[0]) == 1 }

// Read finds a group's entry for a board that can be solved. It walks the group home, always to a neighbouring entry
// that is one less, and tells visit, which may be nil, of the puzzle's cell that each step leaves.
func (z *Zoned) Read(g *Group, b slidestate.Board, visit func(from uint8)) Reading {
	d := descent{Table: g.Table, bits: z.Bits}
	var cellOf Numbering // the inverse of g.Cell
	for cell, tile := range b {
		at := g.Cell[cell]
		cellOf[at] = uint8(cell)
		if i := slices.Index(g.Tiles, tile); i >= 0 {
			d.set, d.tiles[at] = d.set|1<<at, uint8(i)
		} else if tile == 0 {
			d.blank = int(at)
		}
	}
	var before uint // the tiles met so far
	for cells := d.set; cells != 0; cells &= cells - 1 {
		tile := d.tiles[bits.TrailingZeros32(cells)]
		d.order += bits.OnesCount(before&(1<<tile-1)) * PassGain[tile][0]
		before |= 1 << tile
	}
	d.zone = g.Zones.number(d.set, d.blank)
	reading := Reading{Set: d.set, Order: uint16(d.order)}
	odd := bits.OnesCount32((d.set^g.home.Set)&g.Zones.dark) & 1
	for phase := 2*d.bit(d.zone, d.order) + odd; d.step((phase - 1) >> 1 & 1); phase-- {
		reading.Entry++
		if visit != nil {
			visit(cellOf[d.blank])
		}
	}
	return reading
}

// A descent is one group on its way home.
type descent struct {
	*Table
	bits         []byte
	tiles        [ZonedCells]uint8 // by cell of the set: the tile's place in its group
	set, zone    uint32
	order, blank int
}

func (d *descent) bit(zone uint32, order int) int {
	at := d.Base + uint64(order)*d.Stride + uint64(zone)
	return int(d.bits[at/8] >> (at % 8) & 1)
}

// step moves to a neighbouring entry that has the given bit. Only at home is there none that is one less.
func (d *descent) step(bit int) bool {
	for region := d.Zones.List[d.size()][d.zone].Region; region != 0; region &= region - 1 {
		to := bits.TrailingZeros32(region)
		for sources := d.Zones.neighbors[to] & d.set; sources != 0; sources &= sources - 1 {
			from := bits.TrailingZeros32(sources)
			tile, gain := d.tiles[from], 0
			for passed := d.set & (1<<max(from, to) - 2<<min(from, to)); passed != 0; passed &= passed - 1 {
				gain += PassGain[tile][d.tiles[bits.TrailingZeros32(passed)]]
			}
			if to < from {
				gain = -gain
			}
			set := d.set ^ 1<<from ^ 1<<to
			if zone := d.Zones.number(set, from); d.bit(zone, d.order+gain) == bit {
				d.tiles[to], d.set, d.zone, d.order, d.blank = tile, set, zone, d.order+gain, from
				return true
			}
		}
	}
	return false
}
