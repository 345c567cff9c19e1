package slidestate

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// A Move empties the cell From and fills the blank To.
type Move struct {
	slide.Move // the same move on a slide.Board

	Index    int // in Puzzle.Moves
	From, To uint8
	Line     []uint8 // the cells that it touches or crosses, from To to From
	Upright  bool    // whether it runs along a column of the grid
	Cost     int
	Lock     int   // the opening moves during which it is barred
	Reverse  *Move // undoes it

	cells [3]uint64 // Line as a set
}

// Length returns the distance between the move's two cells.
func (m *Move) Length() int { return len(m.Line) - 1 }

// Meets reports whether two moves touch or cross a cell in common.
func (m *Move) Meets(other *Move) bool {
	return m.cells[0]&other.cells[0]|m.cells[1]&other.cells[1]|m.cells[2]&other.cells[2] != 0
}

func (p *Puzzle) listMoves(costs, locks []int) {
	if len(costs) == 0 {
		costs = []int{1}
	}
	longest := 1
	if p.Push {
		longest = p.Tiles
	} else if p.Glide {
		longest = p.Blanks
	}
	p.Costs = []int{costs[0]}
	p.rays = make([][][]*Move, p.Cells)
	for to, neighbors := range p.Neighbors {
		for _, next := range neighbors {
			var ray []*Move
			line, lock := []uint8{uint8(to)}, locks[to]
			for from := int(next); from >= 0 && len(line) <= longest; from = p.beyond(line) {
				if len(line) > len(p.Costs) {
					p.Costs = append(p.Costs, costs[min(len(line), len(costs))-1])
				}
				line, lock = append(line, uint8(from)), max(lock, locks[from])
				m := &Move{
					Move:  slide.Move{From: p.Place[from], To: p.Place[to]},
					Index: len(p.Moves), From: uint8(from), To: uint8(to), Line: slices.Clip(line),
					Upright: p.Spots[from].Column == p.Spots[to].Column, Cost: p.Costs[len(line)-2], Lock: lock,
				}
				ray, p.Moves = append(ray, m), append(p.Moves, m)
			}
			p.rays[to] = append(p.rays[to], ray)
		}
	}
	for _, m := range p.Moves {
		m.Reverse = p.Find(m.To, m.From)
		for _, cell := range m.Line {
			m.cells[cell/64] |= 1 << (cell % 64)
		}
	}
}

// beyond returns the cell that prolongs a straight line on the grid, or -1.
func (p *Puzzle) beyond(line []uint8) int {
	last, before := line[len(line)-1], line[len(line)-2]
	for _, next := range p.Neighbors[last] {
		if p.Place[next]-p.Place[last] == p.Place[last]-p.Place[before] {
			return int(next)
		}
	}
	return -1
}

// Rays returns the moves that fill a cell: a list for each neighbour, from the shortest move that way to the longest.
func (p *Puzzle) Rays(to uint8) [][]*Move { return p.rays[to] }

// Find returns the move between two cells, or nil.
func (p *Puzzle) Find(from, to uint8) *Move {
	for _, ray := range p.rays[to] {
		for _, m := range ray {
			if m.From == from {
				return m
			}
		}
	}
	return nil
}

// Legal appends the moves that can be made when so many have been played.
func (p *Puzzle) Legal(dst []*Move, b Board, played int) []*Move {
	for cell, tile := range b {
		if tile == 0 {
			dst = p.LegalInto(dst, b, uint8(cell), played)
		}
	}
	return dst
}

// LegalInto appends the legal moves that fill one blank.
func (p *Puzzle) LegalInto(dst []*Move, b Board, blank uint8, played int) []*Move {
	for _, ray := range p.rays[blank] {
		for _, m := range ray {
			if m.Lock > played {
				break
			}
			goesOn := p.Glide
			if b[m.From] != 0 {
				dst, goesOn = append(dst, m), p.Push
			}
			if !goesOn {
				break
			}
		}
	}
	return dst
}

// Apply plays a legal move.
func (p *Puzzle) Apply(b Board, m *Move) {
	if p.Push {
		for i, from := range m.Line[1:] {
			b[m.Line[i]] = b[from]
		}
	} else {
		b[m.To] = b[m.From]
	}
	b[m.From] = 0
}

// Export returns moves as they are on a slide.Board, and their cost.
func Export(path []*Move) (moves []slide.Move, cost int) {
	moves = make([]slide.Move, len(path))
	for i, m := range path {
		moves[i] = m.Move
		cost += m.Cost
	}
	return moves, cost
}
