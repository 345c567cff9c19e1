package patterndb

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/solve/hugepage"
)

// The limits of zoned tables.
const (
	ZonedCells  = 25
	ZonedGroups = 5 // in a view
	groupTiles  = 8 // so that an order fits in 16 bits
)

// LowCells is the number of cells in the low part of a set.
const LowCells = 13

// A grid is the cells of a board under one numbering.
type grid struct {
	cells     int
	neighbors [ZonedCells]uint32 // by cell, as a set
	dark      uint32             // the cells of one colour, as on a chessboard
}

// A Zone is the cells that a group fills and those that the blank can reach without moving the group.
type Zone struct{ Set, Region uint32 }

// Zones numbers the zones of a grid, apart for each size of set.
//
// A table with a row for each of the 2^25 sets would not stay in the processor's cache, so the sets of a size are
// ranked in rising order: the rank is the number of sets with a lower high part, plus the rank of the low part among
// those with as many cells.
type Zones struct {
	grid
	High [groupTiles + 1][1 << (ZonedCells - LowCells)]uint32 // by size and high part
	Low  [1 << LowCells]uint16
	Sets []SetZones             // by rank
	List [groupTiles + 1][]Zone // by size and number; nil for a size that no group has
}

// SetZones holds the zones of one set, in half a cache line. With the blank on a cell, the zone is First + Region[cell].
type SetZones struct {
	First  uint32
	Region [28]uint8
}

func newZones(g grid) *Zones {
	z := &Zones{grid: g}
	var counts [LowCells + 1]uint16
	for low := range z.Low {
		size := bits.OnesCount(uint(low))
		z.Low[low] = counts[size]
		counts[size]++
	}
	return z
}

// addSize lists the zones of the sets of a size, unless that has been done.
func (z *Zones) addSize(size int) {
	if z.List[size] != nil {
		return
	}
	count := int(placements(z.cells, size)) / factorial(size)
	z.Sets = append(hugepage.Make[SetZones](len(z.Sets) + count)[:0], z.Sets...)
	z.List[size] = make([]Zone, 0, 2*count)
	for set := uint32(1)<<size - 1; set < 1<<z.cells; set = nextSet(set) {
		if z.Low[set%(1<<LowCells)] == 0 {
			z.High[size][set>>LowCells] = uint32(len(z.Sets))
		}
		zones := SetZones{First: uint32(len(z.List[size]))}
		for free, number := 1<<z.cells-1-set, uint8(0); free != 0; number++ {
			var region uint32
			for edge := free & -free; edge != 0; edge &= free {
				cell := bits.TrailingZeros32(edge)
				zones.Region[cell] = number
				region, free, edge = region|1<<cell, free&^(1<<cell), edge|z.neighbors[cell]
			}
			z.List[size] = append(z.List[size], Zone{set, region})
		}
		z.Sets = append(z.Sets, zones)
	}
}

// nextSet returns the next larger number with as many bits set.
func nextSet(set uint32) uint32 {
	carried := set + set&-set
	return carried | (set^carried)>>(bits.TrailingZeros32(set)+2)
}

// number returns the number of the zone in which the blank is on a cell outside the set.
func (z *Zones) number(set uint32, blank int) uint32 {
	zones := &z.Sets[z.High[bits.OnesCount32(set)][set>>LowCells]+uint32(z.Low[set%(1<<LowCells)])]
	return zones.First + uint32(zones.Region[blank])
}
