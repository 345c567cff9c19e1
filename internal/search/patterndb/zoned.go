package patterndb

// Zoned tables are strong because they know where the blank is, and quick because they are tiny (Clausecker and
// Reinefeld, "Zero-aware pattern databases with 1-bit compression for sliding tile puzzles", 2019).
//
// A group's tiles cut the other cells into regions, within each of which the blank roams for free. A zone is a set of
// cells for the group together with one such region, and an entry is a zone and the order of the tiles in its cells.
// On a grid, a move of one of the group's tiles changes the entry by exactly 1. The two possible values differ in
// their second bit, so that bit is all that is stored: a search carries the value along from its root.

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/internal/search/hugepage"
	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
)

// The limits that let a board, and what is known of four groups, fit in a word each.
const (
	zonedCells = 16
	zonedWidth = 4 // a tile passes at most three cells in reading order
	zonedGroup = 8 // orders fit in 16 bits
)

// A Zoned holds the tables of two partitions of the tiles. Each gives a lower bound, in moves.
type Zoned [2]View

// A View is a numbering of the cells and tiles, with tables in those terms. Where the puzzle is its own mirror image,
// the two views differ only in their numberings and share one set of tables.
type View struct {
	Cell, Tile [zonedCells]uint8 // by the puzzle's own numbers
	*Tables
}

// Tables are the zoned tables of one partition. The sets of cells and the orders of its groups travel in the four
// 16-bit lanes of a word.
type Tables struct {
	Bits  []byte
	Zones *ZoneNumbers
	Group [zonedCells]Group // by tile

	// Pass[t][u] is what the word of orders gains when tile t moves forward past u. An order is the sum, over a
	// group's tiles, of i! times the number of tiles below the ith that lie before it; only one term changes.
	Pass [zonedCells][zonedCells]uint64

	layout
	groups []Group
	home   Position
}

// ZoneNumbers is indexed by set*16 + the blank's cell. Zones are numbered apart for each size of set.
type ZoneNumbers [1 << zonedCells * zonedCells]uint16

// A Group locates a table in Tables.Bits: the bit of an entry is Base + order*Stride + zone. Most moves keep the
// order and lead to a zone with a near number, so an entry tends to share a page, or a cache line, with the last.
type Group struct {
	Base, Stride uint64
	Lane         uint8 // the shift to the group's lane
	first        uint8 // its lowest tile
}

// A layout is all that Tables depend on.
type layout struct {
	cells     int
	neighbors [zonedCells]uint16
	goal      uint64 // tiles are numbered group by group
	dark      uint16 // the cells of one colour, as on a chessboard
	sizes     [4]int // of the groups
}

// FitsZoned reports whether a puzzle can have Zoned tables: it is a small connected grid with one blank and one goal,
// on which distinct tiles take steps and nothing is locked.
func FitsZoned(p *slidestate.Puzzle) bool {
	return p.Grid && p.Cells <= zonedCells && min(p.Rows, p.Columns) <= zonedWidth && p.Blanks == 1 && len(p.Goals) == 1 &&
		p.Opening == 0 && !p.Repeats && !p.Push && !slices.Contains(p.Distances()[0], slidestate.Far)
}

// NewZoned returns Small or Large tables for a puzzle that FitsZoned.
func NewZoned(ctx context.Context, p *slidestate.Puzzle, size Size, progress func(done, total int64)) (*Zoned, error) {
	z := new(Zoned)
	for i := range z {
		l := z[i].arrange(p, zonedGroups(p, size, scan(p, p.Goals[0], i == 1)), i == 1)
		if i == 1 && l == z[0].layout {
			z[1].Tables = z[0].Tables
			break
		}
		var err error
		if z[i].Tables, err = l.build(&builder{ctx: ctx, progress: progress}, size); err != nil {
			return nil, err
		}
	}
	return z, nil
}

// arrange fills in the view's numberings.
func (v *View) arrange(p *slidestate.Puzzle, groups [][]uint8, byColumn bool) layout {
	goal := p.Goals[0]
	for i, cell := range scan(p, goal, p.Columns > zonedWidth || byColumn && p.Rows <= zonedWidth) {
		v.Cell[cell] = uint8(i)
	}
	l, number := layout{cells: p.Cells}, uint8(0)
	for g, group := range groups {
		l.sizes[g] = len(group)
		for _, tile := range group {
			number++
			v.Tile[tile] = number
		}
	}
	first := slices.Index(v.Cell[:], 0)
	for cell, neighbors := range p.Neighbors {
		l.goal |= uint64(v.Tile[goal[cell]]) << (4 * v.Cell[cell])
		l.dark |= uint16(p.Distances()[first][cell]&1) << v.Cell[cell]
		for _, next := range neighbors {
			l.neighbors[v.Cell[cell]] |= 1 << v.Cell[next]
		}
	}
	return l
}

func zonedGroups(p *slidestate.Puzzle, size Size, order []uint8) [][]uint8 {
	var all []uint8
	for _, cell := range order {
		if tile := p.Goals[0][cell]; tile != 0 {
			all = append(all, tile)
		}
	}
	switch {
	case size == Large || p.Tiles <= zonedGroup:
		return slices.Collect(slices.Chunk(all, zonedGroup))
	case p.Rows == 4 && p.Columns == 4 && p.Tiles == 15 && p.Goals[0][order[15]] == 0:
		// Of the partitions tried on Korf's 100 boards this took the fewest nodes, two thirds of the general one's.
		groups := make([][]uint8, 3)
		for i, letter := range "CCCB" + "AABB" + "AABB" + "AAB" {
			groups[letter-'A'] = append(groups[letter-'A'], all[i])
		}
		return groups
	}
	return partition(p, p.Goals[0], order, 6)
}

func (l layout) build(b *builder, size Size) (*Tables, error) {
	t := &Tables{layout: l, Zones: (*ZoneNumbers)(hugepage.Make[uint16](len(ZoneNumbers{})))}
	var (
		searches []*zonedSearch
		zones    [zonedGroup + 1][]zone
		length   uint64
	)
	for g, first := 0, 1; g < len(l.sizes) && l.sizes[g] > 0; g, first = g+1, first+l.sizes[g] {
		count := l.sizes[g]
		if zones[count] == nil {
			zones[count] = t.listZones(count)
		}
		group := Group{Base: length, Stride: uint64(len(zones[count])+63) &^ 63, Lane: uint8(16 * g), first: uint8(first)}
		for i := range count {
			t.Group[first+i] = group
			for j := range count {
				t.Pass[first+i][first+j] = uint64(passGain(i, j)) << group.Lane
			}
		}
		t.groups = append(t.groups, group)
		length += group.Stride * uint64(factorial(count))
		b.total += int64(factorial(count) * len(zones[count]))
		searches = append(searches, &zonedSearch{builder: b, tables: t, group: group, size: count, zones: zones[count]})
	}
	t.home = t.position(l.goal)
	var err error
	t.Bits, err = b.table(size, fmt.Sprint("zoned", l), int(length/8), func(table []byte) error {
		for _, s := range searches {
			if err := s.run(table[s.group.Base/8:]); err != nil {
				return err
			}
		}
		return nil
	})
	return t, err
}

func factorial(n int) int { return int(placements(n, n)) }

// passGain returns what an order gains when the ith tile of a group moves forward past the jth.
func passGain(i, j int) int {
	switch {
	case j < i:
		return factorial(i)
	case j > i:
		return -factorial(j)
	}
	return 0
}

// A zone is the cells that a group fills and those that the blank can reach without moving it.
type zone struct{ set, region uint16 }

// listZones numbers the zones of groups of one size. A connected board has fewer than 2^16: it has most if it is a
// tree, and then a set leaves 4.5 regions on average.
func (t *Tables) listZones(size int) []zone {
	var zones []zone
	for set := range 1 << t.cells {
		if bits.OnesCount(uint(set)) != size {
			continue
		}
		for free := uint16(1<<t.cells - 1 - set); free != 0; {
			var region uint16
			for edge := free & -free; edge != 0; edge &= free {
				cell := bits.TrailingZeros16(edge)
				t.Zones[set*zonedCells+cell] = uint16(len(zones))
				region, free, edge = region|1<<cell, free&^(1<<cell), edge|t.neighbors[cell]
			}
			zones = append(zones, zone{uint16(set), region})
		}
	}
	return zones
}
