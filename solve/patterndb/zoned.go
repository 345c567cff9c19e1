package patterndb

// Zoned tables are strong because they know where the blank is, and quick because they are tiny (Clausecker and
// Reinefeld, "Zero-aware pattern databases with 1-bit compression for sliding tile puzzles", 2019).
//
// A group's tiles cut the other cells into regions, within each of which the blank roams for free. A zone is a set of
// cells for the group together with one such region, and an entry is a zone and the order of the tiles in its cells.
// On a grid, a move of one of the group's tiles changes the entry by exactly 1. The two possible values differ in
// their second bit, so that bit is all that is stored: a search carries the value along from its root.
//
// Groups whose homes are mirror images or turns of each other share a table, each reading the cells in its own order.

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Zoned holds the tables of some partitions of the tiles, its views. Each view gives a lower bound, in moves.
type Zoned struct {
	Bits  []byte
	Views [][]Group
}

// A Group is some tiles with their table.
type Group struct {
	Tiles []uint8 // in the order of their homes
	Cell  Numbering
	*Table
}

// A Numbering gives a table's number for each of the puzzle's cells.
type Numbering [ZonedCells]uint8

// A Table locates its entries in Zoned.Bits: the bit of an entry is Base + order*Stride + zone. Most moves keep the
// order and lead to a zone with a near number, so an entry tends to share a page, or a cache line, with the last.
type Table struct {
	Base, Stride uint64
	Zones        *Zones
	home         Zone
}

// FitsZoned reports whether a puzzle can have Zoned tables: it is a connected grid of up to ZonedCells, with one blank
// and one goal, on which distinct tiles take steps and nothing is locked.
func FitsZoned(p *slidestate.Puzzle) bool {
	return p.Grid && p.Cells <= ZonedCells && p.Blanks == 1 && len(p.Goals) == 1 &&
		p.Opening == 0 && !p.Repeats && !p.Push && !slices.Contains(p.Distances()[0], slidestate.Far)
}

// IsNarrow reports whether a puzzle FitsZoned with at most 16 cells, of which a moving tile passes at most three in
// reading order. The groups of a view then have one Numbering, so that a search can keep the board in a word.
func IsNarrow(p *slidestate.Puzzle) bool {
	return FitsZoned(p) && p.Cells <= 16 && min(p.Rows, p.Columns) <= narrowWidth
}

const narrowWidth = 4

// NewZoned returns Small or Large tables for a puzzle that FitsZoned.
func NewZoned(ctx context.Context, p *slidestate.Puzzle, size Size, progress func(done, total int64)) (*Zoned, error) {
	layout := zonedLayout{puzzle: p}
	layout.addViews(size)
	return layout.build(&builder{ctx: ctx, progress: progress}, size)
}

// A zonedLayout collects views and the distinct tables that they need.
type zonedLayout struct {
	puzzle *slidestate.Puzzle
	views  [][]Group
	tables []*Table
	zones  []*Zones
	length uint64 // of all tables, in bits
}

// addView adds a partition. Each group takes whichever numbering gives it the lowest homes, so that groups of one
// shape get one table. The numberings must all give the same grid.
func (l *zonedLayout) addView(partition [][]uint8, numberings ...Numbering) {
	goal, zones := l.puzzle.Goals[0], l.zonesOf(gridOf(l.puzzle, numberings[0]))
	var view []Group
	for _, tiles := range partition {
		zones.addSize(len(tiles))
		home := func(cell Numbering) Zone {
			var set uint32
			for _, tile := range tiles {
				set |= 1 << cell[slices.Index(goal, tile)]
			}
			return zones.List[len(tiles)][zones.number(set, int(cell[slices.Index(goal, 0)]))]
		}
		cell := slices.MinFunc(numberings, func(a, b Numbering) int {
			return cmp.Or(cmp.Compare(home(a).Set, home(b).Set), cmp.Compare(home(a).Region, home(b).Region))
		})
		sorted := slices.SortedFunc(slices.Values(tiles), func(a, b uint8) int {
			return cmp.Compare(cell[slices.Index(goal, a)], cell[slices.Index(goal, b)])
		})
		view = append(view, Group{Tiles: sorted, Cell: cell, Table: l.tableOf(zones, home(cell))})
	}
	l.views = append(l.views, view)
}

func (l *zonedLayout) zonesOf(g grid) *Zones {
	for _, zones := range l.zones {
		if zones.grid == g {
			return zones
		}
	}
	l.zones = append(l.zones, newZones(g))
	return l.zones[len(l.zones)-1]
}

func (l *zonedLayout) tableOf(zones *Zones, home Zone) *Table {
	for _, t := range l.tables {
		if t.Zones == zones && t.home == home {
			return t
		}
	}
	t := &Table{Base: l.length, Zones: zones, home: home}
	t.Stride = uint64(len(zones.List[t.size()])+63) &^ 63
	l.tables, l.length = append(l.tables, t), l.length+t.Stride*uint64(factorial(t.size()))
	return t
}

// size returns the number of tiles in the table's group.
func (t *Table) size() int { return bits.OnesCount32(t.home.Set) }

func (l *zonedLayout) build(b *builder, size Size) (*Zoned, error) {
	description := "zoned"
	for _, t := range l.tables {
		description += fmt.Sprint(t.Zones.grid, t.home)
		b.total += int64(factorial(t.size()) * len(t.Zones.List[t.size()]))
	}
	table, err := b.table(size, description, int(l.length/8), func(all []byte) error { return fillZoned(b, l.tables, all) })
	if err != nil {
		return nil, err
	}
	return &Zoned{Bits: table, Views: l.views}, nil
}

// numbering numbers the cells in the order given.
func numbering(order []uint8) (number Numbering) {
	for i, cell := range order {
		number[cell] = uint8(i)
	}
	return number
}

func gridOf(p *slidestate.Puzzle, number Numbering) grid {
	g, first := grid{cells: p.Cells}, slices.Index(number[:], 0)
	for cell, neighbors := range p.Neighbors {
		g.dark |= uint32(p.Distances()[first][cell]&1) << number[cell]
		for _, next := range neighbors {
			g.neighbors[number[cell]] |= 1 << number[next]
		}
	}
	return g
}
