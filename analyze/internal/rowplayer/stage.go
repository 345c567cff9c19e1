package rowplayer

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A stage brings some tiles home, using only the cells that earlier stages have left free.
type stage struct {
	cells []uint8 // the free cells; an index into this is a spot
	homes []uint8 // the cells to fill

	pieces    int       // the tiles and the blanks
	goal      []uint8   // by tile: its home spot
	neighbors [][]uint8 // by spot
	marks     []uint8   // by index of a placing: 0 if it cannot be finished, else a mark that counts its distance
}

// A placing holds the spots of a stage's tiles, and then those of the blanks in ascending order.
type placing [8]uint8

// fits reports whether a table for so many pieces on so many cells is small enough: 16 MB, which allows 8 at most.
func fits(cells, pieces int) bool {
	size := 1
	for ; pieces > 0 && size <= 1<<24; pieces-- {
		size *= cells
	}
	return size <= 1<<24
}

// farther returns the mark of the next distance. Marks wrap round, as only those of neighbours are compared.
func farther(mark uint8) uint8 { return mark%math.MaxUint8 + 1 }

func (s *stage) index(at placing) (index int) {
	for _, spot := range at[:s.pieces] {
		index = index*len(s.cells) + int(spot)
	}
	return index
}

// build fills the table by breadth-first search from every placing that has the tiles home.
func (s *stage) build(ctx context.Context, p *slidestate.Puzzle) error {
	s.pieces, s.neighbors = len(s.homes)+p.Blanks, make([][]uint8, len(s.cells))
	for spot, cell := range s.cells {
		for _, next := range p.Neighbors[cell] {
			if other := slices.Index(s.cells, next); other >= 0 {
				s.neighbors[spot] = append(s.neighbors[spot], uint8(other))
			}
		}
	}
	var home, last placing
	for i, cell := range s.homes {
		s.goal = append(s.goal, uint8(slices.Index(s.cells, cell)))
		home[i] = s.goal[i]
	}
	for i := range last {
		last[i] = uint8(len(s.cells) - 1)
	}
	s.marks = make([]uint8, s.index(last)+1)
	layer, mark := s.withBlanks(nil, home, len(s.homes), 0), uint8(1)
	for _, at := range layer {
		s.marks[s.index(at)] = mark
	}
	var next []placing
	for ; len(layer) > 0; layer, next = next, layer[:0] {
		if err := ctx.Err(); err != nil {
			return err
		}
		mark = farther(mark)
		for _, at := range layer {
			for _, child := range s.steps(at) {
				if index := s.index(child); s.marks[index] == 0 {
					s.marks[index], next = mark, append(next, child)
				}
			}
		}
	}
	return nil
}

// withBlanks appends every way to set the pieces from the given one on, all blanks, on free spots from the lowest up.
func (s *stage) withBlanks(dst []placing, at placing, piece, lowest int) []placing {
	if piece == s.pieces {
		return append(dst, at)
	}
	for spot := lowest; spot < len(s.cells); spot++ {
		if at[piece] = uint8(spot); !slices.Contains(s.goal, at[piece]) {
			dst = s.withBlanks(dst, at, piece+1, spot+1)
		}
	}
	return dst
}

// steps yields each move, as the spots that it empties and fills, with the placing that it gives.
func (s *stage) steps(at placing) iter.Seq2[[2]uint8, placing] {
	return func(yield func([2]uint8, placing) bool) {
		firstBlank := len(s.homes)
		for blank := firstBlank; blank < s.pieces; blank++ {
			for _, from := range s.neighbors[at[blank]] {
				child, mover := at, slices.Index(at[:s.pieces], from)
				if mover >= firstBlank {
					continue
				}
				child[blank] = from
				if mover >= 0 {
					child[mover] = at[blank]
				}
				for i := firstBlank + 1; i < s.pieces; i++ {
					for j := i; j > firstBlank && child[j] < child[j-1]; j-- {
						child[j], child[j-1] = child[j-1], child[j]
					}
				}
				if !yield([2]uint8{from, at[blank]}, child) {
					return
				}
			}
		}
	}
}

// play makes the stage's moves on a board and appends them to path, or reports that the stage cannot be finished.
func (s *stage) play(path []*slidestate.Move, p *slidestate.Puzzle, board slidestate.Board) ([]*slidestate.Move, bool) {
	var at placing
	blank := len(s.homes)
	for spot, cell := range s.cells {
		if board[cell] == 0 {
			at[blank] = uint8(spot)
			blank++
		} else if i := slices.IndexFunc(s.homes, func(home uint8) bool { return p.Goals[0][home] == board[cell] }); i >= 0 {
			at[i] = uint8(spot)
		}
	}
	if s.marks[s.index(at)] == 0 {
		return path, false
	}
	for !slices.Equal(at[:len(s.goal)], s.goal) {
		mark := s.marks[s.index(at)]
		for step, child := range s.steps(at) {
			if farther(s.marks[s.index(child)]) == mark {
				m := p.Find(s.cells[step[0]], s.cells[step[1]])
				p.Apply(board, m)
				at, path = child, append(path, m)
				break
			}
		}
	}
	return path, true
}
