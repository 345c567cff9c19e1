package patterndb

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Flat is a set of additive tables in which a tile may move to any cell that its own group leaves free.
//
// A group's entry is at the number whose digits, in base Cells, are its tiles' cells. That wastes the entries in which
// two tiles share a cell, but a move changes the index by one multiplication.
type Flat struct {
	Table []uint8    // the groups' tables end to end, in units of cost
	Base  []int32    // by group: where its table starts
	Digit [256]Digit // by tile
}

// A Digit is a tile's place in the index of its group.
type Digit struct {
	Weight int32
	Group  uint8
}

// maxEntry is the entry of a placement that costs at least so much, or cannot be brought home at all.
const maxEntry = 255

func fillMaxEntry(table []uint8) {
	for i := range table {
		table[i] = maxEntry
	}
}

// Index fills in each group's index for a board, and returns the sum of the entries.
func (f *Flat) Index(index *[256]int32, b slidestate.Board) (sum int) {
	copy(index[:], f.Base)
	for cell, tile := range b {
		d := f.Digit[tile] // a blank has no weight
		index[d.Group] += int32(cell) * d.Weight
	}
	for _, at := range index[:len(f.Base)] {
		sum += int(f.Table[at])
	}
	return sum
}

// groupSize returns the most tiles to a group that keep a Flat within its size.
func groupSize(p *slidestate.Puzzle, size Size) int {
	// Building costs a look-up for each entry and move, so a board with many moves to a cell gets fewer entries.
	limit := [...]int{None: 0, Tiny: 400_000, Small: 4 << 20, Large: 64 << 20}[size] / max(1, len(p.Moves)/(4*p.Cells))
	group, entries := 1, p.Cells*p.Cells
	for group < p.Tiles && (p.Tiles/(group+1))*entries <= limit {
		group, entries = group+1, entries*p.Cells
	}
	return group
}

// newFlat returns the tables that lead to the nearest of some goals. price gives a move's cost in units, from 1.
func newFlat(b *builder, p *slidestate.Puzzle, goals []slidestate.Board, groups [][]uint8, size Size, price func(*slidestate.Move) int) (*Flat, error) {
	f, entries := &Flat{}, int32(0)
	for g, group := range groups {
		weight := int32(1)
		for _, tile := range group {
			f.Digit[tile] = Digit{weight, uint8(g)}
			weight *= int32(p.Cells)
		}
		f.Base = append(f.Base, entries)
		entries += weight
	}
	s := flatSearch{builder: b, puzzle: p, hops: listHops(p, price)}
	var err error
	f.Table, err = b.table(size, fmt.Sprintf("flat %v %d %v %v", goals, p.Label, groups, s.hops), int(entries), func(table []byte) error {
		fillMaxEntry(table)
		b.total = 0
		for _, group := range groups {
			b.total += placements(p.Cells, len(group))
		}
		for g, group := range groups {
			s.table, s.weights = table[f.Base[g]:], s.weights[:0]
			for _, tile := range group {
				s.weights = append(s.weights, f.Digit[tile].Weight)
			}
			for _, goal := range goals {
				s.seed(goal, group, placement{})
			}
			if err := s.run(); err != nil {
				return err
			}
		}
		return nil
	})
	return f, err
}

func placements(cells, tiles int) int64 {
	count := int64(1)
	for i := range tiles {
		count *= int64(cells - i)
	}
	return count
}

// A hop takes one tile along a line of free cells.
type hop struct {
	to     uint8
	stride int32 // to, less the cell that it leaves
	cost   int
	over   []uint8
}

// listHops returns the ways in which one tile can leave each cell. A push counts as a step of each of its tiles.
func listHops(p *slidestate.Puzzle, price func(*slidestate.Move) int) [][]hop {
	hops := make([][]hop, p.Cells)
	for _, m := range p.Moves {
		if !p.Push || m.Length() == 1 {
			hops[m.From] = append(hops[m.From], hop{m.To, int32(m.To) - int32(m.From), price(m), m.Line[1:m.Length()]})
		}
	}
	return hops
}

// A placement holds the cell of each tile of a group. No Size allows more: nine tiles would need 10^9 entries.
type placement [8]uint8

// A flatSearch fills one group's table by uniform-cost search from its homes, which is right because moves can be
// undone at the same cost.
type flatSearch struct {
	*builder
	puzzle  *slidestate.Puzzle
	hops    [][]hop
	weights []int32
	table   []uint8
	taken   [256]bool             // by cell, while a placement is expanded
	layers  [maxEntry][]placement // by cost
}

// seed enters every way to put the last tiles of the group on cells where the goal has their labels.
func (s *flatSearch) seed(goal slidestate.Board, rest []uint8, at placement) {
	placed := len(s.weights) - len(rest)
	if len(rest) == 0 {
		if index := s.index(&at); s.table[index] != 0 {
			s.table[index], s.layers[0] = 0, append(s.layers[0], at)
		}
		return
	}
	for cell, tile := range goal {
		if s.puzzle.Label[tile] == s.puzzle.Label[rest[0]] && !slices.Contains(at[:placed], uint8(cell)) {
			at[placed] = uint8(cell)
			s.seed(goal, rest[1:], at)
		}
	}
}

func (s *flatSearch) index(at *placement) (index int32) {
	for i, weight := range s.weights {
		index += int32(at[i]) * weight
	}
	return index
}

func (s *flatSearch) run() error {
	for cost := range s.layers {
		for chunk := range slices.Chunk(s.layers[cost], 1<<16) {
			for i := range chunk {
				s.expand(&chunk[i], cost)
			}
			if err := s.advance(int64(len(chunk))); err != nil {
				return err
			}
		}
		s.layers[cost] = s.layers[cost][:0]
	}
	return nil
}

func (s *flatSearch) expand(at *placement, cost int) {
	index, table := s.index(at), s.table
	if int(table[index]) < cost {
		return // it was reached more cheaply after it was queued
	}
	cells := at[:len(s.weights)]
	for _, cell := range cells {
		s.taken[cell] = true
	}
	for i, weight := range s.weights {
		hops := s.hops[cells[i]]
		for j := range hops {
			h := &hops[j]
			entry, total := &table[index+h.stride*weight], cost+h.cost
			if !s.taken[h.to] && total < int(*entry) && !slices.ContainsFunc(h.over, s.isTaken) {
				*entry, s.layers[total] = uint8(total), append(s.layers[total], *at)
				s.layers[total][len(s.layers[total])-1][i] = h.to
			}
		}
	}
	for _, cell := range cells {
		s.taken[cell] = false
	}
}

func (s *flatSearch) isTaken(cell uint8) bool { return s.taken[cell] }
