package slidestate

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// Import converts a board, in the memory of dst if that is large enough. It returns nil if the board does not have
// the shape, walls and tiles of the goal.
func (p *Puzzle) Import(dst Board, b slide.Board) Board {
	if len(b) != p.Cells+len(p.walls) {
		return nil
	}
	dst = slices.Grow(dst[:0], p.Cells)[:p.Cells]
	if !p.Repeats && p.Tiles < 64 && len(p.walls) == 0 {
		return p.importDistinct(dst, b)
	}
	var used [MaxCells]uint8 // by label
	tiles := 0
	for cell, place := range p.Place {
		number := b[place]
		if uint(number) >= uint(len(p.first)) {
			return nil
		}
		dst[cell] = 0
		if number == slide.Blank {
			continue
		}
		label := p.first[number]
		tile := label + used[label]
		if label == 0 || int(tile) > p.Tiles || p.Label[tile] != label {
			return nil
		}
		dst[cell] = tile
		used[label]++
		tiles++
	}
	if tiles != p.Tiles || slices.ContainsFunc(p.walls, func(place int) bool { return b[place] != slide.Wall }) {
		return nil
	}
	return dst
}

// importDistinct is Import for the usual puzzle, with no branch on where the blanks are.
func (p *Puzzle) importDistinct(dst Board, b slide.Board) Board {
	var seen uint64 // tiles
	blanks := 0
	for cell, number := range b {
		if uint(number) >= uint(len(p.first)) {
			return nil
		}
		dst[cell] = p.first[number]
		seen |= 1 << (dst[cell] % 64)
		if number == slide.Blank {
			blanks++
		}
	}
	if blanks != p.Blanks || bits.OnesCount64(seen>>1) != p.Tiles {
		return nil
	}
	return dst
}

// Solved reports whether a board looks like a goal.
func (p *Puzzle) Solved(b Board) bool {
	return slices.ContainsFunc(p.Goals, func(goal Board) bool {
		return slices.EqualFunc(b, goal, func(x, y uint8) bool { return p.Label[x] == p.Label[y] })
	})
}

// PackBoard appends a board's labels, two to a byte if they fit.
func (p *Puzzle) PackBoard(dst []byte, b Board) []byte {
	labels := p.Label
	if p.halves() {
		for ; len(b) > 1; b = b[2:] {
			dst = append(dst, labels[b[0]]|labels[b[1]]<<4)
		}
	}
	dst = append(dst, b...)
	if p.Repeats {
		for i := len(dst) - len(b); i < len(dst); i++ {
			dst[i] = labels[dst[i]]
		}
	}
	return dst
}

// Pack appends bytes that are the same for states that play alike: the packed board, and the moves played for as
// long as a lock cares.
func (p *Puzzle) Pack(dst []byte, b Board, played int) []byte {
	dst = p.PackBoard(dst, b)
	if p.Opening > 0 {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(min(played, p.Opening)))
	}
	return dst
}

// Unpack undoes Pack into b. It numbers tiles that look alike in reading order, as Import does.
func (p *Puzzle) Unpack(b Board, state []byte) (played int) {
	if p.halves() {
		for cell := range b {
			b[cell] = state[cell/2] >> (cell % 2 * 4) & 15
		}
	} else {
		copy(b, state)
	}
	if p.Repeats {
		var used [MaxCells]uint8
		for cell, label := range b {
			if label != 0 {
				b[cell] += used[label]
				used[label]++
			}
		}
	}
	if p.Opening > 0 {
		played = int(binary.LittleEndian.Uint16(state[len(state)-2:]))
	}
	return played
}

// Width returns the length of a packed state.
func (p *Puzzle) Width() int { return len(p.Pack(nil, p.Goals[0], 0)) }

func (p *Puzzle) halves() bool { return p.Label[p.Tiles] < 16 }
