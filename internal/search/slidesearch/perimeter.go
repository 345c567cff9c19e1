package slidesearch

// A job of many short scrambles searches the neighbourhood of the goal over and over. Searching it once, and keeping
// every board there with its solution, answers most such boards by one look-up. The others need only be searched as
// far as its edge (perimeter search: Dillenburg and Nelson, 1994).

import (
	"context"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/internal/search/hugepage"
	"github.com/puzzlemill/puzzlemill/internal/search/patterndb"
	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
)

// A Perimeter holds every board within some steps of the goal. It is safe for concurrent use.
type Perimeter struct {
	bound  *patterndb.Bound // for the boards beyond
	depth  int
	stride int // 2 if a board's solutions and its bounds all have one parity, else 1

	routes []route // open-addressed by key, and at most half full
	shift  uint    // takes a hash to its first slot

	// Most look-ups are of boards that are not there. This Bloom filter, with two bits of one word for each board, turns
	// nearly all of those away without leaving the processor's cache.
	filter []uint64
}

// A route is a board with a shortest solution, last step first. It fills half a cache line.
type route struct {
	key    uint64 // never 0, since a board has a tile
	length uint8
	moves  [23]uint8
}

// FitsPerimeter reports whether a puzzle can have a Perimeter.
func FitsPerimeter(p *slidestate.Puzzle) bool { return FitsSleepSets(p) && p.Cells <= 16 && !p.Repeats }

// keyOf packs a board of at most 16 cells.
func keyOf(b slidestate.Board) (key uint64) {
	for cell, tile := range b {
		key |= uint64(tile) << (4 * cell % 64)
	}
	return key
}

// NewPerimeter searches out from the goal until it has finished a depth with enough boards.
func NewPerimeter(ctx context.Context, p *slidestate.Puzzle, bound *patterndb.Bound, enough int) (*Perimeter, error) {
	r := &Perimeter{bound: bound, stride: 1}
	if p.Grid {
		r.stride = 2
	}
	boards := []uint64{keyOf(p.Goals[0])}
	r.resize(16)
	r.add(route{key: boards[0]})
	for next := 0; len(boards) < enough && r.depth < len(route{}.moves); r.depth++ {
		for end := len(boards); next < end; next++ {
			from := *r.slot(boards[next])
			for _, m := range p.Moves {
				tile := from.key >> (4 * m.From) & 15
				if from.key>>(4*m.To)&15 != 0 || tile == 0 {
					continue
				}
				to := route{from.key ^ tile<<(4*m.From) ^ tile<<(4*m.To), from.length + 1, from.moves}
				to.moves[r.depth] = uint8(m.Reverse.Index)
				if r.find(to.key) == nil {
					if boards = append(boards, to.key); 2*len(boards) > len(r.routes) {
						r.resize(2 * len(r.routes))
					}
					r.add(to)
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Perimeter) resize(slots int) {
	old := r.routes
	r.routes, r.filter, r.shift = hugepage.Make[route](slots), make([]uint64, slots/16), uint(64-bits.TrailingZeros(uint(slots)))
	for _, way := range old {
		if way.key != 0 {
			r.add(way)
		}
	}
}

// hash returns a key's first slot, and its bits in the filter's word for that slot.
func (r *Perimeter) hash(key uint64) (slot int, mark uint64) {
	high, low := bits.Mul64(key, 0x9e3779b97f4a7c15)
	return int((high ^ low) >> (r.shift % 64)), 1<<(high%64) | 1<<(high>>6%64)
}

// slot returns the key's route, or the free slot in which it belongs.
func (r *Perimeter) slot(key uint64) *route {
	at, _ := r.hash(key)
	for r.routes[at].key != key && r.routes[at].key != 0 {
		at = (at + 1) & (len(r.routes) - 1)
	}
	return &r.routes[at]
}

func (r *Perimeter) add(way route) {
	at, mark := r.hash(way.key)
	r.filter[at/16] |= mark
	*r.slot(way.key) = way
}

func (r *Perimeter) find(key uint64) *route {
	if at, mark := r.hash(key); r.filter[at/16]&mark == mark {
		if way := r.slot(key); way.key != 0 {
			return way
		}
	}
	return nil
}

// ToPerimeter is SleepSets that stops at a perimeter.
func (s *Search) ToPerimeter(r *Perimeter) End { return s.sleep(r.bound, r) }

// finish ends the search if the board can be solved in the steps that are left, which are within the perimeter's
// depth, and else notes by how much they fall short.
func (z *sleepSearch) finish(key uint64, left int) {
	if !z.countNodes(1) {
		return
	}
	r := z.perimeter
	way := r.find(key)
	if way == nil {
		z.over = min(z.over, (r.depth-left)&-r.stride+r.stride)
		return
	}
	if int(way.length) > left {
		z.over = min(z.over, int(way.length)-left)
		return
	}
	for _, m := range way.moves[:way.length] {
		z.Path = append(z.Path, z.puzzle.Moves[m])
	}
	z.end = Solved
}
